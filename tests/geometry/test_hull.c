/* Convex hulls and enclosing circles. */
#include "core/geometry/convex_hull.h"
#include "tests/geometry/scene.h"

#include <string.h>

enum { MOST = 3000 };

static void assert_hull(const cld_vec *points, size_t count, const cld_vec *expected, size_t size) {
    cld_vec vertices[16] = {0};
    size_t found = 0;
    MUST(cld_convex_hull(points, count, NULL, vertices, &found));
    ck_assert_uint_eq(found, size);
    for (size_t i = 0; i < size; i++) {
        ck_assert(vec_equal(vertices[i], expected[i]));
    }
}

START_TEST(hulls_with_no_area_or_collinear_points) {
    assert_hull(POINTS({23.8, 1}, {57.5, 1}, {13, 1}, {27.9, 1}), POINTS({13, 1}, {57.5, 1}));
    assert_hull(POINTS({2, 2}, {2, 2}), POINTS({2, 2}));
    assert_hull(POINTS({1e-31, 0}, {0, -1e-31}), POINTS({0, 0}));
    assert_hull(POINTS({0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 0}),
                POINTS({0, 0}, {3, 0}, {2, 3}, {0, 1}));
}
END_TEST

static cld_outline outline_of(const cld_body *bodies, size_t count) {
    cld_outline outline;
    MUST(cld_outline_of(bodies, count, NULL, &outline));
    return outline;
}

static void assert_circle(cld_body body, double x, double y, double radius) {
    cld_outline outline = outline_of(&body, 1);
    ck_assert(outline.circle.center.x == x && outline.circle.center.y == y);
    ck_assert_double_eq(outline.circle.radius, radius);
    cld_outline_free(&outline);
}

START_TEST(circles_are_exact_where_they_can_be) {
    assert_circle(at(hull(POINTS({0, 0}, {0.5, 0.01}, {1, 0})), 0, 0), 0.5, 0, 0.5);
    assert_circle(at(hull(POINTS({2, 2}, {2, 2})), 0, 0), 2, 2, 0);
    assert_circle(at(hull(POINTS({3, 4}, {-5, 0}, {4, -3})), 7, 1), 7, 1, 5);
    assert_circle(turned(circle(10), 210, 10, 1), 210, 10, 10);
    assert_circle(at(capsule((cld_vec){0, 0}, (cld_vec){6, 8}, 1), 0, 0), 3, 4, 6);
    assert_circle(
        at(compound(PARTS({circle(1), {0, 0, 0}, NULL}, {circle(3), {4, 0, 0}, NULL})), 0, 0), 3, 0,
        4);
}
END_TEST

START_TEST(an_outline_of_several_bodies) {
    cld_body bodies[] = {at(room(), 0, 0), fitted(at(tiles(10, 10), 10, 0), CLD_FIT_CIRCLE),
                         at(circle(1), 5, 5), at(circle(1), 30, 5)};
    cld_outline outline = outline_of(bodies, 2);
    ck_assert(outline.count == 4 && outline.area == 200 && !outline.approximate);
    cld_outline_free(&outline);
    outline = outline_of(bodies, 4);
    ck_assert(outline.approximate && outline.bounds.max.x == 31 && outline.bounds.max.y == 10);
    cld_outline_free(&outline);
}
END_TEST

/* A lattice, a line, a circle or a blot. */
static size_t scatter(scene *stage, int seed, cld_vec *points) {
    size_t count = (size_t)rng_int(&stage->random, 1, seed % 20 < 4 && seed % 4 != 2 ? MOST : 50);
    cld_vec along = scene_motion(stage);
    for (size_t i = 0; i < count; i++) {
        double u = rng_real(&stage->random, -4, 4);
        double v = rng_real(&stage->random, -4, 4);
        const cld_vec offsets[] = {{along.x * u, along.y * u},
                                   {99 * cos(u) * stage->unit, 99 * sin(u) * stage->unit},
                                   {u * v * stage->unit, (u + v) * stage->unit}};
        cld_vec point = seed % 4 == 0
                            ? scene_point(stage)
                            : vec_add(stage->origin, vec_scale(offsets[seed % 4 - 1], 0.25));
        points[i] = vec_flush(point);
    }
    return count;
}

static void check_methods(scene *stage, int seed) {
    static cld_vec points[MOST];
    static cld_vec hulls[4][MOST];
    size_t count = scatter(stage, seed, points);
    size_t sizes[4] = {oracle_hull(points, count, hulls[0]),
                       cld__gift_wrap(points, count, hulls[1])};
    MUST(cld__sorted_hull(points, count, NULL, hulls[2], &sizes[2]));
    MUST(cld_convex_hull(points, count, NULL, hulls[3], &sizes[3]));
    for (size_t i = 1; i < COUNT(sizes); i++) {
        REQUIRE(sizes[i] == sizes[0] && memcmp(hulls[i], hulls[0], sizes[0] * sizeof *points) == 0,
                "seed %d, method %zu", seed, i);
    }
}

START_TEST(every_method_gives_the_same_hull) {
    for_scenes(300, true, check_methods);
}
END_TEST

/* A circle that holds everything is the smallest just when what it touches is in no half of it. */
static bool is_smallest(const model *source, cld_circle around, double error) {
    for (int i = 0; i < 90; i++) {
        cld_vec direction = {cos(i * M_PI / 45), sin(i * M_PI / 45)};
        bool opposed = false;
        for (const model_edge *edge = source->edges; edge < source->edges + source->edge_count;
             edge++) {
            cld_vec spoke = vec_sub(edge->a, around.center);
            opposed = opposed || (vec_length(spoke) + edge->radius >= around.radius - error &&
                                  vec_dot(spoke, direction) <= 1e3 * error);
        }
        if (!opposed) {
            return false;
        }
    }
    return true;
}

static void check_circle(scene *stage, int seed) {
    static cld_vec points[MOST];
    static model all;
    cld_circle around;
    if (seed % 3 == 0) {
        all.edge_count = scatter(stage, seed, points);
        for (size_t i = 0; i < all.edge_count; i++) {
            all.edges[i] = (model_edge){.a = points[i]};
        }
        MUST(cld_enclosing_circle(points, all.edge_count, NULL, &around));
    } else {
        cld_part parts[8];
        for (size_t i = 0; i < COUNT(parts); i++) {
            cld_vec place = scene_motion(stage);
            parts[i] = (cld_part){scene_shape(stage, i % 4 == 3 ? CLD_CAPSULE : CLD_CIRCLE),
                                  {place.x, place.y, 0},
                                  NULL};
        }
        cld_body body = scene_place(stage, compound(parts, (size_t)seed % COUNT(parts) + 1));
        model_of(&all, body);
        cld_outline outline = outline_of(&body, 1);
        around = outline.circle;
        cld_outline_free(&outline);
    }
    for (size_t i = 0; i < all.edge_count; i++) {
        REQUIRE(oracle_circle_holds(around, all.edges[i].a, all.edges[i].radius), "seed %d", seed);
    }
    REQUIRE(is_smallest(&all, around, stage->error), "seed %d: it could be smaller", seed);
}

START_TEST(enclosing_circles_are_the_smallest) {
    for_scenes(900, true, check_circle);
}
END_TEST

START_TEST(discs_deep_inside_a_compound_cost_little) {
    enum { SIDE = 100, DISCS = SIDE * SIDE };
    static cld_part parts[DISCS];
    cld_shape *disc = circle(1);
    for (int i = 0; i < DISCS; i++) {
        int row = i / SIDE;
        parts[i] = (cld_part){.shape = disc, .pose = {3 * (i % SIDE), 3 * row, 0}};
    }
    cld_body field = at(compound(parts, DISCS), 0, 0);
    cld_work work = {.steps = (int64_t)30 * DISCS};
    cld_outline outline;
    MUST(cld_outline_of(&field, 1, &work, &outline));
    ck_assert(outline.bounds.min.x == -1 && outline.bounds.max.y == 3 * SIDE - 2);
    cld_outline_free(&outline);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, hulls_with_no_area_or_collinear_points);
    tcase_add_test(tests, circles_are_exact_where_they_can_be);
    tcase_add_test(tests, an_outline_of_several_bodies);
    tcase_add_test(tests, every_method_gives_the_same_hull);
    tcase_add_test(tests, enclosing_circles_are_the_smallest);
    tcase_add_test(tests, discs_deep_inside_a_compound_cost_little);
}
