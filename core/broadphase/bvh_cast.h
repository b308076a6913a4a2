/* The traversal for CLD__QUERY_CAST. */
#ifndef CORE_BROADPHASE_BVH_CAST_H
#define CORE_BROADPHASE_BVH_CAST_H

#include "core/broadphase/bvh_query.h"

cld_status cld__bvh_cast(const cld__roots *roots, const cld__bvh_query_input *query, cld_work *work,
                         const cld__visitor *visitor);

#endif
