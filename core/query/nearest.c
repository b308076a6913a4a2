/* The k-nearest search, with an optional line-of-sight test for each hit. */
#include "core/query/collider_seams.h"

enum { LOOKUP_STEPS = 6 };

typedef struct nearest {
    cld__collector collector;
    cld_nearby nearby;
    cld__bvh_query_input query;
} nearest;

static cld_status try_nearby(void *user, const cld__candidate *found) {
    nearest *job = user;
    cld__collector *collector = &job->collector;
    bool admitted = false;
    CLD_TRY(cld__collector_admits(collector, found, &admitted));
    if (!admitted) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(&collector->slice, found);
    cld_gap gap;
    cld_status status =
        cld_closest_point(&body, job->nearby.point, job->nearby.cone, collector->work, &gap);
    if (status != CLD_OK) {
        return status == CLD_NOT_FOUND ? CLD_OK : status;
    }
    if (gap.distance <=
        (collector->full ? cld__collector_cutoff(collector)->distance : job->nearby.within)) {
        CLD_TRY(cld__collector_add(collector, found,
                                   &(cld_hit){.name = cld__candidate_name(found),
                                              .part = gap.part_b,
                                              .data = gap.data_b,
                                              .distance = gap.distance,
                                              .point = gap.on_b,
                                              .visible = true}));
        cld__query_limit(&job->query,
                         collector->full ? cld__collector_cutoff(collector)->distance : INFINITY);
    }
    return CLD_OK;
}

static cld_status test_visibility(const nearest *job, const cld__filter *filter, cld_hits *hits) {
    const cld__collector *collector = &job->collector;
    cld__blockers blockers = {&collector->slice,
                              filter,
                              {cld__slice_id(&collector->slice, collector->self)},
                              collector->work};
    for (size_t i = 0; i < hits->count; i++) {
        cld_hit *hit = &hits->items[i];
        CLD_TRY(cld__spend(collector->work, LOOKUP_STEPS));
        blockers.exempt[1] = cld__slice_id(&collector->slice, hit->name);
        bool blocked = false;
        CLD_TRY(cld__sight_blocked(&blockers, job->nearby.point, vec_flush(hit->point), &blocked));
        hit->visible = !blocked;
    }
    return CLD_OK;
}

static cld_status mark_hidden(const nearest *job, cld_hits *hits) {
    cld__filter filter;
    cld_status status =
        cld__filter_open(&filter, &(cld_filter){.tags = job->nearby.blockers}, job->collector.work);
    if (status == CLD_OK) {
        status = test_visibility(job, &filter, hits);
    }
    cld__filter_close(&filter);
    if (status != CLD_OK) {
        cld_hits_free(hits);
    }
    return status;
}

static cld_status find_nearest(nearest *job) {
    cld_nearby *nearby = &job->nearby;
    const cld_cone *cone = nearby->cone;
    if (!vec_in_range(nearby->point) || !(nearby->within >= 0) ||
        (cone != NULL && !(cld__in_range(cone->angle) && cld__length_valid(cone->spread)))) {
        return CLD_INVALID;
    }
    cld__collector *collector = &job->collector;
    nearby->point = vec_flush(nearby->point);
    job->query = cld__nearest_query(nearby->point, cone, cld__slice_origin(&collector->slice));
    cld__query_limit(&job->query, nearby->within);
    return cld__slice_query(&collector->slice, CLD__SOLIDS_AND_MARKERS, &job->query,
                            collector->work, try_nearby, job);
}

cld_status cld_search_nearest(const cld_search *search, const cld_nearby *nearby, cld_hits *hits) {
    nearest job;
    job.nearby = *nearby;
    cld_status status = cld__collector_begin(&job.collector, search, CLD__BY_DISTANCE, false, hits);
    cld__collector_limit(&job.collector, search->limit > 0 ? search->limit : 1, false);
    CLD_TRY(cld__collector_end(&job.collector, status == CLD_OK ? find_nearest(&job) : status));
    return nearby->blockers.count > 0 ? mark_hidden(&job, hits) : CLD_OK;
}
