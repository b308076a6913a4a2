#include "core/broadphase/bvh.h"

#include "core/broadphase/bvh_key.h"
#include "core/broadphase/bvh_node.h"

enum {
    WIDTH = CLD__BVH_WIDTH,
    SPARSE = 5, /* a node with fewer entries tries to merge with a neighbour */
};

typedef cld__bvh_node node;

/* The owned nodes from a leaf, at height 0, up to the root, and the entry taken in each. */
typedef struct node_path {
    node *nodes[CLD__BVH_LEVELS];
    uint32_t indexes[CLD__BVH_LEVELS];
    uint32_t height;
} node_path;

static inline uint32_t child_for(node *branch, cld__bvh_key key) {
    const uint64_t *keys = cld__branch_of(branch)->keys;
    _Static_assert(WIDTH == 16, "four quarters of four");
    uint32_t index =
        4 * (uint32_t)((keys[4] <= key.key) + (keys[8] <= key.key) + (keys[12] <= key.key));
    index += (uint32_t)((keys[index + 1] <= key.key) + (keys[index + 2] <= key.key) +
                        (keys[index + 3] <= key.key));
    while (keys[index] == key.key && index > 0 && branch->ids[index] > key.id) {
        index--;
    }
    return index;
}

/* Prefetches a child of a branch of that height. */
static inline node *fetch_child(node *branch, uint32_t index, uint32_t height) {
    node *child = cld__child_of(branch, index);
    if (height > 1) {
        cld__prefetch(cld__branch_of(child)->keys, sizeof(cld__bvh_branch) - sizeof(node));
    }
    cld__prefetch(child, sizeof(node));
    return child;
}

static inline cld_status own_child(node *branch, uint32_t index, uint32_t height,
                                   cld_allocator *allocator) {
    return cld__ref_is_unique(&fetch_child(branch, index, height)->block.references)
               ? CLD_OK
               : cld__cow_unshare(&cld__branch_of(branch)->children[index], allocator);
}

/* Makes the root writable, with room for one more entry. */
static cld_status prepare_root(cld__bvh *tree, cld_allocator *allocator) {
    node *old = (node *)tree->root;
    if (old != NULL && old->count < WIDTH) {
        return cld__cow_own(&tree->root, allocator);
    }
    uint32_t height = old != NULL ? old->height + 1 : 0;
    node *root = height < CLD__BVH_LEVELS ? cld__node_create(height, allocator) : NULL;
    if (root == NULL) {
        return CLD_NO_MEMORY;
    }
    if (old != NULL) {
        cld__node_adopt(root, 0, old, (cld__bvh_key){0, 0});
    }
    tree->root = &root->block;
    return CLD_OK;
}

/* Full nodes are split on the way down, so that the tree is valid after a failure. */
static cld_status insert(cld__bvh *tree, cld__aabbf box, cld__bvh_key key,
                         cld_allocator *allocator) {
    CLD_TRY(prepare_root(tree, allocator));
    node *at = (node *)tree->root;

    for (uint32_t height = at->height; height > 0; height--) {
        uint32_t index = child_for(at, key);

        CLD_TRY(own_child(at, index, height, allocator));
        if (cld__child_of(at, index)->count == WIDTH) {
            CLD_TRY(cld__node_split(at, index, tree->shift, tree->in_order, allocator));
            index = child_for(at, key);
        }
        cld__node_set_box(at, index, cld__aabbf_union(cld__bvh_box(at, index), box));
        at = cld__child_of(at, index);
    }
    cld__node_set_box(at, at->count, box);
    at->ids[at->count++] = key.id;
    tree->count++;
    return CLD_OK;
}

cld_status cld__bvh_insert(cld__bvh *tree, cld__aabbf box, uint32_t id, cld_allocator *allocator) {
    if (tree->root == NULL) {
        tree->shift = (uint8_t)cld__size_class_shift(box);
    }
    return insert(tree, box, (cld__bvh_key){cld__morton_key(box, tree->shift), id}, allocator);
}

static cld_status own_path(cld__bvh *tree, cld__bvh_key key, cld_allocator *allocator,
                           node_path *path) {
    CLD_TRY(cld__cow_own(&tree->root, allocator));
    node *at = (node *)tree->root;
    path->height = at->height;
    for (uint32_t height = path->height; height > 0; height--) {
        uint32_t index = child_for(at, key);
        CLD_TRY(own_child(at, index, height, allocator));
        path->nodes[height] = at;
        path->indexes[height] = index;
        at = cld__child_of(at, index);
    }
    path->nodes[0] = at;
    return CLD_OK;
}

cld_status cld__bvh_own(cld__bvh *tree, cld__aabbf box, uint32_t id, cld_allocator *allocator) {
    node_path path;
    return own_path(tree, (cld__bvh_key){cld__morton_key(box, tree->shift), id}, allocator, &path);
}

static uint32_t index_in_leaf(const node *leaf, uint32_t id) {
    uint32_t matches = cld__leaf_matches(leaf, id);
    assert(matches != 0);
    return (uint32_t)__builtin_ctz(matches);
}

/* Refits the ancestors of a changed leaf, as far up as anything changes. */
static void refit(const node_path *path, cld_allocator *allocator) {
    for (uint32_t height = 1; height <= path->height; height++) {
        node *parent = path->nodes[height];
        const node *child = path->nodes[height - 1];
        uint32_t index = path->indexes[height];
        if (child->count == 0) {
            cld__node_remove(parent, index);
        } else if (child->count >= SPARSE || !cld__node_merge(parent, index, allocator)) {
            cld__aabbf bounds = cld__node_bounds(child);
            if (cld__aabbf_equal(bounds, cld__bvh_box(parent, index))) {
                return;
            }
            cld__node_set_box(parent, index, bounds);
        }
    }
}

static void lower_root(cld__bvh *tree) {
    for (node *root = (node *)tree->root;
         root != NULL && root->count <= (root->height > 0 ? 1U : 0U); root = (node *)tree->root) {
        tree->root = root->count > 0 ? cld__branch_of(root)->children[0] : NULL;
        cld__cow_retain(tree->root);
        cld__cow_release(&root->block);
    }
}

static void remove_at(cld__bvh *tree, const node_path *path, uint32_t id,
                      cld_allocator *allocator) {
    cld__node_remove(path->nodes[0], index_in_leaf(path->nodes[0], id));
    tree->count--;
    refit(path, allocator);
    lower_root(tree);
}

cld_status cld__bvh_remove(cld__bvh *tree, cld__aabbf box, uint32_t id, cld_allocator *allocator) {
    node_path path;
    CLD_TRY(
        own_path(tree, (cld__bvh_key){cld__morton_key(box, tree->shift), id}, allocator, &path));
    remove_at(tree, &path, id, allocator);
    return CLD_OK;
}

static bool leads_to(const node_path *path, cld__bvh_key key) {
    for (uint32_t height = path->height; height > 0; height--) {
        if (child_for(path->nodes[height], key) != path->indexes[height]) {
            return false;
        }
    }
    return true;
}

/* Whether the path is still valid: no split has moved a node of it. */
static bool is_intact(const cld__bvh *tree, const node_path *path) {
    bool intact = tree->root == &path->nodes[path->height]->block;
    for (uint32_t height = path->height; height > 0; height--) {
        intact &=
            cld__child_of(path->nodes[height], path->indexes[height]) == path->nodes[height - 1];
    }
    return intact;
}

cld__bvh_move cld__bvh_plan_move(cld__bvh *tree, cld__aabbf from, cld__aabbf to, uint32_t id) {
    return (cld__bvh_move){tree, cld__morton_key(from, tree->shift),
                           cld__morton_key(to, tree->shift), to, id};
}

cld_status cld__bvh_apply_move(const cld__bvh_move *move, cld_allocator *allocator) {
    cld__bvh *tree = move->tree;
    uint32_t id = move->id;
    cld__bvh_key old = {move->from_key, id}, new = {move->to_key, id};
    node_path path;
    CLD_TRY(own_path(tree, old, allocator, &path));
    if (leads_to(&path, new)) {
        cld__node_set_box(path.nodes[0], index_in_leaf(path.nodes[0], id), move->to);
        refit(&path, allocator);
        lower_root(tree);
        return CLD_OK;
    }
    /* Insertion can fail, so it comes first. It goes to another leaf, and the path stays owned. */
    CLD_TRY(insert(tree, move->to, new, allocator));
    if (!is_intact(tree, &path)) {
        CLD_CANNOT_FAIL(own_path(tree, old, allocator, &path));
    }
    remove_at(tree, &path, id, allocator);
    return CLD_OK;
}

void cld__bvh_prefetch(const cld__bvh_move *moves, size_t count) {
    node *ends[WIDTH][2];
    uint32_t heights[WIDTH], top = 0;
    for (size_t i = 0; i < count; i++) {
        ends[i][0] = ends[i][1] = (node *)moves[i].tree->root;
        heights[i] = ends[i][0]->height;
        top = heights[i] > top ? heights[i] : top;
    }
    for (uint32_t height = top; height > 0; height--) {
        for (size_t i = 0; i < count; i++) {
            cld__bvh_key keys[2] = {{moves[i].from_key, moves[i].id},
                                    {moves[i].to_key, moves[i].id}};
            for (size_t end = 0; end < 2 && height <= heights[i]; end++) {
                ends[i][end] =
                    fetch_child(ends[i][end], child_for(ends[i][end], keys[end]), height);
            }
        }
    }
}
