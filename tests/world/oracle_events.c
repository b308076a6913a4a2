/* The events that a tick should give, by brute force. */
#include "tests/world/oracle.h"

enum { SAMPLES = 16 };

/* No point of the model's shapes is farther from its origin, even as a bounding box's corner. */
static const double REACH = 220;

typedef struct couple {
    item sensor, solid;
} couple;

static bool is_couple(couple both) {
    return both.sensor.live && both.sensor.collider.sensor && both.solid.live &&
           !both.solid.collider.sensor;
}

static bool touching(couple both) {
    if (!is_couple(both)) {
        return false;
    }
    cld_body sensor = item_body(&both.sensor), solid = item_body(&both.solid);
    bool collide = false;
    MUST(cld_collide(&sensor, &solid, 0, NULL, &collide));
    return collide;
}

static couple couple_between(couple from, couple to, double share) {
    return (couple){item_between(from.sensor, to.sensor, share),
                    item_between(from.solid, to.solid, share)};
}

static double travel(item from, item to) {
    cld_pose a = from.collider.pose, b = to.collider.pose;
    return hypot(b.x - a.x, b.y - a.y) + REACH * fabs(remainder(b.angle - a.angle, 2 * M_PI));
}

/* Sampling can only bracket the truth: a touch at any sample is a cross, and a cross needs a sample
 * that comes close. At the very end the earlier shapes are gone, so a touch there proves nothing.
 */
static void check_cross(const stage *set, couple from, couple to, bool reported) {
    double stride = (travel(from.sensor, to.sensor) + travel(from.solid, to.solid)) / SAMPLES;
    bool close = false;
    for (int i = 0; stride > 0 && i < SAMPLES + reported && !close; i++) {
        couple both = couple_between(from, to, (double)i / SAMPLES);
        cld_body sensor = item_body(&both.sensor), solid = item_body(&both.solid);
        MUST(cld_collide(&sensor, &solid, reported ? stride : 0, NULL, &close));
    }
    REQUIRE(close == reported, "seed %lu: %s and %s", set->seed, to.sensor.collider.name,
            to.solid.collider.name);
}

static bool take(const cld_tick_report *report, size_t *next, cld_event_type type,
                 const char *sensor, const char *name) {
    bool found = *next < report->event_count && report->events[*next].type == type &&
                 strcmp(report->events[*next].sensor, sensor) == 0 &&
                 strcmp(report->events[*next].name, name) == 0;
    *next += found;
    return found;
}

void check_events(const stage *set, const snapshot *earlier, const snapshot *later,
                  const cld_tick_report *report) {
    static const snapshot nothing;
    earlier = earlier != NULL ? earlier : &nothing;
    size_t next = 0;
    for (size_t s = 0; s < set->name_count; s++) {
        bool senses = earlier->items[s].collider.sensor || later->items[s].collider.sensor;
        for (size_t n = 0; senses && n < set->name_count; n++) {
            const char *sensor = set->names[s].text, *name = set->names[n].text;
            couple from = {earlier->items[s], earlier->items[n]};
            couple to = {later->items[s], later->items[n]};
            bool same = is_couple(from) && is_couple(to) && from.sensor.life == to.sensor.life &&
                        from.solid.life == to.solid.life;
            bool was = touching(from), is = touching(to);
            REQUIRE(take(report, &next, CLD_EXIT, sensor, name) == (was && !(same && is)),
                    "seed %lu: %s and %s", set->seed, sensor, name);
            REQUIRE(take(report, &next, CLD_ENTER, sensor, name) == (is && !(same && was)),
                    "seed %lu: %s and %s", set->seed, sensor, name);
            if (same && !was && !is && from.sensor.jumps == to.sensor.jumps &&
                from.solid.jumps == to.solid.jumps) {
                check_cross(set, from, to, take(report, &next, CLD_CROSS, sensor, name));
            }
        }
    }
    REQUIRE(next == report->event_count, "seed %lu: event %zu", set->seed, next);
}
