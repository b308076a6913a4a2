/* Pose interpolation, swept AABBs and continuous collision between two ticks. A body keeps the
 * shape of the earlier tick, moves in a straight line and rotates through the shorter arc. */
#ifndef CORE_WORLD_INTERPOLATE_H
#define CORE_WORLD_INTERPOLATE_H

#include "core/base/aabb.h"
#include <collide/shape.h>

/* A body's path through one step. If it doesn't move, `end` is its starting pose. */
typedef struct cld__motion {
    cld_body start;
    cld_pose end;
} cld__motion;

/* `fraction` is from 0 to 1. */
cld_pose cld__pose_between(cld_pose from, cld_pose to, double fraction);

/* The body's AABB, padded for the rounding of an interpolated pose. */
cld_bounds cld__bounds_of(const cld_body *body);

/* An AABB that holds the body along its whole path. */
cld_bounds cld__swept_bounds(const cld__motion *motion);

/* An upper bound on how far rotation moves any point of the body along its path. */
double cld__angular_reach(const cld__motion *motion);

/* Whether two bodies touch at any time in the step. */
cld_status cld__motions_touch(const cld__motion *a, const cld__motion *b, cld_work *work,
                              bool *touch);

#endif
