/* The ray and sweep searches. */
#include "core/query/cast.h"

#include "core/world/interpolate.h"

/* A limit on t is widened by more than rounding, so that ties are always found. */
static const double TIE_SLACK = 0x1p-30;

cld__world_cast cld__world_cast_ray(cld_vec from, cld_vec to) {
    return (cld__world_cast){.from = from, .to = to, .by = {to.x - from.x, to.y - from.y}};
}

cld__bvh_query_input cld__world_cast_query(const cld__world_cast *cast,
                                           const cld__time_slice *slice) {
    cld_bounds start =
        cast->mover != NULL ? cld__bounds_of(cast->mover) : (cld_bounds){cast->from, cast->from};
    return cld__cast_query(start, cast->by, cld__slice_origin(slice));
}

cld_status cld__world_cast_against(const cld__world_cast *cast, const cld_body *body, double max_t,
                                   cld_work *work, cld_impact *impact) {
    max_t = min_d(max_t + TIE_SLACK, 1);
    return cast->mover != NULL
               ? cld_sweep(cast->mover, cast->by, body, cast->stop, max_t, work, impact)
               : cld_raycast(body, cast->from, cast->to, max_t, work, impact);
}

cld_hit cld__hit_of(const char *name, const cld_impact *impact) {
    return (cld_hit){.name = name,
                     .part = impact->part,
                     .data = impact->data,
                     .t = impact->t,
                     .point = impact->point,
                     .normal = impact->normal,
                     .inside = impact->inside};
}

typedef struct cast_search {
    cld__collector collector;
    cld__world_cast cast;
    cld__bvh_query_input query;
} cast_search;

static cld_status try_impact(void *user, const cld__candidate *found) {
    cast_search *job = user;
    cld__collector *collector = &job->collector;
    bool admitted = false;
    CLD_TRY(cld__collector_admits(collector, found, &admitted));
    if (!admitted) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(&collector->slice, found);
    double max_t = collector->full ? cld__collector_cutoff(collector)->t : 1;
    cld_impact impact;
    CLD_TRY(cld__world_cast_against(&job->cast, &body, max_t, collector->work, &impact));
    if (impact.hit) {
        cld_hit hit = cld__hit_of(cld__candidate_name(found), &impact);
        CLD_TRY(cld__collector_add(collector, found, &hit));
        cld__query_limit(&job->query, collector->full ? cld__collector_cutoff(collector)->t : 1);
    }
    return CLD_OK;
}

static cld_status search_along(const cld_search *search, cld__world_cast cast, bool all,
                               cld_hits *hits) {
    cld_search limited = *search;
    limited.limit = all && search->limit > 0 ? search->limit : 1;
    cast_search job;
    job.cast = cast;
    cld_status status = cld__collector_begin(&job.collector, &limited, CLD__BY_T, all, hits);
    if (status == CLD_OK) {
        job.query = cld__world_cast_query(&cast, &job.collector.slice);
        status = cld__slice_query(&job.collector.slice, CLD__SOLIDS, &job.query, search->work,
                                  try_impact, &job);
    }
    return cld__collector_end(&job.collector, status);
}

cld_status cld_search_ray(const cld_search *search, cld_vec from, cld_vec to, bool all,
                          cld_hits *hits) {
    if (!vec_in_range(from) || !vec_in_range(to)) {
        *hits = (cld_hits){0};
        return CLD_INVALID;
    }
    return search_along(search, cld__world_cast_ray(vec_flush(from), vec_flush(to)), all, hits);
}

cld_status cld_search_sweep(const cld_search *search, const cld_body *mover, cld_vec by, bool all,
                            cld_hits *hits) {
    if (!cld__body_valid(mover) || !vec_in_range(by)) {
        *hits = (cld_hits){0};
        return CLD_INVALID;
    }
    cld__world_cast cast = {.mover = mover, .by = vec_flush(by), .stop = CLD_STOP_AT_ENTRY};
    return search_along(search, cast, all, hits);
}
