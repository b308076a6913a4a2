/* A character moved only by sweeps, as a game would: go until something is hit, then slide. */
#include "tests/world/scene.h"

enum { TILES = 24, MOVES = 1500, SLIDES = 4, MOVERS = 4, ROOMS = 6 };

typedef struct room {
    cld_world *world;
    cld_pose pose; /* of the whole room */
    double rounding;
} room;

static cld_vec turned(const room *in, double x, double y) {
    cld_vec turn = {cos(in->pose.angle), sin(in->pose.angle)};
    return (cld_vec){turn.x * x - turn.y * y, turn.y * x + turn.x * y};
}

static cld_pose inside(const room *in, double x, double y) {
    cld_vec offset = turned(in, x, y);
    return (cld_pose){in->pose.x + offset.x, in->pose.y + offset.y, in->pose.angle};
}

static void build(const room *in, const char *name, cld_shape *shape, double x, double y) {
    put_collider(in->world, (cld_collider){.name = name, .shape = shape, .pose = inside(in, x, y)});
}

/* A floor and a left wall of single tiles, a mask for a ceiling, and a wire for a right wall. */
static room make_room(int variant) {
    static const cld_pose poses[ROOMS] = {{0, 0, 0},   {0.1, 0.7, 0}, {-1e6, 3e5, 0},
                                          {0, 0, 0.3}, {70, -9, 2.2}, {4e4, 4e4, -0.9}};
    static const uint8_t ceiling[] = {0x81, 0x10, 0x3c, 0xff, 0xff, 0xff};
    room made = {new_world(NULL, 0, NULL), poses[variant], 0};
    made.rounding = 1e-11 * (fabs(made.pose.x) + fabs(made.pose.y) + TILES);
    for (size_t i = 0; i < TILES; i++) {
        build(&made, numbered("floor-", i).text, rect(1, 1), (double)i, -1);
        build(&made, numbered("wall-", i).text, rect(1, 1), -1, (double)i);
    }
    build(&made, "ceiling",
          shape_of((cld_shape_def){.type = CLD_MASK, .cell = 1, .grid = {ceiling, TILES, 2}}), 0,
          11);
    build(&made, "wire", segment((cld_vec){0, -1}, (cld_vec){0, 14}), TILES, 0);
    return made;
}

static void furnish(const room *in) {
    static const cld_vec ramp[] = {{0, 0}, {5, 0}, {5, 2.1}};
    static const cld_vec bowl[] = {{0, 0}, {6, 0}, {6, 3}, {3, 0.7}, {0, 2}};
    build(in, "ramp", shape_of((cld_shape_def){.type = CLD_HULL, .points = ramp, .point_count = 3}),
          4, 0);
    build(in, "bowl",
          shape_of((cld_shape_def){.type = CLD_POLYGON, .points = bowl, .point_count = 5}), 14, 0);
    build(in, "boulder", circle(1.3), 11, 6);
}

static cld_shape *make_mover(int variant) {
    static const cld_vec spine[] = {{0, -0.3}, {0, 0.4}};
    static const cld_vec wedge[] = {{-0.4, -0.3}, {0.5, -0.3}, {0.1, 0.6}};
    cld_shape_def defs[MOVERS] = {
        {.type = CLD_CIRCLE, .radius = 0.4},
        {.type = CLD_BOX, .width = 0.7, .height = 1.1},
        {.type = CLD_CAPSULE, .points = spine, .point_count = 2, .radius = 0.3},
        {.type = CLD_HULL, .points = wedge, .point_count = 3}};
    return shape_of(defs[variant]);
}

/* Moves as far as it can, and gives the hit, which has a `t` of 1 and no name if there is none. */
static cld_hit advance(const room *in, cld_body *body, cld_vec by) {
    cld_hits hits;
    MUST(cld_search_sweep(&(cld_search){.view = cld_world_now(in->world), .limit = 1}, body, by,
                          false, &hits));
    cld_hit hit = hits.count > 0 ? hits.items[0] : (cld_hit){.t = 1};
    cld_hits_free(&hits);
    REQUIRE(!hit.inside, "%s from %.17g,%.17g", hit.name, body->pose.x, body->pose.y);
    body->pose.x += by.x * hit.t;
    body->pose.y += by.y * hit.t;
    return hit;
}

static void expect_clear(const room *in, const cld_body *body) {
    cld_search search = {.view = cld_world_now(in->world), .limit = SIZE_MAX};
    cld_hits hits;
    MUST(cld_search_overlap(&search, body, 0, &hits));
    for (size_t i = 0; i < hits.count; i++) {
        cld_body wall;
        cld_contact contact;
        REQUIRE(cld_view_body(&search.view, hits.items[i].name, &wall), "hit %zu", i);
        MUST(cld_penetration(&wall, body, NULL, &contact));
        REQUIRE(contact.depth <= in->rounding, "%g into %s at %.17g,%.17g", contact.depth,
                hits.items[i].name, body->pose.x, body->pose.y);
    }
    cld_hits_free(&hits);
    cld_vec along = turned(in, 1, 0),
            offset = {body->pose.x - in->pose.x, body->pose.y - in->pose.y};
    double x = offset.x * along.x + offset.y * along.y, y = offset.y * along.x - offset.x * along.y;
    REQUIRE(x > 0 && x < TILES && y > 0 && y < 12, "left the room, at %g,%g", x, y);
}

START_TEST(it_never_ends_inside_a_wall_and_can_always_go_back) {
    room in = make_room(_i / MOVERS);
    furnish(&in);
    cld_shape *shape = make_mover(_i % MOVERS);
    cld_body body = cld_body_make(shape, inside(&in, 3, 6), CLD_FIT_EXACT);
    rng random = {(uint64_t)_i};
    int contacts = 0;
    for (int move = 0; move < MOVES; move++) {
        double stride = move % 10 == 0 ? 40 : 2, x = rng_real(&random, -stride, stride);
        cld_vec by = turned(&in, x, rng_real(&random, -stride, stride * 0.7));
        for (int slide = 0; slide < SLIDES; slide++) {
            cld_hit hit = advance(&in, &body, by);
            expect_clear(&in, &body);
            if (hit.name == NULL) {
                break;
            }
            contacts++;
            cld_body retreat = body;
            cld_hit snag = advance(&in, &retreat, (cld_vec){-by.x * hit.t / 2, -by.y * hit.t / 2});
            REQUIRE(snag.name == NULL || hit.t * hypot(by.x, by.y) < 1e-3, "move %d: stuck on %s",
                    move, snag.name);
            double into = by.x * hit.normal.x + by.y * hit.normal.y;
            by = (cld_vec){(by.x - into * hit.normal.x) * (1 - hit.t),
                           (by.y - into * hit.normal.y) * (1 - hit.t)};
        }
    }
    ck_assert_int_gt(contacts, MOVES / 4);
    cld_shape_release(shape);
    cld_world_destroy(in.world);
}
END_TEST

START_TEST(it_never_snags_on_a_seam) {
    room in = make_room(_i / MOVERS);
    cld_shape *shape = make_mover(_i % MOVERS);
    cld_body body = cld_body_make(shape, inside(&in, 12, 3), CLD_FIT_EXACT);
    rng random = {(uint64_t)_i};
    double x = 12;
    for (int move = 0; move < MOVES / 3; move++) {
        cld_hit landing = advance(&in, &body, turned(&in, 0, move == 0 ? -7.7 : -0.31));
        REQUIRE(landing.name != NULL, "move %d: fell through", move);
        double goal = move % 2 == 0 ? rng_real(&random, 1, TILES - 1) : fmin(x + 0.37, TILES - 1);
        cld_hit snag = advance(&in, &body, turned(&in, goal - x, 0));
        REQUIRE(snag.name == NULL, "move %d: snagged on %s at t %g", move, snag.name, snag.t);
        expect_clear(&in, &body);
        x = goal;
    }
    cld_shape_release(shape);
    cld_world_destroy(in.world);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_never_ends_inside_a_wall_and_can_always_go_back, 0,
                        ROOMS * MOVERS);
    tcase_add_loop_test(tests, it_never_snags_on_a_seam, 0, ROOMS * MOVERS);
}
