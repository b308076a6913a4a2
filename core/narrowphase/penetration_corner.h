/* In a corner, the contact with each wall can lie inside the other, so that neither seems to be on
 * the surface and a far way out is chosen. This looks for a short move that clears both. */
#ifndef CORE_NARROWPHASE_PENETRATION_CORNER_H
#define CORE_NARROWPHASE_PENETRATION_CORNER_H

#include "core/geometry/posed_shape.h"

#include <collide/query.h>

typedef struct cld__overlap {
    const cld_body *a, *b;
    const cld__posed_shape *fitted_a, *fitted_b;
    double least; /* no shorter move of b frees it */
} cld__overlap;

/* If a much shorter move than the contact's frees b, gives the deeper wall of that move instead. */
cld_status cld__prefer_escape(const cld__overlap *overlap, cld_work *work, cld_contact *contact);

#endif
