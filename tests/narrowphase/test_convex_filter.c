/* The filters against the oracle and the general algorithms. Each case is built at a contact, then
 * shifted by distances from 0 to far above the error bounds, so that both sides of each are met. */
#include "core/narrowphase/convex_axes.h"
#include "core/narrowphase/convex_filter.h"
#include "core/narrowphase/raycast.h"
#include "core/query/shot_cast.h"
#include "tests/geometry/scene.h"

enum { SHIFTS = 12 };

static model first, second;

/* How often a filter was unsure, said no, and said yes. */
static int outcomes[3];
static int inside_count; /* casts that were decided to start inside */

static void count_outcome(bool decided, bool yes) {
    outcomes[decided ? 1 + yes : 0]++;
}

static void require_every_outcome(void) {
    for (size_t i = 0; i < COUNT(outcomes); i++) {
        ck_assert_int_gt(outcomes[i], 100);
        outcomes[i] = 0;
    }
}

static int roll(scene *stage, int least, int most) {
    return rng_int(&stage->random, least, most);
}

/* 0, or up to 2^60 times less than the scene's size, with either sign. */
static double any_shift(scene *stage) {
    double size = stage->unit + fabs(stage->origin.x) * roll(stage, 0, 1);
    return roll(stage, 0, 5) == 0
               ? 0
               : ldexp(rng_real(&stage->random, -1, 1) * size, -roll(stage, 4, 60));
}

static cld_shape *any_ring(scene *stage) {
    cld_vec points[AXIS_LANES];
    int count = roll(stage, 3, AXIS_LANES), winding = 2 * roll(stage, 0, 1) - 1;
    double squash = roll(stage, 0, 4) > 0 ? 1 : ldexp(1, -roll(stage, 0, 50));
    double angle = 0;
    for (int i = 0; i < count; i++) {
        points[i] = (cld_vec){3 * stage->unit * cos(angle), 3 * stage->unit * sin(angle) * squash};
        double step = rng_real(&stage->random, 0.5, 1) * 2 * M_PI / count;
        angle += winding * (roll(stage, 0, 9) > 0 ? step : ldexp(step, -roll(stage, 0, 50)));
    }
    return (roll(stage, 0, 3) > 0 ? polygon : hull)(points, (size_t)count);
}

static cld_shape *any_convex(scene *stage) {
    int type = roll(stage, CLD_POINT, CLD_CAPSULE + 3);
    return type > CLD_CAPSULE ? any_ring(stage) : scene_shape(stage, (cld_shape_type)type);
}

/* A convex shape, a mask, or a compound of convex parts. */
static cld_body any_obstacle(scene *stage) {
    cld_part parts[12];
    size_t count = roll(stage, 0, 2) == 0 ? (size_t)roll(stage, 1, COUNT(parts)) : 0;
    for (size_t i = 0; i < count; i++) {
        parts[i] = (cld_part){any_convex(stage), .label = &"abcdefghijkl"[i]};
        parts[i].pose.x = 2 * roll(stage, -4, 4) * stage->unit;
        parts[i].pose.y = 2 * roll(stage, -4, 4) * stage->unit;
        parts[i].pose.angle = roll(stage, 0, 1) * roll(stage, 0, 7) * M_PI_4;
    }
    return scene_place(stage, count > 0                ? compound(parts, count)
                              : roll(stage, 0, 3) == 0 ? scene_shape(stage, CLD_MASK)
                                                       : any_convex(stage));
}

static cld__posed_shape posed_of(cld_body body) {
    cld__posed_shape posed;
    cld__posed_of_body(&posed, &body);
    return posed;
}

static bool is_near(cld_vec a, cld_vec b, double error) {
    return vec_length(vec_sub(a, b)) <= error;
}

static void check_ray(scene *stage, int seed, cld_body body, cld_vec from, cld_vec to) {
    cld__posed_shape posed = posed_of(body);
    cld_impact fast, general;
    bool decided = false;
    MUST(cld__filter_raycast(&posed, from, to, 1, NULL, &fast, &decided));
    count_outcome(decided, fast.hit);
    if (!decided) {
        return;
    }
    model_of_segment(&second, from, to, 0);
    REQUIRE(fast.hit == oracle_within(&first, &second, 0), "seed %d", seed);
    model_of_segment(&second, from, from, 0);
    REQUIRE(fast.inside == oracle_within(&first, &second, 0), "seed %d", seed);
    if (fast.hit && !fast.inside) {
        MUST(cld__raycast_shape(&posed, from, to, 1, NULL, &general));
        double across = vec_dot(vec_sub(fast.point, general.point), fast.normal);
        /* Both sides of a sliver are hit at once, and the general algorithm may take either. */
        REQUIRE(general.hit && fabs(across) <= stage->error && fast.part == general.part &&
                    is_near(fast.normal, general.normal, 1.0 / 16),
                "seed %d", seed);
    }
}

static cld_status keep_first_interval(void *user, const cld__shot_impact *entry, double exit_t) {
    (void)exit_t;
    cld__shot_impact *kept = user;
    *kept = kept->impact.hit ? *kept : *entry;
    return CLD_OK;
}

/* A shot's stretches are found without the filter. */
static void check_shot(scene *stage, int seed, cld_body body, cld_vec from, cld_vec to) {
    cld__shot_path path = {.from = from, .to = to, .open_end = roll(stage, 0, 3) == 0};
    cld__shot_impact fast, general = {0};
    MUST(cld__shot_cast(&path, &body, 1, NULL, &fast));
    MUST(cld__shot_cast_intervals(&path, &body, NULL, keep_first_interval, &general));
    REQUIRE(fast.impact.hit == general.impact.hit, "seed %d", seed);
    if (fast.impact.hit) {
        double across =
            vec_dot(vec_sub(fast.impact.point, general.impact.point), fast.impact.normal);
        REQUIRE(fast.impact.inside == general.impact.inside && fabs(across) <= stage->error &&
                    fast.impact.part == general.impact.part &&
                    fast.at_vertex == general.at_vertex && fast.beside == general.beside &&
                    fast.earliest <= fast.impact.t &&
                    is_near(fast.impact.normal, general.impact.normal, 1.0 / 16),
                "seed %d", seed);
    }
}

static cld_vec shifted_point(scene *stage) {
    cld_vec point = scene_point_near(stage, &first);
    point.x += any_shift(stage);
    point.y += any_shift(stage);
    return vec_flush(point);
}

/* Rays start at, end at and pass through points near the surface. */
static void check_rays(scene *stage, int seed) {
    cld_body body = any_obstacle(stage);
    model_of(&first, body);
    for (int i = 0; i < SHIFTS; i++) {
        cld_vec from = i % 2 ? shifted_point(stage) : scene_point(stage);
        cld_vec to = shifted_point(stage);
        to = i % 3 ? vec_flush(vec_mul_add(to, vec_sub(to, from), 2)) : to;
        check_ray(stage, seed, body, from, to);
        check_shot(stage, seed, body, from, to);
        if (i % 4 == 1) { /* as from a muzzle that is at the eye */
            check_ray(stage, seed, body, from, from);
            check_shot(stage, seed, body, from, from);
        }
    }
}

START_TEST(a_decided_ray_is_exact) {
    for_scenes(1500, true, check_rays);
    require_every_outcome();
}
END_TEST

static bool is_valid(cld_body body) {
    return body_is_valid(&body);
}

/* Moves `mover` into contact with `still`, and gives the normal there. */
static bool bring_into_contact(cld_body *mover, cld_body still, cld_vec *normal) {
    cld_gap gap = gap_of(still, *mover);
    *normal = vec_unit(vec_sub(gap.on_b, gap.on_a));
    *mover = moved(*mover, *normal, -gap.distance);
    return gap.distance > 0 && is_valid(*mover);
}

static void check_gap(scene *stage, int seed, cld_body a, cld_body b, double margin) {
    cld__posed_shape posed_a = posed_of(a), posed_b = posed_of(b);
    model_of(&second, b);
    cld__tristate within = cld__filter_within(&posed_a, &posed_b, margin);
    count_outcome(within != TRI_UNSURE, within == TRI_YES);
    REQUIRE(within == TRI_UNSURE || (within == TRI_YES) == oracle_within(&first, &second, margin),
            "seed %d", seed);
    cld_gap gap;
    bool decided = false;
    MUST(cld__filter_distance(&posed_a, &posed_b, NULL, &gap, &decided));
    if (decided) {
        REQUIRE(!oracle_within(&first, &second, 0) &&
                    fabs(gap.distance - oracle_distance(&first, &second)) <= stage->error,
                "seed %d", seed);
        model_of_segment(&second, gap.on_a, gap.on_a, 0);
        REQUIRE(oracle_within(&first, &second, stage->error), "seed %d", seed);
    }
}

static void check_gaps(scene *stage, int seed) {
    cld_body a = any_obstacle(stage), b = scene_place(stage, any_convex(stage));
    model_of(&first, a);
    check_gap(stage, seed, a, b, stage->unit);
    cld_vec normal;
    if (!bring_into_contact(&b, a, &normal)) {
        return;
    }
    for (int i = 0; i < SHIFTS / 2; i++) {
        double margin = i % 2 * stage->unit;
        cld_body shifted = moved(b, normal, margin + any_shift(stage));
        if (is_valid(shifted)) {
            check_gap(stage, seed, a, shifted, margin);
        }
    }
}

static void check_margins(scene *stage, int seed) {
    cld_body body = any_obstacle(stage);
    model_of(&first, body);
    cld_vec point = roll(stage, 0, 1) ? scene_point(stage) : shifted_point(stage);
    model_of_segment(&second, point, point, 0);
    double distance = oracle_distance(&first, &second);
    for (int i = 0; i < SHIFTS; i++) {
        double margin = cld__flush_tiny(fabs(distance + any_shift(stage)));
        bool inside = false;
        MUST(cld_point_in(&body, point, margin, NULL, &inside));
        REQUIRE(inside == oracle_within(&first, &second, margin), "seed %d", seed);
    }
}

START_TEST(a_point_at_about_the_margin_is_placed_exactly) {
    for_scenes(500, true, check_margins);
}
END_TEST

START_TEST(a_decided_distance_is_exact) {
    for_scenes(700, true, check_gaps);
    require_every_outcome();
}
END_TEST

/* The filter declines a compound mover, so wrapping the mover selects the general algorithm. */
static void check_cast(scene *stage, int seed, cld_body mover, cld_body wrapped, cld_vec by,
                       cld_body still) {
    cld_stop stop = roll(stage, 0, 3) > 0 ? CLD_STOP_AT_ENTRY : CLD_STOP_AT_TOUCH;
    cld__posed_shape posed_mover = posed_of(mover), posed_still = posed_of(still);
    cld_impact fast, general;
    bool decided = false;
    MUST(cld__filter_sweep(&posed_mover, by, &posed_still, stop, 1, NULL, &fast, &decided));
    count_outcome(decided, decided && fast.hit);
    if (!decided) {
        return;
    }
    MUST(cld_sweep(&wrapped, by, &still, stop, 1, NULL, &general));
    REQUIRE(fast.hit == general.hit && fast.inside == general.inside, "seed %d", seed);
    if (fast.inside) {
        inside_count++;
        REQUIRE(fast.t == 0 && is_near(fast.normal, general.normal, 1e-4), "seed %d", seed);
        model_of_segment(&second, fast.point, fast.point, 0);
        REQUIRE(oracle_within(&first, &second, stage->error), "seed %d", seed);
    } else if (fast.hit) {
        REQUIRE(fabs((fast.t - general.t) * vec_dot(by, fast.normal)) <= stage->error, "seed %d",
                seed);
        /* Several parts may be hit at once, and rounding then chooses. */
        REQUIRE(posed_is_composite(&posed_still) || is_near(fast.normal, general.normal, 1e-4),
                "seed %d", seed);
        model_of_segment(&second, fast.point, fast.point, 0);
        REQUIRE(oracle_within(&first, &second, stage->error), "seed %d", seed);
        REQUIRE(gap_of(moved(mover, by, fast.t), at(dot(), fast.point.x, fast.point.y)).distance <=
                    1e3 * stage->error + 2 * CLD_MIN_NUMBER,
                "seed %d", seed);
    }
}

/* From a contact, casts go along the surface, into it and away; or they arrive at that contact. */
static void check_casts(scene *stage, int seed) {
    cld_body still = any_obstacle(stage);
    cld_shape *shape = scene_shape(stage, (cld_shape_type)roll(stage, CLD_CIRCLE, CLD_CAPSULE));
    cld_body mover = scene_place(stage, shape);
    cld_shape *wrapper = compound(PARTS({shape}));
    model_of(&first, still);
    cld_vec normal;
    bool touching = bring_into_contact(&mover, still, &normal);
    for (int i = 0; i < SHIFTS && touching; i++) {
        cld_vec by =
            i % 2 ? scene_motion(stage)
                  : vec_mul_add(vec_scale(vec_left(normal), roll(stage, -3, 3) * stage->unit),
                                normal, any_shift(stage));
        by = vec_flush(by);
        cld_body start =
            moved(moved(mover, normal, any_shift(stage)), by, -0.5 * roll(stage, 0, 2));
        cld_body wrapped = start;
        wrapped.shape = wrapper;
        if (is_valid(start)) {
            check_cast(stage, seed, start, wrapped, by, still);
        }
    }
}

START_TEST(a_decided_cast_is_what_the_general_algorithm_gives) {
    for_scenes(2000, true, check_casts);
    ck_assert_int_gt(inside_count, 100);
    require_every_outcome();
}
END_TEST

static bool cast_is_decided(cld_body mover, cld_vec by, cld_body still, cld_impact *impact) {
    cld__posed_shape posed_mover = posed_of(mover), posed_still = posed_of(still);
    bool decided = false;
    MUST(cld__filter_sweep(&posed_mover, by, &posed_still, CLD_STOP_AT_ENTRY, 1, NULL, impact,
                           &decided));
    return decided;
}

START_TEST(a_character_on_a_floor_needs_no_general_algorithm) {
    cld_body floor = at(tiles(20, 1), 100, 50);
    cld_shape *characters[] = {box(0.75, 2), circle(1),
                               capsule((cld_vec){0, -0.5}, (cld_vec){0, 0.5}, 0.5)};
    for (size_t i = 0; i < COUNT(characters); i++) {
        cld_body standing = at(characters[i], 105.25, 52);
        cld_impact impact;
        ck_assert(cast_is_decided(standing, (cld_vec){7, 0}, floor, &impact) && !impact.hit);
        ck_assert(cast_is_decided(standing, (cld_vec){1, 1}, floor, &impact) && !impact.hit);
        ck_assert(cast_is_decided(standing, (cld_vec){0.1, -1}, floor, &impact) && impact.hit);
        ck_assert(impact.t == 0 && impact.normal.x == 0 && impact.normal.y == 1);
    }
    release_shapes();
}
END_TEST

static void check_same_bytes(scene *stage, int seed) {
    cld__posed_shape a = posed_of(scene_place(stage, any_convex(stage)));
    cld__posed_shape b = posed_of(scene_place(stage, any_convex(stage)));
    if (convex_vertex_count(&a) == 0 || convex_vertex_count(&b) == 0) {
        return;
    }
    cld_vec by = scene_motion(stage);
    cld__axes chosen;
    cld__scan_axes(&a, &b, by, stage->unit, &chosen);
    cld__axes portable;
    cld__scan_axes_portable(&a, &b, by, stage->unit, &portable);
    REQUIRE(chosen.separation == portable.separation && chosen.nearest == portable.nearest &&
                chosen.enter == portable.enter && chosen.leave == portable.leave &&
                chosen.entered == portable.entered,
            "seed %d", seed);
}

START_TEST(the_portable_kernel_gives_the_same_bytes) {
    for_scenes(5000, true, check_same_bytes);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_decided_ray_is_exact);
    tcase_add_test(tests, a_point_at_about_the_margin_is_placed_exactly);
    tcase_add_test(tests, a_decided_distance_is_exact);
    tcase_add_test(tests, a_decided_cast_is_what_the_general_algorithm_gives);
    tcase_add_test(tests, a_character_on_a_floor_needs_no_general_algorithm);
    tcase_add_test(tests, the_portable_kernel_gives_the_same_bytes);
}
