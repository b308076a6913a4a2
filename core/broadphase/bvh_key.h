/* The BVH's sort key: a size class, then a Morton-like code of the box's centre. Boxes with close
 * keys are close in space, and a huge box never inflates a node of small ones. */
#ifndef CORE_BROADPHASE_BVH_KEY_H
#define CORE_BROADPHASE_BVH_KEY_H

#include "core/base/aabbf.h"

/* Each size class in use costs a query one more descent. This gives the shift of the class
 * boundaries that puts a typical box in the middle of its class. */
uint32_t cld__size_class_shift(cld__aabbf typical);

/* Keys with a longer common prefix lie in a smaller quadtree cell. */
uint64_t cld__morton_key(cld__aabbf box, uint32_t shift);

#endif
