#include "core/world/catalog.h"

#include "core/world/interpolate.h"

/* A fat AABB is extended along the last move by LEAD_MOVES times that move, but by at most
 * LEAD_SIZES times the body's size. To allow for a change of direction, it also has a margin of
 * LEAD_MOVES moves, but at most MARGIN_SIZES sizes. */
static const double LEAD_MOVES = 12, LEAD_SIZES = 2, MARGIN_SIZES = 0.375;

/* A tree with fewer entries is likely to be in the cache, so its moves gain nothing by waiting. */
enum { LARGE_TREE = 2048 };

void cld__catalog_roots(const cld__catalog *catalog, cld__cow_node *roots[CLD__CATALOG_ROOTS]) {
    *roots++ = catalog->slots.pages.root;
    *roots++ = catalog->table.buckets.root;
    *roots++ = catalog->order.root;
    *roots++ = catalog->move_buffer;
    roots = cld__vector_roots(&catalog->mover_ids, roots);
    for (size_t i = 0; i < CLD__LAYERS; i++) {
        *roots++ = catalog->trees[i].root;
    }
}

void cld__catalog_settle(cld__catalog *catalog) {
    catalog->active = catalog->trees[1].count < catalog->trees[0].count;
    catalog->slots.first_inherited = catalog->slots.first_free;
}

cld_collider cld__slot_collider(const cld__slot *slot, cld_pose pose) {
    const cld__collider_def *def = cld__slot_def(slot);
    const cld__user_data *user_data = cld__def_user_data(def);
    return (cld_collider){
        .name = def->name,
        .shape = def->shape,
        .pose = pose,
        .fit = slot->fit,
        .sensor = cld__slot_is_sensor(slot),
        .tags = {user_data->tags, user_data->tag_count},
        .data = user_data->data,
        .marker = slot->marker,
        .senses = {user_data->tags + user_data->tag_count, user_data->sense_count},
        .one_way = user_data->one_way};
}

/* Ensures that the id's entry in its BVH has the AABB that its slot has. */
static cld_status flush_move(cld__catalog *catalog, uint32_t id, cld_allocator *allocator) {
    return cld__move_buffer_has(catalog->move_buffer, id)
               ? cld__move_buffer_clear(&catalog->move_buffer, catalog->trees, allocator)
               : CLD_OK;
}

/* Moves the BVH entry of an owned slot. A mover has none, so it gets one and is a mover no more. */
static cld_status reindex(cld__catalog *catalog, cld__slot *slot, cld__entry entry,
                          cld_allocator *allocator) {
    cld__bvh *from = &catalog->trees[slot->layer], *to = &catalog->trees[entry.layer];
    CLD_TRY(flush_move(catalog, entry.id, allocator));
    if (slot->mover) {
        CLD_TRY(cld__bvh_insert(to, entry.box, entry.id, allocator));
        slot->mover = false;
        catalog->stale_movers++;
    } else if (from != to) {
        CLD_TRY(cld__bvh_own(from, slot->box, entry.id, allocator));
        CLD_TRY(cld__bvh_insert(to, entry.box, entry.id, allocator));
        CLD_CANNOT_FAIL(cld__bvh_remove(from, slot->box, entry.id, allocator));
    } else if (from->count >= LARGE_TREE && !cld__slot_is_sensor(slot)) {
        CLD_TRY(cld__move_buffer_add(&catalog->move_buffer, catalog->trees, slot->layer, slot->box,
                                     entry.box, entry.id, allocator));
    } else {
        cld__bvh_move move = cld__bvh_plan_move(from, slot->box, entry.box, entry.id);
        CLD_TRY(cld__bvh_apply_move(&move, allocator));
    }
    catalog->sensor_count -= cld__slot_is_sensor(slot);
    slot->box = entry.box;
    slot->layer = entry.layer & 3U;
    catalog->sensor_count += cld__slot_is_sensor(slot);
    return CLD_OK;
}

/* Inserts a newly claimed slot, which has its definition, in every index or in none. */
static cld_status insert(cld__catalog *catalog, const char *name, cld__entry entry, bool defer,
                         cld_allocator *allocator) {
    CLD_TRY(cld__name_table_insert(&catalog->table, name, entry.id, allocator));
    cld_status status =
        cld__name_index_insert(&catalog->order, &catalog->slots, entry.id, allocator);
    if (status == CLD_OK && !defer) {
        status = cld__bvh_insert(&catalog->trees[entry.layer], entry.box, entry.id, allocator);
        if (status != CLD_OK) {
            CLD_CANNOT_FAIL(
                cld__name_index_remove(&catalog->order, &catalog->slots, entry.id, allocator));
        }
    }
    if (status != CLD_OK) {
        CLD_CANNOT_FAIL(cld__name_table_remove(&catalog->table, name, entry.id, allocator));
    }
    return status;
}

static cld_status add(cld__catalog *catalog, cld__collider_def *def, cld__entry *entry, bool defer,
                      cld_allocator *allocator, cld__slot **slot) {
    CLD_TRY(cld__slot_claim(&catalog->slots, allocator, &entry->id, slot));
    (*slot)->def = &def->block;
    (*slot)->box = entry->box;
    (*slot)->layer = entry->layer & 3U;
    cld__cow_retain(&def->block);
    cld_status status = insert(catalog, def->name, *entry, defer, allocator);
    if (status != CLD_OK) {
        cld__slot_vacate(&catalog->slots, entry->id, *slot);
    }
    catalog->sensor_count += cld__slot_is_sensor(*slot);
    return status;
}

static cld_status replace(cld__catalog *catalog, cld__collider_def *def, cld__entry entry,
                          cld_allocator *allocator, cld__slot **slot) {
    CLD_TRY(cld__slot_own(&catalog->slots, entry.id, allocator, slot));
    CLD_TRY(reindex(catalog, *slot, entry, allocator));
    cld__cow_retain(&def->block);
    cld__cow_release((*slot)->def);
    (*slot)->def = &def->block;
    return CLD_OK;
}

cld_status cld__catalog_put(cld__catalog *catalog, const cld_collider *collider,
                            cld_allocator *allocator, cld__entry *deferred) {
    /* The collider's text may be in the definition that this replaces, so it is copied first. */
    cld__collider_def *def = cld__def_create(collider, allocator);
    if (def == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_body body = cld_body_make(def->shape, collider->pose, collider->fit);
    cld__entry entry = {cld__aabbf_around(cld__bounds_of(&body), catalog->origin), CLD__NO_ID,
                        collider->sensor ? CLD__SENSOR_LAYER : catalog->active};
    bool live = cld__catalog_find(catalog, def->name, &entry.id) != NULL;
    cld__slot *slot = NULL;
    cld_status status = live ? replace(catalog, def, entry, allocator, &slot)
                             : add(catalog, def, &entry, deferred != NULL, allocator, &slot);
    if (status == CLD_OK) {
        slot->shape = body.shape;
        slot->pose = body.pose;
        slot->rotation = body.turn;
        slot->rotates = false;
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
    double step = max_d(fabs(by.x), fabs(by.y));
    if (step > LEAD_SIZES * size) {
        return bounds;
    }
    double moves = step * LEAD_MOVES > LEAD_SIZES * size ? LEAD_SIZES * size / step : LEAD_MOVES;
    *(by.x < 0 ? &bounds.min.x : &bounds.max.x) += by.x * moves;
    *(by.y < 0 ? &bounds.min.y : &bounds.max.y) += by.y * moves;
    double margin = LEAD_MOVES * (step + size * fabs(to.angle - from.angle));
    return bounds_grow(bounds, min_d(margin, MARGIN_SIZES * size));
}

cld_status cld__catalog_move(cld__catalog *catalog, uint32_t id, cld_pose from, cld_pose to,
                             cld_work *work, cld_allocator *allocator) {
    cld__slot *slot = NULL;
    CLD_TRY(cld__slot_own(&catalog->slots, id, allocator, &slot));
    cld_body body = to.angle == from.angle ? cld__slot_body(slot, &to)
                                           : cld_body_make(slot->shape, to, slot->fit);
    cld_bounds bounds = cld__bounds_of(&body);
    cld__entry entry = {cld__aabbf_around(bounds, catalog->origin), id,
                        cld__slot_is_sensor(slot) ? CLD__SENSOR_LAYER : catalog->active};
    if (slot->mover || !cld__aabbf_holds(slot->box, entry.box)) {
        CLD_TRY(cld__spend(work, 2 * cld__bvh_steps(&catalog->trees[entry.layer])));
        entry.box = cld__aabbf_around(fatten_aabb(bounds, from, to), catalog->origin);
        CLD_TRY(reindex(catalog, slot, entry, allocator));
    }
    slot->pose = to;
    slot->rotation = body.turn;
    slot->rotates |= to.angle != from.angle;
    return CLD_OK;
}

cld_status cld__catalog_unindex(cld__catalog *catalog, uint32_t id, cld_work *work,
                                cld_allocator *allocator) {
    const cld__slot *slot = cld__slot_at(&catalog->slots, id);
    assert(!slot->mover);
    /* Colliders are adopted many at a time, which keeps all but the lowest levels in the cache. */
    CLD_TRY(cld__spend(work, cld__bvh_steps(&catalog->trees[slot->layer]) / 2));
    CLD_TRY(flush_move(catalog, id, allocator));
    return cld__bvh_remove(&catalog->trees[slot->layer], slot->box, id, allocator);
}

cld_status cld__catalog_delete(cld__catalog *catalog, uint32_t id, cld_allocator *allocator) {
    cld__slot *slot = NULL;
    CLD_TRY(cld__slot_own(&catalog->slots, id, allocator, &slot));
    const char *name = cld__slot_name(slot);
    cld__bvh *tree = &catalog->trees[slot->layer];
    CLD_TRY(flush_move(catalog, id, allocator));
    CLD_TRY(cld__name_table_own(&catalog->table, name, allocator));
    CLD_TRY(slot->mover ? CLD_OK : cld__bvh_own(tree, slot->box, id, allocator));
    CLD_TRY(cld__name_index_remove(&catalog->order, &catalog->slots, id, allocator));
    CLD_CANNOT_FAIL(cld__name_table_remove(&catalog->table, name, id, allocator));
    CLD_CANNOT_FAIL(slot->mover ? CLD_OK : cld__bvh_remove(tree, slot->box, id, allocator));
    catalog->stale_movers += slot->mover;
    catalog->sensor_count -= cld__slot_is_sensor(slot);
    cld__slot_vacate(&catalog->slots, id, slot);
    return CLD_OK;
}
