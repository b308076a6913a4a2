/* cld_visible beside dense fans of rays, in random scenes of every kind of shape. */
#include "tests/geometry/scene.h"
#include "tests/visibility/view.h"

#include <string.h>

enum { WALLS = 4, TARGETS = 3, BODIES = WALLS + TARGETS, FAN = 256, FINEST_FAN = 1 << 18 };

static const char *const NAMES[BODIES] = {"t0", "t1", "t2", "w0", "w1", "w2", "w3"};

typedef struct trial {
    cld_body bodies[BODIES]; /* the targets first */
    model targets[TARGETS];
    size_t first_blocker; /* 0 if targets hide each other */
    cld_vec eye;
    double unit, within;
} trial;

static cld_vec along(const trial *t, double angle, double distance) {
    return (cld_vec){t->eye.x + distance * cos(angle), t->eye.y + distance * sin(angle)};
}

/* Whether a ray reaches the target well before any blocker. `met` says if it would with none. */
static bool ray_finds(const trial *t, size_t target, double angle, bool *met) {
    double length = 100 * t->unit;
    cld_impact hit = ray(t->bodies[target], t->eye, along(t, angle, length));
    double distance = hit.t * length + 1e-6 * t->unit;
    bool clear = hit.hit && distance < t->within;
    for (size_t i = t->first_blocker; clear && i < BODIES; i++) {
        clear = i == target || !ray(t->bodies[i], t->eye, along(t, angle, distance)).hit;
    }
    *met = hit.hit;
    return clear;
}

static bool line_is_clear(const trial *t, size_t target, cld_vec end) {
    bool clear = hypot(end.x - t->eye.x, end.y - t->eye.y) <= t->within * (1 + 1e-9);
    for (size_t i = t->first_blocker; clear && i < BODIES; i++) {
        clear = i == target || !hides(t->bodies[i], t->eye, end);
    }
    return clear;
}

static bool ray_is_clear(const trial *t, size_t target, double angle) {
    cld_impact hit = ray(t->bodies[target], t->eye, along(t, angle, 100 * t->unit));
    return hit.hit && line_is_clear(t, target, hit.point);
}

/* Tries the target's vertices and both sides of them, and then ever finer fans. */
static bool has_clear_line(const trial *t, size_t target) {
    const model *shape = &t->targets[target];
    for (size_t i = 0; i < shape->edge_count; i++) {
        cld_vec vertex = shape->edges[i].a;
        double angle = atan2(vertex.y - t->eye.y, vertex.x - t->eye.x);
        if (line_is_clear(t, target, vertex) || ray_is_clear(t, target, angle - 1e-8) ||
            ray_is_clear(t, target, angle + 1e-8)) {
            return true;
        }
    }
    for (int count = 2; count <= FINEST_FAN; count *= 2) {
        for (int i = 1; i < count; i += 2) {
            if (ray_is_clear(t, target, 2 * M_PI * i / count + 0.1)) {
                return true;
            }
        }
    }
    return false;
}

static bool eye_touches_a_body(const trial *t) {
    cld_body eye = at(dot(), t->eye.x, t->eye.y);
    for (size_t i = 0; i < BODIES; i++) {
        cld_gap gap = gap_of(eye, t->bodies[i]);
        if (gap.distance < 1e-6 * t->unit) {
            return true;
        }
    }
    return false;
}

/* Each edge of a shadow or of the target can put the count off by one ray. Where the target is
 * flush with a blocker, a ray may count or not. */
static void compare_with_fan(const trial *t, size_t target, double exposure, int seed) {
    int met = 0, found = 0, grazing = 0, edges = 0;
    bool was_met = false, was_found = false;
    for (int i = 0; i < FAN; i++) {
        double angle = 2 * M_PI * (i + 0.37) / FAN;
        bool meets = false, finds = ray_finds(t, target, angle, &meets);
        grazing += meets && !finds && ray_is_clear(t, target, angle);
        edges += (meets != was_met) + (finds != was_found);
        met += was_met = meets;
        found += was_found = finds;
    }
    ck_assert_msg(found == 0 || exposure > 0, "seed %d: t%zu is left out", seed, target);
    ck_assert_msg(exposure < 0 || fabs(exposure * met - found) <= grazing + 2 * edges + 4,
                  "seed %d: t%zu has exposure %g, but %d of %d rays find it", seed, target,
                  exposure, found, met);
}

static cld_world *make_trial(scene *stage, trial *t) {
    static model unused;
    cld_world *world = empty_world();
    for (size_t i = 0; i < BODIES; i++) {
        cld_body body = scene_body(stage, i < TARGETS ? &t->targets[i] : &unused);
        t->bodies[i] = i < TARGETS ? body : moved(body, scene_motion(stage), 2);
        add_body(world, NAMES[i], i < TARGETS ? "player" : "wall", t->bodies[i]);
    }
    cld_vec point = scene_point(stage), away = scene_motion(stage);
    double scale = rng_int(&stage->random, 0, 1) ? 2 : rng_real(&stage->random, 0, 4);
    t->eye = (cld_vec){point.x + scale * away.x, point.y + scale * away.y};
    t->unit = stage->unit;
    t->first_blocker = rng_int(&stage->random, 0, 2) == 0 ? 0 : TARGETS;
    t->within =
        rng_int(&stage->random, 0, 1) ? INFINITY : rng_real(&stage->random, 0, 20) * t->unit;
    return world;
}

static void check_scene(scene *stage, int seed) {
    static const char *const everything[] = {"wall", "player"};
    static trial t;
    cld_world *world = make_trial(stage, &t);
    cld_viewer viewer = {.point = t.eye};
    cld_visibility query = asking(&viewer);
    query.within = t.within;
    query.blockers = (cld_names){everything, t.first_blocker == 0 ? 2 : 0};
    seen_list seen = seen_by(world, query);
    for (size_t i = 0; !eye_touches_a_body(&t) && i < TARGETS; i++) {
        double exposure = exposure_of(&seen, NAMES[i]);
        compare_with_fan(&t, i, exposure, seed);
        /* No fan is fine enough to find a narrower sliver. */
        ck_assert_msg(exposure < 1e-7 || has_clear_line(&t, i), "seed %d: t%zu has no clear line",
                      seed, i);
    }
    query.exposure = false;
    seen_list unmeasured = seen_by(world, query);
    ck_assert_msg(strcmp(unmeasured.names, seen.names) == 0, "seed %d", seed);
    query.margin = query.peek = stage->unit;
    seen_list early = seen_by(world, query);
    for (size_t i = 0; i < seen.count; i++) {
        ck_assert_msg(exposure_of(&early, seen.items[i].name) == 0, "seed %d", seed);
    }
    cld_world_destroy(world);
}

START_TEST(it_sees_what_rays_find_and_nothing_without_a_clear_line) {
    for_scenes(400, false, check_scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, it_sees_what_rays_find_and_nothing_without_a_clear_line);
}
