/* The filter in front of a field of view: one ray to each target. On a real map most rays are
 * either clear, or meet a convex piece whose shadow holds the whole target, and other targets too.
 */
#ifndef CORE_VISIBILITY_OCCLUSION_H
#define CORE_VISIBILITY_OCCLUSION_H

#include "core/visibility/occluders.h"

typedef struct cld__occludee {
    cld_vec center, half; /* of its AABB, relative to the eye */
    const cld_vec *point; /* a point of it to which a clear ray means that it is seen, or NULL */
    double radius;        /* the same holds this far to either side of that point */
    uint32_t id;          /* of its collider, which doesn't hide it */
    uint32_t index;       /* the caller's */
    bool clear;           /* set if that ray is */
    bool doubtful;        /* the caller's */
} cld__occludee;

/* The radius of a disc about the point that is well inside one convex piece of the body, or 0. */
cld_status cld__inner_radius(const cld_body *body, cld_vec point, cld_work *work, double *radius);

/* Removes from the list some of those that are surely hidden, and marks some as clear. `cache` is
 * NULL, or selected for this eye: the pieces that matter to the rest are then marked as needed. */
cld_status cld__cull_occluded(const cld__blockers *blockers, const cld__occluders *cache,
                              cld_vec eye, cld__occludee *list, size_t *count);

#endif
