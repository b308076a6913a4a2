/* The order in which the spatial index keeps boxes: by class of size, then along a space-filling
 * curve. Boxes that are close in it are close in space, and a huge one never swells a node of
 * small ones. */
#ifndef CORE_WORLD_CURVE_H
#define CORE_WORLD_CURVE_H

#include "core/world/box.h"

/* Keys that share more of their high bits lie in a smaller square. */
uint64_t cld__curve_key(cld__box box);

#endif
