/* Occlusion culling, the filter in front of a field of view. On a real map most targets are wholly
 * in the shadow of one convex piece, which a ray finds, and which hides other targets too. */
#ifndef CORE_VISIBILITY_OCCLUSION_H
#define CORE_VISIBILITY_OCCLUSION_H

#include "core/query/blockers.h"

typedef struct cld__occludee {
    cld_vec center, half; /* of its AABB, relative to the eye */
    uint32_t id;          /* of its collider, which doesn't hide it */
    uint32_t index;       /* the caller's */
} cld__occludee;

/* Removes from the list some of those that are surely hidden. */
cld_status cld__cull_occluded(const cld__blockers *blockers, cld_vec eye, cld__occludee *list,
                              size_t *count);

#endif
