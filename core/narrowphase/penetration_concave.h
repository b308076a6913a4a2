/* Depth and normal for figures that are not both convex. */
#ifndef CORE_NARROWPHASE_PENETRATION_CONCAVE_H
#define CORE_NARROWPHASE_PENETRATION_CONCAVE_H

#include "core/narrowphase/intersect.h"

/* `contact` comes with a point in both figures, and gets its depth, normal and parts. No move
 * shorter than `least` parts them. */
cld_status cld__deepest_contact(const cld__posed_shape *a, const cld__posed_shape *b,
                                cld_work *work, cld_contact *contact, double *least);

#endif
