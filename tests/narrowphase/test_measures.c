/* Distances, depths, impacts and cones of random bodies, against brute force. */
#include "tests/geometry/scene.h"

static model first;
static model second;
static model probe;

static double distance_to(const model *source, cld_vec point) {
    model_of_segment(&probe, point, point, 0);
    return oracle_distance(source, &probe);
}

static double length_between(cld_vec a, cld_vec b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static cld_vec part_way(cld_vec from, cld_vec by, double share) {
    return (cld_vec){from.x + by.x * share, from.y + by.y * share};
}

static void check_distance(scene *stage, int seed) {
    cld_body a = scene_body(stage, &first);
    cld_body b = scene_body(stage, &second);
    cld_gap gap = gap_of(a, b);
    REQUIRE(fabs(gap.distance - oracle_distance(&first, &second)) <= stage->error, "seed %d", seed);
    REQUIRE(distance_to(&first, gap.on_a) <= stage->error &&
                distance_to(&second, gap.on_b) <= stage->error &&
                fabs(length_between(gap.on_a, gap.on_b) - gap.distance) <= stage->error,
            "seed %d: closest points", seed);
}

START_TEST(distances) {
    for_scenes(2000, false, check_distance);
}
END_TEST

static double extent(const model *source, cld_vec direction, cld_vec origin) {
    double most = -INFINITY;
    for (const model_edge *edge = source->edges; edge < source->edges + source->edge_count;
         edge++) {
        most = fmax(most, (edge->a.x - origin.x) * direction.x +
                              (edge->a.y - origin.y) * direction.y + edge->radius);
    }
    return most;
}

/* How far the second model must move along the line from a to b to be clear of the first. */
static double overlap_along(cld_vec a, cld_vec b) {
    double length = length_between(a, b);
    cld_vec forth =
        length > 0 ? (cld_vec){(b.x - a.x) / length, (b.y - a.y) / length} : (cld_vec){1, 0};
    cld_vec back = {-forth.x, -forth.y};
    return extent(&first, forth, first.edges[0].a) + extent(&second, back, first.edges[0].a);
}

/* The shortest move is across some edge or, between round shapes, from one vertex to another. */
static double brute_depth(void) {
    double least = INFINITY;
    for (size_t i = 0; i < first.edge_count + second.edge_count; i++) {
        const model_edge *edge =
            i < first.edge_count ? &first.edges[i] : &second.edges[i - first.edge_count];
        cld_vec a = {-edge->a.y, edge->a.x};
        cld_vec b = {-edge->b.y, edge->b.x};
        least = fmin(least, fmin(overlap_along(a, b), overlap_along(b, a)));
    }
    for (size_t i = 0; i < first.edge_count && (first.round || second.round); i++) {
        for (size_t j = 0; j < second.edge_count; j++) {
            least = fmin(least, overlap_along(first.edges[i].a, second.edges[j].a));
        }
    }
    return least;
}

static void check_convex_depth(scene *stage, int seed) {
    cld_body a = fitted(scene_body(stage, &first), CLD_FIT_HULL);
    cld_body b = fitted(scene_body(stage, &second), CLD_FIT_HULL);
    if (!model_of(&first, a) || !model_of(&second, b) || !within(a, b, 0)) {
        return;
    }
    cld_contact contact = contact_of(a, b);
    REQUIRE(fabs(contact.depth - brute_depth()) <= stage->error, "seed %d: depth", seed);
    REQUIRE(fabs(contact.depth - overlap_along((cld_vec){0, 0}, contact.normal)) <= stage->error,
            "seed %d: normal", seed);
    REQUIRE(distance_to(&first, contact.point) <= stage->error &&
                distance_to(&second, contact.point) <= stage->error,
            "seed %d: point", seed);
}

START_TEST(convex_depths) {
    for_scenes(3000, false, check_convex_depth);
}
END_TEST

static void check_contact(scene *stage, int seed) {
    cld_body a = scene_body(stage, &first);
    cld_body b = scene_body(stage, &second);
    cld_contact contact;
    cld_status status = cld_penetration(&a, &b, NULL, &contact);
    REQUIRE(status == (within(a, b, 0) ? CLD_OK : CLD_NOT_FOUND), "seed %d: status", seed);
    if (status == CLD_OK) {
        REQUIRE(contact.depth >= 0 && fabs(hypot(contact.normal.x, contact.normal.y) - 1) < 1e-12,
                "seed %d", seed);
        REQUIRE(distance_to(&first, contact.point) <= stage->error &&
                    distance_to(&second, contact.point) <= stage->error,
                "seed %d: point", seed);
        REQUIRE(gap_of(a, moved(b, contact.normal, contact.depth)).distance <= 1e3 * stage->error,
                "seed %d: the move goes too far", seed);
    }
}

START_TEST(any_contacts) {
    for_scenes(1000, false, check_contact);
}
END_TEST

static void check_ray(scene *stage, int seed) {
    cld_body body = scene_body(stage, &first);
    cld_vec from = scene_point(stage);
    cld_vec to = scene_point_near(stage, &first);
    cld_vec by = {to.x - from.x, to.y - from.y};
    cld_impact impact = ray(body, from, to);
    if (!impact.hit || distance_to(&first, from) < 1e-6) {
        return;
    }
    REQUIRE(distance_to(&first, impact.point) <= stage->error &&
                length_between(impact.point, part_way(from, by, impact.t)) <= stage->error,
            "seed %d: point", seed);
    REQUIRE(impact.normal.x * by.x + impact.normal.y * by.y <= stage->error, "seed %d: normal",
            seed);
    /* Nothing comes sooner, unless the ray runs so close along it that rounding decides. */
    for (int side = -1; side <= 1 && impact.t > 1e-5; side++) {
        cld_vec aside = {-by.y * side * 1e-9, by.x * side * 1e-9};
        model_of_segment(&probe, part_way(from, aside, 1),
                         part_way(part_way(from, aside, 1), by, impact.t - 1e-5), 0);
        if (!oracle_within(&first, &probe, 0)) {
            return;
        }
    }
    REQUIRE(impact.t <= 1e-5, "seed %d: something comes sooner", seed);
}

START_TEST(rays) {
    for_scenes(3000, false, check_ray);
}
END_TEST

/* Whether the second model, moved by a share of the way, meets the first: each of
 * its edges sweeps out a parallelogram. */
static bool path_meets(cld_vec by, double share, cld_vec aside) {
    for (const model_edge *edge = second.edges; edge < second.edges + second.edge_count; edge++) {
        cld_vec a = part_way(edge->a, aside, 1);
        cld_vec b = part_way(edge->b, aside, 1);
        cld_vec corners[] = {a, b, part_way(b, by, share), part_way(a, by, share)};
        probe.edge_count = COUNT(corners);
        probe.region_count = 1;
        probe.regions[0] = (model_region){0, COUNT(corners)};
        for (size_t i = 0; i < COUNT(corners); i++) {
            probe.edges[i] =
                (model_edge){corners[i], corners[(i + 1) % COUNT(corners)], edge->radius};
        }
        if (oracle_within(&first, &probe, 0)) {
            return true;
        }
    }
    return false;
}

/* How many of three paths meet: this one, and those a hair to each side. */
static int paths_meeting(const scene *stage, cld_vec by, double share) {
    int count = 0;
    for (int side = -1; side <= 1; side++) {
        double hair = side * 1e-7 * stage->unit / hypot(by.x, by.y);
        count += path_meets(by, share, (cld_vec){-by.y * hair, by.x * hair});
    }
    return count;
}

static void check_sweep(scene *stage, int seed) {
    cld_body body = scene_body(stage, &first);
    cld_body mover = scene_body(stage, &second);
    cld_vec by = part_way((cld_vec){0, 0}, scene_motion(stage), 4);
    cld_impact touch;
    MUST(cld_sweep(&mover, by, &body, CLD_STOP_AT_TOUCH, 1, NULL, &touch));
    cld_impact entry = sweep(mover, by, body);
    REQUIRE((touch.hit && touch.inside) == within(body, mover, 0), "seed %d: inside", seed);
    if (gap_of(body, mover).distance <= stage->error || hypot(by.x, by.y) == 0) {
        return;
    }
    const cld_impact *impacts[] = {&touch, &entry};
    for (size_t i = 0; i < COUNT(impacts); i++) {
        const cld_impact *impact = impacts[i];
        double clear = (impact->hit ? impact->t : 1) - 1e-4;
        REQUIRE(clear <= 0 || paths_meeting(stage, by, clear) < 3,
                "seed %d, stop %zu: it went through", seed, i);
        REQUIRE(!impact->hit ||
                    (gap_of(body, moved(mover, by, impact->t)).distance <= 1e3 * stage->error &&
                     distance_to(&first, impact->point) <= 1e3 * stage->error &&
                     impact->normal.x * by.x + impact->normal.y * by.y <= stage->error),
                "seed %d, stop %zu: it hit nothing", seed, i);
    }
    cld_body stopped = moved(mover, by, entry.hit ? entry.t : 1);
    cld_impact back =
        sweep(stopped, part_way((cld_vec){0, 0}, by, entry.hit ? -entry.t : -1), body);
    REQUIRE(!back.hit || (!back.inside && back.t > 0.999), "seed %d: it is trapped", seed);
}

START_TEST(sweeps) {
    for_scenes(2000, false, check_sweep);
}
END_TEST

static void check_cone(scene *stage, int seed) {
    enum { RAYS = 24 };
    cld_body body = scene_body(stage, &first);
    cld_vec from = scene_point(stage);
    cld_gap gap;
    MUST(cld_closest_point(&body, from, NULL, NULL, &gap));
    REQUIRE(fabs(gap.distance - distance_to(&first, from)) <= stage->error, "seed %d: no cone",
            seed);
    cld_cone cone = {.angle = rng_real(&stage->random, -7, 7)};
    cone.spread = rng_int(&stage->random, 0, 7) * 0.45;
    bool found = cld_closest_point(&body, from, &cone, NULL, &gap) == CLD_OK;
    if (found && gap.distance > 1e-3) {
        double off =
            remainder(atan2(gap.on_b.y - from.y, gap.on_b.x - from.x) - cone.angle, 2 * M_PI);
        REQUIRE(fabs(off) <= cone.spread + 1e-8 && distance_to(&first, gap.on_b) <= stage->error &&
                    fabs(length_between(from, gap.on_b) - gap.distance) <= stage->error,
                "seed %d: point", seed);
    }
    double clear = found ? gap.distance - 1e-6 : 100 * stage->unit;
    for (int i = -RAYS; i <= RAYS && clear > 0; i++) {
        double angle = cone.angle + cone.spread * i / RAYS;
        model_of_segment(&probe, from, part_way(from, (cld_vec){cos(angle), sin(angle)}, clear), 0);
        REQUIRE(!oracle_within(&first, &probe, 0), "seed %d: something is nearer", seed);
    }
}

START_TEST(cones) {
    for_scenes(1500, false, check_cone);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, distances);
    tcase_add_test(tests, convex_depths);
    tcase_add_test(tests, any_contacts);
    tcase_add_test(tests, rays);
    tcase_add_test(tests, sweeps);
    tcase_add_test(tests, cones);
}
