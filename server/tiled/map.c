/* A map's layers, and the colliders that they give. */
#include "server/tiled/map.h"

#include <inttypes.h>
#include <strings.h>

#include "server/base/text.h"
#include "server/tiled/model.h"

typedef struct named_object {
    tiled_object object;
    name_count *same_name; /* objects and tile layers with its name */
} named_object;

/* A tile layer or an object layer. All are read before any is built, since each name depends on
 * all the others. */
typedef struct listed_layer {
    tiled_layer layer;
    name_count *same_name; /* tile layers with its name; NULL for an object layer */
    named_object *objects; /* of an object layer */
    size_t object_count;
} listed_layer;

typedef struct importer {
    tiled_map map;
    tiled_scope scope;
    buffer layers; /* listed_layer */
    name_set names, tile_layer_names;
    bool *solid_found;               /* for each of the options' solid layers */
    int64_t layers_met, objects_met; /* stand in for the ids that old maps lack */
} importer;

static bool list_objects(importer *import, listed_layer *listed) {
    tiled_map *map = &import->map;
    const cJSON *list = NULL;
    if (!field_objects(listed->layer.json, "objects", &list, map->err) ||
        !import_spend(map->ctx, json_count(list), sizeof(named_object))) {
        return false;
    }
    listed->objects = import_alloc(map->ctx, json_count(list), sizeof(named_object));
    if (listed->objects == NULL) {
        return false;
    }
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        named_object *item = &listed->objects[listed->object_count++];
        if (!tiled_read_object(map, &import->scope, json, &item->object)) {
            return false;
        }
        import->objects_met++;
        item->object.id = item->object.id != 0 ? item->object.id : import->objects_met;
        item->same_name = import_tally(map->ctx, &import->names, item->object.name);
        if (item->same_name == NULL) {
            return false;
        }
    }
    return true;
}

static bool is_named_solid(importer *import, const char *name) {
    cld_names solid = import->map.ctx->options->solid_layers;
    bool found = false;
    for (size_t i = 0; i < solid.count; i++) {
        if (strcmp(solid.items[i], name) == 0) {
            import->solid_found[i] = found = true;
        }
    }
    return found;
}

static bool read_layer(importer *import, const cJSON *json, const tiled_layer *group,
                       tiled_layer *layer) {
    tiled_map *map = &import->map;
    *layer = (tiled_layer){.json = json, .id = ++import->layers_met, .name = ""};
    if (!field_text(json, "name", &layer->name, map->err) ||
        !field_integer(json, "id", 0, UINT32_MAX, &layer->id, map->err) ||
        !field_number(json, "offsetx", &layer->offset.x, map->err) ||
        !field_number(json, "offsety", &layer->offset.y, map->err) ||
        !tiled_read_properties(map, field(json, "properties"), &layer->properties)) {
        return false;
    }
    layer->offset.x += group->offset.x;
    layer->offset.y += group->offset.y;
    layer->properties.solid |= is_named_solid(import, layer->name);
    layer->properties.solid |= group->properties.solid;
    layer->properties.sensor |= group->properties.sensor;
    if (!text_is_name(layer->name)) {
        report_warning(&map->ctx->report, json_line(json),
                       "layer \"%.255s\" is called \"layer\": a name is " NAME_RULE, layer->name);
        layer->name = "layer";
    }
    return true;
}

static bool list_layers(importer *import, const tiled_layer *group);

static bool list_layer(importer *import, const cJSON *json, const tiled_layer *group) {
    tiled_map *map = &import->map;
    listed_layer listed = {0};
    if (!read_layer(import, json, group, &listed.layer)) {
        return false;
    }
    const char *name = listed.layer.name;
    if (field_is(json, "type", "group")) {
        return list_layers(import, &listed.layer);
    }
    if (field_is(json, "type", "imagelayer")) {
        report_warning(&map->ctx->report, json_line(json),
                       "image layer \"%s\" is skipped: images don't collide", name);
        return true;
    }
    if (field_is(json, "type", "tilelayer")) {
        listed.same_name = import_tally(map->ctx, &import->tile_layer_names, name);
        if (listed.same_name == NULL || import_tally(map->ctx, &import->names, name) == NULL) {
            return false;
        }
    } else if (!field_is(json, "type", "objectgroup")) {
        return FAIL_AT(map->err, json,
                       "layer \"%s\": type must be tilelayer, objectgroup, imagelayer or group",
                       name);
    } else if (!list_objects(import, &listed)) {
        error_prefix(map->err, "object layer \"%s\": ", name);
        return false;
    }
    buffer_add(&import->layers, &listed, sizeof listed);
    return buffer_check(&import->layers, map->err);
}

static bool list_layers(importer *import, const tiled_layer *group) {
    const cJSON *list = NULL;
    if (!field_objects(group->json, "layers", &list, import->map.err)) {
        return false;
    }
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        if (!list_layer(import, json, group)) {
            return false;
        }
    }
    return true;
}

/* Completes a collider of the layer, defined at `json`, and adds it. */
static bool add_collider(import_context *ctx, const tiled_layer *layer, const cJSON *json,
                         const char *class_name, const tiled_properties *properties,
                         cld_collider *collider) {
    const char **tags = import_alloc(ctx, 2, sizeof(const char *));
    if (tags == NULL) {
        return false;
    }
    collider->tags.items = tags;
    tags[collider->tags.count++] = layer->name;
    if (!text_is_name(class_name) && class_name[0] != '\0') {
        report_warning(&ctx->report, json_line(json),
                       "\"%s\" is not tagged with its class: a tag is " NAME_RULE, collider->name);
    } else if (class_name[0] != '\0' && strcmp(class_name, layer->name) != 0) {
        tags[collider->tags.count++] = class_name;
    }
    collider->pose.x += layer->offset.x;
    collider->pose.y += layer->offset.y;
    collider->sensor = layer->properties.sensor || properties->sensor;
    return import_set_data(ctx, properties->values, collider) && import_add(ctx, json, collider);
}

static const char *numbered_name(import_context *ctx, const tiled_layer *layer, int64_t id) {
    return import_printf(ctx, "%s/%" PRId64, layer->name, id);
}

static bool add_tile_layer(importer *import, const listed_layer *listed) {
    import_context *ctx = import->map.ctx;
    const tiled_layer *layer = &listed->layer;
    tiled_layer_shape built;
    if (!tiled_build_layer(&import->map, &import->scope, layer, &built)) {
        return false;
    }
    if (built.tiles == 0) {
        report_info(&ctx->report, "tile layer \"%s\" is empty", layer->name);
        return true;
    }
    if (built.shape == NULL) {
        report_warning(&ctx->report, json_line(layer->json),
                       "tile layer \"%s\" is skipped: it has %zu tile%s, and none is solid",
                       layer->name, built.tiles, plural(built.tiles));
        return true;
    }
    cld_collider collider = {
        .name = listed->same_name->count > 1 ? numbered_name(ctx, layer, layer->id) : layer->name,
        .shape = built.shape};
    if (collider.name == NULL ||
        !add_collider(ctx, layer, layer->json, "", &layer->properties, &collider)) {
        return false;
    }
    report_info(&ctx->report, "tile layer \"%s\": %s \"%s\" in %zu part%s, from %zu of %zu tile%s",
                layer->name, collider.sensor ? "sensor" : "collider", collider.name, built.parts,
                plural(built.parts), built.solid_tiles, built.tiles, plural(built.tiles));
    return true;
}

/* Why an object is no collider, or NULL. */
static const char *reason_to_skip(const tiled_layer *layer, const tiled_object *object) {
    const tiled_tile *tile = object->cell.tile;
    if (object->type == OBJECT_TILE && tile->shape_count == 0 && !tile->properties.solid &&
        !layer->properties.solid && !object->properties.solid) {
        return "its tile is not solid; give the object, its tile or its layer a bool property "
               "\"solid\"";
    }
    return tiled_lacks_geometry(object);
}

static bool add_object(importer *import, const tiled_layer *layer, const named_object *item) {
    tiled_map *map = &import->map;
    import_context *ctx = map->ctx;
    tiled_object object = item->object;
    int line = json_line(object.json);
    bool own_name = item->same_name->count == 1 && text_is_name(object.name);
    const char *name = own_name ? object.name : numbered_name(ctx, layer, object.id);
    if (name == NULL) {
        return false;
    }
    const char *reason = reason_to_skip(layer, &object);
    if (reason != NULL) {
        report_warning(&ctx->report, line, "object \"%s\" is skipped: %s", name, reason);
        return true;
    }
    if (!text_is_name(object.name) && object.name[0] != '\0') {
        report_warning(&ctx->report, line,
                       "object \"%.255s\" is named \"%s\": a name is " NAME_RULE, object.name,
                       name);
    } else if (!own_name && object.name[0] != '\0' && !item->same_name->reported) {
        item->same_name->reported = true;
        report_info(
            &ctx->report,
            "%zu objects or tile layers are called \"%s\", so those objects have names like \"%s\"",
            item->same_name->count, object.name, name);
    }
    if (tiled_is_approximated(&object)) {
        report_warning(&ctx->report, line,
                       "object \"%s\": the ellipse becomes a polygon, within 0.1%% of its longer "
                       "radius",
                       name);
    }
    cld_part part;
    bool added =
        tiled_inherit_from_tile(map, &object) && tiled_object_shape(map, &object, &part) &&
        add_collider(ctx, layer, object.json, object.class_name, &object.properties,
                     &(cld_collider){.name = name, .shape = part.shape, .pose = part.pose});
    if (!added) {
        error_prefix(map->err, "object \"%s\": ", name);
    }
    return added || error_at_line(map->err, object.json);
}

static bool add_object_layer(importer *import, const listed_layer *listed) {
    import_context *ctx = import->map.ctx;
    size_t before = import_count(ctx);
    for (size_t i = 0; i < listed->object_count; i++) {
        if (!add_object(import, &listed->layer, &listed->objects[i])) {
            return false;
        }
    }
    size_t count = import_count(ctx) - before;
    report_info(&ctx->report, "object layer \"%s\": %zu collider%s from %zu object%s",
                listed->layer.name, count, plural(count), listed->object_count,
                plural(listed->object_count));
    return true;
}

static bool add_layers(importer *import) {
    const listed_layer *layers = (const void *)import->layers.bytes;
    for (size_t i = 0; i < import->layers.length / sizeof *layers; i++) {
        const listed_layer *listed = &layers[i];
        bool of_tiles = listed->same_name != NULL;
        if (!(of_tiles ? add_tile_layer(import, listed) : add_object_layer(import, listed))) {
            error_prefix(import->map.err, "%s layer \"%s\": ", of_tiles ? "tile" : "object",
                         listed->layer.name);
            return error_at_line(import->map.err, listed->layer.json);
        }
    }
    return true;
}

static bool read_grid(tiled_map *map, const cJSON *root) {
    const char *orientation = "orthogonal";
    int64_t width = 0;
    int64_t height = 0;
    if (!field_text(root, "orientation", &orientation, map->err)) {
        return false;
    }
    if (strcasecmp(orientation, "orthogonal") != 0) {
        return FAIL_AT(map->err, field(root, "orientation"),
                       "the map is %.40s, and only orthogonal maps can be loaded", orientation);
    }
    if (!field_require(root, "tilewidth", map->err) ||
        !field_require(root, "tileheight", map->err) ||
        !field_integer(root, "tilewidth", 1, INT32_MAX, &width, map->err) ||
        !field_integer(root, "tileheight", 1, INT32_MAX, &height, map->err)) {
        return false;
    }
    map->cell = (cld_vec){(double)width, (double)height};
    map->infinite = cJSON_IsTrue(field(root, "infinite")) || field_is(root, "infinite", "1");
    return true;
}

static void warn_of_omissions(importer *import) {
    import_context *ctx = import->map.ctx;
    cld_names solid = ctx->options->solid_layers;
    for (size_t i = 0; i < solid.count; i++) {
        if (!import->solid_found[i]) {
            report_warning(&ctx->report, 0,
                           "--solid \"%.255s\": this map has no layer of that name",
                           solid.items[i]);
        }
    }
    if (import_count(ctx) == 0) {
        report_warning(
            &ctx->report, 0,
            "the map gives no collider; to make a tile layer solid, add a bool property "
            "\"solid\" to the layer or its tiles, draw collision shapes on the tiles, or "
            "pass --solid with the layer's name");
    }
}

bool tiled_import(import_context *ctx, const cJSON *root) {
    importer import = {.map = {.ctx = ctx, .err = ctx->err}, .scope = {.path = ctx->path}};
    import.solid_found = import_alloc(ctx, ctx->options->solid_layers.count, sizeof(bool));
    const cJSON *tilesets = NULL;
    bool imported = import.solid_found != NULL && read_grid(&import.map, root) &&
                    field_objects(root, "tilesets", &tilesets, ctx->err) &&
                    tiled_read_tilesets(&import.map, cJSON_GetArrayItem(tilesets, 0),
                                        json_count(tilesets), &import.scope) &&
                    list_layers(&import, &(tiled_layer){.json = root}) && add_layers(&import);
    buffer_free(&import.layers);
    if (imported) {
        warn_of_omissions(&import);
        ctx->into->y_down = true;
    }
    return imported;
}
