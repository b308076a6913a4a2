/* Depenetration from two walls at once. In a corner, the contact with each wall can lie inside the
 * other wall, so neither counts as exposed and a distant exit is chosen. This looks for a short
 * translation that clears both. */
#ifndef CORE_NARROWPHASE_PENETRATION_CORNER_H
#define CORE_NARROWPHASE_PENETRATION_CORNER_H

#include "core/geometry/posed_shape.h"

#include <collide/query.h>

typedef struct cld__overlap {
    const cld_body *a, *b;
    const cld__posed_shape *fitted_a, *fitted_b;
    double least; /* a lower bound on the separating translation */
} cld__overlap;

/* If a much shorter translation than the contact's frees b, replaces the contact with the deeper of
 * that translation's two walls. */
cld_status cld__prefer_escape(const cld__overlap *overlap, cld_work *work, cld_contact *contact);

#endif
