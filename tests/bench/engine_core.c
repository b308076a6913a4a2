/* libcollide behind the interface that the peers have, through its public API alone. */
#include <collide/collide.h>
#include <math.h>
#include <stdlib.h>

#include "tests/bench/engine.h"

struct engine_state {
    cld_world *world;
    cld_shape *region, *ball;
    cld_shape **shapes; /* these two only without an index */
    cld_body *bodies;
    size_t count;
};

static cld_shape *create(cld_shape_def def) {
    cld_shape *shape;
    must_work(cld_shape_create(&def, NULL, NULL, &shape));
    return shape;
}

static engine_state *build(const scene *world, bool indexed) {
    engine_state *state = allocate(1, sizeof *state);
    state->region =
        create((cld_shape_def){.type = CLD_BOX, .width = REGION_SIDE, .height = REGION_SIDE});
    state->ball = create((cld_shape_def){.type = CLD_CIRCLE, .radius = 0.5});
    if (indexed) {
        cld_world_options settings = {.history = CLD_DEFAULT_HISTORY};
        must_work(cld_world_create(&settings, &state->world));
    } else {
        state->count = world->count;
        state->shapes = allocate(world->count, sizeof(cld_shape *));
        state->bodies = allocate(world->count, sizeof(cld_body));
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
    free(state->shapes);
    free(state->bodies);
    free(state);
}

cld_world *core_engine_world(engine_state *state) {
    return state->world;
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

static double sweep(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cld_search search = search_for(state, question, 1);
    cld_body ball = body_at(state->ball, question->from);
    cld_vec by = {question->to.x - question->from.x, question->to.y - question->from.y};
    cld_hits hits;
    must_work(cld_search_sweep(&search, &ball, by, false, &hits));
    return finish(&hits, RAY_LENGTH * (hits.count ? hits.items->t : 1));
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
    .build = build,
    .destroy = destroy,
    .tasks = {touch, depth, region, ray, move, move, move, point, sweep, nearest, shot, pairs},
    .look_ahead = look_ahead,
};
