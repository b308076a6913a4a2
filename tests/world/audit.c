#include "tests/world/audit.h"

#include "core/broadphase/bvh_key.h"
#include "core/broadphase/bvh_node.h"
#include "core/world/interpolate.h"
#include "core/world/world.h"
#include "tests/world/scene.h"

typedef struct tree_audit {
    const cld__state *state; /* NULL for a tree of strays */
    size_t layer;
    uint32_t shift;
} tree_audit;

/* The box that searches go by, for a tree's entry. */
static cld__box current_box(const tree_audit *audit, cld__box entry, uint32_t id) {
    const cld__backlog *backlog = (const cld__backlog *)audit->state->backlog;
    uint32_t matches = backlog != NULL ? cld__leaf_matches(&backlog->leaf, id | CLD__WAITING) : 0;
    if (matches == 0) {
        return entry;
    }
    uint32_t index = (uint32_t)__builtin_ctz(matches);
    REQUIRE(matches == 1U << index && backlog->layers[index] == audit->layer &&
                cld__box_equal(backlog->entered[index], entry),
            "waiting id %u", id);
    return cld__tree_box(&backlog->leaf, index);
}

static void audit_entry(const tree_audit *audit, cld__box entry, uint32_t id) {
    if (audit->state != NULL) {
        entry = current_box(audit, entry, id);
        const cld__place *place = cld__place_or_free(&audit->state->places, id);
        REQUIRE(place->record != NULL && place->layer == audit->layer, "id %u", id);
        REQUIRE(cld__box_equal(place->box, entry), "id %u", id);
        cld_body body = cld__place_body(place);
        REQUIRE(cld__box_holds(entry, cld__box_around(cld__bounds_of(&body), audit->state->origin)),
                "id %u", id);
    }
}

static cld__spot start_of(cld__tree_node *branch, uint32_t index) {
    return (cld__spot){cld__branch_of(branch)->keys[index], branch->ids[index]};
}

/* Gives the number of entries under the node, all of which must be from `low` up to `high`. */
static size_t audit_node(const tree_audit *audit, cld__tree_node *node, cld__spot low,
                         cld__spot high) {
    REQUIRE(node->count > 0 && node->count <= CLD__TREE_WIDTH, "%u entries", node->count);
    for (uint32_t i = node->count; i < CLD__TREE_WIDTH; i++) {
        REQUIRE(node->min_x[i] == INFINITY && node->max_y[i] == -INFINITY, "unused entry %u", i);
        REQUIRE(node->height == 0 || cld__child_of(node, i) == NULL, "unused entry %u", i);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        cld__box entry = cld__tree_box(node, i);
        if (node->height == 0) {
            cld__spot spot = {cld__curve_key(entry, audit->shift), node->ids[i]};
            REQUIRE(!cld__spot_below(spot, low) && cld__spot_below(spot, high), "id %u", spot.id);
            audit_entry(audit, entry, spot.id);
            count++;
            continue;
        }
        cld__tree_node *child = cld__child_of(node, i);
        REQUIRE(child->height + 1 == node->height, "child %u", i);
        REQUIRE(cld__box_holds(entry, cld__node_bounds(child)), "child %u", i);
        count += audit_node(audit, child, i > 0 ? start_of(node, i) : low,
                            i + 1 < node->count ? start_of(node, i + 1) : high);
    }
    return count;
}

static size_t audit_tree(const cld__tree *tree, const cld__state *state, size_t layer) {
    tree_audit audit = {state, layer, tree->shift};
    size_t count = tree->root == NULL ? 0
                                      : audit_node(&audit, (cld__tree_node *)tree->root,
                                                   (cld__spot){0, 0}, (cld__spot){UINT64_MAX, 0});
    REQUIRE(count == tree->count, "%zu entries", count);
    return count;
}

static void audit_order_node(const cld__order_node *node) {
    REQUIRE(node->count > 0, "height %u", node->height);
    for (uint32_t i = 0; node->height > 0 && i < node->count; i++) {
        const cld__order_node *child =
            (const cld__order_node *)((const cld__order_branch *)node)->children[i];
        REQUIRE(child->height + 1 == node->height && child->ids[0] == node->ids[i], "child %u", i);
        audit_order_node(child);
    }
}

static void audit_names(const cld__state *state) {
    if (state->order.root != NULL) {
        audit_order_node((const cld__order_node *)state->order.root);
    }
    cld__cursor cursor;
    cld__order_seek(&state->order, &state->places, "", &cursor);
    const char *last = "";
    size_t count = 0;
    for (uint32_t id = 0; (id = cld__cursor_next(&cursor)) != CLD__NO_ID; count++) {
        const cld__place *place = cld__place_at(&state->places, id);
        const char *name = cld__place_name(place);
        uint32_t found = 0;
        REQUIRE(strcmp(last, name) < 0, "%s", name);
        REQUIRE(cld__state_find(state, name, &found) == place && found == id, "%s", name);
        REQUIRE(place->shape == cld__place_record(place)->shape, "%s", name);
        last = name;
    }
    REQUIRE(count == state->table.count, "%zu names", count);
    for (uint32_t link = state->places.first_free; link != 0; count++) {
        const cld__place *place = cld__place_at(&state->places, link - 1);
        REQUIRE(place->record == NULL && count < state->places.count, "free id %u", link - 1);
        link = place->next_free;
    }
    REQUIRE(count == state->places.count && count == state->table.count + state->places.free_count,
            "%zu ids", count);
}

static void audit_state(const cld__state *state) {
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
        const cld__frame *frame = cld__frame_at(history, i);
        REQUIRE(i == 0 || cld__frame_at(history, i - 1)->tick < frame->tick, "frame %u", i);
        audit_state(&frame->state);
        audit_tree(&frame->strays.trees[0], NULL, 0);
        audit_tree(&frame->strays.trees[1], NULL, 0);
    }
}
