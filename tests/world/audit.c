#include "tests/world/audit.h"

#include "core/broadphase/bvh_key.h"
#include "core/broadphase/bvh_node.h"
#include "core/world/interpolate.h"
#include "core/world/world.h"
#include "tests/world/scene.h"

typedef struct tree_audit {
    const cld__catalog *state;
    size_t layer;
    uint32_t shift;
} tree_audit;

static bool key_below(cld__bvh_key a, cld__bvh_key b) {
    return a.key < b.key || (a.key == b.key && a.id < b.id);
}

/* The box that searches go by, for a tree's entry. */
static cld__aabbf current_box(const tree_audit *audit, cld__aabbf entry, uint32_t id) {
    const cld__move_buffer *move_buffer = (const cld__move_buffer *)audit->state->move_buffer;
    uint32_t matches =
        move_buffer != NULL ? cld__leaf_matches(&move_buffer->leaf, id | CLD__BUFFERED) : 0;
    if (matches == 0) {
        return entry;
    }
    uint32_t index = (uint32_t)__builtin_ctz(matches);
    REQUIRE(matches == 1U << index && move_buffer->layers[index] == audit->layer &&
                cld__aabbf_equal(move_buffer->entered[index], entry),
            "waiting id %u", id);
    return cld__bvh_box(&move_buffer->leaf, index);
}

static cld__aabbf tight_box(const cld__catalog *state, const cld__slot *slot,
                            const cld_pose *pose) {
    cld_body body = cld_body_make(slot->shape, *pose, slot->fit), kept = cld__slot_body(slot, pose);
    REQUIRE(body.turn.x == kept.turn.x && body.turn.y == kept.turn.y, "%s", cld__slot_name(slot));
    return cld__aabbf_around(cld__bounds_of(&body), state->origin);
}

static void audit_entry(const tree_audit *audit, cld__aabbf entry, uint32_t id) {
    entry = current_box(audit, entry, id);
    const cld__slot *slot = cld__slot_or_free(&audit->state->slots, id);
    REQUIRE(slot->def != NULL && !slot->mover && slot->layer == audit->layer, "id %u", id);
    REQUIRE(cld__aabbf_equal(slot->box, entry), "id %u", id);
    REQUIRE(cld__aabbf_holds(entry, tight_box(audit->state, slot, &slot->pose)), "id %u", id);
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
            REQUIRE(!key_below(spot, low) && key_below(spot, high), "id %u", spot.id);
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

static size_t audit_tree(const cld__bvh *tree, const cld__catalog *state, size_t layer) {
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

static void audit_names(const cld__catalog *state) {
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
        REQUIRE(cld__catalog_find(state, name, &found) == slot && found == id, "%s", name);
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

static bool holds_bounds(cld__aabbf box, cld_bounds bounds, cld_vec origin) {
    return box.min_x <= bounds.min.x - origin.x && box.min_y <= bounds.min.y - origin.y &&
           box.max_x >= bounds.max.x - origin.x && box.max_y >= bounds.max.y - origin.y;
}

/* Gives the number of current movers under a node of a packed BVH. */
static size_t audit_packed(cld__state state, cld__cow_node *block, bool sensors) {
    cld__bvh_node *node = (cld__bvh_node *)block;
    size_t count = 0;
    for (uint32_t i = 0; node != NULL && i < node->count; i++) {
        cld__aabbf entry = cld__bvh_box(node, i);
        if (node->height > 0) {
            cld__bvh_node *child = cld__child_of(node, i);
            REQUIRE(child->height + 1 == node->height, "child %u", i);
            REQUIRE(cld__aabbf_holds(entry, cld__node_bounds(child)), "child %u", i);
            count += audit_packed(state, &child->block, sensors);
            continue;
        }
        uint32_t id = node->ids[i] & CLD__ID_MASK;
        cld__instance one = cld__state_at(state, id);
        if (node->ids[i] == (id | CLD__MOVER) && one.slot->mover) {
            tight_box(state.catalog, one.slot, one.pose);
            cld_body body = cld__slot_body(one.slot, one.pose);
            REQUIRE(cld__slot_is_sensor(one.slot) == sensors &&
                        cld__mover_slot(state.catalog, one.slot->mover_index) == one.slot &&
                        holds_bounds(entry, cld__bounds_of(&body), state.catalog->origin),
                    "mover %u", id);
            count++;
        }
    }
    return count;
}

static void audit_state(cld__state state, cld__cow_node *const *mover_trees) {
    const cld__catalog *catalog = state.catalog;
    size_t sensors = audit_packed(state, mover_trees[CLD__SENSOR_TREE], true);
    size_t count = sensors + audit_packed(state, mover_trees[CLD__SOLID_TREE], false);
    REQUIRE(count == catalog->mover_count - catalog->stale_movers, "%zu movers", count);
    REQUIRE(sensors + catalog->trees[CLD__SENSOR_LAYER].count == catalog->sensor_count,
            "%zu moving sensors", sensors);
    for (size_t layer = 0; layer < CLD__LAYERS; layer++) {
        count += audit_tree(&catalog->trees[layer], catalog, layer);
    }
    REQUIRE(count == catalog->table.count, "%zu in the trees", count);
    audit_names(catalog);
}

void audit_world(const cld_world *world) {
    audit_state(cld__state_of(&world->present), world->present.movers.trees);
    const cld__history *history = &world->history;
    REQUIRE(history->count <= history->window + 1, "%u frames", history->count);
    for (uint32_t i = 0; i < history->count; i++) {
        const cld__history_entry *frame = cld__history_at(history, i);
        REQUIRE(i == 0 || cld__history_at(history, i - 1)->tick < frame->tick, "frame %u", i);
        cld__state state = cld__entry_state(frame);
        audit_state(state, i < history->ended ? frame->mover_trees : world->present.movers.trees);
        audit_packed(state, frame->swept_trees[CLD__SOLID_TREE], false);
        audit_packed(state, frame->swept_trees[CLD__SENSOR_TREE], true);
    }
}
