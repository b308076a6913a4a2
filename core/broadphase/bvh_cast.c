/* Depth first, taking each node's children in the order in which the cast enters them. */
#include "core/broadphase/bvh_cast.h"

enum {
    WIDTH = CLD__BVH_WIDTH,
    NODE_STEPS = 3,
    ENTRY_STEPS = 8,
    /* A tree with room for fewer is likely to be in the cache, where prefetching only costs time.
     */
    PREFETCHED_ENTRIES = 16384,
};

_Static_assert(WIDTH - 1 <= RANK_LANE_MASK, "a rank has room for any lane");

typedef struct open_node {
    float ranks[WIDTH];
    const cld__bvh_node *node;
    float next; /* the rank of the next child to visit */
} open_node;

static void prefetch_children(const open_node *open, const cld__visitor *visitor) {
    uint32_t reached = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < WIDTH; i += CLD__LANES) {
        reached |= cld__lane_bits(cld__load_lanes(open->ranks + i) > 0) << i;
    }
    const cld__bvh_node *node = open->node;
    uint32_t ids[WIDTH];
    size_t count = 0;
    for (; reached != 0; reached &= reached - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(reached);
        if (node->height > 0) {
            cld__bvh_fetch_child(node, lane);
        } else {
            ids[count++] = node->ids[lane];
        }
    }
    if (count > 0) {
        visitor->prefetch(visitor->user, ids, count);
    }
}

KERNEL cld_status cast_in_tree(bool avx2, const cld__bvh_node *root,
                               const cld__bvh_query_input *query, cld_work *work,
                               const cld__visitor *visitor) {
    bool prefetch =
        visitor->cold || root->height > 3 || root->count << 4 * root->height >= PREFETCHED_ENTRIES;
    open_node stack[CLD__BVH_LEVELS];
    open_node *top = stack;
    for (top->node = root;;) {
        CLD_TRY(cld__spend(work, NODE_STEPS));
        float rank =
            slabs_rank(avx2, &query->slabs, top->node->min_x, WIDTH, query->limit, top->ranks);
        if (prefetch && rank < INFINITY) {
            prefetch_children(top, visitor);
        }
        for (;;) {
            while (rank_exceeds(rank, query->limit)) {
                if (top == stack) {
                    return CLD_OK;
                }
                rank = (--top)->next;
            }
            top->next = rank_after(top->ranks, WIDTH, rank);
            if (top->node->height > 0) {
                break;
            }
            CLD_TRY(cld__spend(work, ENTRY_STEPS));
            CLD_TRY(visitor->visit(visitor->user, &top->node->ids[rank_lane(rank)], 1));
            rank = top->next;
        }
        top[1].node = cld__bvh_child(top->node, rank_lane(rank));
        top++;
    }
}

KERNEL cld_status cast_in_trees(bool avx2, const cld__roots *roots,
                                const cld__bvh_query_input *query, cld_work *work,
                                const cld__visitor *visitor) {
    for (size_t i = 0; i < roots->count; i++) {
        CLD_TRY(cast_in_tree(avx2, roots->nodes[i], query, work, visitor));
    }
    return CLD_OK;
}

TARGET_AVX2 static cld_status cast_avx2(const cld__roots *roots, const cld__bvh_query_input *query,
                                        cld_work *work, const cld__visitor *visitor) {
    return cast_in_trees(true, roots, query, work, visitor);
}

cld_status cld__bvh_cast(const cld__roots *roots, const cld__bvh_query_input *query, cld_work *work,
                         const cld__visitor *visitor) {
    return cld__has_avx2() ? cast_avx2(roots, query, work, visitor)
                           : cast_in_trees(false, roots, query, work, visitor);
}
