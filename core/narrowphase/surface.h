/* Telling a figure's true surface from its inside, and from the seams between its parts. */
#ifndef CORE_NARROWPHASE_SURFACE_H
#define CORE_NARROWPHASE_SURFACE_H

#include "core/narrowphase/intersect.h"
#include "core/narrowphase/tolerance.h"

/* Whether a point on one of its pieces is on the surface, with `normal` pointing straight out. */
cld_status cld__is_exposed(const cld__posed_shape *posed, cld_vec point, cld_vec normal,
                           cld__tolerance tolerance, cld_work *work, bool *exposed);

/* Whether the figure lies all around the point, as it does around a point on a seam. */
cld_status cld__is_buried(const cld__posed_shape *posed, cld_vec point, double skin, cld_work *work,
                          bool *buried);

/* Whether the point is in the fill of a figure that has one, and more than `skin` from its edges.
 */
cld_status cld__is_deep_inside(const cld__posed_shape *posed, cld_vec point, double skin,
                               cld_work *work, bool *deep);

/* Whether something of either figure is deep in a fill of the other: the overlap that no pair of
 * pieces shows. `size` is as for tolerance_between. */
cld_status cld__interiors_overlap(const cld__posed_shape *a, const cld__posed_shape *b, double size,
                                  cld_work *work, bool *share);

#endif
