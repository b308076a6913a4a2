#include "core/broadphase/bvh_query.h"

#include "core/broadphase/bvh_cast.h"

enum {
    WIDTH = CLD__BVH_WIDTH,
    NODE_STEPS = 3,
    CONE_STEPS = 8,
    LONE_STEPS = 8, /* an id that is visited alone waits longer for memory than one in a batch */
    /* With fewer entries waiting, a walk takes them in the order that it likes. With more it goes
     * depth first, which adds less than a node's width for each level. */
    BREADTH = 608,
    MAX_PENDING = 1024,
    RANKS_A_STEP = 128,
};

_Static_assert(BREADTH + WIDTH * (CLD__BVH_LEVELS + 1) <= MAX_PENDING, "room for any walk");

typedef cld__bvh_node node;

static inline uint32_t meeting_region(const node *at, cld__aabbf box) {
    uint32_t met = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < WIDTH; i += CLD__LANES) {
        met |= aabbf_lanes_overlap(cld__bvh_boxes(at), i, box) << i;
    }
    return met;
}

static cld_status walk_region(const cld__roots *roots, cld__aabbf box, cld_work *work,
                              const cld__visitor *visitor) {
    const node *pending[MAX_PENDING];
    size_t head = 0, tail = 0;
    for (; tail < roots->count; tail++) {
        pending[tail] = roots->nodes[tail];
    }
    uint32_t ids[CLD__QUERY_BATCH];
    size_t id_count = 0;
    while (head != tail) {
        CLD_TRY(cld__spend(work, NODE_STEPS));
        const node *at = pending[(tail - head < BREADTH ? head++ : --tail) % MAX_PENDING];
        uint32_t met = meeting_region(at, box);
        if (at->height > 0) {
            for (; met != 0; met &= met - 1) {
                pending[tail++ % MAX_PENDING] =
                    cld__bvh_fetch_child(at, (uint32_t)__builtin_ctz(met));
            }
            continue;
        }
        for (; met != 0; met &= met - 1) {
            ids[id_count++] = at->ids[__builtin_ctz(met)];
        }
        if (id_count > CLD__QUERY_BATCH - WIDTH) {
            CLD_TRY(visitor->visit(visitor->user, ids, id_count));
            id_count = 0;
        }
    }
    return id_count > 0 ? visitor->visit(visitor->user, ids, id_count) : CLD_OK;
}

/* Whether the box lies wholly behind the line through the cone's tip that has this normal. */
static bool behind(const cld__bvh_query_input *query, cld__aabbf box, cld_vec normal) {
    double x = (normal.x > 0 ? box.max_x : box.min_x) - query->apex.x;
    double y = (normal.y > 0 ? box.max_y : box.min_y) - query->apex.y;
    return x * normal.x + y * normal.y < 0;
}

static bool outside_cone(const cld__bvh_query_input *query, cld__aabbf box) {
    bool first = behind(query, box, query->sides[0]), second = behind(query, box, query->sides[1]);
    return query->reflex ? first && second : first || second || behind(query, box, query->axis);
}

static uint32_t meeting_around(const node *at, const cld__bvh_query_input *query,
                               float far[WIDTH]) {
    cld__aabbf_lanes boxes = cld__bvh_boxes(at);
    uint32_t met = 0;
    for (uint32_t i = 0; i < WIDTH; i += CLD__LANES) {
        cld__floats squared = aabbf_lanes_distance(boxes, i, query->box);
        memcpy(&far[i], &squared, sizeof squared);
        met |= cld__lane_bits(squared <= query->limit) << i;
    }
    met &= (1U << at->count) - 1;
    for (uint32_t i = 0; query->coned && i < at->count; i++) {
        met &= ~((uint32_t)outside_cone(query, cld__bvh_box(at, i)) << i);
    }
    return met;
}

enum { SCANNED = 4 * CLD__LANES }; /* ranks compared at once */

/* What is waiting, in no order: a scan without branches is quicker than keeping
 * a heap. A rank is how far off an entry is, with its index in the lowest bits of the float. */
typedef struct queue {
    float ranks[MAX_PENDING + SCANNED];
    const node *nodes[MAX_PENDING];
    uint32_t ids[MAX_PENDING]; /* the entry's index in its node */
    uint32_t count;
} queue;

/* Doubles every rank, so that none is subnormal. */
static const uint32_t RANK_BIAS = 1U << 23;

static inline void set_rank(queue *waiting, uint32_t index, uint32_t bits) {
    bits = bits - bits % MAX_PENDING + index;
    memcpy(&waiting->ranks[index], &bits, sizeof bits);
}

static inline void push(queue *waiting, const node *at, uint32_t id, float far) {
    waiting->nodes[waiting->count] = at;
    waiting->ids[waiting->count] = id;
    set_rank(waiting, waiting->count++, cld__float_bits(far) + RANK_BIAS);
}

static inline uint32_t nearest_waiting(const queue *waiting) {
    cld__floats best = cld__all_lanes(INFINITY);
    for (uint32_t i = 0; i < waiting->count; i += SCANNED) {
        best = cld__min_lanes(best, cld__min_of_sixteen(&waiting->ranks[i], 1));
    }
    return cld__float_bits(cld__least_lane(best)) % MAX_PENDING;
}

/* Makes the ranks after the last infinite, as far as a scan can reach. */
static inline void pad(queue *waiting) {
    cld__floats infinite = cld__all_lanes(INFINITY);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < SCANNED; i += CLD__LANES) {
        memcpy(&waiting->ranks[waiting->count + i], &infinite, sizeof infinite);
    }
}

static inline void take_out(queue *waiting, uint32_t index) {
    uint32_t last = --waiting->count;
    waiting->nodes[index] = waiting->nodes[last];
    waiting->ids[index] = waiting->ids[last];
    set_rank(waiting, index, cld__float_bits(waiting->ranks[last]));
    waiting->ranks[last] = INFINITY;
}

static inline void open_node(const node *at, const cld__bvh_query_input *query,
                             const cld__visitor *visitor, queue *waiting) {
    float far[WIDTH];
    uint32_t met = meeting_around(at, query, far);
    /* With no limit yet, the entries up to twice as far as the nearest are the likely ones. */
    float likely =
        query->limit < INFINITY ? INFINITY : 4 * cld__least_lane(cld__min_of_sixteen(far, 1));
    uint32_t ids[WIDTH];
    uint32_t fetched = 0;
    for (; met != 0; met &= met - 1) {
        uint32_t index = (uint32_t)__builtin_ctz(met);
        bool eager = far[index] <= likely;
        push(waiting, at, index, far[index]);
        if (eager && at->height > 0) {
            cld__bvh_fetch_child(at, index);
        } else if (eager) {
            ids[fetched++] = at->ids[index];
        }
    }
    if (fetched > 0) {
        visitor->prefetch(visitor->user, ids, fetched);
    }
}

static cld_status walk_in_order(const cld__roots *roots, const cld__bvh_query_input *query,
                                cld_work *work, const cld__visitor *visitor) {
    queue waiting;
    waiting.count = 0;
    for (size_t i = 0; i < roots->count; i++) {
        CLD_TRY(cld__spend(work, NODE_STEPS));
        open_node(roots->nodes[i], query, visitor, &waiting);
    }
    pad(&waiting);
    while (waiting.count > 0) {
        CLD_TRY(cld__spend(work, waiting.count / RANKS_A_STEP));
        bool in_order = waiting.count < BREADTH;
        uint32_t index = in_order ? nearest_waiting(&waiting) : waiting.count - 1;
        bool beyond = cld__float_bits(waiting.ranks[index]) - index - RANK_BIAS >
                      cld__float_bits(query->limit);
        if (beyond && in_order) {
            break;
        }
        const node *at = waiting.nodes[index];
        uint32_t id = waiting.ids[index];
        take_out(&waiting, index);
        if (beyond ||
            (query->skip != NULL && query->skip(query->skip_user, cld__bvh_box(at, id)))) {
            continue;
        }
        if (at->height == 0) {
            CLD_TRY(cld__spend(work, LONE_STEPS));
            CLD_TRY(visitor->visit(visitor->user, &at->ids[id], 1));
        } else {
            CLD_TRY(cld__spend(work, query->coned ? CONE_STEPS : NODE_STEPS));
            open_node(cld__bvh_child(at, id), query, visitor, &waiting);
            pad(&waiting);
        }
    }
    return CLD_OK;
}

cld_status cld__bvh_query(const cld__roots *roots, const cld__bvh_query_input *query,
                          cld_work *work, const cld__visitor *visitor) {
    if (query->kind == CLD__QUERY_CAST) {
        return cld__bvh_cast(roots, query, work, visitor);
    }
    return query->kind == CLD__QUERY_AABB ? walk_region(roots, query->box, work, visitor)
                                          : walk_in_order(roots, query, work, visitor);
}
