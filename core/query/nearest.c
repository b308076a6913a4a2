/* What is nearest to a point, and whether it can be seen from there. */
#include "core/query/line_of_sight.h"

enum { LOOKUP_STEPS = 6 };

typedef struct nearest {
    cld__hunt hunt;
    cld_nearby nearby;
    cld__probe probe;
} nearest;

static cld_status try_nearby(void *user, const cld__found *found) {
    nearest *job = user;
    cld__hunt *hunt = &job->hunt;
    bool admitted = false;
    CLD_TRY(cld__hunt_admits(hunt, found->place, &admitted));
    if (!admitted) {
        return CLD_OK;
    }
    cld_body body = cld__moment_body(&hunt->moment, found);
    cld_gap gap;
    cld_status status =
        cld_closest_point(&body, job->nearby.point, job->nearby.cone, hunt->work, &gap);
    if (status != CLD_OK) {
        return status == CLD_NOT_FOUND ? CLD_OK : status;
    }
    if (gap.distance <= (hunt->full ? cld__hunt_cutoff(hunt)->distance : job->nearby.within)) {
        CLD_TRY(cld__hunt_add(hunt, &(cld_hit){.name = cld__place_name(found->place),
                                               .part = gap.part_b,
                                               .distance = gap.distance,
                                               .point = gap.on_b,
                                               .visible = true}));
        cld__probe_limit(&job->probe, hunt->full ? cld__hunt_cutoff(hunt)->distance : INFINITY);
    }
    return CLD_OK;
}

static uint32_t id_of(const cld__moment *moment, const char *name) {
    cld__found found;
    return cld__moment_find(moment, name, &found) ? found.id : CLD__NO_ID;
}

static cld_status look_at_each(const nearest *job, const cld__sieve *sieve, cld_hits *hits) {
    const cld__hunt *hunt = &job->hunt;
    cld__blockers blockers = {&hunt->moment, sieve, {id_of(&hunt->moment, hunt->self)}, hunt->work};
    for (size_t i = 0; i < hits->count; i++) {
        cld_hit *hit = &hits->items[i];
        CLD_TRY(cld__spend(hunt->work, LOOKUP_STEPS));
        blockers.exempt[1] = id_of(&hunt->moment, hit->name);
        bool blocked = false;
        CLD_TRY(cld__sight_blocked(&blockers, job->nearby.point, cld__vec_flushed(hit->point),
                                   false, &blocked));
        hit->visible = !blocked;
    }
    return CLD_OK;
}

static cld_status mark_hidden(const nearest *job, cld_hits *hits) {
    cld__sieve sieve;
    cld_status status =
        cld__sieve_open(&sieve, &(cld_filter){.tags = job->nearby.blockers}, job->hunt.work);
    if (status == CLD_OK) {
        status = look_at_each(job, &sieve, hits);
    }
    cld__sieve_close(&sieve);
    if (status != CLD_OK) {
        cld_hits_free(hits);
    }
    return status;
}

static cld_status find_nearest(nearest *job) {
    cld_nearby *nearby = &job->nearby;
    const cld_cone *cone = nearby->cone;
    if (!cld__vec_valid(nearby->point) || !(nearby->within >= 0) ||
        (cone != NULL && !(cld__in_range(cone->angle) && cld__length_valid(cone->spread)))) {
        return CLD_INVALID;
    }
    cld__hunt *hunt = &job->hunt;
    nearby->point = cld__vec_flushed(nearby->point);
    job->probe = cld__probe_around(nearby->point, cone, hunt->moment.state->origin);
    cld__probe_limit(&job->probe, nearby->within);
    return hunt->wanted > 0 ? cld__moment_walk(&hunt->moment, CLD__SOLIDS, &job->probe, hunt->work,
                                               try_nearby, job)
                            : CLD_OK;
}

cld_status cld_search_nearest(const cld_search *search, const cld_nearby *nearby, cld_hits *hits) {
    nearest job;
    job.nearby = *nearby;
    cld_status status = cld__hunt_begin(&job.hunt, search, CLD__BY_DISTANCE, false, hits);
    CLD_TRY(cld__hunt_end(&job.hunt, status == CLD_OK ? find_nearest(&job) : status));
    return nearby->blockers.count > 0 ? mark_hidden(&job, hits) : CLD_OK;
}
