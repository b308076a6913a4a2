#include "core/world/sight.h"

#include <string.h>

/* Ends a walk that has its answer. */
#define FOUND_ONE CLD_NOT_FOUND

typedef struct line {
    const cld__blockers *blockers;
    const cld__trace *trace;
    cld__probe probe;
    cld_hit first;
} line;

static cld_status can_block(const cld__blockers *blockers, const cld__found *found, bool *can) {
    *can = false;
    if (found->id == blockers->exempt[0] || found->id == blockers->exempt[1]) {
        return CLD_OK;
    }
    return cld__sieve_test(blockers->sieve, cld__place_record(found->place), can);
}

static cld_status try_sight(void *user, const cld__found *found) {
    const line *job = user;
    bool can = false, blocks = false;
    CLD_TRY(can_block(job->blockers, found, &can));
    if (can) {
        cld_body body = cld__moment_body(job->blockers->moment, found);
        CLD_TRY(cld_blocks_sight(&body, job->trace->from, job->trace->to, job->blockers->work,
                                 &blocks));
    }
    return blocks ? FOUND_ONE : CLD_OK;
}

cld_status cld__sight_blocked(const cld__blockers *blockers, cld_vec from, cld_vec to,
                              bool *blocked) {
    cld__trace trace = cld__trace_ray(from, to);
    line job = {blockers, &trace, cld__trace_probe(&trace, blockers->moment), {0}};
    cld_status status = cld__moment_walk(blockers->moment, CLD__SOLIDS, &job.probe, blockers->work,
                                         try_sight, &job);
    *blocked = status == FOUND_ONE;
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
    line job = {blockers, trace, cld__trace_probe(trace, blockers->moment), {.t = max_t}};
    cld__probe_limit(&job.probe, max_t);
    CLD_TRY(cld__moment_walk(blockers->moment, CLD__SOLIDS, &job.probe, blockers->work, try_blocker,
                             &job));
    *hit = job.first;
    return CLD_OK;
}
