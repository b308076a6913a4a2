/* A ray cast or shape cast in world space. */
#ifndef CORE_QUERY_CAST_H
#define CORE_QUERY_CAST_H

#include "core/query/collector.h"

typedef struct cld__world_cast {
    cld_vec from, to;      /* of a ray */
    const cld_body *mover; /* NULL for a ray */
    cld_vec by;
    cld_stop stop;
} cld__world_cast;

cld__world_cast cld__world_cast_ray(cld_vec from, cld_vec to);
cld__bvh_query_input cld__world_cast_query(const cld__world_cast *cast,
                                           const cld__time_slice *slice);

/* Finds any impact up to and including `max_t`, and maybe one that is slightly later. */
cld_status cld__world_cast_against(const cld__world_cast *cast, const cld_body *body, double max_t,
                                   cld_work *work, cld_impact *impact);

cld_hit cld__hit_of(const char *name, const cld_impact *impact);

#endif
