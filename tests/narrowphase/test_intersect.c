/* Every yes/no answer and hull vertex equals the rational oracle's, over the whole number range. */
#include "tests/geometry/scene.h"

#include <string.h>

static model first;
static model second;

static double margin_near(scene *stage, double distance) {
    double margin = scene_nudge(stage, distance);
    return margin < CLD_MIN_NUMBER || margin > CLD_MAX_NUMBER ? 0 : margin;
}

static void check_points(scene *stage, int seed) {
    cld_body body = scene_body(stage, &first);
    cld_bounds bounds = cld_body_bounds(&body);
    for (int i = 0; i < 12; i++) {
        cld_vec point = scene_point_near(stage, &first);
        model_of_segment(&second, point, point, 0);
        double margin = i % 3 == 0 ? margin_near(stage, oracle_distance(&first, &second)) : 0;
        bool inside = false;
        MUST(cld_point_in(&body, point, margin, NULL, &inside));
        REQUIRE(inside == oracle_within(&first, &second, margin), "seed %d, point %d", seed, i);
        REQUIRE(!inside || margin > 0 || cld_rect_contains(bounds.min, bounds.max, point),
                "seed %d: outside the bounds", seed);
    }
}

START_TEST(points) {
    for_scenes(2000, true, check_points);
}
END_TEST

static void check_pair(scene *stage, int seed) {
    cld_body a = scene_body(stage, &first);
    cld_body b = scene_body(stage, &second);
    double distance = oracle_distance(&first, &second);
    bool touch = oracle_within(&first, &second, 0);
    REQUIRE(within(a, b, 0) == touch, "seed %d", seed);
    cld_gap gap = gap_of(a, b);
    REQUIRE((gap.distance == 0) == touch, "seed %d: the distance disagrees", seed);
    double margin = margin_near(stage, distance);
    REQUIRE(within(a, b, margin) == oracle_within(&first, &second, margin), "seed %d: margin",
            seed);

    /* Closing the gap, or undoing the overlap, leaves them touching to within rounding. */
    cld_vec closing = {gap.on_a.x - gap.on_b.x, gap.on_a.y - gap.on_b.y};
    cld_contact contact = touch ? contact_of(a, b) : (cld_contact){.depth = 1, .normal = closing};
    b = moved(b, contact.normal, contact.depth);
    model_of(&second, b);
    REQUIRE(within(a, b, 0) == oracle_within(&first, &second, 0), "seed %d: in contact", seed);
}

START_TEST(pairs) {
    for_scenes(2500, true, check_pair);
}
END_TEST

/* Margins close in on the true distance from both sides, through the quick test's doubt. */
static void check_disc(scene *stage, int seed) {
    cld_body disc = scene_place(stage, scene_shape(stage, CLD_CIRCLE));
    cld_body polygon = scene_place(stage, scene_shape(stage, seed % 2 ? CLD_POLYGON : CLD_BOX));
    model_of(&first, disc);
    model_of(&second, polygon);
    double distance = oracle_distance(&first, &second);
    for (int bits = 1; bits <= 56; bits += 5) {
        double margin = margin_near(stage, distance * (1 + ldexp(bits % 2 ? -1 : 1, -bits)));
        REQUIRE(within(disc, polygon, margin) == oracle_within(&first, &second, margin),
                "seed %d, %d bits", seed, bits);
    }
}

START_TEST(discs_beside_polygons) {
    for_scenes(600, true, check_disc);
}
END_TEST

static void check_rays(scene *stage, int seed) {
    cld_body body = scene_body(stage, &first);
    for (int i = 0; i < 6; i++) {
        cld_vec from = i % 2 == 0 ? scene_point(stage) : scene_point_near(stage, &first);
        cld_vec to = scene_point_near(stage, &first);
        cld_impact impact = ray(body, from, to);
        model_of_segment(&second, from, to, 0);
        REQUIRE(impact.hit == oracle_within(&first, &second, 0), "seed %d, ray %d", seed, i);
        REQUIRE(!impact.hit || (impact.t >= 0 && impact.t <= 1 &&
                                fabs(hypot(impact.normal.x, impact.normal.y) - 1) < 1e-12),
                "seed %d, ray %d: t or normal", seed, i);
        model_of_segment(&second, from, from, 0);
        REQUIRE((impact.hit && impact.inside) == oracle_within(&first, &second, 0),
                "seed %d, ray %d: inside", seed, i);
    }
}

START_TEST(rays) {
    for_scenes(1500, true, check_rays);
}
END_TEST

static void check_round_outline(const cld_outline *outline, int seed) {
    for (const model_edge *edge = first.edges; edge < first.edges + first.edge_count; edge++) {
        cld_vec center = edge->a;
        for (size_t i = 0; i < outline->count && edge->radius > 0; i++) {
            model_of_segment(&second, outline->hull[i], outline->hull[(i + 1) % outline->count], 0);
            static model disc;
            model_of_segment(&disc, center, center, nextafter(edge->radius, 0));
            REQUIRE(!oracle_within(&disc, &second, 0), "seed %d: the hull cuts a disc", seed);
        }
    }
}

static void check_outline(scene *stage, int seed) {
    static cld_vec expected[MODEL_EDGES];
    cld_body body = scene_body(stage, &first);
    model_of(&first, fitted(body, CLD_FIT_EXACT));
    cld_outline outline;
    MUST(cld_outline_of(&body, 1, NULL, &outline));
    REQUIRE(outline.approximate == first.round, "seed %d: approximate", seed);
    if (first.round) {
        check_round_outline(&outline, seed);
    } else {
        size_t count = oracle_model_hull(&first, expected);
        REQUIRE(outline.count == count &&
                    memcmp(outline.hull, expected, count * sizeof *expected) == 0,
                "seed %d: hull", seed);
    }
    cld_bounds extent;
    MUST(cld_body_extent(&body, NULL, &extent));
    REQUIRE(extent.min.x == outline.bounds.min.x && extent.min.y == outline.bounds.min.y &&
                extent.max.x == outline.bounds.max.x && extent.max.y == outline.bounds.max.y,
            "seed %d: extent", seed);
    model_of(&second, fitted(body, CLD_FIT_RECT));
    REQUIRE(outline.bounds.min.x == second.edges[0].a.x &&
                outline.bounds.min.y == second.edges[0].a.y &&
                outline.bounds.max.x == second.edges[2].a.x &&
                outline.bounds.max.y == second.edges[2].a.y,
            "seed %d: bounds", seed);
    for (const model_edge *edge = first.edges; edge < first.edges + first.edge_count; edge++) {
        REQUIRE(oracle_circle_holds(outline.circle, edge->a, edge->radius), "seed %d: circle",
                seed);
    }
    cld_outline_free(&outline);
}

START_TEST(outlines) {
    for_scenes(1200, true, check_outline);
}
END_TEST

/* The fits that are rounded outwards hold all of the body, and stay inside its bounds. */
static void check_generated(scene *stage, int seed) {
    cld_body body = fitted(scene_body(stage, &first), CLD_FIT_EXACT);
    model_of(&first, body);
    for (int i = 0; i < 10; i++) {
        cld_body fit = fitted(body, i % 2 == 0 ? CLD_FIT_HULL : CLD_FIT_CIRCLE);
        cld_vec point = scene_point_near(stage, &first);
        cld_bounds bounds = cld_body_bounds(&fit);
        bool inside = holds(fit, point.x, point.y);
        REQUIRE(inside || !holds(body, point.x, point.y), "seed %d, point %d", seed, i);
        REQUIRE(!inside || cld_rect_contains(bounds.min, bounds.max, point), "seed %d: bounds",
                seed);
    }
}

START_TEST(generated_fits) {
    for_scenes(1500, true, check_generated);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, points);
    tcase_add_test(tests, pairs);
    tcase_add_test(tests, discs_beside_polygons);
    tcase_add_test(tests, rays);
    tcase_add_test(tests, outlines);
    tcase_add_test(tests, generated_fits);
}
