/* Penetration depth and normal for shapes that are not both convex. */
#ifndef CORE_NARROWPHASE_PENETRATION_CONCAVE_H
#define CORE_NARROWPHASE_PENETRATION_CONCAVE_H

#include "core/narrowphase/intersect.h"

/* On entry `contact->point` is in both shapes. Sets the depth, normal and parts, and sets `least`
 * to a lower bound on the translation that separates the shapes. */
cld_status cld__deepest_contact(const cld__posed_shape *a, const cld__posed_shape *b,
                                cld_work *work, cld_contact *contact, double *least);

#endif
