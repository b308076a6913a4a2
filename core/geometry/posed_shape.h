/* A figure is geometry in place: a whole body, one of its parts or blocks, or what a fit made. */
#ifndef CORE_GEOMETRY_POSED_SHAPE_H
#define CORE_GEOMETRY_POSED_SHAPE_H

#include "core/geometry/shape.h"

/* A pose with its cosine and sine. */
typedef struct cld__transform {
    cld_vec position, turn;
} cld__transform;

static inline cld__transform transform_identity(void) {
    return (cld__transform){{0, 0}, {1, 0}};
}

static inline cld__transform body_transform(const cld_body *body) {
    return (cld__transform){{body->pose.x, body->pose.y}, body->turn};
}

static inline cld_vec vec_rotate(cld_vec v, cld_vec turn) {
    return (cld_vec){turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

static inline cld_vec vec_inv_rotate(cld_vec v, cld_vec turn) {
    return vec_rotate(v, (cld_vec){turn.x, -turn.y});
}

/* The half sizes of the box around a box that has been turned either way. */
static inline cld_vec rotated_half_extents(cld_vec half, cld_vec turn) {
    return (cld_vec){fabs(turn.x) * half.x + fabs(turn.y) * half.y,
                     fabs(turn.y) * half.x + fabs(turn.x) * half.y};
}

/* The formula that defines posed coordinates, rounding and all. */
static inline cld_vec transform_apply(const cld__transform *transform, cld_vec point) {
    return vec_add(transform->position, vec_rotate(point, transform->turn));
}

static inline bool transform_keeps_axes(const cld__transform *transform) {
    return transform->turn.x == 0 || transform->turn.y == 0;
}

/* More than posing, or undoing it, can move a point within `reach` of `center`. */
static inline double pose_padding(cld_vec center, double reach, double shifts) {
    return POSE_ROUNDING * (vec_norm1(center) + reach + shifts);
}

static inline double body_padding(const cld_body *body) {
    return pose_padding(shape_center(body->shape), body->shape->reach,
                        vec_norm1(body_transform(body).position));
}

/* A circle that holds the body's geometry and its hull. */
static inline cld_circle body_circle(const cld_body *body) {
    cld__transform transform = body_transform(body);
    return (cld_circle){transform_apply(&transform, shape_center(body->shape)),
                        body->shape->reach + body_padding(body)};
}

/* True only if the gap is surely above `margin`. */
static inline bool circles_are_apart(cld_circle a, cld_circle b, double margin) {
    cld_vec between = vec_sub(a.center, b.center);
    double reach = (a.radius + b.radius + margin) * (1 + POSE_ROUNDING);
    return vec_dot(between, between) > reach * reach;
}

/* The cosine and sine, exact at quarter turns. */
cld_vec cld__rotation(double angle);

/* Stands for the part of a shape that is no compound: it has no label, data or one-way side. */
static inline const cld_part *cld__no_part(void) {
    static const cld_part none = {0};
    return &none;
}

typedef struct cld__posed_shape {
    cld__shape_kind kind;
    int sides;             /* as in cld_shape */
    const cld_vec *points; /* unposed */
    size_t count;
    double radius;
    const cld__shape_ext *ext; /* or NULL */

    bool nested;                 /* it is in a compound, so `inner` comes before `outer` */
    cld__transform inner, outer; /* what poses its vertices */
    cld__transform whole;        /* both in one, to within `pad` */
    double pad;                  /* more than posing, or undoing it, can move a point */
    cld_circle circle;           /* posed; holds the figure */
    cld_bounds bounds;           /* posed; holds the figure */

    /* With one of these the figure is loose: only within `pad` of what it stands for. That is the
     * hull of a shape's posed points, or a turned block with every cell's corner on its rim. */
    const cld_shape *hull_of;
    const cld_block *block;
    double cell;

    const cld_part *source; /* the compound's part that it comes from, else cld__no_part() */
    size_t part;
} cld__posed_shape;

void cld__posed_unposed(cld__posed_shape *posed, const cld_shape *shape);
/* The body's geometry, whatever its fit. */
void cld__posed_of_body(cld__posed_shape *posed, const cld_body *body);
/* A convex ring of few points, which are posed already and must outlive the figure. */
void cld__posed_of_points(cld__posed_shape *posed, const cld_vec *points, size_t count,
                          double radius);
void cld__posed_of_part(cld__posed_shape *posed, const cld__posed_shape *compound, size_t part);
/* `corners` must outlive the figure. */
void cld__posed_of_block(cld__posed_shape *posed, const cld__posed_shape *mask, size_t block,
                         cld_vec corners[4]);
/* Another shape in the same place. */
void cld__posed_reshape(cld__posed_shape *posed, const cld_shape *shape);
/* Turns the figure of `shape` into that of its convex hull. */
void cld__posed_take_hull(cld__posed_shape *posed, const cld_shape *shape);

/* Whether posing rounds no vertex of the figure, which has an annex. */
bool cld__poses_losslessly(const cld__posed_shape *posed);

/* Posed corner `index` of the cells around the rim of a figure with a `block`. */
cld_vec cld__rim_corner(const cld__posed_shape *posed, size_t index);

static inline size_t posed_rim_count(const cld__posed_shape *posed) {
    return 2 * ((size_t)posed->block->columns + posed->block->rows);
}

static inline cld_vec posed_to_world(const cld__posed_shape *posed, cld_vec point) {
    return transform_apply(&posed->outer,
                           posed->nested ? transform_apply(&posed->inner, point) : point);
}

static inline cld_vec posed_to_local(const cld__posed_shape *posed, cld_vec point) {
    return vec_inv_rotate(vec_sub(point, posed->whole.position), posed->whole.turn);
}

static inline cld_vec posed_vertex(const cld__posed_shape *posed, size_t index) {
    return posed_to_world(posed, posed->points[index]);
}

static inline bool posed_is_composite(const cld__posed_shape *posed) {
    return posed->kind == SHAPE_MASK || posed->kind == SHAPE_COMPOUND;
}

static inline bool posed_is_convex(const cld__posed_shape *posed) {
    return posed->kind == SHAPE_CONVEX || posed->kind == SHAPE_POINT_SET;
}

static inline bool posed_is_approximate(const cld__posed_shape *posed) {
    return posed->hull_of != NULL || posed->block != NULL;
}

/* Whether it is one piece. Other figures that are not composite come edge by edge. */
static inline bool posed_is_single_convex(const cld__posed_shape *posed) {
    return posed_is_convex(posed) && posed->ext == NULL;
}

/* Whether it has an inside that its pieces, being edges, leave out. */
static inline bool posed_has_interior(const cld__posed_shape *posed) {
    return posed->kind == SHAPE_RINGS || (posed->kind == SHAPE_CONVEX && posed->ext != NULL);
}

static inline size_t posed_edge_count(const cld__posed_shape *posed) {
    return posed->count - (posed->kind == SHAPE_CHAIN);
}

static inline bool posed_has_rings(const cld__posed_shape *posed) {
    return posed->ext != NULL && posed->ext->next != NULL;
}

/* Edge i starts at vertex i. A cloud's points count as edges of no length. */
static inline size_t posed_edge_end(const cld__posed_shape *posed, size_t edge) {
    if (posed_has_rings(posed)) {
        return posed->ext->next[edge];
    }
    return posed->kind == SHAPE_POINT_SET ? edge : next_around(edge, posed->count);
}

#endif
