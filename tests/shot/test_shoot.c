/* Shots with no named target: pellets, piercing and projectiles. */
#include "tests/query/enclosure.h"

enum { TICKS = 5, THINGS = 9, SHOTS = 60, FINE_STEPS = 600 };

static cld_shape *random_shape(rng *random) {
    static const cld_vec bent[] = {{-1, -1}, {1, -1}, {1, 1}, {0.4, 1}, {0.3, -0.3}, {-1, -0.4}};
    static const uint8_t cells[] = {0xb5, 0x01};
    const cld_shape_def defs[] = {
        {.type = CLD_CIRCLE, .radius = 0.7},
        {.type = CLD_BOX, .width = 3, .height = 0.4},
        {.type = CLD_CAPSULE, .points = bent, .point_count = 2, .radius = 0.3},
        {.type = CLD_POLYGON, .points = bent, .point_count = COUNT(bent)},
        {.type = CLD_MASK, .cell = 0.7, .grid = {cells, 3, 3}},
        {.type = CLD_POLYLINE, .points = bent, .point_count = 4}};
    return shape_of(defs[rng_int(random, 0, COUNT(defs) - 1)]);
}

static cld_vec random_point(rng *random) {
    return along((cld_vec){0, 0}, random_direction(random), rng_real(random, 3, 9));
}

/* "me" stands at the origin, and things that stand, move or turn keep clear of its eye. */
static cld_world *make_scene(rng *random) {
    cld_world *world = new_world(NULL, 16, NULL);
    put(world, "me", circle(0.1), 0, 0);
    cld_pose poses[THINGS];
    for (size_t i = 0; i < THINGS; i++) {
        cld_vec at = along((cld_vec){0, 0}, random_direction(random), rng_real(random, 5, 8));
        poses[i] = (cld_pose){at.x, at.y, rng_real(random, -3, 3)};
        put_collider(world, (cld_collider){numbered("n", i).text, random_shape(random), poses[i],
                                           .fit = i == 2 ? CLD_FIT_RECT : CLD_FIT_EXACT});
    }
    for (int step = 0; step < TICKS; step++) {
        for (size_t i = 0; i < THINGS; i++) {
            cld_vec at =
                along((cld_vec){poses[i].x, poses[i].y}, random_direction(random), i % 3 ? 0.3 : 0);
            poses[i] =
                (cld_pose){at.x, at.y, poses[i].angle + (i % 3 == 2 ? rng_real(random, -1, 1) : 0)};
            MUST(cld_world_move(world, numbered("n", i).text, poses[i]));
        }
        tick(world, (cld_tick){.number = (int64_t)step * 2});
    }
    return world;
}

static cld_shot random_shot(rng *random) {
    cld_shot shot = cld_shot_make(NULL, random_point(random), (cld_vec){0, 0});
    shot.to = random_point(random);
    shot.shooter = "me";
    shot.rewind = true;
    shot.at = rng_real(random, 0, TICKS);
    shot.radius = rng_int(random, 0, 2) == 0 ? 0.3 : 0;
    return shot;
}

static int seeds(void) {
    return 10 * test_setting("COLLIDE_ROUNDS", 1);
}

START_TEST(the_first_hit_is_the_one_target_that_is_valid) {
    int hits = 0;
    for (int seed = 0; seed < 3 * seeds(); seed++) {
        rng random = {(uint64_t)seed};
        cld_world *world = make_scene(&random);
        for (int i = 0; i < SHOTS; i++) {
            cld_shot shot = random_shot(&random);
            shot.range = i % 3 == 0 ? 6 : INFINITY;
            shot.reach = i % 2 == 0 ? 1 : INFINITY;
            shot.from = i % 2 == 0 ? along((cld_vec){0, 0}, shot.from, 0.15) : shot.from;
            cld_shots shots;
            MUST(cld_shoot(world, &shot, &(cld_shoot_options){0}, NULL, &shots));
            const cld_hit *first = shots.count > 0 ? &shots.items[0].hit : NULL;
            /* Starting in two things at once is a tie. */
            for (size_t thing = 0; thing < THINGS && !(first != NULL && first->t == 0); thing++) {
                label name = numbered("n", thing);
                shot.target = name.text;
                cld_verdict verdict;
                MUST(cld_validate_hit(world, &shot, NULL, &verdict));
                bool is_first = first != NULL && strcmp(first->name, name.text) == 0;
                /* A circle leaves what it starts in, yet that can hide what it touches next. */
                bool only_hides = is_first && shot.radius > 0 && verdict.reason == CLD_MISS &&
                                  verdict.distance == 0;
                REQUIRE(only_hides || ((verdict.reason == CLD_HIT) == is_first &&
                                       (!is_first || verdict.hit.t == first->t)),
                        "seed %d, shot %d at %s: reason %d, %s at %g", seed, i, name.text,
                        verdict.reason, verdict.hit.name, verdict.hit.t);
                hits += is_first;
            }
            cld_shots_free(&shots);
        }
        cld_world_destroy(world);
    }
    ck_assert_int_gt(hits, seeds() * SHOTS / 2);
}
END_TEST

static cld_vec position_at(const cld_shot *shot, double t) {
    return along(shot->from, (cld_vec){shot->to.x - shot->from.x, shot->to.y - shot->from.y}, t);
}

/* Whether the projectile is within `margin` of the collider when it has gone that far. */
static bool touches(const cld_world *world, const cld_shot *shot, double until, const char *name,
                    double t, double margin) {
    cld_view view = view_at(world, fmin(shot->at + (until - shot->at) * t, until));
    cld_body body;
    bool inside = false;
    REQUIRE(cld_view_body(&view, name, &body), "%s", name);
    MUST(cld_point_in(&body, position_at(shot, t), shot->radius + margin, NULL, &inside));
    return inside;
}

static double exit_of(const cld_shot *shot, const cld_shot_hit *hit) {
    return hit->passed ? hypot(hit->exit.x - shot->from.x, hit->exit.y - shot->from.y) /
                             hypot(shot->to.x - shot->from.x, shot->to.y - shot->from.y)
                       : 1;
}

/* At each fine step, the projectile is in a collider just when it is in one of its intervals. */
static void check_intervals(const cld_world *world, const cld_shot *shot, double until,
                            const cld_shots *shots, const char *name, int seed) {
    const double slack = 2e-3;
    for (int step = 0; step <= FINE_STEPS; step++) {
        double t = (double)step / FINE_STEPS;
        bool nearly = false, well = false;
        for (const cld_shot_hit *hit = shots->items; hit < shots->items + shots->count; hit++) {
            if (strcmp(hit->hit.name, name) == 0) {
                nearly |= t >= hit->hit.t - slack && t <= exit_of(shot, hit) + slack;
                well |= t >= hit->hit.t && t <= exit_of(shot, hit);
            }
        }
        REQUIRE(nearly || !touches(world, shot, until, name, t, 0), "seed %d: missed %s at %g",
                seed, name, t);
        REQUIRE(!well || touches(world, shot, until, name, t, 3 * slack),
                "seed %d: not in %s at %g", seed, name, t);
    }
}

START_TEST(piercing_shots_and_projectiles_agree_with_fine_steps) {
    int hits = 0;
    for (int seed = 0; seed < 6 * seeds(); seed++) {
        rng random = {(uint64_t)seed};
        cld_world *world = make_scene(&random);
        cld_shot shot = random_shot(&random);
        shot.shooter = NULL;
        shot.filter.ignore = NAMES("me");
        shot.from = along((cld_vec){0, 0}, random_direction(&random), 14);
        cld_shoot_options options = {.pierce = 99, .flies = _i == 1, .until = shot.at + _i * 3};
        cld_shots shots, first;
        MUST(cld_shoot(world, &shot, &options, NULL, &shots));
        for (size_t i = 0; i < THINGS; i++) {
            check_intervals(world, &shot, options.until, &shots, numbered("n", i).text, seed);
        }
        for (size_t i = 0; i < shots.count; i++) {
            const cld_hit *hit = &shots.items[i].hit;
            cld_vec centre = along(hit->point, hit->normal, shot.radius),
                    wanted = position_at(&shot, hit->t);
            REQUIRE(!hit->inside && touches(world, &shot, options.until, hit->name, hit->t, 2e-3) &&
                        hypot(centre.x - wanted.x, centre.y - wanted.y) < 2e-4,
                    "seed %d, hit %zu on %s: inside %d", seed, i, hit->name, hit->inside);
        }
        options.pierce = 0;
        MUST(cld_shoot(world, &shot, &options, NULL, &first));
        REQUIRE(first.count == (shots.count > 0) &&
                    (first.count == 0 ||
                     (first.items[0].hit.t == shots.items[0].hit.t && !first.items[0].passed)),
                "seed %d", seed);
        hits += (int)shots.count;
        cld_shots_free(&first);
        cld_shots_free(&shots);
        cld_world_destroy(world);
    }
    ck_assert(hits > 3 * seeds());
}
END_TEST

START_TEST(a_ricochet_leaves_any_wall_from_its_rounded_hit) {
    for (int seed = 0; seed < seeds(); seed++) {
        rng random = {(uint64_t)(seed * WALL_KINDS + _i)};
        cld_world *world = new_world(NULL, 0, NULL);
        cld_pose frame = random_frame(&random);
        double tile = random_tile(&random);
        build_enclosure(world, (wall_kind)_i, tile, frame);
        cld_vec from = in_frame(frame, (cld_vec){3 * tile, 4 * tile}),
                ahead = random_direction(&random);
        for (int bounce = 0; bounce < SHOTS; bounce++) {
            cld_shot shot = cld_shot_make(NULL, from, along(from, ahead, 20 * tile));
            cld_shots shots;
            MUST(cld_shoot(world, &shot, &(cld_shoot_options){0}, NULL, &shots));
            REQUIRE(shots.count == 1 && shots.items[0].hit.t > 0, "seed %d, bounce %d", seed,
                    bounce);
            cld_hit hit = shots.items[0].hit;
            from = hit.point;
            ahead =
                along(ahead, hit.normal, -2 * (ahead.x * hit.normal.x + ahead.y * hit.normal.y));
            cld_shots_free(&shots);
        }
        cld_world_destroy(world);
    }
}
END_TEST

START_TEST(a_wide_shot_leaves_a_floor_of_tiles_that_it_starts_in) {
    cld_world *world = new_world(NULL, 0, NULL);
    build_enclosure(world, (wall_kind)_i, 1, (cld_pose){0});
    cld_shot shot = cld_shot_make(NULL, (cld_vec){1.9, 0.2}, (cld_vec){11.9, 0.7});
    shot.radius = 0.5;
    cld_shots shots;
    MUST(cld_shoot(world, &shot, &(cld_shoot_options){0}, NULL, &shots));
    ck_assert(shots.count == 1 && fabs(shots.items[0].hit.t - 0.56) < 1e-9);
    cld_shots_free(&shots);
    shot.to.y = 0.1;
    MUST(cld_shoot(world, &shot, &(cld_shoot_options){0}, NULL, &shots));
    ck_assert(shots.count == 1 && shots.items[0].hit.inside);
    cld_shots_free(&shots);
    cld_world_destroy(world);
}
END_TEST

START_TEST(a_projectile_that_stays_on_a_thin_wall_hits_nothing_behind_it) {
    cld_world *world = new_world(NULL, 4, NULL);
    put(world, "wall", segment((cld_vec){-9, 0}, (cld_vec){9, 0}), 0, 0);
    put(world, "you", circle(1), -3, -1);
    tick(world, (cld_tick){.number = 0});
    tick(world, (cld_tick){1, POSES(AT("you", 0, -1))});
    cld_shot shot = cld_shot_make(NULL, (cld_vec){0, 0}, (cld_vec){0, 1e-18});
    shot.rewind = true;
    cld_shots shots;
    MUST(cld_shoot(world, &shot, &(cld_shoot_options){.flies = true, .until = 1}, NULL, &shots));
    ck_assert(shots.count == 0 || strcmp(shots.items[0].hit.name, "wall") == 0);
    cld_shots_free(&shots);
    cld_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_projectile_that_stays_on_a_thin_wall_hits_nothing_behind_it);
    tcase_add_test(tests, the_first_hit_is_the_one_target_that_is_valid);
    tcase_add_loop_test(tests, piercing_shots_and_projectiles_agree_with_fine_steps, 0, 2);
    tcase_add_loop_test(tests, a_ricochet_leaves_any_wall_from_its_rounded_hit, 0, WALL_KINDS);
    tcase_add_loop_test(tests, a_wide_shot_leaves_a_floor_of_tiles_that_it_starts_in, 0,
                        WALL_KINDS);
}
