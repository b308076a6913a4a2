/* Depth and normal for figures that are not both convex. */
#ifndef CORE_GEOMETRY_CONTACT_H
#define CORE_GEOMETRY_CONTACT_H

#include "core/geometry/touch.h"

/* `contact` comes with a point in both figures, and gets its depth, normal and parts. No move
 * shorter than `least` parts them. */
cld_status cld__deepest_contact(const cld__figure *a, const cld__figure *b, cld_work *work,
                                cld_contact *contact, double *least);

#endif
