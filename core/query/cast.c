/* The ray and sweep searches. */
#include "core/narrowphase/raycast.h"
#include "core/narrowphase/shape_cast.h"
#include "core/query/collider_seams.h"

/* A limit on t is widened by more than rounding, so that ties are always found. */
static const double TIE_SLACK = 0x1p-30;

/* Choosing an exposed normal reads every collider at the contact, so it waits until the hits that
 * are kept are known. Until then a hit's `distance`, which a cast doesn't report, is one of these.
 */
enum { NORMAL_FINAL, NORMAL_IN_DOUBT, NORMAL_AT_SEAM };

typedef struct cast_search {
    cld__collector collector;
    cld_vec from, to;      /* of a ray */
    const cld_body *mover; /* NULL for a ray */
    cld_vec by;
    cld_impact seam; /* where a thin mover enters a seam between colliders */
    bool in_doubt;   /* some hit's normal is not final */
    cld__bvh_query_input query;
} cast_search;

static cld__blockers blockers_of(const cld__collector *collector) {
    return (cld__blockers){&collector->slice,
                           &collector->filter,
                           {cld__slice_id(&collector->slice, collector->self), CLD__NO_ID},
                           collector->work};
}

/* The colliders on both sides of a seam are hit at its mouth. */
static cld_status try_seam(const cast_search *job, const cld_body *body, cld_impact *impact,
                           bool *entered) {
    if (impact->hit && impact->t <= job->seam.t) {
        return CLD_OK;
    }
    cld_gap gap;
    CLD_TRY(cld_closest_point(body, job->seam.point, NULL, job->collector.work, &gap));
    if (gap.distance <= 4 * cld_sight_tolerance(body, job->seam.point)) {
        *impact = job->seam;
        impact->part = gap.part_b;
        impact->data = gap.data_b;
        *entered = true;
    }
    return CLD_OK;
}

static cld_status cast_at(const cast_search *job, const cld_body *body, double max_t,
                          cld_impact *impact, int *normal) {
    cld_work *work = job->collector.work;
    bool decided = false, in_seam = false;
    CLD_TRY(job->mover != NULL
                ? cld__shape_cast(job->mover, job->by, body, CLD_STOP_AT_ENTRY, max_t, work, impact,
                                  &decided)
                : cld__raycast(body, job->from, job->to, max_t, work, impact, &decided));
    CLD_TRY(job->seam.hit ? try_seam(job, body, impact, &in_seam) : CLD_OK);
    *normal = in_seam ? NORMAL_AT_SEAM : decided ? NORMAL_FINAL : NORMAL_IN_DOUBT;
    return CLD_OK;
}

static cld_status expose_normal(const cast_search *job, cld_hit *hit) {
    const cld_body *mover = hit->distance == NORMAL_AT_SEAM ? NULL : job->mover;
    hit->distance = 0;
    cld__candidate found;
    if (hit->inside || !cld__slice_find(&job->collector.slice, hit->name, &found)) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(&job->collector.slice, &found);
    cld__blockers blockers = blockers_of(&job->collector);
    cld_impact impact = {true, false, hit->t, hit->point, hit->normal};
    CLD_TRY(cld__expose_normal(&blockers, &body, mover, job->by, &impact));
    hit->normal = impact.normal;
    return CLD_OK;
}

static cld_status expose_normals(cast_search *job) {
    cld_hits *hits = job->collector.hits;
    CLD_TRY(cld__collector_trim(&job->collector));
    for (size_t i = 0; i < hits->count; i++) {
        cld_hit *hit = &hits->items[i];
        CLD_TRY(hit->distance != NORMAL_FINAL ? expose_normal(job, hit) : CLD_OK);
    }
    return CLD_OK;
}

static cld_status try_impact(void *user, const cld__candidate *found) {
    cast_search *job = user;
    cld__collector *collector = &job->collector;
    bool admitted = false;
    CLD_TRY(cld__collector_admits(collector, found, &admitted));
    if (!admitted) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(&collector->slice, found);
    double max_t = collector->full ? min_d(cld__collector_cutoff(collector)->t + TIE_SLACK, 1) : 1;
    cld_impact impact;
    int normal = NORMAL_FINAL;
    CLD_TRY(cast_at(job, &body, max_t, &impact, &normal));
    if (impact.hit) {
        cld_hit hit = cld__hit_of(cld__candidate_name(found), &impact);
        hit.distance = normal;
        job->in_doubt |= normal != NORMAL_FINAL;
        CLD_TRY(cld__collector_add(collector, found, &hit));
        cld__query_limit(&job->query, collector->full ? cld__collector_cutoff(collector)->t : 1);
    }
    return CLD_OK;
}

static cld_status find_impacts(cast_search *job) {
    const cld__collector *collector = &job->collector;
    cld_bounds start = job->mover != NULL ? cld__bounds_of(job->mover) : bounds_at(job->from);
    job->seam.hit = job->in_doubt = false;
    if (job->mover != NULL && cld__may_be_thin(job->mover)) {
        cld__blockers blockers = blockers_of(collector);
        CLD_TRY(cld__sweep_seams(&blockers, job->mover, job->by, &job->seam));
        start = job->seam.hit
                    ? bounds_grow(start, 4 * cld__shot_padding(&(cld__shot_path){job->seam.point}))
                    : start;
    }
    cld__set_cast_query(&job->query, start, job->by, cld__slice_origin(&collector->slice));
    CLD_TRY(cld__slice_query(&collector->slice, CLD__SOLIDS, &job->query, collector->work,
                             try_impact, job));
    return job->in_doubt ? expose_normals(job) : CLD_OK;
}

static cld_status search_along(const cld_search *search, cast_search *job, bool all,
                               cld_hits *hits) {
    cld_status status = cld__collector_begin(&job->collector, search, CLD__BY_T, all, hits);
    cld__collector_limit(&job->collector, all && search->limit > 0 ? search->limit : 1, all);
    return cld__collector_end(&job->collector, status == CLD_OK ? find_impacts(job) : status);
}

cld_status cld_search_ray(const cld_search *search, cld_vec from, cld_vec to, bool all,
                          cld_hits *hits) {
    if (!vec_in_range(from) || !vec_in_range(to)) {
        *hits = (cld_hits){0};
        return CLD_INVALID;
    }
    cast_search job;
    job.mover = NULL;
    job.from = vec_flush(from);
    job.to = vec_flush(to);
    job.by = vec_sub(job.to, job.from);
    return search_along(search, &job, all, hits);
}

cld_status cld_search_sweep(const cld_search *search, const cld_body *mover, cld_vec by, bool all,
                            cld_hits *hits) {
    if (!cld__body_valid(mover) || !vec_in_range(by)) {
        *hits = (cld_hits){0};
        return CLD_INVALID;
    }
    cast_search job;
    job.mover = mover;
    job.by = vec_flush(by);
    return search_along(search, &job, all, hits);
}
