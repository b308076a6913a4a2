/* The filter in front of a field of view: one ray to each target. On a real map most rays are
 * either clear, or meet a convex piece whose shadow holds the whole target, and other targets too.
 */
#ifndef CORE_VISIBILITY_OCCLUSION_H
#define CORE_VISIBILITY_OCCLUSION_H

#include "core/query/blockers.h"

typedef struct cld__occludee {
    cld_vec center, half; /* of its AABB, relative to the eye */
    const cld_vec *point; /* a point of it to which a clear ray means that it is seen, or NULL */
    uint32_t id;          /* of its collider, which doesn't hide it */
    uint32_t index;       /* the caller's */
    bool clear;           /* set if that ray is */
} cld__occludee;

/* Removes from the list some of those that are surely hidden, and marks some as clear. */
cld_status cld__cull_occluded(const cld__blockers *blockers, cld_vec eye, cld__occludee *list,
                              size_t *count);

#endif
