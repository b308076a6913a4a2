// Box2D's tree and shapes alone, without the bodies and fixtures that a simulation needs.
#include <algorithm>
#include <box2d/box2d.h>
#include <collide/collide.h>
#include <vector>

extern "C" {
#include "tests/bench/engine.h"
}

namespace {

struct Body {
    b2PolygonShape shape;
    b2Transform transform;
    int32 proxy;

    b2AABB bounds() const {
        b2AABB box;
        shape.ComputeAABB(&box, transform, 0);
        return box;
    }

    b2Manifold contact(const Body &other) const {
        b2Manifold manifold;
        b2CollidePolygons(&manifold, &shape, transform, &other.shape, other.transform);
        return manifold;
    }

    // Faster than b2TestOverlap, for polygons.
    bool touches(const Body &other) const {
        return contact(other).pointCount > 0;
    }
};

b2Vec2 vec(cld_vec value) {
    return {float(value.x), float(value.y)};
}

} // namespace

struct engine_state {
    std::vector<Body> bodies;
    b2DynamicTree tree;
    Body region;

    const Body &body(int32 proxy) const {
        return *static_cast<const Body *>(tree.GetUserData(proxy));
    }
};

namespace {

// Box2D cannot rebuild a large tree, and makes a far better one from neighbours in turn than from
// shapes in random order.
void insert_by_halves(b2DynamicTree &tree, Body **first, Body **last, bool by_x) {
    if (last - first == 1) {
        (*first)->proxy = tree.CreateProxy((*first)->bounds(), *first);
        return;
    }
    Body **middle = first + (last - first) / 2;
    std::nth_element(first, middle, last, [by_x](const Body *a, const Body *b) {
        return by_x ? a->transform.p.x < b->transform.p.x : a->transform.p.y < b->transform.p.y;
    });
    insert_by_halves(tree, first, middle, !by_x);
    insert_by_halves(tree, middle, last, !by_x);
}

engine_state *build(const scene *world, bool indexed) {
    auto *state = new engine_state;
    state->bodies.resize(world->count);
    state->region.shape.SetAsBox(REGION_SIDE / 2, REGION_SIDE / 2);
    state->region.shape.m_radius = 0;
    for (size_t i = 0; i < world->count; i++) {
        const item &source = world->items[i];
        b2Vec2 corners[CORNERS];
        for (int k = 0; k < CORNERS; k++) {
            corners[k] = vec(source.corners[k]);
        }
        Body &body = state->bodies[i];
        body.shape.Set(corners, CORNERS);
        body.shape.m_radius = 0; // its skin would make it another shape
        body.transform.Set(vec({source.pose.x, source.pose.y}), float(source.pose.angle));
    }
    if (indexed) {
        std::vector<Body *> order;
        for (Body &body : state->bodies) {
            order.push_back(&body);
        }
        insert_by_halves(state->tree, order.data(), order.data() + order.size(), true);
    }
    return state;
}

void destroy(engine_state *state) {
    delete state;
}

double touch(engine_state *state, const probe *question, bool) {
    const Body *pair = &state->bodies[question->index];
    return pair[0].touches(pair[1]);
}

double depth(engine_state *state, const probe *question, bool) {
    const Body *pair = &state->bodies[question->index];
    b2Manifold manifold = pair[0].contact(pair[1]);
    b2WorldManifold contacts;
    contacts.Initialize(&manifold, pair[0].transform, 0, pair[1].transform, 0);
    float deepest = 0;
    for (int i = 0; i < manifold.pointCount; i++) {
        deepest = b2Max(deepest, -contacts.separations[i]);
    }
    return deepest;
}

struct RegionSearch {
    const engine_state &state;
    b2AABB bounds;
    bool identify;
    double answer;

    bool QueryCallback(int32 proxy) {
        const Body &body = state.body(proxy);
        if (bounds.Contains(state.tree.GetFatAABB(proxy)) || state.region.touches(body)) {
            answer += identify ? identity_of(size_t(&body - state.bodies.data())) : 1;
        }
        return true;
    }
};

double region(engine_state *state, const probe *question, bool identify) {
    state->region.transform.Set(vec(question->from), 0);
    RegionSearch search{*state, state->region.bounds(), identify, 0};
    state->tree.Query(&search, search.bounds);
    return search.answer;
}

struct RaySearch {
    const engine_state &state;
    float fraction;

    float RayCastCallback(const b2RayCastInput &input, int32 proxy) {
        const Body &body = state.body(proxy);
        b2RayCastOutput hit;
        if (body.shape.RayCast(&hit, input, body.transform, 0)) {
            fraction = hit.fraction;
        } else if (state.tree.GetFatAABB(proxy).Contains({input.p1, input.p1}) &&
                   body.shape.TestPoint(body.transform, input.p1)) {
            fraction = 0; // RayCast passes over a shape that the ray starts in
        }
        return fraction;
    }
};

double ray(engine_state *state, const probe *question, bool) {
    RaySearch search{*state, 1};
    state->tree.RayCast(&search, {vec(question->from), vec(question->to), 1});
    return search.fraction * RAY_LENGTH;
}

// The tree stretches a box along the velocity, so that the next steps cost nothing.
double move(engine_state *state, const probe *question, b2Vec2 velocity) {
    Body &body = state->bodies[question->index];
    body.transform.Set(vec(question->to), float(question->angle));
    state->tree.MoveProxy(body.proxy, body.bounds(), velocity);
    return 0;
}

double step(engine_state *state, const probe *question, bool) {
    return move(state, question, vec(question->to) - vec(question->from));
}

double jump(engine_state *state, const probe *question, bool) {
    return move(state, question, b2Vec2_zero);
}

} // namespace

// Its floats are good to about 0.002 at the edge of the largest scene.
const engine box2d_engine = {
    "Box2D", 0.02,    0.02, build, destroy, {touch, depth, region, ray, step, jump, jump},
    nullptr, nullptr, {},
};
