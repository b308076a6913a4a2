/* Pieces that meet are one surface, whether they are one collider or many. */
#include "tests/query/enclosure.h"

enum { AIMS = 60 };

typedef struct seam_scene {
    rng random;
    cld_world *world;
    cld_pose frame;
    enclosure wall;
} seam_scene;

static seam_scene make_scene(int seed, int kind) {
    seam_scene made = {{(uint64_t)(seed * WALL_KINDS + kind)}, new_world(NULL, 0, NULL)};
    made.frame = random_frame(&made.random);
    made.wall = build_enclosure(made.world, (wall_kind)kind, random_tile(&made.random), made.frame);
    return made;
}

/* One that is not in a corner, where two faces are exposed. */
static joint flat_joint(seam_scene *scene) {
    double half = SIDE_TILES * scene->wall.tile / 2;
    cld_vec middle = in_frame(scene->frame, (cld_vec){half, half});
    for (;;) {
        joint next = random_joint(&scene->wall, scene->frame, &scene->random);
        if (hypot(next.point.x - middle.x, next.point.y - middle.y) < 1.3 * half) {
            return next;
        }
    }
}

/* Into the wall: square on, very nearly so, or at a slant. */
static cld_vec heading(seam_scene *scene, joint weak) {
    const double slants[] = {0, rng_real(&scene->random, -1e-9, 1e-9),
                             rng_real(&scene->random, -0.8, 0.8)};
    return along(weak.outwards, (cld_vec){-weak.outwards.y, weak.outwards.x},
                 slants[rng_int(&scene->random, 0, 2)]);
}

static bool faces_inwards(const cld_hit *hit, joint weak) {
    return hit->normal.x * weak.outwards.x + hit->normal.y * weak.outwards.y < -0.999999;
}

static int rounds(void) {
    return 12 * test_setting("COLLIDE_ROUNDS", 1);
}

START_TEST(a_ray_at_a_joint_gets_the_normal_of_the_wall) {
    for (int seed = 0; seed < rounds(); seed++) {
        seam_scene scene = make_scene(seed, _i);
        for (int i = 0; i < AIMS; i++) {
            joint weak = flat_joint(&scene);
            cld_vec ahead = heading(&scene, weak);
            cld_shot shot = cld_shot_make(
                NULL, nudged(along(weak.point, ahead, -scene.wall.tile / 2), &scene.random),
                nudged(along(weak.point, ahead, 2 * scene.wall.tile), &scene.random));
            cld_hits hits;
            MUST(cld_search_ray(&(cld_search){.view = cld_world_now(scene.world)}, shot.from,
                                shot.to, false, &hits));
            REQUIRE(hits.count == 0 || faces_inwards(hits.items, weak), "seed %d, ray %d", seed, i);
            cld_hits_free(&hits);
            cld_shots shots;
            MUST(cld_shoot(scene.world, &shot, &(cld_shoot_options){0}, NULL, &shots));
            REQUIRE(shots.count == 1 && faces_inwards(&shots.items[0].hit, weak),
                    "seed %d, shot %d: %zu hits", seed, i, shots.count);
            cld_shots_free(&shots);
        }
        cld_world_destroy(scene.world);
    }
}
END_TEST

/* Each has its leading point at its origin when it faces +x. */
static cld_shape *make_mover(int kind, double size) {
    const cld_vec arrowhead[] = {{0, 0}, {-size, size / 2}, {-size, -size / 3}};
    return kind == 0   ? shape_of((cld_shape_def){.type = CLD_POINT})
           : kind == 1 ? segment((cld_vec){-size, 0}, (cld_vec){0, 0})
           : kind == 2
               ? rect(-size, size)
               : shape_of((cld_shape_def){.type = CLD_HULL, .points = arrowhead, .point_count = 3});
}

START_TEST(a_mover_stops_at_a_joint_with_the_normal_of_the_wall) {
    for (int seed = 0; seed < rounds(); seed++) {
        seam_scene scene = make_scene(seed, _i);
        for (int i = 0; i < AIMS; i++) {
            joint weak = flat_joint(&scene);
            cld_vec ahead = heading(&scene, weak);
            cld_vec from = nudged(along(weak.point, ahead, -scene.wall.tile / 2), &scene.random);
            cld_shape *shape = make_mover(i % 4, scene.wall.tile / 4);
            cld_body mover = cld_body_make(
                shape, (cld_pose){from.x, from.y, atan2(weak.outwards.y, weak.outwards.x)},
                CLD_FIT_EXACT);
            cld_hits hits;
            MUST(cld_search_sweep(&(cld_search){.view = cld_world_now(scene.world)}, &mover,
                                  along((cld_vec){0, 0}, ahead, 2 * scene.wall.tile), false,
                                  &hits));
            REQUIRE(hits.count == 1 && fabs(hits.items[0].t - 0.25) < 1e-3, "seed %d, sweep %d",
                    seed, i);
            REQUIRE(faces_inwards(hits.items, weak), "seed %d, sweep %d: normal", seed, i);
            cld_hits_free(&hits);
            cld_shape_release(shape);
        }
        cld_world_destroy(scene.world);
    }
}
END_TEST

START_TEST(no_sight_passes_through_a_joint) {
    for (int seed = 0; seed < rounds(); seed++) {
        seam_scene scene = make_scene(seed, _i);
        for (int i = 0; i < AIMS; i++) {
            joint weak = random_joint(&scene.wall, scene.frame, &scene.random);
            weak = i % 2 ? weak : flat_joint(&scene);
            double half = SIDE_TILES * scene.wall.tile / 2;
            cld_vec eye = i % 2 ? in_frame(scene.frame, (cld_vec){half, half})
                                : along(weak.point, heading(&scene, weak), -scene.wall.tile / 2);
            cld_vec beyond =
                nudged(along(eye, (cld_vec){weak.point.x - eye.x, weak.point.y - eye.y}, 5),
                       &scene.random);
            put(scene.world, "you", shape_of((cld_shape_def){.type = CLD_POINT}), beyond.x,
                beyond.y);
            cld_hits hits;
            MUST(cld_search_nearest(
                &(cld_search){.view = cld_world_now(scene.world), .filter.without = NAMES("wall")},
                &(cld_nearby){nudged(eye, &scene.random), INFINITY, NULL, NAMES("wall")}, &hits));
            REQUIRE(hits.count == 1 && !hits.items[0].visible, "seed %d, line %d", seed, i);
            cld_hits_free(&hits);
        }
        cld_world_destroy(scene.world);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_ray_at_a_joint_gets_the_normal_of_the_wall, 0, WALL_KINDS);
    tcase_add_loop_test(tests, a_mover_stops_at_a_joint_with_the_normal_of_the_wall, 0, WALL_KINDS);
    tcase_add_loop_test(tests, no_sight_passes_through_a_joint, 0, WALL_KINDS);
}
