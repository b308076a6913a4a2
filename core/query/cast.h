/* A ray or a moving body, and where it meets a collider. */
#ifndef CORE_QUERY_CAST_H
#define CORE_QUERY_CAST_H

#include "core/query/collector.h"

typedef struct cld__trace {
    cld_vec from, to;      /* of a ray */
    const cld_body *mover; /* NULL for a ray */
    cld_vec by;
    cld_stop stop;
} cld__trace;

cld__trace cld__trace_ray(cld_vec from, cld_vec to);
cld__probe cld__trace_probe(const cld__trace *trace, const cld__moment *moment);

/* Finds any impact up to and including `max_t`, and maybe one that is slightly later. */
cld_status cld__trace_against(const cld__trace *trace, const cld_body *body, double max_t,
                              cld_work *work, cld_impact *impact);

cld_hit cld__hit_of(const char *name, const cld_impact *impact);

#endif
