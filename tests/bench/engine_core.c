/* libcollide behind the interface that the peers have, through its public API alone. This file is
 * also compiled against the BASE commit, so it keeps to the API of the first release. */
#include <collide/collide.h>
#include <math.h>
#include <stdlib.h>

#include "tests/bench/engine.h"

struct engine_state {
    cld_world *world;
    cld_shape *region, *ball, *capsule, *box;
    cld_shape **shapes; /* these two only without an index */
    cld_body *bodies;
    size_t count;
};

static cld_shape *create(cld_shape_def def) {
    cld_shape *shape;
    must_work(cld_shape_create(&def, NULL, NULL, &shape));
    return shape;
}

typedef struct part_list {
    cld_part *items;
    size_t count;
} part_list;

static cld_status add_block(void *user, cld_block block) {
    part_list *parts = user;
    parts->items[parts->count++] = (cld_part){
        .shape =
            create((cld_shape_def){.type = CLD_RECT, .width = block.columns, .height = block.rows}),
        .pose = {block.column, block.row, 0}};
    return CLD_OK;
}

void put_tile_layer(cld_world *world, size_t side) {
    uint8_t *bits = allocate(side * side / 8 + 1, 1);
    for (size_t i = 0; i < side * side; i++) {
        bits[i / 8] |= (uint8_t)(cave_is_solid((int)(i % side), (int)(i / side)) << i % 8);
    }
    part_list parts = {allocate(side * side, sizeof(cld_part)), 0};
    must_work(cld_grid_merge(&(cld_grid){bits, side, side}, NULL, add_block, &parts));
    cld_shape *layer = create(
        (cld_shape_def){.type = CLD_COMPOUND, .parts = parts.items, .part_count = parts.count});
    must_work(cld_world_put(world, &(cld_collider){.name = "c0", .shape = layer}, 1, NULL));
    cld_shape_release(layer);
    for (size_t i = 0; i < parts.count; i++) {
        cld_shape_release(parts.items[i].shape);
    }
    free(parts.items);
    free(bits);
}

static engine_state *build(const scene *world, bool indexed) {
    engine_state *state = allocate(1, sizeof *state);
    state->region =
        create((cld_shape_def){.type = CLD_BOX, .width = REGION_SIDE, .height = REGION_SIDE});
    state->ball = create((cld_shape_def){.type = CLD_CIRCLE, .radius = 0.5});
    static const cld_vec spine[] = {{0, -0.5}, {0, 0.5}};
    state->capsule = create(
        (cld_shape_def){.type = CLD_CAPSULE, .points = spine, .point_count = 2, .radius = 0.4});
    state->box = create((cld_shape_def){.type = CLD_BOX, .width = 0.8, .height = 1.8});
    if (indexed) {
        cld_world_options settings = {.history = CLD_DEFAULT_HISTORY};
        must_work(cld_world_create(&settings, &state->world));
    } else {
        state->count = world->count;
        state->shapes = allocate(world->count, sizeof(cld_shape *));
        state->bodies = allocate(world->count, sizeof(cld_body));
    }
    if (world->kind == TILES) {
        put_tile_layer(state->world, world->count);
        return state;
    }
    for (size_t i = 0; i < world->count; i++) {
        const item *source = &world->items[i];
        cld_shape *shape = create((cld_shape_def){
            .type = CLD_POLYGON, .points = source->corners, .point_count = CORNERS});
        if (indexed) {
            cld_collider collider = {.name = source->name, .shape = shape, .pose = source->pose};
            must_work(cld_world_put(state->world, &collider, 1, NULL));
            cld_shape_release(shape);
        } else {
            state->shapes[i] = shape;
            state->bodies[i] = cld_body_make(shape, source->pose, CLD_FIT_EXACT);
        }
    }
    return state;
}

static void destroy(engine_state *state) {
    for (size_t i = 0; i < state->count; i++) {
        cld_shape_release(state->shapes[i]);
    }
    cld_world_destroy(state->world);
    cld_shape_release(state->region);
    cld_shape_release(state->ball);
    cld_shape_release(state->capsule);
    cld_shape_release(state->box);
    free(state->shapes);
    free(state->bodies);
    free(state);
}

static double tick(engine_state *state, int64_t number, const item *items, size_t count) {
    cld_placement *poses = allocate(count, sizeof *poses);
    for (size_t i = 0; i < count; i++) {
        poses[i] = (cld_placement){.name = items[i].name, .pose = items[i].pose};
    }
    cld_tick next = {.number = number, .poses = poses, .pose_count = count};
    cld_tick_report report;
    double start = cpu_seconds(0);
    must_work(cld_world_tick(state->world, &next, NULL, &report));
    double cost = cpu_seconds(0) - start;
    cld_tick_report_free(&report);
    free(poses);
    return cost;
}

static double touch(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    const cld_body *pair = &state->bodies[question->index];
    bool collide;
    must_work(cld_collide(pair, pair + 1, 0, NULL, &collide));
    return collide;
}

static double depth(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    const cld_body *pair = &state->bodies[question->index];
    cld_contact contact;
    cld_status status = cld_penetration(pair, pair + 1, NULL, &contact);
    if (status == CLD_NOT_FOUND) {
        return 0;
    }
    must_work(status);
    return contact.depth;
}

static cld_search search_for(const engine_state *state, const probe *question, size_t limit) {
    cld_search search = {.view = cld_world_now(state->world), .limit = limit};
    if (question->at > 0) {
        must_work(cld_world_at(state->world, question->at, &search.view));
    }
    return search;
}

static cld_body body_at(const cld_shape *shape, cld_vec place) {
    return cld_body_make(shape, (cld_pose){place.x, place.y, 0}, CLD_FIT_EXACT);
}

static double finish(cld_hits *hits, double answer) {
    cld_hits_free(hits);
    return answer;
}

static double region(engine_state *state, const probe *question, bool identify) {
    cld_search search = search_for(state, question, UINT32_MAX);
    cld_body square = body_at(state->region, question->from);
    cld_hits hits;
    must_work(cld_search_overlap(&search, &square, 0, &hits));
    double sum = 0;
    for (size_t i = 0; identify && i < hits.count; i++) {
        sum += identity_of(strtoul(hits.items[i].name + 1, NULL, 10));
    }
    return finish(&hits, identify ? sum : (double)hits.count);
}

static double ray(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cld_search search = search_for(state, question, 1);
    cld_hits hits;
    must_work(cld_search_ray(&search, question->from, question->to, false, &hits));
    return finish(&hits, RAY_LENGTH * (hits.count ? hits.items->t : 1));
}

static double move(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cld_pose pose = {question->to.x, question->to.y, question->angle};
    must_work(cld_world_move(state->world, question->name, pose));
    return 0;
}

static void look_ahead(engine_state *state, const probe *probes, size_t count) {
    const char *names[PROBES_AHEAD];
    for (size_t i = 0; i < count; i++) {
        names[i] = probes[i].name;
    }
    cld_world_prefetch(state->world, (cld_names){names, count});
}

static double point(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cld_view view = search_for(state, question, 1).view;
    cld_body body;
    bool inside;
    must_work(cld_view_body(&view, question->name, &body) ? CLD_OK : CLD_NOT_FOUND);
    must_work(cld_point_in(&body, question->from, 0, NULL, &inside));
    return inside;
}

static double sweep(engine_state *state, const probe *question, const cld_shape *shape) {
    cld_search search = search_for(state, question, 1);
    cld_body mover = body_at(shape, question->from);
    cld_vec by = {question->to.x - question->from.x, question->to.y - question->from.y};
    cld_hits hits;
    must_work(cld_search_sweep(&search, &mover, by, false, &hits));
    return finish(&hits, RAY_LENGTH * (hits.count ? hits.items->t : 1));
}

static double sweep_ball(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    return sweep(state, question, state->ball);
}

static double sweep_capsule(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    return sweep(state, question, state->capsule);
}

static double sweep_box(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    return sweep(state, question, state->box);
}

static double nearest(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cld_search search = search_for(state, question, 1);
    cld_nearby nearby = {.point = question->from, .within = INFINITY};
    cld_hits hits;
    must_work(cld_search_nearest(&search, &nearby, &hits));
    return finish(&hits, hits.count ? hits.items->distance : INFINITY);
}

static double shot(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cld_shot claim = cld_shot_make(question->name, question->from, question->to);
    claim.rewind = question->at > 0;
    claim.at = question->at;
    cld_verdict verdict;
    must_work(cld_validate_hit(state->world, &claim, NULL, &verdict));
    return verdict.reason;
}

static double pairs(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cld_search search = search_for(state, question, UINT32_MAX);
    cld_hits hits;
    must_work(cld_search_pairs(&search, &hits));
    return finish(&hits, (double)hits.count);
}

const engine core_engine = {
    .name = "collided",
    .tolerance = 1e-9,
    .build = build,
    .destroy = destroy,
    .tasks = {touch, depth, region, ray, move, move, move, point, sweep_ball, sweep_capsule,
              sweep_box, nearest, shot, pairs},
    .look_ahead = look_ahead,
    .tick = tick,
    .api = {cld_shape_create, cld_shape_release, cld_point_in, cld_convex_hull,
            cld_enclosing_circle},
};
