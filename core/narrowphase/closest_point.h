/* The point of a posed shape that is closest to a given point. */
#ifndef CORE_NARROWPHASE_CLOSEST_POINT_H
#define CORE_NARROWPHASE_CLOSEST_POINT_H

#include "core/narrowphase/intersect.h"

/* As cld_closest_point, but to the boundary of the nearest piece, even from inside a polygon. */
cld_status cld__closest_edge(const cld__posed_shape *posed, cld_vec point, const cld_cone *cone,
                             cld_work *work, cld_gap *gap);

#endif
