/* A posed shape is geometry plus its transform: a whole body, one part of a compound, one block of
 * a mask, or the shape that a fit generated. */
#ifndef CORE_GEOMETRY_POSED_SHAPE_H
#define CORE_GEOMETRY_POSED_SHAPE_H

#include "core/geometry/shape.h"

/* A rigid transform. The rotation is the angle's cosine and sine. */
typedef struct cld__transform {
    cld_vec position, rotation;
} cld__transform;

static inline cld__transform body_transform(const cld_body *body) {
    return (cld__transform){{body->pose.x, body->pose.y}, body->turn};
}

/* The half extents of the AABB of a box rotated by `rotation` or its inverse. */
static inline cld_vec rotated_half_extents(cld_vec half, cld_vec rotation) {
    return (cld_vec){fabs(rotation.x) * half.x + fabs(rotation.y) * half.y,
                     fabs(rotation.y) * half.x + fabs(rotation.x) * half.y};
}

/* This formula, with its rounding, defines the world coordinates that answers are exact for. */
static inline cld_vec transform_apply(const cld__transform *transform, cld_vec point) {
    return vec_add(transform->position, vec_rotate(point, transform->rotation));
}

static inline bool transform_keeps_axes(const cld__transform *transform) {
    return transform->rotation.x == 0 || transform->rotation.y == 0;
}

/* Bounds the rounding error of transforming a point within `reach` of `center` to or from world
 * space. `shifts` is the 1-norm of the translations. */
static inline double pose_padding(cld_vec center, double reach, double shifts) {
    return POSE_ROUNDING * (vec_norm1(center) + reach + shifts);
}

static inline double body_padding(const cld_body *body) {
    return pose_padding(shape_center(body->shape), body->shape->reach,
                        vec_norm1(body_transform(body).position));
}

/* A bounding circle of the body's geometry, and so of its hull. */
static inline cld_circle body_circle(const cld_body *body) {
    cld__transform transform = body_transform(body);
    return (cld_circle){transform_apply(&transform, shape_center(body->shape)),
                        body->shape->reach + body_padding(body)};
}

/* Conservative: true only if the gap is certainly above `margin`. */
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
    const cld_vec *points; /* in local space */
    size_t count;
    double radius;
    const cld__shape_ext *ext; /* or NULL */

    bool nested;                 /* a compound's part: `inner` applies before `outer` */
    cld__transform inner, outer; /* the transforms that define its vertices */
    cld__transform combined;     /* their product, accurate to `pad` */
    double pad;                  /* bounds the rounding of the transforms */
    cld_circle circle;           /* bounding, in world space */
    cld_bounds bounds;           /* bounding, in world space */

    /* If either is set, the shape is approximate: within `pad` of the exact one. The exact shape is
     * the hull of `hull_of`'s transformed points, or the polygon through every cell corner on the
     * rim of a rotated `block`. */
    const cld_shape *hull_of;
    const cld_block *block;
    double cell;

    const cld_part *source; /* the compound's part that it comes from, else cld__no_part() */
    size_t part;
} cld__posed_shape;

void cld__posed_unposed(cld__posed_shape *posed, const cld_shape *shape);
/* The body's own geometry, ignoring its fit. */
void cld__posed_of_body(cld__posed_shape *posed, const cld_body *body);
/* A small convex ring of world-space points, which must outlive `posed`. */
void cld__posed_of_points(cld__posed_shape *posed, const cld_vec *points, size_t count,
                          double radius);
void cld__posed_of_part(cld__posed_shape *posed, const cld__posed_shape *compound, size_t part);
/* `corners` must outlive `posed`. */
void cld__posed_of_block(cld__posed_shape *posed, const cld__posed_shape *mask, size_t block,
                         cld_vec corners[4]);
/* Replaces the geometry and keeps the transforms. */
void cld__posed_reshape(cld__posed_shape *posed, const cld_shape *shape);
/* Replaces the geometry of `posed`, which is `shape`, with its convex hull. */
void cld__posed_take_hull(cld__posed_shape *posed, const cld_shape *shape);

/* Whether every vertex transforms without rounding. `posed->ext` is not NULL. */
bool cld__poses_losslessly(const cld__posed_shape *posed);

/* World-space cell corner number `index` on the rim of `posed->block`. */
cld_vec cld__rim_corner(const cld__posed_shape *posed, size_t index);

static inline size_t posed_rim_count(const cld__posed_shape *posed) {
    return 2 * ((size_t)posed->block->columns + posed->block->rows);
}

static inline cld_vec posed_to_world(const cld__posed_shape *posed, cld_vec point) {
    return transform_apply(&posed->outer,
                           posed->nested ? transform_apply(&posed->inner, point) : point);
}

static inline cld_vec posed_to_local(const cld__posed_shape *posed, cld_vec point) {
    return vec_inv_rotate(vec_sub(point, posed->combined.position), posed->combined.rotation);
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

/* Whether it is a single convex piece. Other non-composite shapes are visited edge by edge. */
static inline bool posed_is_single_convex(const cld__posed_shape *posed) {
    return posed_is_convex(posed) && posed->ext == NULL;
}

/* Whether it has an interior that its pieces, which are edges, do not cover. */
static inline bool posed_has_interior(const cld__posed_shape *posed) {
    return posed->kind == SHAPE_RINGS || (posed->kind == SHAPE_CONVEX && posed->ext != NULL);
}

static inline size_t posed_edge_count(const cld__posed_shape *posed) {
    return posed->count - (posed->kind == SHAPE_CHAIN);
}

static inline bool posed_has_rings(const cld__posed_shape *posed) {
    return posed->ext != NULL && posed->ext->next != NULL;
}

/* Edge i starts at vertex i. The points of a point set count as zero-length edges. */
static inline size_t posed_edge_end(const cld__posed_shape *posed, size_t edge) {
    const uint32_t *next = posed->ext != NULL ? posed->ext->next : NULL;
    if (next != NULL) {
        return next[edge];
    }
    return posed->kind == SHAPE_POINT_SET ? edge : next_around(edge, posed->count);
}

#endif
