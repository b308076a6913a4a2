#include "core/storage/name_index.h"

#include <string.h>

enum {
    WIDTH = CLD__WIDE_LINKS,
    SPARSE = WIDTH / 4,         /* a node with fewer entries merges with a neighbour, */
    MAX_MERGED = WIDTH * 3 / 4, /* unless together they would soon split again */
};

typedef cld__name_index_node node;

static cld__cow_node **children_of(node *branch) {
    return ((cld__name_index_branch *)branch)->children;
}

static node *create_node(uint32_t height, cld_allocator *allocator) {
    node *made = height > 0 ? cld__cow_create(allocator, CLD__WIDE, sizeof(cld__name_index_branch))
                            : cld__cow_create(allocator, CLD__PLAIN, sizeof(node));
    if (made != NULL) {
        made->height = height;
    }
    return made;
}

static const char *name_of(const cld__slots *slots, uint32_t id) {
    return cld__slot_name(cld__slot_at(slots, id));
}

/* How many of the node's names are not above `name`. The last is tried first, for sorted input. */
static uint32_t rank(const node *at, const cld__slots *slots, const char *name) {
    uint32_t low = 0, high = at->count;
    for (uint32_t probe = high - 1; low < high; probe = (low + high) / 2) {
        if (strcmp(name_of(slots, at->ids[probe]), name) <= 0) {
            low = probe + 1;
        } else {
            high = probe;
        }
    }
    return low;
}

static uint32_t child_for(const node *branch, const cld__slots *slots, const char *name) {
    uint32_t below = rank(branch, slots, name);
    return below > 0 ? below - 1 : 0;
}

static void insert_entry(node *at, uint32_t index, uint32_t id, node *child) {
    size_t later = at->count++ - index;
    memmove(&at->ids[index + 1], &at->ids[index], later * sizeof id);
    at->ids[index] = id;
    if (child != NULL) {
        cld__cow_node **children = children_of(at);
        memmove(&children[index + 1], &children[index], later * sizeof(void *));
        children[index] = &child->block;
    }
}

static void remove_entry(node *at, uint32_t index) {
    size_t later = --at->count - index;
    memmove(&at->ids[index], &at->ids[index + 1], later * sizeof *at->ids);
    if (at->height > 0) {
        cld__cow_node **children = children_of(at);
        cld__cow_release(children[index]);
        memmove(&children[index], &children[index + 1], later * sizeof(void *));
        children[at->count] = NULL;
    }
}

/* Moves the entries of `from`, from `start` on, to the end of `to`. */
static void move_tail(node *from, uint32_t start, node *to) {
    for (uint32_t i = start; i < from->count; i++, to->count++) {
        to->ids[to->count] = from->ids[i];
        if (from->height > 0) {
            children_of(to)[to->count] = children_of(from)[i];
            children_of(from)[i] = NULL;
        }
    }
    from->count = start;
}

static cld_status split_child(node *parent, uint32_t index, bool appending,
                              cld_allocator *allocator) {
    node *left = (node *)children_of(parent)[index];
    node *right = create_node(left->height, allocator);
    if (right == NULL) {
        return CLD_NO_MEMORY;
    }
    /* With sorted input, this keeps the leaves full. */
    move_tail(left, appending && left->height == 0 ? WIDTH - 1 : WIDTH / 2, right);
    insert_entry(parent, index + 1, right->ids[0], right);
    return CLD_OK;
}

/* Makes the root writable, with room for one more entry. */
static cld_status prepare_root(cld__name_index *names, cld_allocator *allocator) {
    node *old = (node *)names->root;
    if (old != NULL && old->count < WIDTH) {
        return cld__cow_own(&names->root, allocator);
    }
    uint32_t height = old != NULL ? old->height + 1 : 0;
    node *root = height < CLD__NAME_INDEX_LEVELS ? create_node(height, allocator) : NULL;
    if (root == NULL) {
        return CLD_NO_MEMORY;
    }
    if (old != NULL) {
        insert_entry(root, 0, old->ids[0], old);
    }
    names->root = &root->block;
    return CLD_OK;
}

static void push(cld__cursor *path, node *at, uint32_t index) {
    path->nodes[path->levels] = at;
    path->indexes[path->levels++] = index;
}

/* Full nodes are split on the way down, so that the tree is valid after a failure. */
cld_status cld__name_index_insert(cld__name_index *names, const cld__slots *slots, uint32_t id,
                                  cld_allocator *allocator) {
    const char *name = name_of(slots, id);
    CLD_TRY(prepare_root(names, allocator));
    cld__cursor path;
    path.levels = 0;
    node *at = (node *)names->root;
    bool last = true;
    while (at->height > 0) {
        uint32_t index = child_for(at, slots, name);
        last = last && index + 1 == at->count;
        CLD_TRY(cld__cow_own(&children_of(at)[index], allocator));
        node *child = (node *)children_of(at)[index];
        if (child->count == WIDTH) {
            CLD_TRY(split_child(at, index, last && rank(child, slots, name) == WIDTH, allocator));
            index = child_for(at, slots, name);
        }
        push(&path, at, index);
        at = (node *)children_of(at)[index];
    }
    insert_entry(at, rank(at, slots, name), id, NULL);
    while (path.levels-- > 0) {
        path.nodes[path.levels]->ids[path.indexes[path.levels]] = at->ids[0];
        at = path.nodes[path.levels];
    }
    return CLD_OK;
}

/* Merging only saves memory, so it is skipped if an allocation fails. */
static void merge_children(node *parent, uint32_t left, cld_allocator *allocator) {
    cld__cow_node **pair = &children_of(parent)[left];
    if (((node *)pair[0])->count + ((node *)pair[1])->count <= MAX_MERGED &&
        cld__cow_own(&pair[0], allocator) == CLD_OK &&
        cld__cow_own(&pair[1], allocator) == CLD_OK) {
        move_tail((node *)pair[1], 0, (node *)pair[0]);
        remove_entry(parent, left + 1);
    }
}

static void rebalance_child(node *parent, uint32_t index, cld_allocator *allocator) {
    const node *child = (node *)children_of(parent)[index];
    if (child->count == 0) {
        remove_entry(parent, index);
        return;
    }
    parent->ids[index] = child->ids[0];
    if (child->count < SPARSE && parent->count > 1) {
        merge_children(parent, index > 0 ? index - 1 : 0, allocator);
    }
}

cld_status cld__name_index_remove(cld__name_index *names, const cld__slots *slots, uint32_t id,
                                  cld_allocator *allocator) {
    const char *name = name_of(slots, id);
    cld__cursor path;
    path.levels = 0;
    CLD_TRY(cld__cow_own(&names->root, allocator));
    node *at = (node *)names->root;
    while (at->height > 0) {
        uint32_t index = child_for(at, slots, name);
        CLD_TRY(cld__cow_own(&children_of(at)[index], allocator));
        push(&path, at, index);
        at = (node *)children_of(at)[index];
    }
    uint32_t index = 0;
    while (at->ids[index] != id) {
        index++;
        assert(index < at->count);
    }
    remove_entry(at, index);
    while (path.levels-- > 0) {
        rebalance_child(path.nodes[path.levels], path.indexes[path.levels], allocator);
    }
    for (at = (node *)names->root; at != NULL && at->count <= (at->height > 0 ? 1U : 0U);
         at = (node *)names->root) {
        names->root = at->count > 0 ? children_of(at)[0] : NULL;
        cld__cow_retain(names->root);
        cld__cow_release(&at->block);
    }
    return CLD_OK;
}

void cld__name_index_seek(const cld__name_index *names, const cld__slots *slots, const char *from,
                          cld__cursor *cursor) {
    cursor->levels = 0;
    node *at = (node *)names->root;
    if (at == NULL) {
        return;
    }
    while (at->height > 0) {
        uint32_t index = child_for(at, slots, from);
        push(cursor, at, index + 1);
        at = (node *)children_of(at)[index];
    }
    uint32_t index = rank(at, slots, from);
    push(cursor, at, index - (index > 0 && strcmp(name_of(slots, at->ids[index - 1]), from) == 0));
}

uint32_t cld__cursor_next(cld__cursor *cursor) {
    while (cursor->levels > 0) {
        node *at = cursor->nodes[cursor->levels - 1];
        uint32_t index = cursor->indexes[cursor->levels - 1]++;
        if (index == at->count) {
            cursor->levels--;
        } else if (at->height > 0) {
            push(cursor, (node *)children_of(at)[index], 0);
        } else {
            return at->ids[index];
        }
    }
    return CLD__NO_ID;
}
