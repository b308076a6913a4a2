/* The order in which the spatial index keeps boxes: by class of size, then along a space-filling
 * curve. Boxes that are close in it are close in space, and a huge one never swells a node of
 * small ones. */
#ifndef CORE_BROADPHASE_BVH_KEY_H
#define CORE_BROADPHASE_BVH_KEY_H

#include "core/broadphase/aabbf.h"

/* Each class that is in use costs a search one more descent. This gives the shift of the classes'
 * edges that puts a typical box in the middle of its class. */
uint32_t cld__size_class_shift(cld__aabbf typical);

/* Keys that share more of their high bits lie in a smaller square. */
uint64_t cld__morton_key(cld__aabbf box, uint32_t shift);

#endif
