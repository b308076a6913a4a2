/* 2D affine transforms, for what a pose can't express: mirrors, scales and isometric projection. */
#ifndef SERVER_IMPORT_AFFINE_H
#define SERVER_IMPORT_AFFINE_H

#include "core/base/vec.h"

/* Takes (1, 0) to `origin` + `x_axis`, and (0, 1) to `origin` + `y_axis`. */
typedef struct affine {
    cld_vec x_axis, y_axis, origin;
} affine;

static inline affine affine_scale(double x, double y) {
    return (affine){.x_axis = {x, 0}, .y_axis = {0, y}};
}

/* `rotation` is the cosine and sine of the angle. */
static inline affine affine_rotation(cld_vec rotation) {
    return (affine){.x_axis = rotation, .y_axis = vec_left(rotation)};
}

static inline cld_vec affine_vector(const affine *map, cld_vec v) {
    return vec_add(vec_scale(map->x_axis, v.x), vec_scale(map->y_axis, v.y));
}

static inline cld_vec affine_point(const affine *map, cld_vec point) {
    return vec_add(map->origin, affine_vector(map, point));
}

/* Applies `inner`, then `outer`. */
static inline affine affine_compose(affine outer, affine inner) {
    return (affine){affine_vector(&outer, inner.x_axis), affine_vector(&outer, inner.y_axis),
                    affine_point(&outer, inner.origin)};
}

/* Whether it maps axis-aligned rectangles to axis-aligned rectangles. */
static inline bool affine_keeps_axes(const affine *map) {
    return (map->x_axis.y == 0 && map->y_axis.x == 0) || (map->x_axis.x == 0 && map->y_axis.y == 0);
}

#endif
