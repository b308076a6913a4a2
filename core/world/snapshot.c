#include "core/world/snapshot.h"

#include "core/storage/slots.h"
#include "core/world/interpolate.h"

/* A roomy box leads by this many moves like the last, but by at most LEAD_SIZES of the body's size,
 * and has a margin of as many again, but at most MARGIN_SIZES, for a change of course. */
static const double LEAD_MOVES = 12, LEAD_SIZES = 2, MARGIN_SIZES = 0.375;

enum { ROOTS = 4 + CLD__LAYERS };

/* A tree with fewer entries is likely to be in the cache, so its moves gain nothing by waiting. */
enum { LARGE_TREE = 2048 };

static void list_roots(const cld__snapshot *snapshot, cld__cow_node *roots[ROOTS]) {
    *roots++ = snapshot->slots.pages.root;
    *roots++ = snapshot->table.buckets.root;
    *roots++ = snapshot->order.root;
    *roots++ = snapshot->move_buffer;
    for (size_t i = 0; i < CLD__LAYERS; i++) {
        *roots++ = snapshot->trees[i].root;
    }
}

cld__snapshot cld__snapshot_share(const cld__snapshot *snapshot) {
    cld__cow_node *roots[ROOTS];
    list_roots(snapshot, roots);
    for (size_t i = 0; i < ROOTS; i++) {
        cld__cow_retain(roots[i]);
    }
    return *snapshot;
}

void cld__snapshot_release(cld__snapshot *snapshot, cld_trash *trash) {
    cld__cow_node *roots[ROOTS];
    list_roots(snapshot, roots);
    for (size_t i = 0; i < ROOTS; i++) {
        cld__cow_discard(roots[i], trash);
    }
}

void cld__snapshot_replace(cld__snapshot *snapshot, cld__snapshot other) {
    cld__snapshot_release(snapshot, NULL);
    *snapshot = other;
}

void cld__snapshot_settle(cld__snapshot *snapshot) {
    snapshot->active = snapshot->trees[1].count < snapshot->trees[0].count;
    snapshot->slots.first_inherited = snapshot->slots.first_free;
}

cld_collider cld__slot_collider(const cld__slot *slot) {
    const cld__collider_def *def = cld__slot_def(slot);
    const cld__user_data *user_data = cld__def_user_data(def);
    return (cld_collider){
        .name = def->name,
        .shape = def->shape,
        .pose = slot->pose,
        .fit = slot->fit,
        .sensor = cld__slot_is_sensor(slot),
        .tags = {user_data->tags, user_data->tag_count},
        .data = user_data->data,
        .marker = slot->marker,
        .senses = {user_data->tags + user_data->tag_count, user_data->sense_count},
        .one_way = user_data->one_way};
}

/* Makes sure that the id's tree has it in its place's box. */
static cld_status catch_up(cld__snapshot *snapshot, uint32_t id, cld_allocator *allocator) {
    return cld__move_buffer_has(snapshot->move_buffer, id)
               ? cld__move_buffer_clear(&snapshot->move_buffer, snapshot->trees, allocator)
               : CLD_OK;
}

/* Moves an owned place's entry in the trees. */
static cld_status reindex(cld__snapshot *snapshot, cld__slot *slot, cld__entry entry,
                          cld_allocator *allocator) {
    cld__bvh *from = &snapshot->trees[slot->layer], *to = &snapshot->trees[entry.layer];
    CLD_TRY(catch_up(snapshot, entry.id, allocator));
    if (from != to) {
        CLD_TRY(cld__bvh_own(from, slot->box, entry.id, allocator));
        CLD_TRY(cld__bvh_insert(to, entry.box, entry.id, allocator));
        CLD_TRY(cld__bvh_remove(from, slot->box, entry.id, allocator));
    } else if (from->count >= LARGE_TREE && !cld__slot_is_sensor(slot)) {
        CLD_TRY(cld__move_buffer_add(&snapshot->move_buffer, snapshot->trees, slot->layer,
                                     slot->box, entry.box, entry.id, allocator));
    } else {
        cld__bvh_move move = cld__bvh_plan_move(from, slot->box, entry.box, entry.id);
        CLD_TRY(cld__bvh_apply_move(&move, allocator));
    }
    slot->box = entry.box;
    slot->layer = entry.layer & 3U;
    return CLD_OK;
}

/* Enters a claimed place, which has its record, in every index or in none. Undoing can't fail. */
static cld_status enter(cld__snapshot *snapshot, const char *name, cld__entry entry, bool defer,
                        cld_allocator *allocator) {
    CLD_TRY(cld__name_table_insert(&snapshot->table, name, entry.id, allocator));
    cld_status status =
        cld__name_index_insert(&snapshot->order, &snapshot->slots, entry.id, allocator);
    if (status == CLD_OK && !defer) {
        status = cld__bvh_insert(&snapshot->trees[entry.layer], entry.box, entry.id, allocator);
        if (status != CLD_OK) {
            cld__name_index_remove(&snapshot->order, &snapshot->slots, entry.id, allocator);
        }
    }
    if (status != CLD_OK) {
        cld__name_table_remove(&snapshot->table, name, entry.id, allocator);
    }
    return status;
}

static cld_status add(cld__snapshot *snapshot, cld__collider_def *def, cld__entry *entry,
                      bool defer, cld_allocator *allocator, cld__slot **slot) {
    CLD_TRY(cld__slot_claim(&snapshot->slots, allocator, &entry->id, slot));
    (*slot)->def = &def->block;
    (*slot)->box = entry->box;
    (*slot)->layer = entry->layer & 3U;
    cld__cow_retain(&def->block);
    cld_status status = enter(snapshot, def->name, *entry, defer, allocator);
    if (status != CLD_OK) {
        cld__slot_vacate(&snapshot->slots, entry->id, *slot);
    }
    return status;
}

static cld_status replace(cld__snapshot *snapshot, cld__collider_def *def, cld__entry entry,
                          cld_allocator *allocator, cld__slot **slot) {
    CLD_TRY(cld__slot_own(&snapshot->slots, entry.id, allocator, slot));
    CLD_TRY(reindex(snapshot, *slot, entry, allocator));
    cld__cow_retain(&def->block);
    cld__cow_release((*slot)->def);
    (*slot)->def = &def->block;
    return CLD_OK;
}

cld_status cld__snapshot_put(cld__snapshot *snapshot, const cld_collider *collider,
                             cld_allocator *allocator, cld__entry *deferred) {
    /* The collider's text may be in the record that this replaces, so it is copied first. */
    cld__collider_def *def = cld__def_create(collider, allocator);
    if (def == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_body body = cld_body_make(def->shape, cld__pose_flushed(collider->pose), collider->fit);
    cld__entry entry = {cld__aabbf_around(cld__bounds_of(&body), snapshot->origin), CLD__NO_ID,
                        collider->sensor ? CLD__SENSOR_LAYER : snapshot->active};
    bool live = cld__snapshot_find(snapshot, def->name, &entry.id) != NULL;
    cld__slot *slot = NULL;
    cld_status status = live ? replace(snapshot, def, entry, allocator, &slot)
                             : add(snapshot, def, &entry, deferred != NULL, allocator, &slot);
    if (status == CLD_OK) {
        slot->shape = body.shape;
        slot->pose = body.pose;
        slot->turn = body.turn;
        slot->fit = (uint8_t)body.fit;
        slot->marker = collider->marker && !collider->sensor;
        slot->compound = cld_shape_describe(body.shape).type == CLD_COMPOUND;
    }
    if (deferred != NULL) {
        *deferred = live ? (cld__entry){.id = CLD__NO_ID} : entry;
    }
    cld__cow_release(&def->block);
    return status;
}

static cld_bounds fatten_aabb(cld_bounds bounds, cld_pose from, cld_pose to) {
    double size = max_d(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    cld_vec by = {to.x - from.x, to.y - from.y};
    double stride = max_d(fabs(by.x), fabs(by.y));
    if (stride > LEAD_SIZES * size) {
        return bounds;
    }
    double moves =
        stride * LEAD_MOVES > LEAD_SIZES * size ? LEAD_SIZES * size / stride : LEAD_MOVES;
    *(by.x < 0 ? &bounds.min.x : &bounds.max.x) += by.x * moves;
    *(by.y < 0 ? &bounds.min.y : &bounds.max.y) += by.y * moves;
    double unrest = LEAD_MOVES * (stride + size * fabs(to.angle - from.angle));
    return bounds_grow(bounds, min_d(unrest, MARGIN_SIZES * size));
}

cld_status cld__snapshot_move(cld__snapshot *snapshot, uint32_t id, cld_pose pose, cld_work *work,
                              cld_allocator *allocator) {
    const cld__slot *current = cld__slot_at(&snapshot->slots, id);
    pose = cld__pose_flushed(pose);
    if (cld__same_pose(current->pose, pose)) {
        return CLD_OK;
    }
    cld__slot *slot = NULL;
    CLD_TRY(cld__slot_own(&snapshot->slots, id, allocator, &slot));
    cld_body body = cld__slot_body(slot);
    body.pose = pose;
    if (pose.angle != slot->pose.angle) {
        body = cld_body_make(body.shape, pose, body.fit);
    }
    cld_bounds bounds = cld__bounds_of(&body);
    cld__entry entry = {cld__aabbf_around(bounds, snapshot->origin), id,
                        cld__slot_is_sensor(slot) ? CLD__SENSOR_LAYER : snapshot->active};
    if (!cld__aabbf_holds(slot->box, entry.box)) {
        CLD_TRY(cld__spend(work, 2 * cld__bvh_steps(&snapshot->trees[entry.layer])));
        entry.box = cld__aabbf_around(fatten_aabb(bounds, slot->pose, pose), snapshot->origin);
        CLD_TRY(reindex(snapshot, slot, entry, allocator));
    }
    slot->pose = pose;
    slot->turn = body.turn;
    return CLD_OK;
}

cld_status cld__snapshot_delete(cld__snapshot *snapshot, uint32_t id, cld_allocator *allocator) {
    cld__slot *slot = NULL;
    CLD_TRY(cld__slot_own(&snapshot->slots, id, allocator, &slot));
    const char *name = cld__slot_name(slot);
    cld__bvh *tree = &snapshot->trees[slot->layer];
    CLD_TRY(catch_up(snapshot, id, allocator));
    CLD_TRY(cld__name_table_own(&snapshot->table, name, allocator));
    CLD_TRY(cld__bvh_own(tree, slot->box, id, allocator));
    /* The last that can fail. */
    CLD_TRY(cld__name_index_remove(&snapshot->order, &snapshot->slots, id, allocator));
    cld__name_table_remove(&snapshot->table, name, id, allocator);
    cld__bvh_remove(tree, slot->box, id, allocator);
    cld__slot_vacate(&snapshot->slots, id, slot);
    return CLD_OK;
}
