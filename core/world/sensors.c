#include "core/world/sensors.h"

#include "core/world/interpolate.h"
#include "core/world/tick_report.h"

enum { SUBJECT_STEPS = 5, COMPARISONS_A_STEP = 2 };

/* The search for the events of one collider, the subject, with those of the other kind. */
typedef struct sensing {
    const cld__snapshot *earlier; /* NULL at a first tick */
    const cld__snapshot *later;
    cld__change subject;
    cld_work *work;
    cld_tick_report *report;
    bool had_company; /* something of the other kind was near the subject on its way */
} sensing;

static cld__kinds other_kind(const cld__slot *slot) {
    return cld__slot_is_sensor(slot) ? CLD__SOLIDS : CLD__SENSORS;
}

static cld__change change_of(const sensing *job, uint32_t id) {
    return (cld__change){id, cld__slot_or_free(&job->earlier->slots, id),
                         cld__slot_at(&job->later->slots, id)};
}

/* The same body, and a sensor either at both ticks or at neither. */
static bool persists(cld__change change) {
    return cld__same_body(change.earlier, change.later) &&
           cld__slot_is_sensor(change.earlier) == cld__slot_is_sensor(change.later);
}

/* When both of a pair have changed, the pair is the solid's to report. */
static bool left_to_other(const cld__slot *subject, cld__change other) {
    return cld__slot_is_sensor(subject) && cld__slot_changed(other.earlier, other.later);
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

static cld_status touch(const cld__slot *a, const cld__slot *b, cld_work *work, bool *touching) {
    CLD_TRY(senses(a, b, work, touching));
    cld_body first = cld__slot_body(a), second = cld__slot_body(b);
    return *touching ? cld_collide(&first, &second, 0, work, touching) : CLD_OK;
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
    cld__change subject = job->subject;
    bool is = false, was = false;
    CLD_TRY(touch(subject.later, found->slot, job->work, &is));
    if (is && job->earlier != NULL) {
        cld__change other = change_of(job, found->id);
        if (left_to_other(subject.later, other)) {
            return CLD_OK;
        }
        if (persists(subject) && persists(other)) {
            CLD_TRY(touch(subject.earlier, other.earlier, job->work, &was));
        }
    }
    return is && !was ? raise_event(job, CLD_ENTER, subject.later, found->slot) : CLD_OK;
}

static cld_status cross(const sensing *job, cld__change a, cld__change b, bool *crossed) {
    *crossed = false;
    if (!cld__continuous(a.earlier, a.later) || !cld__continuous(b.earlier, b.later) ||
        !(cld__travelled(a.earlier, a.later) || cld__travelled(b.earlier, b.later))) {
        return CLD_OK;
    }
    bool before = false, after = false;
    CLD_TRY(senses(a.earlier, b.earlier, job->work, &before));
    CLD_TRY(senses(a.later, b.later, job->work, &after));
    if (!before || !after) {
        return CLD_OK;
    }
    /* The solid is always the mover, so that the answer doesn't depend on who asks. */
    cld__change solid = cld__slot_is_sensor(a.earlier) ? b : a;
    cld__change sensor = cld__slot_is_sensor(a.earlier) ? a : b;
    return cld__motions_touch(&(cld__motion){cld__slot_body(solid.earlier), solid.later->pose},
                              &(cld__motion){cld__slot_body(sensor.earlier), sensor.later->pose},
                              job->work, crossed);
}

static cld_status try_exit_or_cross(void *user, const cld__candidate *found) {
    sensing *job = user;
    job->had_company = true;
    cld__change subject = job->subject, other = change_of(job, found->id);
    if (left_to_other(subject.earlier, other)) {
        return CLD_OK;
    }
    bool was = false, is = false, crossed = false;
    CLD_TRY(touch(subject.earlier, other.earlier, job->work, &was));
    if (persists(subject) && persists(other)) {
        CLD_TRY(touch(subject.later, other.later, job->work, &is));
        if (!was && !is) {
            CLD_TRY(cross(job, subject, other, &crossed));
        }
    }
    if (crossed || (was && !is)) {
        return raise_event(job, crossed ? CLD_CROSS : CLD_EXIT, subject.earlier, other.earlier);
    }
    return CLD_OK;
}

static cld_status sense_arrival(sensing *job) {
    const cld__slot *slot = job->subject.later;
    CLD_TRY(cld__spend(job->work, SUBJECT_STEPS));
    cld__bvh_query_input query = {.kind = CLD__QUERY_AABB, .box = slot->box};
    return cld__slice_query(&(cld__time_slice){.snapshot = job->later}, other_kind(slot), &query,
                            job->work, try_enter, job);
}

static cld_status sense_departure(sensing *job, const cld__time_slice *interval) {
    const cld__slot *from = job->subject.earlier;
    CLD_TRY(cld__spend(job->work, SUBJECT_STEPS));
    cld__bvh_query_input query = {.kind = CLD__QUERY_AABB, .box = from->box};
    cld__candidate subject = cld__slice_at(interval, job->subject.id, from);
    if (cld__left_fat_aabb(&subject)) {
        query = cld__aabb_query(
            cld__swept_bounds(&(cld__motion){cld__slot_body(from), subject.toward->pose}),
            job->earlier->origin);
    }
    return cld__slice_query(interval, other_kind(from), &query, job->work, try_exit_or_cross, job);
}

/* The usual mover: still in its box, which no sensor was near, and no sensor has changed. */
static bool stayed_clear(const sensing *job) {
    cld__change subject = job->subject;
    return !job->had_company && persists(subject) && !cld__slot_is_sensor(subject.later) &&
           cld__aabbf_equal(subject.earlier->box, subject.later->box) &&
           !cld__slot_at(&job->later->slots, subject.id)->left_fat_aabb &&
           job->earlier->trees[CLD__SENSOR_LAYER].root == job->later->trees[CLD__SENSOR_LAYER].root;
}

static cld_status sense_newcomer(void *user, const cld__candidate *found) {
    sensing *job = user;
    job->subject.later = found->slot;
    return sense_arrival(job);
}

cld_status cld__sense_all(const cld__snapshot *snapshot, cld_work *work, cld_tick_report *report) {
    size_t sensors = snapshot->trees[CLD__SENSOR_LAYER].count;
    cld__kinds fewer = sensors <= snapshot->table.count - sensors ? CLD__SENSORS : CLD__SOLIDS;
    cld_bounds everywhere = bounds_grow((cld_bounds){{0, 0}, {0, 0}}, 1e3 * CLD_MAX_NUMBER);
    cld__bvh_query_input query = cld__aabb_query(everywhere, snapshot->origin);
    sensing job = {.later = snapshot, .work = work, .report = report};
    return cld__slice_query(&(cld__time_slice){.snapshot = snapshot}, fewer, &query, work,
                            sense_newcomer, &job);
}

cld_status cld__sense_changes(const cld__time_slice *interval, const cld__changes *changes,
                              cld_work *work, cld_tick_report *report) {
    sensing job = {interval->snapshot, interval->later, {0}, work, report, false};
    bool had_sensors = job.earlier->trees[CLD__SENSOR_LAYER].count > 0;
    bool has_sensors = job.later->trees[CLD__SENSOR_LAYER].count > 0;
    for (size_t i = 0; (had_sensors || has_sensors) && i < changes->count; i++) {
        job.subject = changes->items[i];
        job.had_company = false;
        if (had_sensors && job.subject.earlier->def != NULL) {
            CLD_TRY(sense_departure(&job, interval));
        }
        if (has_sensors && job.subject.later->def != NULL && !stayed_clear(&job)) {
            CLD_TRY(sense_arrival(&job));
        }
    }
    return CLD_OK;
}
