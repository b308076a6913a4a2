#include "core/world/sensors.h"

#include "core/world/interpolate.h"
#include "core/world/tick_report.h"

enum { SUBJECT_STEPS = 5, COMPARISONS_A_STEP = 2 };

/* The search for the events between one collider, the subject, and those of the other kind. */
typedef struct sensing {
    const cld__time_slice *step; /* from the last tick; NULL at a first tick */
    const cld__time_slice *now;
    cld__change subject;
    cld_work *work;
    cld_tick_report *report;
    bool had_candidates; /* something of the other kind was near the subject's path */
} sensing;

static cld__kinds other_kind(const cld__slot *slot) {
    return cld__slot_is_sensor(slot) ? CLD__SOLIDS : CLD__SENSORS;
}

static cld__change change_of(const sensing *job, uint32_t id) {
    return (cld__change){id, cld__state_at(job->step->state, id),
                         cld__state_at(job->now->state, id)};
}

static cld_body body_of(cld__instance collider) {
    return cld__slot_body(collider.slot, collider.pose);
}

/* The same body, and a sensor either at both ticks or at neither. */
static bool persists(const cld__change *change) {
    return cld__same_body(change->earlier.slot, change->later.slot) &&
           cld__slot_is_sensor(change->earlier.slot) == cld__slot_is_sensor(change->later.slot);
}

/* When both of a pair have changed, the solid reports the pair. */
static bool left_to_other(const cld__slot *subject, const cld__change *other) {
    return cld__slot_is_sensor(subject) && cld__changed(other);
}

/* Of a sensor and another collider, in either order: whether the other can raise its events. */
static cld_status senses(const cld__slot *a, const cld__slot *b, cld_work *work, bool *sensed) {
    const cld__slot *sensor = cld__slot_is_sensor(a) ? a : b, *other = sensor == a ? b : a;
    const cld__user_data *wanted = cld__def_user_data(cld__slot_def(sensor));
    *sensed = !other->marker && wanted->sense_count == 0;
    if (other->marker || *sensed) {
        return CLD_OK;
    }
    const cld__user_data *has = cld__def_user_data(cld__slot_def(other));
    size_t pairs = (size_t)wanted->sense_count * has->tag_count;
    CLD_TRY(cld__spend(work, pairs / COMPARISONS_A_STEP));
    for (size_t i = 0; i < wanted->sense_count; i++) {
        for (size_t j = 0; j < has->tag_count; j++) {
            *sensed = *sensed || strcmp(wanted->tags[wanted->tag_count + i], has->tags[j]) == 0;
        }
    }
    return CLD_OK;
}

static cld_status touch(cld__instance a, cld__instance b, cld_work *work, bool *touching) {
    CLD_TRY(senses(a.slot, b.slot, work, touching));
    if (!*touching) {
        return CLD_OK;
    }
    cld_body first = body_of(a), second = body_of(b);
    return cld_collide(&first, &second, 0, work, touching);
}

static cld_status raise_event(const sensing *job, cld_event_type type, const cld__slot *a,
                              const cld__slot *b) {
    bool sensor_first = cld__slot_is_sensor(a);
    cld_event event = {type, cld__slot_name(sensor_first ? a : b),
                       cld__slot_name(sensor_first ? b : a)};
    return cld__report_event(job->report, event, job->work);
}

static cld_status try_enter(void *user, const cld__candidate *found) {
    const sensing *job = user;
    const cld__change *subject = &job->subject;
    bool is = false, was = false;
    CLD_TRY(touch(subject->later, (cld__instance){found->slot, found->pose}, job->work, &is));
    if (is && job->step != NULL) {
        cld__change other = change_of(job, found->id);
        if (left_to_other(subject->later.slot, &other)) {
            return CLD_OK;
        }
        if (persists(subject) && persists(&other)) {
            CLD_TRY(touch(subject->earlier, other.earlier, job->work, &was));
        }
    }
    return is && !was ? raise_event(job, CLD_ENTER, subject->later.slot, found->slot) : CLD_OK;
}

static cld__motion motion_of(const cld__change *change) {
    return (cld__motion){body_of(change->earlier), *change->later.pose};
}

static cld_status cross(const sensing *job, const cld__change *a, const cld__change *b,
                        bool *crossed) {
    *crossed = false;
    if (!cld__continuous(a->earlier.slot, a->later.slot) ||
        !cld__continuous(b->earlier.slot, b->later.slot) ||
        !(cld__travelled(a) || cld__travelled(b))) {
        return CLD_OK;
    }
    bool before = false, after = false;
    CLD_TRY(senses(a->earlier.slot, b->earlier.slot, job->work, &before));
    CLD_TRY(senses(a->later.slot, b->later.slot, job->work, &after));
    if (!before || !after) {
        return CLD_OK;
    }
    /* The solid always comes first, so that the answer doesn't depend on which is the subject. */
    bool sensor_first = cld__slot_is_sensor(a->earlier.slot);
    cld__motion solid = motion_of(sensor_first ? b : a), sensor = motion_of(sensor_first ? a : b);
    return cld__motions_touch(&solid, &sensor, job->work, crossed);
}

static cld_status try_exit_or_cross(void *user, const cld__candidate *found) {
    sensing *job = user;
    job->had_candidates = true;
    const cld__change *subject = &job->subject;
    cld__change other = change_of(job, found->id);
    if (left_to_other(subject->earlier.slot, &other)) {
        return CLD_OK;
    }
    bool was = false, is = false, crossed = false;
    CLD_TRY(touch(subject->earlier, other.earlier, job->work, &was));
    if (persists(subject) && persists(&other)) {
        CLD_TRY(touch(subject->later, other.later, job->work, &is));
        if (!was && !is) {
            CLD_TRY(cross(job, subject, &other, &crossed));
        }
    }
    if (crossed || (was && !is)) {
        return raise_event(job, crossed ? CLD_CROSS : CLD_EXIT, subject->earlier.slot, found->slot);
    }
    return CLD_OK;
}

/* Visits the colliders of the other kind that may touch the subject at any time in the slice. */
static cld_status query_around(sensing *job, const cld__time_slice *slice, const cld__slot *slot,
                               cld__candidate_visitor *visit) {
    CLD_TRY(cld__spend(job->work, SUBJECT_STEPS));
    cld__candidate subject = cld__slice_at(slice, job->subject.id, slot);
    cld__bvh_query_input query = {.kind = CLD__QUERY_AABB};
    if (!cld__candidate_aabb(slice, &subject, &query.box)) {
        cld__motion motion = cld__candidate_motion(&subject);
        query = cld__aabb_query(cld__swept_bounds(&motion), cld__slice_origin(slice));
    }
    return cld__slice_query(slice, other_kind(slot), &query, job->work, visit, job);
}

static cld_status sense_newcomer(void *user, const cld__candidate *found) {
    sensing *job = user;
    job->subject = (cld__change){.id = found->id, .later = {found->slot, found->pose}};
    return query_around(job, job->now, found->slot, try_enter);
}

cld_status cld__sense_all(const cld__time_slice *now, cld_work *work, cld_tick_report *report) {
    const cld__catalog *catalog = now->state.catalog;
    size_t sensors = catalog->sensor_count;
    cld__kinds fewer = sensors <= catalog->table.count - sensors ? CLD__SENSORS : CLD__SOLIDS;
    cld_bounds everywhere = bounds_grow((cld_bounds){{0, 0}, {0, 0}}, 1e3 * CLD_MAX_NUMBER);
    cld__bvh_query_input query = cld__aabb_query(everywhere, catalog->origin);
    sensing job = {.now = now, .work = work, .report = report};
    return cld__slice_query(now, fewer, &query, work, sense_newcomer, &job);
}

/* Whether the query around the subject's path has already shown that it touches no sensor now. */
static bool stayed_clear(const sensing *job, bool only_sensor_motion) {
    const cld__slot *earlier = job->subject.earlier.slot, *later = job->subject.later.slot;
    return !job->had_candidates && only_sensor_motion && !cld__slot_is_sensor(later) &&
           earlier->def == later->def && cld__continuous(earlier, later);
}

/* False if a sensor was put or teleported: it may then be away from every path in the step. */
static bool sensors_only_travelled(const cld__changes *changes) {
    for (size_t i = 0; i < changes->count; i++) {
        const cld__slot *earlier = changes->items[i].earlier.slot;
        const cld__slot *later = changes->items[i].later.slot;
        if (cld__slot_is_sensor(later) &&
            (earlier->def != later->def || !cld__continuous(earlier, later))) {
            return false;
        }
    }
    return true;
}

static cld_status sense_each(sensing *job, const cld__changes *changes) {
    bool only_sensor_motion = sensors_only_travelled(changes);
    for (size_t i = 0; i < changes->count; i++) {
        job->subject = changes->items[i];
        job->had_candidates = false;
        const cld__slot *earlier = job->subject.earlier.slot, *later = job->subject.later.slot;
        if (earlier->def != NULL) {
            CLD_TRY(query_around(job, job->step, earlier, try_exit_or_cross));
        }
        if (later->def != NULL && !stayed_clear(job, only_sensor_motion)) {
            CLD_TRY(query_around(job, job->now, later, try_enter));
        }
    }
    return CLD_OK;
}

cld_status cld__sense_changes(const cld__time_slice *step, const cld__time_slice *now,
                              cld_work *work, cld_tick_report *report) {
    if (step->state.catalog->sensor_count == 0 && now->state.catalog->sensor_count == 0) {
        return CLD_OK;
    }
    sensing job = {.step = step, .now = now, .work = work, .report = report};
    cld__changes changes = {0};
    cld_status status = cld__compare_states(step->state, now->state, work, &changes);
    status = status == CLD_OK ? sense_each(&job, &changes) : status;
    cld__changes_free(&changes, work);
    return status;
}
