/* A walk over the memory that a world keeps alive. Its structures form a DAG, so a node or shape
 * that has several references is remembered, to be visited once. */
#include "core/geometry/shape.h"
#include "core/world/world.h"

enum { BLOCK_STEPS = 10, MIN_CAPACITY = 256 };

typedef struct block_walk {
    cld_allocation_visitor *visit;
    void *user;
    cld_work *work;
    const void **seen; /* an open-addressing hash set, at most half full */
    size_t count, capacity;
} block_walk;

static const void **find_seen(const void **set, size_t capacity, const void *block) {
    size_t at = (size_t)(((uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    while (set[at & (capacity - 1)] != NULL && set[at & (capacity - 1)] != block) {
        at++;
    }
    return &set[at & (capacity - 1)];
}

static void free_seen(const block_walk *walk) {
    cld__free(cld__scratch(walk->work), (void *)walk->seen, walk->capacity * sizeof *walk->seen);
}

static cld_status grow_seen(block_walk *walk) {
    size_t capacity = walk->capacity > 0 ? 2 * walk->capacity : MIN_CAPACITY;
    const void **set = cld__allocate(cld__scratch(walk->work), capacity * sizeof *set);
    if (set == NULL) {
        return CLD_NO_MEMORY;
    }
    memset((void *)set, 0, capacity * sizeof *set);
    for (size_t i = 0; i < walk->capacity; i++) {
        if (walk->seen[i] != NULL) {
            *find_seen(set, capacity, walk->seen[i]) = walk->seen[i];
        }
    }
    free_seen(walk);
    walk->seen = set;
    walk->capacity = capacity;
    return CLD_OK;
}

static cld_status arrive(block_walk *walk, const void *block, const cld__refcount *references,
                         bool *is_new) {
    *is_new = true;
    if (!cld__ref_is_unique(references)) {
        CLD_TRY(2 * walk->count < walk->capacity ? CLD_OK : grow_seen(walk));
        const void **entry = find_seen(walk->seen, walk->capacity, block);
        *is_new = *entry == NULL;
        walk->count += *is_new;
        *entry = block;
    }
    return cld__spend(walk->work, BLOCK_STEPS);
}

static void report(const block_walk *walk, const cld_allocator *allocator, const void *block,
                   size_t size) {
    if (block != NULL) {
        walk->visit(walk->user, allocator, size);
    }
}

/* Here and below, the recursion is bounded by the nesting of shapes and the height of the trees. */
static cld_status walk_shape(block_walk *walk, const cld_shape *shape) {
    bool is_new = false;
    CLD_TRY(arrive(walk, shape, &shape->references, &is_new));
    if (!is_new) {
        return CLD_OK;
    }
    report(walk, shape->allocator, shape, shape_size(shape->count));
    const cld__shape_ext *ext = shape_ext(shape);
    if (ext == NULL) {
        return CLD_OK;
    }
    cld__allocation blocks[CLD__EXT_BLOCKS];
    cld__shape_ext_blocks(shape, blocks);
    for (size_t i = 0; i < CLD__EXT_BLOCKS; i++) {
        report(walk, shape->allocator, blocks[i].start, blocks[i].size);
    }
    for (size_t i = 0; i < ext->part_count; i++) {
        CLD_TRY(walk_shape(walk, ext->parts[i].shape));
    }
    return ext->hull != NULL && ext->hull != shape ? walk_shape(walk, ext->hull) : CLD_OK;
}

static cld_status walk_nodes(block_walk *walk, cld__cow_node *const *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cld__cow_node *node = nodes[i];
        bool is_new = false;
        CLD_TRY(node != NULL ? arrive(walk, node, &node->references, &is_new) : CLD_OK);
        if (is_new) {
            cld__cow_node *children[CLD__WIDE_LINKS];
            report(walk, node->allocator, node, cld__cow_size(node));
            CLD_TRY(node->kind == CLD__COLLIDER_DEF
                        ? walk_shape(walk, cld__cow_shape(node))
                        : walk_nodes(walk, children, cld__cow_children(node, children)));
        }
    }
    return CLD_OK;
}

static cld_status walk_world(block_walk *walk, const cld_world *world) {
    const cld__history *history = &world->history;
    const cld__id_cache *ids = &world->id_cache;
    report(walk, world->allocator, world, sizeof *world);
    report(walk, world->allocator, history->entries, history->capacity * sizeof *history->entries);
    report(walk, world->allocator, ids->ids, ids->capacity * sizeof *ids->ids);
    report(walk, world->allocator, world->name_cache, sizeof *world->name_cache);
    for (uint32_t i = 0; i < history->count; i++) {
        cld__cow_node *roots[CLD__ENTRY_ROOTS];
        cld__entry_roots(cld__history_at(history, i), roots);
        CLD_TRY(walk_nodes(walk, roots, CLD__ENTRY_ROOTS));
    }
    cld__cow_node *roots[CLD__SNAPSHOT_ROOTS];
    cld__snapshot_roots(&world->present, roots);
    return walk_nodes(walk, roots, CLD__SNAPSHOT_ROOTS);
}

cld_status cld_world_each_allocation(const cld_world *world, cld_work *work,
                                     cld_allocation_visitor *visit, void *user) {
    block_walk walk = {visit, user, work};
    cld_status status = walk_world(&walk, world);
    free_seen(&walk);
    return status;
}
