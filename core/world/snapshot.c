#include "core/world/snapshot.h"

#include "core/world/interpolate.h"

/* A roomy box leads by this many moves like the last, but by at most LEAD_SIZES of the body's size,
 * and has a margin of as many again, but at most MARGIN_SIZES, for a change of course. */
static const double LEAD_MOVES = 12, LEAD_SIZES = 2, MARGIN_SIZES = 0.375;

enum { ROOTS = 4 + CLD__LAYERS };

/* A tree with fewer entries is likely to be in the cache, so its moves gain nothing by waiting. */
enum { LARGE_TREE = 2048 };

static void list_roots(const cld__state *state, cld__block *roots[ROOTS]) {
    *roots++ = state->places.pages.root;
    *roots++ = state->table.buckets.root;
    *roots++ = state->order.root;
    *roots++ = state->backlog;
    for (size_t i = 0; i < CLD__LAYERS; i++) {
        *roots++ = state->trees[i].root;
    }
}

cld__state cld__state_share(const cld__state *state) {
    cld__block *roots[ROOTS];
    list_roots(state, roots);
    for (size_t i = 0; i < ROOTS; i++) {
        cld__block_retain(roots[i]);
    }
    return *state;
}

void cld__state_release(cld__state *state, cld_trash *trash) {
    cld__block *roots[ROOTS];
    list_roots(state, roots);
    for (size_t i = 0; i < ROOTS; i++) {
        cld__block_discard(roots[i], trash);
    }
}

void cld__state_replace(cld__state *state, cld__state other) {
    cld__state_release(state, NULL);
    *state = other;
}

void cld__state_settle(cld__state *state) {
    state->active = state->trees[1].count < state->trees[0].count;
    state->places.first_inherited = state->places.first_free;
}

cld_collider cld__place_collider(const cld__place *place) {
    const cld__record *record = cld__place_record(place);
    const cld__notes *notes = cld__record_notes(record);
    return (cld_collider){.name = record->name,
                          .shape = record->shape,
                          .pose = place->pose,
                          .fit = place->fit,
                          .sensor = cld__place_is_sensor(place),
                          .tags = {notes->tags, notes->tag_count},
                          .data = notes->data};
}

/* Makes sure that the id's tree has it in its place's box. */
static cld_status catch_up(cld__state *state, uint32_t id, cld_allocator *allocator) {
    return cld__backlog_has(state->backlog, id)
               ? cld__backlog_clear(&state->backlog, state->trees, allocator)
               : CLD_OK;
}

/* Moves an owned place's entry in the trees. */
static cld_status reindex(cld__state *state, cld__place *place, cld__entry entry,
                          cld_allocator *allocator) {
    cld__tree *from = &state->trees[place->layer], *to = &state->trees[entry.layer];
    CLD_TRY(catch_up(state, entry.id, allocator));
    if (from != to) {
        CLD_TRY(cld__tree_own(from, place->box, entry.id, allocator));
        CLD_TRY(cld__tree_insert(to, entry.box, entry.id, allocator));
        CLD_TRY(cld__tree_remove(from, place->box, entry.id, allocator));
    } else if (from->count >= LARGE_TREE && !cld__place_is_sensor(place)) {
        CLD_TRY(cld__backlog_add(&state->backlog, state->trees, place->layer, place->box, entry.box,
                                 entry.id, allocator));
    } else {
        cld__tree_move move = cld__tree_plan(from, place->box, entry.box, entry.id);
        CLD_TRY(cld__tree_make(&move, allocator));
    }
    place->box = entry.box;
    place->layer = entry.layer & 3U;
    return CLD_OK;
}

/* Enters a claimed place, which has its record, in every index or in none. Undoing can't fail. */
static cld_status enter(cld__state *state, const char *name, cld__entry entry, bool defer,
                        cld_allocator *allocator) {
    CLD_TRY(cld__table_insert(&state->table, name, entry.id, allocator));
    cld_status status = cld__order_insert(&state->order, &state->places, entry.id, allocator);
    if (status == CLD_OK && !defer) {
        status = cld__tree_insert(&state->trees[entry.layer], entry.box, entry.id, allocator);
        if (status != CLD_OK) {
            cld__order_remove(&state->order, &state->places, entry.id, allocator);
        }
    }
    if (status != CLD_OK) {
        cld__table_remove(&state->table, name, entry.id, allocator);
    }
    return status;
}

static cld_status add(cld__state *state, cld__record *record, cld__entry *entry, bool defer,
                      cld_allocator *allocator, cld__place **place) {
    CLD_TRY(cld__place_claim(&state->places, allocator, &entry->id, place));
    (*place)->record = &record->block;
    (*place)->box = entry->box;
    (*place)->layer = entry->layer & 3U;
    cld__block_retain(&record->block);
    cld_status status = enter(state, record->name, *entry, defer, allocator);
    if (status != CLD_OK) {
        cld__place_vacate(&state->places, entry->id, *place);
    }
    return status;
}

static cld_status replace(cld__state *state, cld__record *record, cld__entry entry,
                          cld_allocator *allocator, cld__place **place) {
    CLD_TRY(cld__place_own(&state->places, entry.id, allocator, place));
    CLD_TRY(reindex(state, *place, entry, allocator));
    cld__block_retain(&record->block);
    cld__block_release((*place)->record);
    (*place)->record = &record->block;
    return CLD_OK;
}

cld_status cld__state_put(cld__state *state, const cld_collider *collider, cld_allocator *allocator,
                          cld__entry *deferred) {
    /* The collider's text may be in the record that this replaces, so it is copied first. */
    cld__record *record = cld__record_create(collider, allocator);
    if (record == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_body body = cld_body_make(record->shape, cld__pose_flushed(collider->pose), collider->fit);
    cld__entry entry = {cld__box_around(cld__bounds_of(&body), state->origin), CLD__NO_ID,
                        collider->sensor ? CLD__SENSOR_LAYER : state->active};
    bool live = cld__state_find(state, record->name, &entry.id) != NULL;
    cld__place *place = NULL;
    cld_status status = live ? replace(state, record, entry, allocator, &place)
                             : add(state, record, &entry, deferred != NULL, allocator, &place);
    if (status == CLD_OK) {
        place->shape = body.shape;
        place->pose = body.pose;
        place->turn = body.turn;
        place->fit = (uint8_t)body.fit;
        place->compound = cld_shape_describe(body.shape).type == CLD_COMPOUND;
    }
    if (deferred != NULL) {
        *deferred = live ? (cld__entry){.id = CLD__NO_ID} : entry;
    }
    cld__block_release(&record->block);
    return status;
}

static cld_bounds with_room(cld_bounds bounds, cld_pose from, cld_pose to) {
    double size = cld__greater(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    cld_vec by = {to.x - from.x, to.y - from.y};
    double stride = cld__greater(fabs(by.x), fabs(by.y));
    if (stride > LEAD_SIZES * size) {
        return bounds;
    }
    double moves =
        stride * LEAD_MOVES > LEAD_SIZES * size ? LEAD_SIZES * size / stride : LEAD_MOVES;
    *(by.x < 0 ? &bounds.min.x : &bounds.max.x) += by.x * moves;
    *(by.y < 0 ? &bounds.min.y : &bounds.max.y) += by.y * moves;
    double unrest = LEAD_MOVES * (stride + size * fabs(to.angle - from.angle));
    return cld__bounds_padded(bounds, cld__lesser(unrest, MARGIN_SIZES * size));
}

cld_status cld__state_move(cld__state *state, uint32_t id, cld_pose pose, cld_work *work,
                           cld_allocator *allocator) {
    const cld__place *current = cld__place_at(&state->places, id);
    pose = cld__pose_flushed(pose);
    if (cld__same_pose(current->pose, pose)) {
        return CLD_OK;
    }
    cld__place *place = NULL;
    CLD_TRY(cld__place_own(&state->places, id, allocator, &place));
    cld_body body = cld__place_body(place);
    body.pose = pose;
    if (pose.angle != place->pose.angle) {
        body = cld_body_make(body.shape, pose, body.fit);
    }
    cld_bounds bounds = cld__bounds_of(&body);
    cld__entry entry = {cld__box_around(bounds, state->origin), id,
                        cld__place_is_sensor(place) ? CLD__SENSOR_LAYER : state->active};
    if (!cld__box_holds(place->box, entry.box)) {
        CLD_TRY(cld__spend(work, 2 * cld__tree_steps(&state->trees[entry.layer])));
        entry.box = cld__box_around(with_room(bounds, place->pose, pose), state->origin);
        CLD_TRY(reindex(state, place, entry, allocator));
    }
    place->pose = pose;
    place->turn = body.turn;
    return CLD_OK;
}

cld_status cld__state_delete(cld__state *state, uint32_t id, cld_allocator *allocator) {
    cld__place *place = NULL;
    CLD_TRY(cld__place_own(&state->places, id, allocator, &place));
    const char *name = cld__place_name(place);
    cld__tree *tree = &state->trees[place->layer];
    CLD_TRY(catch_up(state, id, allocator));
    CLD_TRY(cld__table_own(&state->table, name, allocator));
    CLD_TRY(cld__tree_own(tree, place->box, id, allocator));
    /* The last that can fail. */
    CLD_TRY(cld__order_remove(&state->order, &state->places, id, allocator));
    cld__table_remove(&state->table, name, id, allocator);
    cld__tree_remove(tree, place->box, id, allocator);
    cld__place_vacate(&state->places, id, place);
    return CLD_OK;
}
