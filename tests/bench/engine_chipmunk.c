/* Chipmunk's tree and shapes alone, without the bodies and the space that a simulation needs. */
#include <chipmunk/chipmunk.h>

#include "tests/bench/engine.h"

struct engine_state {
    cpShape **shapes;
    size_t count;
    /* A tree caches its leaves' overlaps, unless it is the static partner of another. */
    cpSpatialIndex *tree, *empty_partner;
    cpShape *region;
};

typedef struct search {
    const cpShape *region;
    cpVect from, to;
    bool identify;
    double answer;
} search;

static cpVect vect(cld_vec value) {
    return cpv(value.x, value.y);
}

static cpBB bounds_of(void *shape) {
    return cpShapeGetBB(shape);
}

static engine_state *build(const scene *world, bool indexed) {
    engine_state *state = allocate(1, sizeof *state);
    state->count = world->count;
    state->shapes = allocate(world->count, sizeof(cpShape *));
    state->tree = cpBBTreeNew(bounds_of, NULL);
    state->empty_partner = cpBBTreeNew(bounds_of, state->tree);
    state->region = cpBoxShapeNew(NULL, REGION_SIDE, REGION_SIDE, 0);
    for (size_t i = 0; i < world->count; i++) {
        const item *source = &world->items[i];
        cpVect corners[CORNERS];
        for (int k = 0; k < CORNERS; k++) {
            corners[k] = vect(source->corners[k]);
        }
        cpShape *shape = state->shapes[i] = cpPolyShapeNewRaw(NULL, CORNERS, corners, 0);
        cpShapeSetCollisionType(shape, i);
        cld_pose pose = source->pose;
        cpShapeUpdate(shape, cpTransformRigid(cpv(pose.x, pose.y), pose.angle));
        if (indexed) {
            cpSpatialIndexInsert(state->tree, shape, i);
        }
    }
    if (indexed) {
        cpBBTreeOptimize(state->tree);
    }
    return state;
}

static void destroy(engine_state *state) {
    cpSpatialIndexFree(state->empty_partner);
    cpSpatialIndexFree(state->tree);
    for (size_t i = 0; i < state->count; i++) {
        cpShapeFree(state->shapes[i]);
    }
    cpShapeFree(state->region);
    free(state->shapes);
    free(state);
}

static cpContactPointSet contacts_of(const engine_state *state, const probe *question) {
    cpShape *const *pair = &state->shapes[question->index];
    bool near = cpBBIntersects(cpShapeGetBB(pair[0]), cpShapeGetBB(pair[1]));
    return near ? cpShapesCollide(pair[0], pair[1]) : (cpContactPointSet){0};
}

static double touch(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    return contacts_of(state, question).count > 0;
}

static double depth(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cpContactPointSet contacts = contacts_of(state, question);
    double deepest = 0;
    for (int i = 0; i < contacts.count; i++) {
        deepest = cpfmax(deepest, cpfabs(contacts.points[i].distance));
    }
    return deepest;
}

static cpCollisionID visit_region(void *user, void *shape, cpCollisionID id, void *unused) {
    (void)unused;
    search *query = user;
    if (cpBBContainsBB(cpShapeGetBB(query->region), cpShapeGetBB(shape)) ||
        cpShapesCollide(query->region, shape).count > 0) {
        query->answer += query->identify ? identity_of(cpShapeGetCollisionType(shape)) : 1;
    }
    return id;
}

static double region(engine_state *state, const probe *question, bool identify) {
    search query = {.region = state->region, .identify = identify};
    cpBB bounds = cpShapeUpdate(state->region, cpTransformTranslate(vect(question->from)));
    cpSpatialIndexQuery(state->tree, &query, bounds, visit_region, NULL);
    return query.answer;
}

static cpFloat visit_ray(void *user, void *shape, void *unused) {
    (void)unused;
    search *query = user;
    cpSegmentQueryInfo hit;
    if (cpShapeSegmentQuery(shape, query->from, query->to, 0, &hit)) {
        query->answer = cpfmin(query->answer, hit.alpha);
    }
    return query->answer;
}

static double ray(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    search query = {.from = vect(question->from), .to = vect(question->to), .answer = 1};
    cpSpatialIndexSegmentQuery(state->tree, &query, query.from, query.to, 1, visit_ray, NULL);
    return query.answer * RAY_LENGTH;
}

static double move(engine_state *state, const probe *question, bool identify) {
    (void)identify;
    cpShape *shape = state->shapes[question->index];
    cpShapeUpdate(shape, cpTransformRigid(vect(question->to), question->angle));
    cpSpatialIndexReindexObject(state->tree, shape, question->index);
    return 0;
}

const engine chipmunk_engine = {
    .name = "Chipmunk",
    .tolerance = 1e-6,
    .near_ties = 0.001,
    .build = build,
    .destroy = destroy,
    .tasks = {touch, depth, region, ray, move, move, move},
};
