/* The two laws of verdicts: no claim gets through a closed barrier, and no honest shot is lost. */
#include "tests/query/enclosure.h"

enum { TICKS = 8, SHOOTERS = 5, CLAIMS = 150 };

/* Odd shapes, whose eye is at their origin, and within `size` of the rest of their main part. */
static cld_shape *make_shooter(int kind, double size) {
    if (kind == 0) {
        return circle(size);
    }
    if (kind == 1) {
        return box(size, 1.5 * size);
    }
    cld_part parts[] = {{kind == 2 ? circle(size) : box(1.4 * size, 1.4 * size)},
                        {rect(5 * size, size / 5), {0, 0, kind == 3 ? 1 : 0}},
                        {rect(size / 5, 4 * size), {5 * size, 0, 0}}};
    cld_shape *shape = shape_of(
        (cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = kind == 4 ? 3 : 2});
    for (size_t i = 0; i < COUNT(parts); i++) {
        cld_shape_release(parts[i].shape);
    }
    return shape;
}

static cld_vec position_of(cld_view view, const char *name) {
    cld_pose pose = pose_of(view, name);
    return (cld_vec){pose.x, pose.y};
}

static void place(cld_world *world, const char *name, cld_vec at, double angle) {
    MUST(cld_world_move(world, name, (cld_pose){at.x, at.y, angle}));
}

/* Whether `shoot` reaches the target before it meets anything whose name has that prefix. */
static bool shoot_reaches(const cld_world *world, const cld_shot *shot, cld_shoot_options options,
                          const char *prefix) {
    cld_shots shots;
    MUST(cld_shoot(world, shot, &options, NULL, &shots));
    bool reaches = false;
    for (size_t i = 0; i < shots.count && !reaches; i++) {
        const char *name = shots.items[i].hit.name;
        reaches = strcmp(name, shot->target) == 0;
        if (strncmp(name, prefix, strlen(prefix)) == 0) {
            break;
        }
    }
    cld_shots_free(&shots);
    return reaches;
}

/* ---- The first law ---- */

typedef struct barrier_scene {
    rng random;
    cld_world *world;
    enclosure wall;
    cld_pose frames[TICKS + 1]; /* at each tick, and now */
} barrier_scene;

/* Beside the enclosure's bottom wall, in its frame. */
static cld_vec beside_wall(barrier_scene *scene, bool inside, double least_gap) {
    double tile = scene->wall.tile;
    double gap =
        least_gap + (rng_int(&scene->random, 0, 1) ? rng_real(&scene->random, 0, tile) : 0);
    return (cld_vec){rng_int(&scene->random, 2, SIDE_TILES - 2) * tile,
                     inside ? gap : -scene->wall.thickness - gap};
}

/* The enclosure stands, drives or turns, and the two players go along on either side of its wall.
 */
static void make_barrier_scene(barrier_scene *scene, wall_kind kind) {
    rng *random = &scene->random;
    double tile = random_tile(random);
    cld_pose frame = random_frame(random);
    scene->world = new_world(NULL, 16, NULL);
    scene->wall = build_enclosure(scene->world, kind, tile, frame);
    put(scene->world, "me", make_shooter(rng_int(random, 0, SHOOTERS - 1), tile / 4), 0, 0);
    put(scene->world, "you", circle(tile / 2), 0, 0);
    cld_vec post = in_frame(frame, (cld_vec){4 * tile, rng_real(random, -2, 2) * tile});
    put(scene->world, "post", circle(tile / 4), post.x, post.y);
    int motion = rng_int(random, 0, 3);
    cld_vec velocity = along((cld_vec){0, 0}, random_direction(random), motion > 0 ? tile / 2 : 0);
    double spin = motion == 3 && kind >= COMPOUND_OF_TILES ? 0.04 : 0;
    bool inside = rng_int(random, 0, 1), wanders = rng_int(random, 0, 1);
    double aim = rng_real(random, -M_PI, M_PI), room = spin > 0 ? tile / 20 : 0;
    cld_vec me = {0}, you = {0};
    for (int i = 0; i <= TICKS; i++) {
        me = i == 0 || wanders ? beside_wall(scene, inside, tile / 4 + room) : me;
        you = i == 0 || wanders ? beside_wall(scene, !inside, tile / 2 + room) : you;
        /* The last move comes after the newest tick, and may be a long jump. */
        double steps = i == 0 ? 0 : i < TICKS ? 1 : 4 * rng_int(random, 0, 2);
        frame = (cld_pose){frame.x + velocity.x * steps, frame.y + velocity.y * steps,
                           frame.angle + spin * steps};
        scene->frames[i] = frame;
        move_enclosure(scene->world, &scene->wall, frame);
        place(scene->world, "me", in_frame(frame, me), aim);
        place(scene->world, "you", in_frame(frame, you), 0);
        if (i < TICKS) {
            tick(scene->world, (cld_tick){.number = i});
        }
    }
}

/* Of a few joints, the nearest. */
static joint joint_near(barrier_scene *scene, cld_pose frame, cld_vec point) {
    joint best = random_joint(&scene->wall, frame, &scene->random);
    for (int i = 0; i < 40; i++) {
        joint next = random_joint(&scene->wall, frame, &scene->random);
        if (hypot(next.point.x - point.x, next.point.y - point.y) <
            hypot(best.point.x - point.x, best.point.y - point.y)) {
            best = next;
        }
    }
    return best;
}

static cld_shot forge_claim(barrier_scene *scene) {
    rng *random = &scene->random;
    double tile = scene->wall.tile;
    int moment = rng_int(random, 0, TICKS - 1);
    cld_shot shot =
        cld_shot_make("you", position_of(cld_world_now(scene->world), "me"), (cld_vec){0});
    shot.shooter = "me";
    shot.reach = 6 * tile;
    shot.rewind = rng_int(random, 0, 4) > 0;
    shot.at =
        moment + (moment < TICKS - 1 && rng_int(random, 0, 2) == 0 ? rng_real(random, 0, 1) : 0);
    shot.radius = rng_int(random, 0, 2) == 0 ? rng_real(random, 0, 3 * tile) : 0;
    shot.margin = rng_int(random, 0, 1) ? rng_real(random, 0, 6 * tile) : 0;
    cld_vec target = position_of(
        shot.rewind ? view_at(scene->world, shot.at) : cld_world_now(scene->world), "you");
    bool then = shot.rewind && rng_int(random, 0, 2) > 0;
    joint weak = joint_near(scene, scene->frames[then ? moment : TICKS], target);
    cld_vec sideways = {-weak.outwards.y, weak.outwards.x};
    double depth = rng_int(random, -4, 8) * tile / 4, slip = rng_real(random, -3, 3) * tile;
    const cld_vec origins[] = {
        shot.from, along(shot.from, random_direction(random), rng_real(random, 0, 3 * tile)),
        along(weak.point, weak.outwards, depth),
        along(weak.point, weak.outwards, rng_int(random, 0, 1) * scene->wall.thickness),
        along(along(weak.point, sideways, slip), weak.outwards,
              rng_int(random, 0, 1) * scene->wall.thickness)};
    shot.from = nudged(origins[rng_int(random, 0, COUNT(origins) - 1)], random);
    double far = rng_int(random, 0, 1) ? 9 * tile : -9 * tile;
    const cld_vec ends[] = {target,
                            shot.from,
                            along(weak.point, weak.outwards, far),
                            along(shot.from, sideways, far),
                            along(shot.from, random_direction(random), far),
                            {shot.from.x + 9 * (weak.point.x - shot.from.x),
                             shot.from.y + 9 * (weak.point.y - shot.from.y)}};
    shot.to = nudged(ends[rng_int(random, 0, COUNT(ends) - 1)], random);
    return shot;
}

START_TEST(no_claim_gets_through_a_closed_barrier) {
    int open_hits = 0, rounds = 12 * test_setting("COLLIDE_ROUNDS", 1);
    for (int seed = 0; seed < rounds; seed++) {
        barrier_scene scene = {{(uint64_t)(seed * WALL_KINDS + _i)}};
        make_barrier_scene(&scene, (wall_kind)_i);
        for (int i = 0; i < CLAIMS; i++) {
            cld_shot shot = forge_claim(&scene);
            cld_verdict verdict;
            MUST(cld_validate_hit(scene.world, &shot, NULL, &verdict));
            REQUIRE(verdict.reason != CLD_HIT, "seed %d, claim %d", seed, i);
            cld_shoot_options options = {.pierce = (size_t)i % 3,
                                         .flies = shot.rewind && i % 2 == 0,
                                         .until = fmin(shot.at + i % 5, TICKS - 1)};
            REQUIRE(!shoot_reaches(scene.world, &shot, options, "wall"),
                    "seed %d, shot %d: radius %g, pierce %zu, flies %d", seed, i, shot.radius,
                    options.pierce, options.flies);
            shot.filter.without = NAMES("wall");
            MUST(cld_validate_hit(scene.world, &shot, NULL, &verdict));
            open_hits += verdict.reason == CLD_HIT;
        }
        cld_world_destroy(scene.world);
    }
    /* It is the wall that refuses them. */
    ck_assert_int_gt(open_hits, rounds * CLAIMS / 4);
}
END_TEST

typedef enum truck_motion { DRIVES, TELEPORTS, IS_PUT_ANEW, IS_RESHAPED, MOTIONS } truck_motion;
typedef enum life_event { NOBODY_DIES, SHOOTER_RESPAWNS, TARGET_DIES, EVENTS } life_event;

static void put_truck(cld_world *world, truck_motion motion, cld_vec at) {
    cld_vec ring[] = {{-3, -3}, {3, -3}, {3, 3}, {-3, 3}, {-3, -3}};
    for (size_t i = 0; i < COUNT(ring) && motion == IS_RESHAPED; i++) {
        ring[i] = along(ring[i], at, 1);
    }
    at = motion == IS_RESHAPED ? (cld_vec){0, 0} : at;
    put(world, "wall",
        shape_of((cld_shape_def){.type = CLD_POLYLINE, .points = ring, .point_count = COUNT(ring)}),
        at.x, at.y);
}

/* One player rides in a sealed truck, and the other runs beside it. */
static cld_world *make_truck_scene(rng *random, truck_motion motion, life_event event) {
    cld_world *world = new_world(NULL, 16, NULL);
    cld_vec places[] = {{rng_real(random, -2.3, 2.3), rng_real(random, -2.3, 2.3)},
                        {rng_real(random, -4.5, -3.6), rng_real(random, -3, 3)}};
    cld_vec velocity = along((cld_vec){0, 0}, random_direction(random), rng_real(random, 0, 2));
    int mine = rng_int(random, 0, 1), death = rng_int(random, 1, TICKS);
    put_truck(world, motion, (cld_vec){0, 0});
    put(world, "me", circle(0.5), 0, 0);
    put(world, "you", circle(0.5), 0, 0);
    for (int i = 0; i <= TICKS; i++) {
        cld_vec at = along((cld_vec){0, 0}, velocity, i);
        MUST(motion == IS_PUT_ANEW ? cld_world_delete(world, "wall") : CLD_OK);
        if (motion >= IS_PUT_ANEW) {
            put_truck(world, motion, at);
        } else {
            place(world, "wall", at, 0);
        }
        if (i == death && event != NOBODY_DIES) {
            MUST(cld_world_delete(world, event == TARGET_DIES ? "you" : "me"));
            put(world, event == TARGET_DIES ? "nobody" : "me", circle(0.5), 99, 99);
        }
        place(world, "me", along(places[mine], at, 1), 0);
        if (event != TARGET_DIES || i < death) {
            place(world, "you", along(places[1 - mine], at, 1), 0);
        }
        if (i < TICKS) {
            tick(world,
                 (cld_tick){.number = i,
                            .teleports = motion == TELEPORTS ? NAMES("wall") : (cld_names){0}});
        }
    }
    return world;
}

START_TEST(a_truck_stays_sealed_however_it_moves_and_whoever_dies) {
    int blocked = 0, rounds = 60 * test_setting("COLLIDE_ROUNDS", 1);
    for (int seed = 0; seed < rounds; seed++) {
        rng random = {(uint64_t)seed};
        cld_world *world =
            make_truck_scene(&random, (truck_motion)(_i % MOTIONS), (life_event)(_i / MOTIONS));
        cld_vec eye = position_of(cld_world_now(world), "me");
        cld_body target;
        for (int at = 0; at < TICKS; at++) {
            cld_view view = view_at(world, at);
            if (!cld_view_body(&view, "you", &target)) {
                break;
            }
            cld_shot shot = cld_shot_make("you", along(eye, random_direction(&random), at % 2),
                                          position_of(view, "you"));
            shot.shooter = "me";
            shot.reach = 1;
            shot.rewind = true;
            shot.at = at;
            cld_verdict verdict;
            MUST(cld_validate_hit(world, &shot, NULL, &verdict));
            REQUIRE(verdict.reason != CLD_HIT &&
                        !shoot_reaches(world, &shot, (cld_shoot_options){0}, "wall"),
                    "seed %d, at %d: reason %d", seed, at, verdict.reason);
            blocked += verdict.reason == CLD_BLOCKED;
        }
        cld_world_destroy(world);
    }
    ck_assert_int_gt(blocked, rounds);
}
END_TEST

/* ---- The second law ---- */

enum { PASSERS = 5 };

/* Inside an enclosure that stands or drives, the players, a lift and others run about and through
 * each other. */
static cld_world *make_open_scene(rng *random, wall_kind kind, double tile) {
    cld_world *world = new_world(NULL, 16, NULL);
    cld_pose frame = random_frame(random);
    enclosure wall = build_enclosure(world, kind, tile, frame);
    cld_vec velocity =
        along((cld_vec){0, 0}, random_direction(random), rng_int(random, 0, 1) * tile / 2);
    put(world, "me", make_shooter(rng_int(random, 0, SHOOTERS - 1), tile / 4), 0, 0);
    put(world, "you", make_shooter(rng_int(random, 0, SHOOTERS - 1), tile / 4), 0, 0);
    label names[PASSERS + 2] = {{"me"}, {"you"}};
    for (size_t i = 2; i < COUNT(names); i++) {
        names[i] = numbered("other-", i);
        put(world, names[i].text, i % 2 ? circle(tile / 4) : box(1.5 * tile, tile / 8), 0, 0);
    }
    cld_vec pillar = in_frame(frame, (cld_vec){3.5 * tile, 3.5 * tile});
    put(world, "pillar",
        rng_int(random, 0, 1) ? rect(tile, tile) : segment((cld_vec){0, 0}, (cld_vec){tile, tile}),
        pillar.x, pillar.y);
    cld_vec starts[COUNT(names)], ends[COUNT(names)];
    for (size_t i = 0; i < COUNT(names); i++) {
        starts[i] = along((cld_vec){4 * tile, 4 * tile}, random_direction(random),
                          rng_real(random, 1, 3) * tile);
        ends[i] = along(starts[i], random_direction(random), 0.7 * tile);
    }
    /* One of them crosses the place where the shooter ends up. */
    starts[2] = along(ends[0], random_direction(random), tile / 2);
    ends[2] = (cld_vec){3 * ends[0].x - 2 * starts[2].x, 3 * ends[0].y - 2 * starts[2].y};
    starts[3] = ends[0];
    for (int step = 0; step < TICKS; step++) {
        frame = (cld_pose){frame.x + velocity.x, frame.y + velocity.y, frame.angle};
        move_enclosure(world, &wall, frame);
        for (size_t i = 0; i < COUNT(names); i++) {
            cld_vec by = {ends[i].x - starts[i].x, ends[i].y - starts[i].y};
            place(world, names[i].text, in_frame(frame, along(starts[i], by, step / (TICKS - 1.0))),
                  (double)i + step * 0.02);
        }
        tick(world, (cld_tick){.number = step});
    }
    return world;
}

/* Tile pillars, in one mask or apart. The shooter runs out from behind one, past someone who leans
 * on it, while the target runs for cover behind another. */
static cld_world *make_cover_scene(rng *random, bool one_mask, double tile) {
    enum { WIDTH = 16, SPACING = 5 };
    cld_world *world = new_world(NULL, 16, NULL);
    cld_pose frame = random_frame(random);
    uint8_t bits[WIDTH * WIDTH / 8] = {0};
    for (int i = 0; i < WIDTH * WIDTH; i++) {
        int column = i % WIDTH, row = i / WIDTH;
        if (column % SPACING >= 3 && row % SPACING >= 3) {
            bits[i / 8] |= (uint8_t)(1 << i % 8);
            cld_vec at = in_frame(frame, (cld_vec){column * tile, row * tile});
            if (!one_mask) {
                put_collider(world, (cld_collider){numbered("wall-", (size_t)i).text,
                                                   rect(tile, tile),
                                                   {at.x, at.y, frame.angle}});
            }
        }
    }
    if (one_mask) {
        cld_shape_def mask = {.type = CLD_MASK, .cell = tile, .grid = {bits, WIDTH, WIDTH}};
        put_collider(world, (cld_collider){"wall", shape_of(mask), frame});
    }
    const char *const names[] = {"me", "you", "other"};
    put(world, "me", make_shooter(rng_int(random, 0, SHOOTERS - 1), tile / 4), 0, 0);
    put(world, "you", make_shooter(rng_int(random, 0, SHOOTERS - 1), tile / 4), 0, 0);
    put(world, "other", circle(0.4 * tile), 0, 0);
    /* Each goes round a square, just off the faces of a pillar; a lap is 4. */
    double start = rng_real(random, 0, 4), speed = rng_real(random, 0.05, 0.3);
    const double starts[] = {start, rng_real(random, 0, 4), start + rng_real(random, 0, 2)};
    const double speeds[] = {speed, rng_real(random, -0.3, 0.3), rng_real(random, 0, 0.3)};
    const cld_vec centres[] = {{4, 4}, {4 + SPACING * rng_int(random, 0, 1), 4 + SPACING}, {4, 4}};
    for (int step = 0; step < TICKS; step++) {
        for (size_t i = 0; i < COUNT(names); i++) {
            double lap = 4 + starts[i] + speeds[i] * step, side = floor(lap);
            cld_pose face = {centres[i].x * tile, centres[i].y * tile, side * M_PI / 2};
            cld_vec at = in_frame(face, (cld_vec){1.4 * tile, 2.8 * tile * (lap - side - 0.5)});
            place(world, names[i], in_frame(frame, at), frame.angle);
        }
        tick(world, (cld_tick){.number = step});
    }
    return world;
}

static bool first_on_ray_is(cld_view view, cld_vec from, cld_vec to, const char *name) {
    cld_hits hits;
    MUST(cld_search_ray(&(cld_search){.view = view, .self = "me"}, from, to, false, &hits));
    return strcmp(names_of(&hits), name) == 0;
}

/* A graze counts as a hit, so the shot must have some room on both sides. */
static bool is_clear_to_target(cld_view screen, const cld_shot *shot, double room) {
    bool clear = true;
    for (int side = -1; side <= 1 && clear; side++) {
        cld_vec shift = {side * room * (shot->from.y - shot->to.y),
                         side * room * (shot->to.x - shot->from.x)};
        clear =
            first_on_ray_is(screen, along(shot->from, shift, 1), along(shot->to, shift, 1), "you");
    }
    return clear;
}

/* Whether the target has been where the shooter's eye is, so that `shoot` doesn't rewind it. */
static bool target_passed_eye(const cld_world *world, double at, cld_vec eye) {
    bool passed = false;
    for (int step = 0; step <= 200 && !passed; step++) {
        cld_view view = view_at(world, fmin(at + (TICKS - 1 - at) * step / 200, TICKS - 1));
        cld_body body;
        ck_assert(cld_view_body(&view, "you", &body));
        cld_bounds box = cld_body_bounds(&body);
        MUST(cld_point_in(&body, eye, (box.max.x - box.min.x) / 20, NULL, &passed));
    }
    return passed;
}

/* Fires shots from a free muzzle, and counts those that were clear on the shooter's screen. */
static int check_honest_shots(cld_world *world, rng *random, double tile, int seed) {
    cld_vec eye = position_of(cld_world_now(world), "me");
    int honest = 0;
    for (int i = 0; i < CLAIMS; i++) {
        double at = rng_real(random, 0, TICKS - 1);
        cld_view screen = view_at(world, at);
        cld_vec from = along(eye, random_direction(random), rng_real(random, 0, tile / 2));
        cld_shot shot = cld_shot_make(
            "you", from, along(position_of(screen, "you"), random_direction(random), tile / 5));
        shot.shooter = "me";
        shot.reach = tile / 2;
        shot.rewind = true;
        shot.at = at;
        if (first_on_ray_is(cld_world_now(world), eye, shot.from, "") &&
            is_clear_to_target(screen, &shot, 1e-4)) {
            cld_verdict verdict;
            MUST(cld_validate_hit(world, &shot, NULL, &verdict));
            REQUIRE(verdict.reason == CLD_HIT, "seed %d, shot %d: reason %d, %s", seed, i,
                    verdict.reason, verdict.hit.name);
            shot.to = along(from, (cld_vec){shot.to.x - from.x, shot.to.y - from.y}, 3);
            cld_shoot_options options = {.pierce = (size_t)i % 3};
            REQUIRE(shoot_reaches(world, &shot, options, "") || target_passed_eye(world, at, eye) ||
                        !first_on_ray_is(screen, eye, from, ""),
                    "seed %d, shot %d: shoot", seed, i);
            honest++;
        }
    }
    cld_world_destroy(world);
    return honest;
}

START_TEST(no_honest_shot_is_lost) {
    int honest = 0, rounds = 20 * test_setting("COLLIDE_ROUNDS", 1);
    for (int seed = 0; seed < rounds; seed++) {
        rng random = {(uint64_t)(seed * WALL_KINDS + _i)};
        double tile = random_tile(&random);
        cld_world *world = make_open_scene(&random, (wall_kind)_i, tile);
        honest += check_honest_shots(world, &random, tile, seed);
    }
    ck_assert_int_gt(honest, rounds * CLAIMS / 20);
}
END_TEST

START_TEST(no_honest_shot_is_lost_between_two_covers) {
    int honest = 0, rounds = 100 * test_setting("COLLIDE_ROUNDS", 1);
    for (int seed = 0; seed < rounds; seed++) {
        rng random = {(uint64_t)seed};
        double tile = random_tile(&random);
        honest += check_honest_shots(make_cover_scene(&random, _i, tile), &random, tile, seed);
    }
    ck_assert_int_gt(honest, rounds * CLAIMS / 20);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, no_claim_gets_through_a_closed_barrier, 0, WALL_KINDS);
    tcase_add_loop_test(tests, a_truck_stays_sealed_however_it_moves_and_whoever_dies, 0,
                        MOTIONS * EVENTS);
    tcase_add_loop_test(tests, no_honest_shot_is_lost, 0, WALL_KINDS);
    tcase_add_loop_test(tests, no_honest_shot_is_lost_between_two_covers, 0, 2);
}
