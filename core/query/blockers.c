#include "core/query/blockers.h"

/* Ends a broad-phase query that has its answer. */
#define FINISHED CLD_NOT_FOUND

typedef struct blocker_search {
    const cld__blockers *blockers;
    const cld__shot_path *path;
    double max_t;
    cld__blocker_visitor *visit;
    void *user;
    cld__bvh_query_input *query;
} blocker_search;

static cld_status try_blocker(void *user, const cld__candidate *found) {
    blocker_search *job = user;
    bool can = false;
    CLD_TRY(cld__can_block(job->blockers, found, &can));
    if (!can) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(job->blockers->slice, found);
    cld__shot_impact hit;
    CLD_TRY(cld__shot_cast(job->path, &body, job->max_t, job->blockers->work, &hit));
    if (hit.impact.hit) {
        CLD_TRY(job->visit(job->user, found, &hit, &job->max_t));
        cld__query_limit(job->query, clamp(job->max_t, 0, 1));
    }
    return job->max_t < 0 ? FINISHED : CLD_OK;
}

cld_status cld__each_blocker(const cld__blockers *blockers, const cld__shot_path *path,
                             double max_t, cld__blocker_visitor *visit, void *user) {
    cld_bounds start = bounds_grow(bounds_at(path->from), cld__shot_padding(path));
    cld__bvh_query_input query;
    cld__set_cast_query(&query, start, vec_sub(path->to, path->from),
                        cld__slice_origin(blockers->slice));
    blocker_search job = {blockers, path, max_t, visit, user, &query};
    cld__query_limit(&query, min_d(max_t, 1));
    cld_status status =
        cld__slice_query(blockers->slice, CLD__SOLIDS, &query, blockers->work, try_blocker, &job);
    return status == FINISHED ? CLD_OK : status;
}

void cld__keep_first(cld__blocker *first, const cld__candidate *found,
                     const cld__shot_impact *hit) {
    const char *name = cld__candidate_name(found);
    double rank = cld__impact_rank(hit);
    if (hit->impact.hit && (first->hit.name == NULL || rank < first->rank ||
                            (rank == first->rank && strcmp(name, first->hit.name) < 0))) {
        *first = cld__blocker_of(found, hit);
    }
}

static cld_status keep_first(void *user, const cld__candidate *found, const cld__shot_impact *hit,
                             double *max_t) {
    cld__blocker *first = user;
    cld__keep_first(first, found, hit);
    *max_t = first->rank;
    return CLD_OK;
}

cld_status cld__first_blocker(const cld__blockers *blockers, const cld__shot_path *path,
                              cld__blocker *first) {
    first->hit.name = NULL;
    return cld__each_blocker(blockers, path, 1, keep_first, first);
}

static cld_status stop_at_any(void *user, const cld__candidate *found, const cld__shot_impact *hit,
                              double *max_t) {
    (void)found;
    (void)hit;
    *(bool *)user = true;
    *max_t = -1;
    return CLD_OK;
}

cld_status cld__shot_blocked(const cld__blockers *blockers, const cld__shot_path *path,
                             bool *blocked) {
    *blocked = false;
    return cld__each_blocker(blockers, path, 1, stop_at_any, blocked);
}
