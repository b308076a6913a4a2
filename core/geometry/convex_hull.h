/* Exact convex hulls, and minimum enclosing circles, of points that are already validated. */
#ifndef CORE_GEOMETRY_CONVEX_HULL_H
#define CORE_GEOMETRY_CONVEX_HULL_H

#include "core/base/aabb.h"

#include <collide/hull.h>

/* Shapes of up to this many points are handled on the stack, and have no BVH. */
enum { MAX_PIECE_POINTS = 32 };

/* 1 (counter-clockwise) or -1 (clockwise) if the ring is strictly convex, otherwise 0. */
int cld__strict_winding(const cld_vec *ring, size_t count);

/* Jarvis's march, in time count * hull size. `hull` is not `points`. Returns the hull's size. */
size_t cld__gift_wrap(const cld_vec *points, size_t count, cld_vec *hull);

/* The hull of at most MAX_PIECE_POINTS points, by the quickest method. `hull` is not `points`. */
size_t cld__small_hull(const cld_vec *points, size_t count, cld_vec *hull);

/* As cld_convex_hull, in time count * log(count). `hull` may be `points`. */
cld_status cld__sorted_hull(const cld_vec *points, size_t count, cld_work *work, cld_vec *hull,
                            size_t *hull_count);

/* Whether the point is strictly inside a hull, in logarithmic time. */
bool cld__hull_surrounds(const cld_vec *hull, size_t count, cld_vec point);

/* Copies the points to `kept`, which may be `points`, dropping most of those inside their hull. */
cld_status cld__drop_interior(const cld_vec *points, size_t count, cld_work *work, cld_vec *kept,
                              size_t *kept_count);

/* CLD_INVALID unless there are points and all are in range. `tiny` says that some need flushing. */
cld_status cld__check_points(const cld_vec *points, size_t count, cld_work *work, bool *tiny);
void cld__copy_flushed(const cld_vec *points, size_t count, cld_vec *copy);

/* Points and discs, one or more in all. */
typedef struct cld__point_set {
    const cld_vec *points;
    size_t point_count;
    const cld_circle *discs;
    size_t disc_count;
} cld__point_set;

cld_status cld__enclose(const cld__point_set *point_set, cld_work *work, cld_circle *circle);

#endif
