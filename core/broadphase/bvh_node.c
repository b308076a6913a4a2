#include "core/broadphase/bvh_node.h"

#include "core/base/simd.h"
#include "core/broadphase/bvh_key.h"

enum {
    WIDTH = CLD__BVH_WIDTH,
    MIN_SPLIT = 4,         /* the fewest entries in either half of a split */
    MIN_ORDERED_SPLIT = 8, /* the fewest in the first half, when entries come in order */
    MAX_MERGED = 13,       /* neighbours with more would soon split again */
};

typedef cld__bvh_node node;

static void clear_entry(node *at, uint32_t index) {
    cld__node_set_box(at, index, (cld__aabbf){INFINITY, INFINITY, -INFINITY, -INFINITY});
    if (at->height > 0) {
        cld__branch_of(at)->keys[index] = UINT64_MAX;
        cld__branch_of(at)->children[index] = NULL;
    }
}

static void copy_entry(node *to, uint32_t to_index, node *from, uint32_t from_index) {
    cld__node_set_box(to, to_index, cld__bvh_box(from, from_index));
    to->ids[to_index] = from->ids[from_index];
    if (from->height > 0) {
        cld__branch_of(to)->keys[to_index] = cld__branch_of(from)->keys[from_index];
        cld__branch_of(to)->children[to_index] = cld__branch_of(from)->children[from_index];
    }
}

/* Moves the entries of `from`, from `start` on, to the end of `to`. */
static void move_tail(node *from, uint32_t start, node *to) {
    for (uint32_t i = start; i < from->count; i++) {
        copy_entry(to, to->count++, from, i);
        clear_entry(from, i);
    }
    from->count = start;
}

static node *create(cld__cow_kind kind, size_t size, uint32_t height, cld_allocator *allocator) {
    node *made = cld__cow_create(allocator, kind, size);
    if (made != NULL) {
        made->height = height;
        for (uint32_t i = 0; i < WIDTH; i++) {
            clear_entry(made, i);
        }
    }
    return made;
}

node *cld__leaf_create(size_t size, cld_allocator *allocator) {
    return create(CLD__PLAIN, size, 0, allocator);
}

node *cld__node_create(uint32_t height, cld_allocator *allocator) {
    return height > 0 ? create(CLD__NARROW, sizeof(cld__bvh_branch), height, allocator)
                      : cld__leaf_create(sizeof(node), allocator);
}

/* The least of the values, each times `sign`. */
static inline float least(const float values[WIDTH], float sign) {
    _Static_assert(WIDTH == 16, "one call covers a node");
    return cld__least_lane(cld__min_of_sixteen(values, sign));
}

cld__aabbf cld__node_bounds(const node *at) {
    return (cld__aabbf){least(at->min_x, 1), least(at->min_y, 1), -least(at->max_x, -1),
                        -least(at->max_y, -1)};
}

void cld__node_adopt(node *branch, uint32_t index, node *child, cld__bvh_key start) {
    for (uint32_t i = branch->count++; i > index; i--) {
        copy_entry(branch, i, branch, i - 1);
    }
    cld__node_set_box(branch, index, cld__node_bounds(child));
    branch->ids[index] = start.id;
    cld__branch_of(branch)->keys[index] = start.key;
    cld__branch_of(branch)->children[index] = &child->block;
}

void cld__node_remove(node *at, uint32_t index) {
    uint32_t last = --at->count;
    if (at->height == 0) {
        copy_entry(at, index, at, last);
    } else {
        cld__cow_release(cld__branch_of(at)->children[index]);
        for (uint32_t i = index; i < last; i++) {
            copy_entry(at, i, at, i + 1);
        }
    }
    clear_entry(at, last);
}

/* Sorts a full leaf. For each entry, gives the key with the most trailing zeros that separates it
 * from the one before. */
static void sort_leaf(node *leaf, uint32_t shift, cld__bvh_key starts[WIDTH]) {
    node unsorted = *leaf;
    cld__bvh_key keys[WIDTH];
    for (uint32_t i = 0; i < WIDTH; i++) {
        keys[i] = (cld__bvh_key){cld__morton_key(cld__bvh_box(leaf, i), shift), leaf->ids[i]};
    }
    for (uint32_t i = 0; i < WIDTH; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < WIDTH; j++) {
            rank += (uint32_t)((keys[j].key < keys[i].key) |
                               ((keys[j].key == keys[i].key) & (keys[j].id < keys[i].id)));
        }
        starts[rank] = keys[i];
        cld__node_set_box(leaf, rank, cld__bvh_box(&unsorted, i));
        leaf->ids[rank] = keys[i].id;
    }
    for (uint32_t i = WIDTH - 1; i > 0; i--) {
        uint64_t differing = starts[i].key ^ starts[i - 1].key;
        if (differing != 0) {
            int bit = 63 - __builtin_clzll(differing);
            starts[i] = (cld__bvh_key){starts[i].key >> bit << bit, 0};
        }
    }
}

/* The more trailing zeros a key has, the larger the quadtree cell that begins there, and the less
 * the halves overlap. */
static uint32_t best_split(const cld__bvh_key starts[WIDTH], uint32_t first, uint32_t last) {
    uint32_t best = (first + last) / 2;
    for (uint32_t i = first; i <= last; i++) {
        if ((starts[i].key & -starts[i].key) > (starts[best].key & -starts[best].key)) {
            best = i;
        }
    }
    return best;
}

cld_status cld__node_split(node *parent, uint32_t index, uint32_t shift, bool in_order,
                           cld_allocator *allocator) {
    node *left = cld__child_of(parent, index);
    node *right = cld__node_create(left->height, allocator);
    if (right == NULL) {
        return CLD_NO_MEMORY;
    }
    cld__bvh_key starts[WIDTH];
    if (left->height == 0) {
        sort_leaf(left, shift, starts);
    } else {
        for (uint32_t i = 0; i < WIDTH; i++) {
            starts[i] = (cld__bvh_key){cld__branch_of(left)->keys[i], left->ids[i]};
        }
    }
    uint32_t cut = in_order ? best_split(starts, MIN_ORDERED_SPLIT, WIDTH - 2)
                            : best_split(starts, MIN_SPLIT, WIDTH - MIN_SPLIT);
    move_tail(left, cut, right);
    cld__node_set_box(parent, index, cld__node_bounds(left));
    cld__node_adopt(parent, index + 1, right, starts[cut]);
    return CLD_OK;
}

bool cld__node_merge(node *parent, uint32_t index, cld_allocator *allocator) {
    if (parent->count < 2) {
        return false;
    }
    /* Merge across whichever of the child's two boundaries has fewer trailing zeros. */
    const uint64_t *keys = cld__branch_of(parent)->keys;
    uint32_t second = index;
    if (index == 0 || (index + 1 < parent->count &&
                       (keys[index + 1] & -keys[index + 1]) < (keys[index] & -keys[index]))) {
        second++;
    }
    cld__cow_node **pair = &cld__branch_of(parent)->children[second - 1];
    if (((node *)pair[0])->count + ((node *)pair[1])->count > MAX_MERGED ||
        cld__cow_own(&pair[0], allocator) != CLD_OK ||
        cld__cow_own(&pair[1], allocator) != CLD_OK) {
        return false;
    }
    node *left = (node *)pair[0], *right = (node *)pair[1];
    if (right->height > 0) {
        cld__branch_of(right)->keys[0] = keys[second];
        right->ids[0] = parent->ids[second];
    }
    move_tail(right, 0, left);
    cld__node_remove(parent, second);
    cld__node_set_box(parent, second - 1, cld__node_bounds(left));
    return true;
}
