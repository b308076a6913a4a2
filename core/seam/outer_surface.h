/* Telling the outer surface of a shape from its interior and from the seams between its parts. Each
 * test samples points a few skins away. */
#ifndef CORE_SEAM_OUTER_SURFACE_H
#define CORE_SEAM_OUTER_SURFACE_H

#include "core/narrowphase/intersect.h"
#include "core/narrowphase/tolerance.h"

/* Whether `point`, which lies on one of the shape's pieces, is on the outer surface with `normal`
 * as its outward normal. */
cld_status cld__is_exposed(const cld__posed_shape *posed, cld_vec point, cld_vec normal,
                           cld__tolerance tolerance, cld_work *work, bool *exposed);

/* Whether the shape surrounds the point on all sides, as it does on a seam. */
cld_status cld__is_buried(const cld__posed_shape *posed, cld_vec point, double skin, cld_work *work,
                          bool *buried);

/* Whether the point is in the shape's interior, more than `skin` from every edge. The shape must
 * satisfy posed_has_interior. */
cld_status cld__is_deep_inside(const cld__posed_shape *posed, cld_vec point, double skin,
                               cld_work *work, bool *deep);

/* Whether part of either shape is deep in the other's interior. Such an overlap crosses no edge, so
 * no pair of pieces reveals it. `size` is as for tolerance_between. */
cld_status cld__interiors_overlap(const cld__posed_shape *a, const cld__posed_shape *b, double size,
                                  cld_work *work, bool *overlap);

#endif
