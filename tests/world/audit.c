#include "tests/world/audit.h"

#include "core/broadphase/bvh_key.h"
#include "core/broadphase/bvh_node.h"
#include "core/world/interpolate.h"
#include "core/world/world.h"
#include "tests/world/scene.h"

typedef struct tree_audit {
    const cld__snapshot *state; /* NULL for a tree of strays */
    size_t layer;
    uint32_t shift;
} tree_audit;

/* The box that searches go by, for a tree's entry. */
static cld__aabbf current_box(const tree_audit *audit, cld__aabbf entry, uint32_t id) {
    const cld__move_buffer *move_buffer = (const cld__move_buffer *)audit->state->move_buffer;
    uint32_t matches =
        move_buffer != NULL ? cld__leaf_matches(&move_buffer->leaf, id | CLD__WAITING) : 0;
    if (matches == 0) {
        return entry;
    }
    uint32_t index = (uint32_t)__builtin_ctz(matches);
    REQUIRE(matches == 1U << index && move_buffer->layers[index] == audit->layer &&
                cld__aabbf_equal(move_buffer->entered[index], entry),
            "waiting id %u", id);
    return cld__bvh_box(&move_buffer->leaf, index);
}

static void audit_entry(const tree_audit *audit, cld__aabbf entry, uint32_t id) {
    if (audit->state != NULL) {
        entry = current_box(audit, entry, id);
        const cld__slot *slot = cld__slot_or_free(&audit->state->slots, id);
        REQUIRE(slot->def != NULL && slot->layer == audit->layer, "id %u", id);
        REQUIRE(cld__aabbf_equal(slot->box, entry), "id %u", id);
        cld_body body = cld__slot_body(slot);
        REQUIRE(
            cld__aabbf_holds(entry, cld__aabbf_around(cld__bounds_of(&body), audit->state->origin)),
            "id %u", id);
    }
}

static cld__bvh_key start_of(cld__bvh_node *branch, uint32_t index) {
    return (cld__bvh_key){cld__branch_of(branch)->keys[index], branch->ids[index]};
}

/* Gives the number of entries under the node, all of which must be from `low` up to `high`. */
static size_t audit_node(const tree_audit *audit, cld__bvh_node *node, cld__bvh_key low,
                         cld__bvh_key high) {
    REQUIRE(node->count > 0 && node->count <= CLD__BVH_WIDTH, "%u entries", node->count);
    for (uint32_t i = node->count; i < CLD__BVH_WIDTH; i++) {
        REQUIRE(node->min_x[i] == INFINITY && node->max_y[i] == -INFINITY, "unused entry %u", i);
        REQUIRE(node->height == 0 || cld__child_of(node, i) == NULL, "unused entry %u", i);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        cld__aabbf entry = cld__bvh_box(node, i);
        if (node->height == 0) {
            cld__bvh_key spot = {cld__morton_key(entry, audit->shift), node->ids[i]};
            REQUIRE(!cld__bvh_key_below(spot, low) && cld__bvh_key_below(spot, high), "id %u",
                    spot.id);
            audit_entry(audit, entry, spot.id);
            count++;
            continue;
        }
        cld__bvh_node *child = cld__child_of(node, i);
        REQUIRE(child->height + 1 == node->height, "child %u", i);
        REQUIRE(cld__aabbf_holds(entry, cld__node_bounds(child)), "child %u", i);
        count += audit_node(audit, child, i > 0 ? start_of(node, i) : low,
                            i + 1 < node->count ? start_of(node, i + 1) : high);
    }
    return count;
}

static size_t audit_tree(const cld__bvh *tree, const cld__snapshot *state, size_t layer) {
    tree_audit audit = {state, layer, tree->shift};
    size_t count = tree->root == NULL
                       ? 0
                       : audit_node(&audit, (cld__bvh_node *)tree->root, (cld__bvh_key){0, 0},
                                    (cld__bvh_key){UINT64_MAX, 0});
    REQUIRE(count == tree->count, "%zu entries", count);
    return count;
}

static void audit_order_node(const cld__name_index_node *node) {
    REQUIRE(node->count > 0, "height %u", node->height);
    for (uint32_t i = 0; node->height > 0 && i < node->count; i++) {
        const cld__name_index_node *child =
            (const cld__name_index_node *)((const cld__name_index_branch *)node)->children[i];
        REQUIRE(child->height + 1 == node->height && child->ids[0] == node->ids[i], "child %u", i);
        audit_order_node(child);
    }
}

static void audit_names(const cld__snapshot *state) {
    if (state->order.root != NULL) {
        audit_order_node((const cld__name_index_node *)state->order.root);
    }
    cld__cursor cursor;
    cld__name_index_seek(&state->order, &state->slots, "", &cursor);
    const char *last = "";
    size_t count = 0;
    for (uint32_t id = 0; (id = cld__cursor_next(&cursor)) != CLD__NO_ID; count++) {
        const cld__slot *slot = cld__slot_at(&state->slots, id);
        const char *name = cld__slot_name(slot);
        uint32_t found = 0;
        REQUIRE(strcmp(last, name) < 0, "%s", name);
        REQUIRE(cld__snapshot_find(state, name, &found) == slot && found == id, "%s", name);
        REQUIRE(slot->shape == cld__slot_def(slot)->shape, "%s", name);
        last = name;
    }
    REQUIRE(count == state->table.count, "%zu names", count);
    for (uint32_t link = state->slots.first_free; link != 0; count++) {
        const cld__slot *slot = cld__slot_at(&state->slots, link - 1);
        REQUIRE(slot->def == NULL && count < state->slots.count, "free id %u", link - 1);
        link = slot->next_free;
    }
    REQUIRE(count == state->slots.count && count == state->table.count + state->slots.free_count,
            "%zu ids", count);
}

static void audit_state(const cld__snapshot *state) {
    size_t count = 0;
    for (size_t layer = 0; layer < CLD__LAYERS; layer++) {
        count += audit_tree(&state->trees[layer], state, layer);
    }
    REQUIRE(count == state->table.count, "%zu in the trees", count);
    audit_names(state);
}

void audit_world(const cld_world *world) {
    audit_state(&world->present);
    const cld__history *history = &world->history;
    REQUIRE(history->count <= history->window + 1, "%u frames", history->count);
    for (uint32_t i = 0; i < history->count; i++) {
        const cld__history_entry *frame = cld__history_at(history, i);
        REQUIRE(i == 0 || cld__history_at(history, i - 1)->tick < frame->tick, "frame %u", i);
        audit_state(&frame->snapshot);
        audit_tree(&frame->swept.trees[0], NULL, 0);
        audit_tree(&frame->swept.trees[1], NULL, 0);
    }
}
