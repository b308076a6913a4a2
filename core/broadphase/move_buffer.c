#include "core/broadphase/move_buffer.h"

#include "core/broadphase/bvh_node.h"

cld_status cld__backlog_clear(cld__block **link, cld__tree trees[CLD__LAYERS],
                              cld_allocator *allocator) {
    CLD_TRY(cld__block_own(link, allocator));
    cld__backlog *backlog = (cld__backlog *)*link;
    cld__tree_node *leaf = &backlog->leaf;
    cld__tree_move moves[CLD__TREE_WIDTH];
    for (uint32_t i = 0; i < leaf->count; i++) {
        moves[i] = cld__tree_plan(&trees[backlog->layers[i]], backlog->entered[i],
                                  cld__tree_box(leaf, i), leaf->ids[i] & CLD__ID_MASK);
    }
    cld__tree_prefetch(moves, leaf->count);
    while (leaf->count > 0) {
        CLD_TRY(cld__tree_make(&moves[leaf->count - 1], allocator));
        cld__node_remove(leaf, leaf->count - 1);
    }
    return CLD_OK;
}

static cld_status make_room(cld__block **link, cld__tree trees[CLD__LAYERS],
                            cld_allocator *allocator) {
    if (*link == NULL) {
        *link = (cld__block *)cld__leaf_create(sizeof(cld__backlog), allocator);
        return *link != NULL ? CLD_OK : CLD_NO_MEMORY;
    }
    return ((cld__backlog *)*link)->leaf.count == CLD__TREE_WIDTH
               ? cld__backlog_clear(link, trees, allocator)
               : cld__block_own(link, allocator);
}

cld_status cld__backlog_add(cld__block **link, cld__tree trees[CLD__LAYERS], uint8_t layer,
                            cld__box from, cld__box to, uint32_t id, cld_allocator *allocator) {
    CLD_TRY(make_room(link, trees, allocator));
    cld__backlog *backlog = (cld__backlog *)*link;
    uint32_t index = backlog->leaf.count++;
    cld__node_set_box(&backlog->leaf, index, to);
    backlog->leaf.ids[index] = id | CLD__WAITING;
    backlog->entered[index] = from;
    backlog->layers[index] = layer;
    return CLD_OK;
}
