#include "core/query/cast.h"

#include "core/world/interpolate.h"

/* A limit is widened by more than rounding, so that a tie is found however `t` is computed. */
static const double TIE_SLACK = 0x1p-30;

cld__trace cld__trace_ray(cld_vec from, cld_vec to) {
    return (cld__trace){.from = from, .to = to, .by = {to.x - from.x, to.y - from.y}};
}

cld__probe cld__trace_probe(const cld__trace *trace, const cld__moment *moment) {
    cld_bounds start = trace->mover != NULL ? cld__bounds_of(trace->mover)
                                            : (cld_bounds){trace->from, trace->from};
    return cld__probe_path(start, trace->by, moment->state->origin);
}

cld_status cld__trace_against(const cld__trace *trace, const cld_body *body, double max_t,
                              cld_work *work, cld_impact *impact) {
    max_t = cld__lesser(max_t + TIE_SLACK, 1);
    return trace->mover != NULL
               ? cld_sweep(trace->mover, trace->by, body, trace->stop, max_t, work, impact)
               : cld_raycast(body, trace->from, trace->to, max_t, work, impact);
}

cld_hit cld__hit_of(const char *name, const cld_impact *impact) {
    return (cld_hit){.name = name,
                     .part = impact->part,
                     .t = impact->t,
                     .point = impact->point,
                     .normal = impact->normal,
                     .inside = impact->inside};
}

typedef struct cast {
    cld__hunt hunt;
    cld__trace trace;
    cld__probe probe;
} cast;

static cld_status try_impact(void *user, const cld__found *found) {
    cast *job = user;
    cld__hunt *hunt = &job->hunt;
    bool admitted = false;
    CLD_TRY(cld__hunt_admits(hunt, found->place, &admitted));
    if (!admitted) {
        return CLD_OK;
    }
    cld_body body = cld__moment_body(&hunt->moment, found);
    double max_t = hunt->full ? cld__hunt_cutoff(hunt)->t : 1;
    cld_impact impact;
    CLD_TRY(cld__trace_against(&job->trace, &body, max_t, hunt->work, &impact));
    if (impact.hit) {
        cld_hit hit = cld__hit_of(cld__place_name(found->place), &impact);
        CLD_TRY(cld__hunt_add(hunt, &hit));
        cld__probe_limit(&job->probe, hunt->full ? cld__hunt_cutoff(hunt)->t : 1);
    }
    return CLD_OK;
}

static cld_status search_along(const cld_search *search, cld__trace trace, bool all,
                               cld_hits *hits) {
    cld_search limited = *search;
    limited.limit = all || search->limit == 0 ? search->limit : 1;
    cast job;
    job.trace = trace;
    cld_status status = cld__hunt_begin(&job.hunt, &limited, CLD__BY_T, all, hits);
    if (status == CLD_OK && job.hunt.wanted > 0) {
        job.probe = cld__trace_probe(&trace, &job.hunt.moment);
        status = cld__moment_walk(&job.hunt.moment, CLD__SOLIDS, &job.probe, search->work,
                                  try_impact, &job);
    }
    return cld__hunt_end(&job.hunt, status);
}

cld_status cld_search_ray(const cld_search *search, cld_vec from, cld_vec to, bool all,
                          cld_hits *hits) {
    if (!cld__vec_valid(from) || !cld__vec_valid(to)) {
        *hits = (cld_hits){0};
        return CLD_INVALID;
    }
    return search_along(search, cld__trace_ray(cld__vec_flushed(from), cld__vec_flushed(to)), all,
                        hits);
}

cld_status cld_search_sweep(const cld_search *search, const cld_body *mover, cld_vec by, bool all,
                            cld_hits *hits) {
    if (!cld__body_valid(mover) || !cld__vec_valid(by)) {
        *hits = (cld_hits){0};
        return CLD_INVALID;
    }
    cld__trace trace = {.mover = mover, .by = cld__vec_flushed(by), .stop = CLD_STOP_AT_ENTRY};
    return search_along(search, trace, all, hits);
}
