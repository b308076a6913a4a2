#include "core/broadphase/move_buffer.h"

#include "core/broadphase/bvh_node.h"

cld_status cld__move_buffer_clear(cld__cow_node **link, cld__bvh trees[CLD__LAYERS],
                                  cld_allocator *allocator) {
    CLD_TRY(cld__cow_own(link, allocator));
    cld__move_buffer *move_buffer = (cld__move_buffer *)*link;
    cld__bvh_node *leaf = &move_buffer->leaf;
    cld__bvh_move moves[CLD__BVH_WIDTH];
    for (uint32_t i = 0; i < leaf->count; i++) {
        moves[i] = cld__bvh_plan_move(&trees[move_buffer->layers[i]], move_buffer->entered[i],
                                      cld__bvh_box(leaf, i), leaf->ids[i] & CLD__ID_MASK);
    }
    cld__bvh_prefetch(moves, leaf->count);
    while (leaf->count > 0) {
        CLD_TRY(cld__bvh_apply_move(&moves[leaf->count - 1], allocator));
        cld__node_remove(leaf, leaf->count - 1);
    }
    return CLD_OK;
}

static cld_status make_room(cld__cow_node **link, cld__bvh trees[CLD__LAYERS],
                            cld_allocator *allocator) {
    if (*link == NULL) {
        *link = (cld__cow_node *)cld__leaf_create(sizeof(cld__move_buffer), allocator);
        return *link != NULL ? CLD_OK : CLD_NO_MEMORY;
    }
    return ((cld__move_buffer *)*link)->leaf.count == CLD__BVH_WIDTH
               ? cld__move_buffer_clear(link, trees, allocator)
               : cld__cow_own(link, allocator);
}

cld_status cld__move_buffer_add(cld__cow_node **link, cld__bvh trees[CLD__LAYERS], uint8_t layer,
                                cld__aabbf from, cld__aabbf to, uint32_t id,
                                cld_allocator *allocator) {
    CLD_TRY(make_room(link, trees, allocator));
    cld__move_buffer *move_buffer = (cld__move_buffer *)*link;
    uint32_t index = move_buffer->leaf.count++;
    cld__node_set_box(&move_buffer->leaf, index, to);
    move_buffer->leaf.ids[index] = id | CLD__BUFFERED;
    move_buffer->entered[index] = from;
    move_buffer->layers[index] = layer;
    return CLD_OK;
}
