/* Walks a map's layers, names their colliders, and warns where the defaults may be wrong. */
#include "server/tiled/map.h"

#include <inttypes.h>

#include "core/base/aabb.h"
#include "server/base/text.h"
#include "server/import/edges.h"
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
    size_t unmarked; /* once built: its unmarked objects, or its tiles taken for decoration */
    const char *wall_class;   /* as in tiled_map */
    bool looks_like_gameplay; /* by its name, or the name or class of an unmarked object */
} listed_layer;

typedef struct importer {
    tiled_map map;
    tiled_scope scope;
    buffer layers; /* listed_layer */
    name_set names, tile_layer_names;
    int64_t layers_seen, objects_seen; /* replace the ids that old maps lack */
    bool has_collision_layer;          /* a tile layer's name says collision, even if it is empty */
    bool walls_by_name;                /* a tile layer is solid by its name alone */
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
        import->objects_seen++;
        item->object.id = item->object.id != 0 ? item->object.id : import->objects_seen;
        item->same_name = import_tally(map->ctx, &import->names, item->object.name);
        if (item->same_name == NULL) {
            return false;
        }
    }
    return true;
}

static bool declare_layers(import_context *ctx, const cJSON *group) {
    const cJSON *json = NULL;
    const cJSON *list = field(group, "layers");
    cJSON_ArrayForEach (json, list) {
        const char *name = cJSON_GetStringValue(field(json, "name"));
        if ((name != NULL && !traits_declare_layer(ctx, name)) || !declare_layers(ctx, json)) {
            return false;
        }
    }
    return true;
}

static bool read_layer(importer *import, const cJSON *json, const tiled_layer *group,
                       tiled_layer *layer) {
    tiled_map *map = &import->map;
    const char *class_name = "";
    *layer = (tiled_layer){.json = json, .id = ++import->layers_seen, .name = ""};
    if (!field_text(json, "name", &layer->name, map->err) ||
        !field_text(json, "class", &class_name, map->err) ||
        !field_integer(json, "id", 0, UINT32_MAX, &layer->id, map->err) ||
        !field_number(json, "offsetx", &layer->offset.x, map->err) ||
        !field_number(json, "offsety", &layer->offset.y, map->err) ||
        !tiled_read_properties(map, field(json, "properties"), &layer->properties)) {
        return false;
    }
    layer->offset = vec_add(layer->offset, group->offset);
    if (!text_is_name(layer->name)) {
        report_warning(&map->ctx->report, json_line(json),
                       "layer " QUOTED " is called \"layer\": a name is " NAME_RULE "; rename it",
                       layer->name);
        layer->name = "layer";
    }
    layer->rules.traits = traits_inherit(
        traits_of_layer(map->ctx, layer->name, class_name, layer->properties), group->rules.traits);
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
        tally_add(&map->tally, RULE_NO_GEOMETRY);
        return tally_report_layer(&map->tally, "image layer", name);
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

static const char *numbered_name(import_context *ctx, const tiled_layer *layer, int64_t id) {
    return import_printf(ctx, "%s/%" PRId64, layer->name, id);
}

static const char *object_name(import_context *ctx, const tiled_layer *layer,
                               const named_object *item) {
    const char *own = item->object.name;
    if (item->same_name->count == 1 && text_is_name(own)) {
        return own;
    }
    const char *name = numbered_name(ctx, layer, item->object.id);
    if (name == NULL || own[0] == '\0') {
        return name;
    }
    if (!text_is_name(own)) {
        report_warning(&ctx->report, json_line(item->object.json),
                       "object " QUOTED " is named \"%s\": a name is " NAME_RULE "; rename it", own,
                       name);
    } else if (!item->same_name->reported) {
        item->same_name->reported = true;
        report_info(
            &ctx->report,
            "%zu objects or tile layers are called \"%s\", so those objects have names like \"%s\"",
            item->same_name->count, own, name);
    }
    return name;
}

static bool add_objects(importer *import, listed_layer *listed, cld_collider base) {
    tiled_map *map = &import->map;
    listed->layer.rules.walls_elsewhere = import->walls_by_name;
    listed->looks_like_gameplay = name_says_gameplay(listed->layer.name);
    for (size_t i = 0; i < listed->object_count; i++) {
        const named_object *item = &listed->objects[i];
        size_t unmarked = map->tally.in_layer[RULE_UNMARKED_SOLID];
        base.name = object_name(map->ctx, &listed->layer, item);
        if (base.name == NULL) {
            return false;
        }
        if (!tiled_add_object(map, &listed->layer, item->object, base)) {
            error_prefix(map->err, "object \"%s\": ", base.name);
            return error_at_line(map->err, item->object.json);
        }
        listed->looks_like_gameplay |=
            map->tally.in_layer[RULE_UNMARKED_SOLID] > unmarked &&
            (name_says_gameplay(item->object.name) || name_says_gameplay(item->object.class_name));
    }
    listed->unmarked =
        map->tally.in_layer[RULE_UNMARKED_SOLID] + map->tally.in_layer[RULE_UNMARKED_MARKER];
    return tally_report_layer(&map->tally, "object layer", listed->layer.name);
}

static bool add_tiles(importer *import, listed_layer *listed, cld_collider base) {
    tiled_map *map = &import->map;
    const tiled_layer *layer = &listed->layer;
    size_t decoration = map->tally.in_file[RULE_DECORATION];
    base.name =
        listed->same_name->count > 1 ? numbered_name(map->ctx, layer, layer->id) : layer->name;
    bool added = base.name != NULL && tiled_add_tile_layer(map, &import->scope, layer, base);
    listed->unmarked = map->tally.in_file[RULE_DECORATION] - decoration;
    import->has_collision_layer |= layer->rules.traits.collision_name == STATED_TRUE;
    import->walls_by_name = map->tally.in_file[RULE_COLLISION_NAME] > 0;
    return added;
}

void tiled_note_class(tiled_map *map, size_t rule, const char *class_name) {
    bool unmarked = rule == RULE_DECORATION || rule == RULE_UNMARKED_MARKER;
    if (unmarked && text_is_name(class_name) &&
        (name_says_collision(class_name) == STATED_TRUE ||
         (map->wall_class == NULL && name_says_wall(class_name) == STATED_TRUE))) {
        map->wall_class = class_name;
    }
}

/* Adds the tile layers, or else the object layers. */
static bool add_layers(importer *import, bool of_tiles) {
    import_context *ctx = import->map.ctx;
    listed_layer *layers = (void *)import->layers.bytes;
    for (size_t i = 0; i < import->layers.length / sizeof *layers; i++) {
        const tiled_layer *layer = &layers[i].layer;
        cld_collider base = {.pose = {layer->offset.x, layer->offset.y, 0}};
        if ((layers[i].same_name != NULL) != of_tiles) {
            continue;
        }
        import->map.wall_class = NULL;
        if (!import_add_tags(ctx, layer->json, (cld_names){&layer->name, 1}, &base) ||
            !(of_tiles ? add_tiles : add_objects)(import, &layers[i], base)) {
            error_prefix(ctx->err, "%s layer \"%s\": ", of_tiles ? "tile" : "object", layer->name);
            return error_at_line(ctx->err, layer->json);
        }
        layers[i].wall_class = import->map.wall_class;
    }
    return true;
}

/* Returns whether it warned. `marked` says that something in the map is marked as solid. */
static bool warn_of_layer(const importer *import, const listed_layer *listed, bool marked) {
    report *out = &import->map.ctx->report;
    const tiled_layer *layer = &listed->layer;
    bool of_tiles = listed->same_name != NULL;
    bool named_wall = layer->rules.traits.wall_name == STATED_TRUE;
    int line = json_line(layer->json);
    size_t count = listed->unmarked;
    shell_word word = shell_quote(layer->name);
    if (of_tiles &&
        (layer->rules.traits.collision_name == STATED_TRUE || (named_wall && !marked))) {
        report_warning(out, line,
                       "tile layer \"%s\" is named like walls, but has %zu unmarked tile%s, "
                       "taken for decoration; to make them solid, pass --solid %s",
                       layer->name, count, plural(count), word.text);
    } else if (!of_tiles && import->walls_by_name && named_wall) {
        report_warning(out, line,
                       "object layer \"%s\" is named like walls, but has %zu unmarked object%s, "
                       "taken for markers; to make them solid, pass --solid %s",
                       layer->name, count, plural(count), word.text);
    } else if (!of_tiles && !import->walls_by_name &&
               (marked || import->has_collision_layer || listed->looks_like_gameplay)) {
        /* --solid would also turn the layer's points and decoration into walls. */
        bool uniform = count == listed->object_count;
        report_warning(out, line,
                       "object layer \"%s\": %zu unmarked object%s will block shots and movement; "
                       "pass --marker %s or --sensor %s to change that, or %s%s to confirm it",
                       layer->name, count, plural(count), word.text, word.text,
                       uniform ? "--solid " : "give each a bool property solid",
                       uniform ? word.text : "");
    } else {
        return false;
    }
    return true;
}

/* Tiles of a class like "wall" are just the picture of a wall if the map marks collision. */
static bool warn_of_class(const importer *import, const listed_layer *listed, bool marked) {
    const char *name = listed->wall_class;
    bool of_tiles = listed->same_name != NULL;
    if (name == NULL || (of_tiles && marked && name_says_collision(name) != STATED_TRUE)) {
        return false;
    }
    shell_word word = shell_quote(name);
    report_warning(
        &import->map.ctx->report, json_line(listed->layer.json),
        "layer \"%s\": the class \"%s\" is named like walls, but nothing makes it solid; "
        "pass --solid class:%s to change that, or --%s class:%s to confirm it",
        listed->layer.name, name, word.text, !of_tiles && import->walls_by_name ? "marker" : "skip",
        word.text);
    return true;
}

static void warn_of_defaults(const importer *import) {
    const rule_tally *tally = &import->map.tally;
    import_context *ctx = import->map.ctx;
    size_t solids = tally_solids(tally);
    bool marked = solids > tally->in_file[RULE_UNMARKED_SOLID];
    bool warned = false;
    const listed_layer *layers = (const void *)import->layers.bytes;
    for (size_t i = 0; i < import->layers.length / sizeof *layers; i++) {
        warned |= (layers[i].unmarked > 0 && warn_of_layer(import, &layers[i], marked)) ||
                  warn_of_class(import, &layers[i], marked);
    }
    if (!warned && solids == 0 && (import_count(ctx) == 0 || tally->in_file[RULE_DECORATION] > 0)) {
        report_warning(&ctx->report, 0,
                       "nothing in the map is solid; say what its walls are with --solid LAYER, "
                       "--solid class:NAME or --solid property:NAME");
    }
}

/* A missing tileset is tolerated only if the map has its walls without it. */
static bool check_missing_tileset(tiled_map *map) {
    const error_info *missing = map->missing_tileset;
    if (missing == NULL) {
        return true;
    }
    if (tally_solids(&map->tally) == map->tally.in_file[RULE_UNMARKED_SOLID]) {
        *map->err = *missing;
        return false;
    }
    report_warning(&map->ctx->report, missing->line,
                   "%.600s, so its tiles are taken for decoration; restore the file, or remove the "
                   "tileset from the map",
                   missing->message);
    return true;
}

static bool add_edges(tiled_map *map, const cJSON *root) {
    const tiled_grid *grid = &map->grid;
    map_area area = {import_stem(map->ctx), root, map->used_cells};
    if (!grid->infinite) {
        area.bounds = (cld_bounds){ORIGIN, {(double)grid->columns, (double)grid->rows}};
    }
    if (area.name == NULL) {
        return false;
    }
    if (area.bounds.min.x >= area.bounds.max.x || area.bounds.min.y >= area.bounds.max.y) {
        report_warning(&map->ctx->report, 0,
                       "--edges: the map has no size, so it gets no edges; give it one, or tiles");
        return true;
    }
    if (!tiled_is_staggered(grid)) {
        return edges_add(map->ctx, &area, 1, 1, grid->lattice);
    }
    area.bounds = tiled_staggered_bounds(grid, area.bounds);
    return edges_add(map->ctx, &area, 1, grid->cell.y, affine_scale(1, 1));
}

bool tiled_import(import_context *ctx, const cJSON *root) {
    importer import = {.map = {.ctx = ctx, .err = ctx->err, .used_cells = bounds_none()},
                       .scope = {.path = ctx->path}};
    tiled_map *map = &import.map;
    const cJSON *tilesets = NULL;
    bool imported =
        tally_open(ctx, &map->tally) && tiled_read_grid(root, &map->grid, ctx->err) &&
        field_objects(root, "tilesets", &tilesets, ctx->err) &&
        tiled_read_tilesets(map, cJSON_GetArrayItem(tilesets, 0), json_count(tilesets),
                            &import.scope) &&
        declare_layers(ctx, root) && list_layers(&import, &(tiled_layer){.json = root}) &&
        add_layers(&import, true) && add_layers(&import, false) && check_missing_tileset(map);
    if (imported) {
        warn_of_defaults(&import);
        ctx->into->y_down = true;
    }
    buffer_free(&import.layers);
    return imported && (!ctx->options->edges || add_edges(map, root));
}
