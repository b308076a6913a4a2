/* Turns an object into a collider. A tile object whose shapes differ in role gives one for each. */
#include "server/tiled/model.h"

static bool is_point(const tiled_object *object) {
    /* Before Tiled 1.1, a point was a rectangle with no size. */
    return object->type == OBJECT_POINT ||
           (object->type == OBJECT_RECT && vec_equal(object->size, ORIGIN));
}

static bool describe(tiled_map *map, const tiled_object *object, cld_collider *collider) {
    return import_add_tags(map->ctx, object->json, (cld_names){&object->class_name, 1}, collider) &&
           import_data(map->ctx, object->properties, &collider->data);
}

static cld_pose offset_pose(cld_pose pose, cld_pose offset) {
    return (cld_pose){pose.x + offset.x, pose.y + offset.y, pose.angle};
}

static bool add_shape_object(tiled_map *map, const tiled_layer *layer, const tiled_object *object,
                             level_traits traits, cld_collider collider) {
    level_decision decision =
        rules_decide(map->ctx, is_point(object) ? ITEM_POINT : ITEM_OBJECT, traits, &layer->rules);
    tally_add(&map->tally, decision.rule);
    tiled_note_class(map, decision.rule, object->class_name);
    if (decision.role == ROLE_SKIP) {
        return true;
    }
    if (tiled_is_approximated(map, object)) {
        report_info(&map->ctx->report,
                    "object \"%s\": its curve becomes a polygon, within 0.1%% of its longer radius",
                    collider.name);
    }
    cld_part part;
    if (!tiled_object_shape(map, object, &part)) {
        return false;
    }
    collider.shape = part.shape;
    collider.pose = offset_pose(part.pose, collider.pose);
    collider.one_way = decision.one_way ? tiled_object_up(object) : ORIGIN;
    collider_set_role(&collider, decision.role);
    return describe(map, object, &collider) &&
           import_add_renaming(map->ctx, object->json, &collider);
}

typedef struct tile_object {
    tiled_map *map;
    const tiled_layer *layer;
    const tiled_object *object;
    level_traits traits;
    compound_builder compounds;
} tile_object;

/* The tile's collision shape of this index, or NULL for the whole image of a tile with none. */
static const tiled_object *shape_at(const tile_object *item, size_t index) {
    const tiled_tile *tile = item->object->cell.tile;
    return tile->shape_count > 0 ? &tile->shapes[index] : NULL;
}

static level_decision decide_shape(const tile_object *item, const tiled_object *shape) {
    import_context *ctx = item->map->ctx;
    if (shape == NULL) {
        return rules_decide(ctx, ITEM_TILE_OBJECT, item->traits, &item->layer->rules);
    }
    level_traits own = traits_of(ctx, shape->class_name, shape->properties);
    /* An object that is switched off has no solid shapes, whatever its tileset says. */
    own.solid = item->traits.solid == STATED_FALSE ? STATED_FALSE : own.solid;
    return rules_decide(ctx, ITEM_TILE_OBJECT_SHAPE, traits_inherit(own, item->traits),
                        &item->layer->rules);
}

static bool add_tile_shape(tile_object *item, const tiled_object *shape) {
    tiled_map *map = item->map;
    level_decision decision = decide_shape(item, shape);
    if (decision.role == ROLE_SKIP) {
        return true;
    }
    affine transform = tiled_tile_object_transform(map, item->object);
    part_group *group =
        builder_group(&item->compounds, decision.role, shape != NULL ? shape->class_name : "");
    cld_part part;
    if (group == NULL || !tiled_tile_part(map, &item->object->cell, shape, &transform, &part)) {
        return false;
    }
    part.one_way = decision.one_way ? tiled_object_up(item->object) : ORIGIN;
    /* A part with no data of its own gives its collider's, which holds the tile's. */
    const cJSON *properties = shape != NULL ? shape->properties : NULL;
    if (properties != NULL &&
        (!tiled_inherit_properties(map, item->object->properties, &properties) ||
         !import_data(map->ctx, properties, &part.data))) {
        return false;
    }
    return import_add_part(map->ctx, &group->parts, part);
}

static bool add_tile_object(tile_object *item, cld_collider collider) {
    tiled_map *map = item->map;
    const tiled_object *object = item->object;
    size_t count = object->cell.tile->shape_count > 0 ? object->cell.tile->shape_count : 1;
    /* The object's name goes to the first role that it has, of solid, sensor and marker. */
    level_decision first = {.role = ROLE_SKIP};
    for (size_t i = 0; i < count; i++) {
        const tiled_object *shape = shape_at(item, i);
        if (!import_spend(map->ctx, 1 + json_count(shape != NULL ? shape->properties : NULL),
                          sizeof(cJSON))) {
            return false;
        }
        level_decision decision = decide_shape(item, shape);
        first = i == 0 || decision.role < first.role ? decision : first;
    }
    tally_add(&map->tally, first.rule);
    tiled_note_class(map, first.rule, object->class_name);
    if (first.role == ROLE_SKIP) {
        return true;
    }
    item->compounds.main_role = first.role;
    for (size_t i = 0; i < count; i++) {
        if (!add_tile_shape(item, shape_at(item, i))) {
            return false;
        }
    }
    collider.pose = offset_pose(tiled_object_pose(map, object), collider.pose);
    return describe(map, object, &collider) &&
           builder_finish(&item->compounds, object->json, &collider);
}

/* Without its template an object has no shape, which only a marker can do without. */
static bool skip_broken_instance(tiled_map *map, const tiled_layer *layer,
                                 const tiled_object *object, level_traits traits) {
    level_role role = rules_decide(map->ctx, ITEM_OBJECT, traits, &layer->rules).role;
    if (role == ROLE_SOLID || role == ROLE_SENSOR) {
        *map->err = *object->missing_template;
        return false;
    }
    tally_add(&map->tally, RULE_NO_GEOMETRY);
    report_warning(&map->ctx->report, json_line(object->json),
                   "%.600s, so its instance is skipped; restore the file, or delete the object",
                   object->missing_template->message);
    return true;
}

bool tiled_add_object(tiled_map *map, const tiled_layer *layer, tiled_object object,
                      cld_collider base) {
    if (!tiled_has_geometry(&object)) {
        tally_add(&map->tally, RULE_NO_GEOMETRY);
        if (object.type != OBJECT_TEXT) {
            report_warning(&map->ctx->report, json_line(object.json),
                           "object \"%s\" is skipped: it has no points; delete it", base.name);
        }
        return true;
    }
    /* Instances share their template's or tile's properties, but each one is searched. */
    if (!tiled_inherit_from_tile(map, &object) ||
        !import_spend(map->ctx, json_count(object.properties), sizeof(void *))) {
        return false;
    }
    level_traits traits = traits_of(map->ctx, object.class_name, object.properties);
    if (object.missing_template != NULL) {
        return skip_broken_instance(map, layer, &object, traits);
    }
    if (object.type != OBJECT_TILE) {
        return add_shape_object(map, layer, &object, traits, base);
    }
    if (object.cell.stale) {
        tiled_warn_stale(map, object.json, base.name, &object.cell);
    }
    tile_object item = {map, layer, &object, traits, {.ctx = map->ctx}};
    bool added = add_tile_object(&item, base);
    builder_free(&item.compounds);
    return added;
}
