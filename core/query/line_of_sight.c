#include "core/query/line_of_sight.h"

#include <string.h>

/* Ends a walk that has its answer. */
#define FOUND_ONE CLD_NOT_FOUND

typedef struct line {
    const cld__blockers *blockers;
    const cld__trace *trace;
    cld__probe probe;
    cld_hit first;
    bool strict;
    double tolerance; /* the largest of any blocker near the line */
    cld_body *near;
    size_t count, capacity;
} line;

static cld_status can_block(const cld__blockers *blockers, const cld__found *found, bool *can) {
    *can = false;
    if (found->id == blockers->exempt[0] || found->id == blockers->exempt[1]) {
        return CLD_OK;
    }
    return cld__sieve_test(blockers->sieve, cld__place_record(found->place), can);
}

/* Sight forgives an end that is a hair past a surface, and a shot from there touches nothing. */
static cld_status ends_just_past(const line *job, const cld_body *body, double tolerance,
                                 bool *past) {
    cld_work *work = job->blockers->work;
    CLD_TRY(cld_point_in(body, job->trace->to, tolerance, work, past));
    if (*past) {
        cld_impact back;
        CLD_TRY(cld_raycast(body, job->trace->to, job->trace->from, 1, work, &back));
        *past = back.hit && !back.inside;
    }
    return CLD_OK;
}

static cld_status try_sight(void *user, const cld__found *found) {
    line *job = user;
    bool can = false, blocks = false;
    CLD_TRY(can_block(job->blockers, found, &can));
    if (!can) {
        return CLD_OK;
    }
    cld_body body = cld__moment_body(job->blockers->moment, found);
    CLD_TRY(
        cld_blocks_sight(&body, job->trace->from, job->trace->to, job->blockers->work, &blocks));
    double tolerance = cld_sight_tolerance(&body, job->trace->from);
    job->tolerance = cld__greater(job->tolerance, tolerance);
    if (!blocks && job->strict) {
        CLD_TRY(ends_just_past(job, &body, tolerance, &blocks));
    }
    return blocks ? FOUND_ONE : CLD_OK;
}

static cld_status keep_near(void *user, const cld__found *found) {
    line *job = user;
    bool can = false;
    CLD_TRY(can_block(job->blockers, found, &can));
    if (can) {
        cld_body *near = cld__reserve(cld__scratch(job->blockers->work), job->near, &job->capacity,
                                      job->count + 1, sizeof *near);
        if (near == NULL) {
            return CLD_NO_MEMORY;
        }
        job->near = near;
        near[job->count++] = cld__moment_body(job->blockers->moment, found);
    }
    return CLD_OK;
}

/* A line that is barely in one blocker misses the box of the next, so this looks a little wider. */
static cld_status try_seams(line *job, bool *blocked) {
    const cld__blockers *blockers = job->blockers;
    const cld__trace *trace = job->trace;
    cld_bounds start =
        cld__bounds_padded((cld_bounds){trace->from, trace->from}, 2 * job->tolerance);
    job->probe = cld__probe_path(start, trace->by, blockers->moment->state->origin);
    cld_status status = cld__moment_walk(blockers->moment, CLD__SOLIDS, &job->probe, blockers->work,
                                         keep_near, job);
    if (status == CLD_OK && job->count > 1) {
        status = cld_seam_blocks_sight(job->near, job->count, trace->from, trace->to,
                                       blockers->work, blocked);
    }
    cld__free(cld__scratch(blockers->work), job->near, job->capacity * sizeof *job->near);
    return status;
}

cld_status cld__sight_blocked(const cld__blockers *blockers, cld_vec from, cld_vec to, bool strict,
                              bool *blocked) {
    cld__trace trace = cld__trace_ray(from, to);
    line job = {.blockers = blockers,
                .trace = &trace,
                .probe = cld__trace_probe(&trace, blockers->moment),
                .strict = strict};
    cld_status status = cld__moment_walk(blockers->moment, CLD__SOLIDS, &job.probe, blockers->work,
                                         try_sight, &job);
    *blocked = status == FOUND_ONE;
    if (status == CLD_OK && job.tolerance > 0) {
        return try_seams(&job, blocked);
    }
    return *blocked ? CLD_OK : status;
}

static cld_status try_blocker(void *user, const cld__found *found) {
    line *job = user;
    bool can = false;
    CLD_TRY(can_block(job->blockers, found, &can));
    if (!can) {
        return CLD_OK;
    }
    cld_body body = cld__moment_body(job->blockers->moment, found);
    cld_impact impact;
    CLD_TRY(cld__trace_against(job->trace, &body, job->first.t, job->blockers->work, &impact));
    if (!impact.hit || impact.t > job->first.t) {
        return CLD_OK;
    }
    const char *name = cld__place_name(found->place);
    if (impact.t < job->first.t || job->first.name == NULL || strcmp(name, job->first.name) < 0) {
        job->first = cld__hit_of(name, &impact);
        cld__probe_limit(&job->probe, impact.t);
    }
    return CLD_OK;
}

cld_status cld__first_blocker(const cld__blockers *blockers, const cld__trace *trace, double max_t,
                              cld_hit *hit) {
    line job = {.blockers = blockers,
                .trace = trace,
                .probe = cld__trace_probe(trace, blockers->moment),
                .first.t = max_t};
    cld__probe_limit(&job.probe, max_t);
    CLD_TRY(cld__moment_walk(blockers->moment, CLD__SOLIDS, &job.probe, blockers->work, try_blocker,
                             &job));
    *hit = job.first;
    return CLD_OK;
}
