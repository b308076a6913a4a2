#include "core/query/line_of_sight.h"

/* Ends a walk that has its answer. */
#define FOUND_ONE CLD_NOT_FOUND

typedef struct line {
    const cld__blockers *blockers;
    const cld__world_cast *cast;
    cld__bvh_query_input query;
    double tolerance; /* the largest of any blocker near the line */
    cld_body *near;
    size_t count, capacity;
} line;

static cld_status try_sight(void *user, const cld__candidate *found) {
    line *job = user;
    bool can = false, blocks = false;
    CLD_TRY(cld__can_block(job->blockers, found, &can));
    if (!can) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(job->blockers->slice, found);
    CLD_TRY(cld_blocks_sight(&body, job->cast->from, job->cast->to, job->blockers->work, &blocks));
    double tolerance = cld_sight_tolerance(&body, job->cast->from);
    job->tolerance = max_d(job->tolerance, tolerance);
    return blocks ? FOUND_ONE : CLD_OK;
}

static cld_status keep_near(void *user, const cld__candidate *found) {
    line *job = user;
    bool can = false;
    CLD_TRY(cld__can_block(job->blockers, found, &can));
    if (can) {
        cld_body *near = cld__reserve(cld__scratch(job->blockers->work), job->near, &job->capacity,
                                      job->count + 1, sizeof *near);
        if (near == NULL) {
            return CLD_NO_MEMORY;
        }
        job->near = near;
        near[job->count++] = cld__slice_body(job->blockers->slice, found);
    }
    return CLD_OK;
}

/* A line that is barely in one blocker misses the box of the next, so this looks a little wider. */
static cld_status try_seams(line *job, bool *blocked) {
    const cld__blockers *blockers = job->blockers;
    const cld__world_cast *cast = job->cast;
    cld_bounds start = bounds_grow((cld_bounds){cast->from, cast->from}, 2 * job->tolerance);
    job->query = cld__cast_query(start, cast->by, cld__slice_origin(blockers->slice));
    cld_status status =
        cld__slice_query(blockers->slice, CLD__SOLIDS, &job->query, blockers->work, keep_near, job);
    if (status == CLD_OK && job->count > 1) {
        status = cld_seam_blocks_sight(job->near, job->count, cast->from, cast->to, blockers->work,
                                       blocked);
    }
    cld__free(cld__scratch(blockers->work), job->near, job->capacity * sizeof *job->near);
    return status;
}

cld_status cld__sight_blocked(const cld__blockers *blockers, cld_vec from, cld_vec to,
                              bool *blocked) {
    cld__world_cast cast = cld__world_cast_ray(from, to);
    line job = {.blockers = blockers,
                .cast = &cast,
                .query = cld__world_cast_query(&cast, blockers->slice)};
    cld_status status =
        cld__slice_query(blockers->slice, CLD__SOLIDS, &job.query, blockers->work, try_sight, &job);
    *blocked = status == FOUND_ONE;
    if (status == CLD_OK && job.tolerance > 0) {
        return try_seams(&job, blocked);
    }
    return *blocked ? CLD_OK : status;
}
