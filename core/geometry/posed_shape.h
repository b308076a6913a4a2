/* A figure is geometry in place: a whole body, one of its parts or blocks, or what a fit made. */
#ifndef CORE_GEOMETRY_POSED_SHAPE_H
#define CORE_GEOMETRY_POSED_SHAPE_H

#include "core/geometry/shape.h"

/* A pose with its cosine and sine. */
typedef struct cld__frame {
    cld_vec shift, turn;
} cld__frame;

static inline cld__frame frame_identity(void) {
    return (cld__frame){{0, 0}, {1, 0}};
}

static inline cld__frame body_frame(const cld_body *body) {
    return (cld__frame){{body->pose.x, body->pose.y}, body->turn};
}

static inline cld_vec vec_turn(cld_vec v, cld_vec turn) {
    return (cld_vec){turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

static inline cld_vec vec_unturn(cld_vec v, cld_vec turn) {
    return vec_turn(v, (cld_vec){turn.x, -turn.y});
}

/* The half sizes of the box around a box that has been turned either way. */
static inline cld_vec half_turned(cld_vec half, cld_vec turn) {
    return (cld_vec){fabs(turn.x) * half.x + fabs(turn.y) * half.y,
                     fabs(turn.y) * half.x + fabs(turn.x) * half.y};
}

/* The formula that defines posed coordinates, rounding and all. */
static inline cld_vec frame_apply(const cld__frame *frame, cld_vec point) {
    return vec_add(frame->shift, vec_turn(point, frame->turn));
}

static inline bool frame_keeps_axes(const cld__frame *frame) {
    return frame->turn.x == 0 || frame->turn.y == 0;
}

/* More than posing, or undoing it, can move a point within `reach` of `center`. */
static inline double pose_padding(cld_vec center, double reach, double shifts) {
    return POSE_ROUNDING * (vec_size(center) + reach + shifts);
}

static inline double body_padding(const cld_body *body) {
    return pose_padding(shape_center(body->shape), body->shape->reach,
                        vec_size(body_frame(body).shift));
}

/* A circle that holds the body's geometry and its hull. */
static inline cld_circle body_circle(const cld_body *body) {
    cld__frame frame = body_frame(body);
    return (cld_circle){frame_apply(&frame, shape_center(body->shape)),
                        body->shape->reach + body_padding(body)};
}

/* True only if the gap is surely above `margin`. */
static inline bool circles_are_apart(cld_circle a, cld_circle b, double margin) {
    cld_vec between = vec_sub(a.center, b.center);
    double reach = (a.radius + b.radius + margin) * (1 + POSE_ROUNDING);
    return vec_dot(between, between) > reach * reach;
}

/* The cosine and sine, exact at quarter turns. */
cld_vec cld__turn(double angle);

typedef struct cld__figure {
    cld__form form;
    int sides;             /* as in cld_shape */
    const cld_vec *points; /* unposed */
    size_t count;
    double radius;
    const cld__annex *annex; /* or NULL */

    bool nested;             /* it is in a compound, so `inner` comes before `outer` */
    cld__frame inner, outer; /* what poses its vertices */
    cld__frame whole;        /* both in one, to within `pad` */
    double pad;              /* more than posing, or undoing it, can move a point */
    cld_circle circle;       /* posed; holds the figure */
    cld_bounds bounds;       /* posed; holds the figure */

    /* With one of these the figure is loose: only within `pad` of what it stands for. That is the
     * hull of a shape's posed points, or a turned block with every cell's corner on its rim. */
    const cld_shape *hull_of;
    const cld_block *block;
    double cell;

    const char *label;
    size_t part;
} cld__figure;

void cld__figure_unposed(cld__figure *figure, const cld_shape *shape);
/* The body's geometry, whatever its fit. */
void cld__figure_of_body(cld__figure *figure, const cld_body *body);
/* A convex ring of few points, which are posed already and must outlive the figure. */
void cld__figure_of_points(cld__figure *figure, const cld_vec *points, size_t count, double radius);
void cld__figure_of_part(cld__figure *figure, const cld__figure *compound, size_t part);
/* `corners` must outlive the figure. */
void cld__figure_of_block(cld__figure *figure, const cld__figure *mask, size_t block,
                          cld_vec corners[4]);
/* Another shape in the same place. */
void cld__figure_reshape(cld__figure *figure, const cld_shape *shape);
/* Turns the figure of `shape` into that of its convex hull. */
void cld__figure_take_hull(cld__figure *figure, const cld_shape *shape);

/* Whether posing rounds no vertex of the figure, which has an annex. */
bool cld__poses_losslessly(const cld__figure *figure);

/* Posed corner `index` of the cells around the rim of a figure with a `block`. */
cld_vec cld__rim_corner(const cld__figure *figure, size_t index);

static inline size_t figure_rim_count(const cld__figure *figure) {
    return 2 * ((size_t)figure->block->columns + figure->block->rows);
}

static inline cld_vec figure_pose(const cld__figure *figure, cld_vec point) {
    return frame_apply(&figure->outer, figure->nested ? frame_apply(&figure->inner, point) : point);
}

static inline cld_vec figure_unpose(const cld__figure *figure, cld_vec point) {
    return vec_unturn(vec_sub(point, figure->whole.shift), figure->whole.turn);
}

static inline cld_vec figure_vertex(const cld__figure *figure, size_t index) {
    return figure_pose(figure, figure->points[index]);
}

static inline bool figure_is_composite(const cld__figure *figure) {
    return figure->form == FORM_CELLS || figure->form == FORM_PARTS;
}

static inline bool figure_is_convex(const cld__figure *figure) {
    return figure->form == FORM_CONVEX || figure->form == FORM_CLOUD;
}

static inline bool figure_is_loose(const cld__figure *figure) {
    return figure->hull_of != NULL || figure->block != NULL;
}

/* Whether it is one piece. Other figures that are not composite come edge by edge. */
static inline bool figure_is_whole(const cld__figure *figure) {
    return figure_is_convex(figure) && figure->annex == NULL;
}

/* Whether it has an inside that its pieces, being edges, leave out. */
static inline bool figure_has_fill(const cld__figure *figure) {
    return figure->form == FORM_AREA || (figure->form == FORM_CONVEX && figure->annex != NULL);
}

static inline size_t figure_edge_count(const cld__figure *figure) {
    return figure->count - (figure->form == FORM_CHAIN);
}

static inline bool figure_has_rings(const cld__figure *figure) {
    return figure->annex != NULL && figure->annex->next != NULL;
}

/* Edge i starts at vertex i. A cloud's points count as edges of no length. */
static inline size_t figure_edge_end(const cld__figure *figure, size_t edge) {
    if (figure_has_rings(figure)) {
        return figure->annex->next[edge];
    }
    return figure->form == FORM_CLOUD ? edge : next_around(edge, figure->count);
}

#endif
