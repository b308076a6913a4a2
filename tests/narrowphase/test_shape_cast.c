/* Sweeps and lines of sight: no tunnelling, no snagging, no sinking. */
#include "tests/geometry/scene.h"

static const cld_vec ZERO = {0, 0};

START_TEST(sliding_leaving_and_arriving_are_free) {
    cld_body floor = at(rect(10, 1), 0, -1);
    cld_body movers[] = {at(rect(1, 1), -5, 0), at(circle(1), -5, 1), at(dot(), -5, 0),
                         at(room(), -15, 0), at(wheel(100, 1, 0), -5, 1)};
    for (size_t i = 0; i < COUNT(movers); i++) {
        ck_assert(!sweep(movers[i], (cld_vec){30, 0}, floor).hit);
        cld_body resting = moved(movers[i], (cld_vec){10, 0}, 1);
        ck_assert(!sweep(resting, (cld_vec){0, 3}, floor).hit);
        ck_assert(!sweep(resting, ZERO, floor).hit);
        ck_assert(!sweep(moved(resting, (cld_vec){0, 3}, 1), (cld_vec){0, -3}, floor).hit);
        cld_impact down = sweep(resting, (cld_vec){0, -1}, floor);
        ck_assert(down.hit && !down.inside && down.t < 1e-12);
        ck_assert_double_gt(down.normal.y, 0.999);
        cld_impact sunk = sweep(moved(resting, (cld_vec){0, -1e-6}, 1), (cld_vec){0, 1}, floor);
        ck_assert(sunk.hit && sunk.inside && sunk.t == 0);
    }
}
END_TEST

START_TEST(a_corridor_of_the_very_same_width) {
    cld_body walls = at(mask(1, ROWS("#####", ".....", "#####")), 0, 0);
    ck_assert(!sweep(at(rect(1, 1), -3, 1), (cld_vec){10, 0}, walls).hit);
    ck_assert(!sweep(at(circle(0.5), -3, 1.5), (cld_vec){10, 0}, walls).hit);
    ck_assert(sweep(at(circle(0.500001), -3, 1.5), (cld_vec){10, 0}, walls).hit);
}
END_TEST

START_TEST(a_fast_disc_stops_at_a_wire) {
    cld_body wire = at(polyline(POINTS({500, -5}, {500, 5})), 0, 0);
    cld_impact impact = sweep(at(circle(1), 100, 0), (cld_vec){1000, 0}, wire);
    ASSERT_NEAR(impact.t, 0.399);
    ASSERT_VEC(impact.point, 500, 0);
    ASSERT_VEC(impact.normal, -1, 0);
}
END_TEST

/* Pushes again and again, as a player would. */
static void assert_stopped(cld_body mover, cld_vec by, cld_body body, double t) {
    cld_impact impact = sweep(mover, by, body);
    ck_assert(impact.hit && !impact.inside);
    ASSERT_NEAR(impact.t, t);
    for (int push = 0; push < 5; push++) {
        mover = moved(mover, by, impact.t);
        impact = sweep(mover, by, body);
        ck_assert(impact.hit && !impact.inside && impact.t < 1e-9);
    }
    ck_assert(!sweep(mover, (cld_vec){-by.x, -by.y}, body).hit);
}

/* Each lies across the x axis at 0, in a way that has let something through. */
static size_t barriers(const cld_shape **shapes) {
    const cld_shape *all[] = {
        polyline(POINTS({0, -1}, {0, 1})),
        polyline(POINTS({0, -1}, {0, 0}, {0, 1})),
        polyline(POINTS({-1, -1}, {0, 0}, {0, 0}, {-1, 1})),
        polyline(POINTS({1, -1}, {0, 0}, {1, 1})),
        polyline(POINTS({0, -1}, {0, 0}, {1, 0}, {2, 0}, {2, 1})),
        polygon(POINTS({0, -1}, {0, 0}, {0, 1})),
        polygon(POINTS({0, 0}, {2, 1}, {1, 0}, {2, -1})),
        polygon(POINTS({-1, 1}, {0, 0}, {-1, -1}, {2, -1}, {2, 1})),
        polygon(POINTS({0, 1}, {0, 0}, {0, -1}, {2, -1}, {1, 0}, {2, 1})),
        compound(PARTS({rect(1, 1), {0, 0, 0}, NULL}, {rect(1, -1), {0, 0, 0}, NULL})),
        compound(PARTS({rect(-1, 1), {0, 0, 0}, NULL}, {rect(1, -1), {0, 0, 0}, NULL})),
        compound(PARTS({mask(1, ROWS("###", "#..")), {0, -1, 0}, NULL})),
    };
    for (size_t i = 0; i < COUNT(all); i++) {
        shapes[i] = all[i];
    }
    return COUNT(all);
}

START_TEST(nothing_slips_through_a_vertex_or_seam) {
    const cld_shape *shapes[16];
    size_t count = barriers(shapes);
    const cld_shape *needles[] = {dot(), circle(0), polyline(POINTS({-1, 0}, {0, 0}))};
    double angle = _i * 0.7;
    cld_vec by = {10 * cos(angle), 10 * sin(angle)};
    for (size_t i = 0; i < count; i++) {
        cld_body barrier = turned(shapes[i], 3, 4, angle);
        for (size_t j = 0; j < COUNT(needles); j++) {
            cld_body thin_path = moved(turned(needles[j], 3, 4, angle), by, -0.5);
            assert_stopped(thin_path, by, barrier, 0.5);
            assert_stopped(barrier, (cld_vec){-by.x, -by.y}, thin_path, 0.5);
        }
        cld_vec eye = {3 - by.x, 4 - by.y};
        ck_assert_msg(hides(barrier, eye, (cld_vec){3 + by.x, 4 + by.y}), "barrier %zu", i);
        ck_assert_msg(!hides(barrier, eye, (cld_vec){3, 4}), "barrier %zu", i);
    }
}
END_TEST

START_TEST(an_edge_with_its_tip_on_a_vertex_has_a_side) {
    cld_body wire = at(polyline(POINTS({0, -1}, {0, 0}, {0, 1})), 0, 0);
    assert_stopped(at(polyline(POINTS({-1, 0}, {0, 0})), 0, 0), (cld_vec){3, 0}, wire, 0);
}
END_TEST

START_TEST(the_tip_of_a_narrow_notch_is_not_inside) {
    cld_body notch =
        at(compound(PARTS({rect(20, -1), {-10, 0, 0}, NULL}, {box(20, 2), {0, 1, -0.02}, NULL})), 0,
           0);
    cld_body mover = at(dot(), -9, 0);
    mover = moved(mover, (cld_vec){15, 0}, sweep(mover, (cld_vec){15, 0}, notch).t);
    assert_stopped(mover, (cld_vec){1, 0}, notch, 0);
}
END_TEST

START_TEST(touching_does_not_block_sight) {
    const cld_shape *shapes[] = {rect(4, -4),
                                 room(),
                                 circle(0),
                                 polyline(POINTS({0, 0}, {4, 0})),
                                 polyline(POINTS({0, 1}, {1, 0}, {2, 0}, {3, 1})),
                                 tiles(4, 4),
                                 capsule((cld_vec){0, 1}, (cld_vec){3, 1}, 1)};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        ck_assert(!hides(at(shapes[i], 0, 0), (cld_vec){-5, 0}, (cld_vec){20, 0}));
    }
    cld_body walls = at(room(), 0, 0);
    ck_assert(!hides(walls, (cld_vec){2, 2}, (cld_vec){8, 8}));
    ck_assert(!hides(walls, (cld_vec){2, 2}, (cld_vec){8, 2}));
    ck_assert(hides(walls, (cld_vec){3, 2}, (cld_vec){9, 2}));
    ck_assert(hides(walls, (cld_vec){3, 2}, (cld_vec){3, 0}));
    ck_assert(hides(walls, (cld_vec){2, 2}, (cld_vec){0, 0}));
    ck_assert(hides(walls, (cld_vec){1, 1}, (cld_vec){1, 2}));
    cld_body layer = at(tiles(4, 4), 0, 0);
    ck_assert(!hides(layer, (cld_vec){2, 4}, (cld_vec){2, 9}));
    ck_assert(hides(layer, (cld_vec){2, 4}, (cld_vec){2, 3.5}));
    ck_assert(hides(layer, (cld_vec){2, 1}, (cld_vec){2, 3}));
}
END_TEST

START_TEST(starting_wholly_inside) {
    const cld_shape *shapes[] = {room(), tiles(10, 10), wheel(100, 5, 1), wheel(100, 5, 0)};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        cld_body body = at(shapes[i], 0, 0);
        ck_assert(sweep(at(dot(), 1, 1), (cld_vec){0.1, 0}, body).inside);
        ck_assert(sweep(at(box(0.5, 0.5), 1, 1), ZERO, body).inside);
        ck_assert(sweep(body, (cld_vec){0.1, 0}, at(circle(0.1), 1, 1)).inside);
        ck_assert(sweep(body, (cld_vec){0.1, 0}, body).inside);
    }
}
END_TEST

START_TEST(a_seam_gives_the_normal_of_the_floor) {
    cld_body floor = at(tiles(8, 2), 0, -2);
    const cld_vec pushes[] = {{1, -0.1}, {0.1, -1}, {-1, -0.1}, {-0.1, -1}};
    for (size_t i = 0; i < COUNT(pushes); i++) {
        ASSERT_VEC(sweep(at(rect(1, 1), 3, 0), pushes[i], floor).normal, 0, 1);
        ASSERT_VEC(sweep(at(dot(), 3, 0), pushes[i], floor).normal, 0, 1);
        ASSERT_VEC(sweep(at(circle(1), 3, 1), pushes[i], floor).normal, 0, 1);
        cld_vec from = {3 - pushes[i].x, -pushes[i].y};
        ASSERT_VEC(ray(floor, from, (cld_vec){3, 0}).normal, 0, 1);
        /* Between separate colliders, the one underfoot comes first. */
        cld_body mover = at(rect(1, 1), 3, 0);
        cld_impact next = sweep(mover, pushes[i], at(rect(1, -1), pushes[i].x > 0 ? 4 : 2, 0));
        ck_assert(next.hit && next.t > sweep(mover, pushes[i], at(rect(1, -1), 3, 0)).t);
    }
}
END_TEST

enum { FLOOR_TILES = 40 };

/* A floor along the x axis, as one body or many. Returns how many. */
static size_t lay_floor(scene *stage, cld_body start, cld_body *bodies) {
    double side = 4 * stage->unit;
    cld_vec points[FLOOR_TILES + 4];
    cld_part parts[FLOOR_TILES];
    cld_shape *tile = rect(side, -side);
    for (int i = 0; i <= FLOOR_TILES; i++) {
        points[i] = (cld_vec){i * side, 0};
    }
    for (int i = 0; i < FLOOR_TILES; i++) {
        parts[i] = (cld_part){tile, {i * side, 0, 0}, NULL};
        bodies[i] = moved(start, start.turn, i * side);
        bodies[i].shape = tile;
    }
    points[FLOOR_TILES + 1] = (cld_vec){FLOOR_TILES * side, -2 * side};
    points[FLOOR_TILES + 2] = (cld_vec){side, -side};
    points[FLOOR_TILES + 3] = (cld_vec){0, -2 * side};
    switch (rng_int(&stage->random, 0, 3)) {
    case 0:
        bodies[0].shape = compound(parts, FLOOR_TILES);
        return 1;
    case 1:
        bodies[0].shape = polyline(points, FLOOR_TILES + 1);
        return 1;
    case 2:
        bodies[0].shape = polygon(points, COUNT(points));
        return 1;
    default:
        return FLOOR_TILES;
    }
}

static cld_impact first_impact(cld_body mover, cld_vec by, const cld_body *bodies, size_t count) {
    cld_impact first = {.t = 1};
    for (size_t i = 0; i < count; i++) {
        cld_impact impact = sweep(mover, by, bodies[i]);
        first = impact.hit && (!first.hit || impact.t < first.t) ? impact : first;
    }
    return first;
}

/* Lands on the floor, then runs along it, pressed against it on some steps. */
static void check_slide(scene *stage, int seed) {
    enum { STEPS = 150 };
    double unit = stage->unit;
    double far = seed % 4 == 0 ? 1e8 * unit : 0;
    cld_body start = turned(NULL, stage->origin.x + far, stage->origin.y, stage->angle);
    cld_body bodies[FLOOR_TILES];
    size_t count = lay_floor(stage, start, bodies);
    cld_vec along = start.turn;
    cld_vec down = {along.y * unit, -along.x * unit};
    cld_body mover = moved(moved(start, along, 20 * unit), down, -20);
    mover.shape = scene_shape(stage, (cld_shape_type)rng_int(&stage->random, CLD_POINT, CLD_MASK));
    mover =
        turned(mover.shape, mover.pose.x, mover.pose.y, stage->angle + (seed % 3 == 0 ? 0.3 : 0));
    cld_vec fall = {40 * down.x, 40 * down.y};
    cld_impact impact = first_impact(mover, fall, bodies, count);
    if (!impact.hit && count > 1) {
        return; /* a needle fell between two separate colliders, and entered neither */
    }
    REQUIRE(impact.hit && !impact.inside, "seed %d: it did not land", seed);
    mover = moved(mover, fall, impact.t);
    double stride = seed % 2 == 0 ? unit / 2 : rng_real(&stage->random, 0.01, 0.7) * unit;
    cld_vec step = {along.x * stride, along.y * stride};
    for (int i = 0; i < STEPS; i++) {
        if (i % 5 == 0) {
            cld_vec push = {step.x + down.x, step.y + down.y};
            impact = first_impact(mover, push, bodies, count);
            REQUIRE(impact.hit && !impact.inside && impact.t < 1e-2, "seed %d, step %d: it sank",
                    seed, i);
            mover = moved(mover, push, impact.t);
        }
        REQUIRE(!first_impact(mover, step, bodies, count).hit, "seed %d, step %d: it snagged", seed,
                i);
        mover = moved(mover, step, 1);
    }
}

START_TEST(sliding_over_seams) {
    for_scenes(120, false, check_slide);
}
END_TEST

/* Moves as a game does: up to each hit, then along it. */
static void check_wander(scene *stage, int seed) {
    static model outline;
    cld_body body = scene_body(stage, &outline);
    cld_body mover = scene_place(
        stage, scene_shape(stage, (cld_shape_type)rng_int(&stage->random, CLD_POINT, CLD_POLYGON)));
    for (int i = 0; i < 30 && (i > 0 || !within(body, mover, 0)); i++) {
        cld_vec by = scene_motion(stage);
        by.x += (body.pose.x - mover.pose.x) * (i % 2);
        by.y += (body.pose.y - mover.pose.y) * (i % 2);
        for (int slide = 0; slide < 3; slide++) {
            cld_impact impact = sweep(mover, by, body);
            REQUIRE(!impact.hit || !impact.inside, "seed %d, move %d: it is inside", seed, i);
            mover = moved(mover, by, impact.hit ? impact.t : 1);
            if (!impact.hit) {
                break;
            }
            double into = by.x * impact.normal.x + by.y * impact.normal.y;
            by.x = (by.x - into * impact.normal.x) * (1 - impact.t);
            by.y = (by.y - into * impact.normal.y) * (1 - impact.t);
        }
    }
}

START_TEST(wandering_never_ends_inside) {
    for_scenes(500, false, check_wander);
}
END_TEST

START_TEST(tiny_steps_and_long_falls_do_not_sink) {
    cld_body floor = turned(rect(10, -1), -5, 0, 0.01);
    const cld_shape *shapes[] = {dot(), circle(0.3), box(0.7, 0.7)};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        cld_body mover = at(shapes[i], 0.1, 9.87654321e8);
        for (int step = 0; step < 4000; step++) {
            cld_vec by = {0, step == 0 ? -1.7e9 : (step == 1 ? -1 : -1e-12)};
            cld_impact impact = sweep(mover, by, floor);
            REQUIRE(!impact.inside && (impact.hit || step > 1), "shape %zu, step %d", i, step);
            mover = moved(mover, by, impact.hit ? impact.t : 1);
        }
        ck_assert(!sweep(mover, floor.turn, floor).hit);
    }
}
END_TEST

START_TEST(a_thick_ray_grazes_exactly) {
    cld_body target = at(rect(1, 1), 0, 0);
    cld_body grazing = at(circle(0.5), -5, 1.5);
    cld_body clear = at(circle(0.5), -5, nextafter(1.5, 2));
    cld_impact impact;
    MUST(cld_sweep(&grazing, (cld_vec){10, 0}, &target, CLD_STOP_AT_TOUCH, 1, NULL, &impact));
    ck_assert(impact.hit && impact.t == 0.5);
    MUST(cld_sweep(&grazing, (cld_vec){10, 0}, &target, CLD_STOP_AT_TOUCH, 0.4, NULL, &impact));
    ck_assert(!impact.hit);
    MUST(cld_sweep(&clear, (cld_vec){10, 0}, &target, CLD_STOP_AT_TOUCH, 1, NULL, &impact));
    ck_assert(!impact.hit);
}
END_TEST

START_TEST(an_edge_that_reaches_into_a_seam_starts_inside) {
    cld_body cells = at(mask(1, ROWS("#..", "###", "##.")), 0, 0);
    ck_assert(sweep(at(box(4, 0), -1, 2), (cld_vec){0, 4}, cells).inside);
    ck_assert(!sweep(at(box(4, 0), -2, 2), (cld_vec){0, 4}, cells).hit);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, sliding_leaving_and_arriving_are_free);
    tcase_add_test(tests, a_corridor_of_the_very_same_width);
    tcase_add_test(tests, a_fast_disc_stops_at_a_wire);
    tcase_add_loop_test(tests, nothing_slips_through_a_vertex_or_seam, 0, 6);
    tcase_add_test(tests, an_edge_with_its_tip_on_a_vertex_has_a_side);
    tcase_add_test(tests, the_tip_of_a_narrow_notch_is_not_inside);
    tcase_add_test(tests, touching_does_not_block_sight);
    tcase_add_test(tests, starting_wholly_inside);
    tcase_add_test(tests, a_seam_gives_the_normal_of_the_floor);
    tcase_add_test(tests, sliding_over_seams);
    tcase_add_test(tests, wandering_never_ends_inside);
    tcase_add_test(tests, tiny_steps_and_long_falls_do_not_sink);
    tcase_add_test(tests, a_thick_ray_grazes_exactly);
    tcase_add_test(tests, an_edge_that_reaches_into_a_seam_starts_inside);
}
