/* Reads tilesets, and resolves gids to tiles. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "server/import/linked_file.h"
#include "server/tiled/model.h"

static bool read_anchor(const tiled_map *map, const cJSON *json, cld_vec *anchor) {
    static const struct {
        const char *name;
        cld_vec anchor;
    } anchors[] = {
        {"topleft", {0, 0}},    {"top", {0.5, 0}},      {"topright", {1, 0}},
        {"left", {0, 0.5}},     {"center", {0.5, 0.5}}, {"right", {1, 0.5}},
        {"bottomleft", {0, 1}}, {"bottom", {0.5, 1}},   {"bottomright", {1, 1}},
    };
    error_info *err = map->err;
    const char *name = "unspecified";
    if (!field_text(json, "objectalignment", &name, err)) {
        return false;
    }
    if (strcasecmp(name, "unspecified") == 0) {
        name = map->grid.orientation == ISOMETRIC ? "bottom" : "bottomleft";
    }
    for (size_t i = 0; i < sizeof anchors / sizeof *anchors; i++) {
        if (strcasecmp(name, anchors[i].name) == 0) {
            *anchor = anchors[i].anchor;
            return true;
        }
    }
    return FAIL_AT(err, field(json, "objectalignment"), "objectalignment \"%.40s\" is unknown",
                   name);
}

/* A size of 0 is one that Tiled didn't know, and leaves `size` unchanged. */
static bool read_size(const cJSON *json, const char *width_key, const char *height_key,
                      cld_vec *size, error_info *err) {
    int64_t width = 0;
    int64_t height = 0;
    if (!field_integer(json, width_key, 0, INT32_MAX, &width, err) ||
        !field_integer(json, height_key, 0, INT32_MAX, &height, err)) {
        return false;
    }
    size->x = width > 0 ? (double)width : size->x;
    size->y = height > 0 ? (double)height : size->y;
    return true;
}

/* Old tilesets don't say how many tiles they have, but their image does. */
static bool read_tile_count(const cJSON *json, tiled_tileset *tileset, error_info *err) {
    cld_vec image = {0, 0};
    int64_t margin = 0;
    int64_t spacing = 0;
    if (!read_size(json, "imagewidth", "imageheight", &image, err) ||
        !field_integer(json, "margin", 0, INT32_MAX, &margin, err) ||
        !field_integer(json, "spacing", 0, INT32_MAX, &spacing, err)) {
        return false;
    }
    double columns =
        (image.x + (double)(spacing - margin)) / (tileset->plain.size.x + (double)spacing);
    double rows =
        (image.y + (double)(spacing - margin)) / (tileset->plain.size.y + (double)spacing);
    tileset->tile_count = GID_ID_MASK;
    if (columns >= 1 && rows >= 1) {
        tileset->tile_count = (int64_t)fmin(floor(columns) * floor(rows), GID_ID_MASK);
    }
    return field_integer(json, "tilecount", 0, GID_ID_MASK, &tileset->tile_count, err);
}

static bool read_collision_shapes(tiled_map *map, const char *path, const tiled_tileset *tileset,
                                  const cJSON *json, tiled_tile *tile) {
    const cJSON *list = NULL;
    if (!field_objects(field(json, "objectgroup"), "objects", &list, map->err) ||
        !import_spend(map->ctx, json_count(list), sizeof(tiled_object))) {
        return false;
    }
    tiled_object *shapes = import_alloc(map->ctx, json_count(list), sizeof *shapes);
    if (shapes == NULL) {
        return false;
    }
    tile->shapes = shapes;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        tiled_object *shape = &shapes[tile->shape_count];
        bool is_tile = field(item, "gid") != NULL;
        if (!is_tile && !tiled_read_object(map, &(tiled_scope){.path = path}, item, shape)) {
            return false;
        }
        if (shape->missing_template != NULL) {
            *map->err = *shape->missing_template;
            return false;
        }
        if (!is_tile && shape->type != OBJECT_TILE && tiled_has_geometry(shape)) {
            tile->shape_count++;
        } else {
            report_warning(
                &map->ctx->report, 0,
                "tileset \"%.255s\", tile %u: a collision object that is text, a tile or "
                "has no points is skipped; delete it",
                tileset->name, tile->id);
        }
    }
    return true;
}

/* Before Tiled 1.2, `tiles` and `tileproperties` were objects with the ids for keys. */
static bool read_tile_id(const cJSON *json, uint32_t *id, error_info *err) {
    double key = 0;
    if (json->string == NULL) {
        int64_t whole = 0;
        bool read = field_require(json, "id", err) &&
                    field_integer(json, "id", 0, GID_ID_MASK, &whole, err);
        *id = (uint32_t)whole;
        return read;
    }
    if (!number_from_text(json->string, &key) || key < 0 || key > GID_ID_MASK) {
        return FAIL_AT(err, json, "\"%.40s\" is not a tile's id", json->string);
    }
    *id = (uint32_t)key;
    return true;
}

static bool read_tile(tiled_map *map, const char *path, const tiled_tileset *tileset,
                      const cJSON *json, tiled_tile *tile) {
    error_info *err = map->err;
    /* In a collection each tile has an image, and `width` and `height` choose a piece of it. */
    return read_tile_id(json, &tile->id, err) &&
           read_size(json, "imagewidth", "imageheight", &tile->size, err) &&
           read_size(json, "width", "height", &tile->size, err) &&
           tiled_read_class(json, &tile->class_name, err) &&
           tiled_read_properties(map, field(json, "properties"), &tile->properties) &&
           read_collision_shapes(map, path, tileset, json, tile);
}

static int by_id(const void *a, const void *b) {
    uint32_t first = ((const tiled_tile *)a)->id;
    uint32_t second = ((const tiled_tile *)b)->id;
    return (first > second) - (first < second);
}

static tiled_tile *find_tile(const tiled_tileset *tileset, uint32_t id) {
    tiled_tile key;
    key.id = id;
    return bsearch(&key, tileset->tiles, tileset->described, sizeof key, by_id);
}

static bool sort_tiles(tiled_tileset *tileset, const cJSON *json, error_info *err) {
    qsort(tileset->tiles, tileset->described, sizeof *tileset->tiles, by_id);
    for (size_t i = 1; i < tileset->described; i++) {
        if (tileset->tiles[i].id == tileset->tiles[i - 1].id) {
            return FAIL_AT(err, json, "the tileset describes tile %u twice", tileset->tiles[i].id);
        }
    }
    return true;
}

static bool read_old_tile_properties(tiled_map *map, const cJSON *by_tile, tiled_tileset *tileset) {
    size_t count = tileset->described;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, by_tile) {
        uint32_t id = 0;
        if (!read_tile_id(item, &id, map->err)) {
            return false;
        }
        tiled_tile *tile = find_tile(tileset, id);
        if (tile == NULL) {
            tile = &tileset->tiles[count++];
            *tile = tileset->plain;
            tile->id = id;
        }
        if (!tiled_read_properties(map, item, &tile->properties)) {
            return false;
        }
    }
    tileset->described = count;
    return true;
}

static bool read_tiles(tiled_map *map, const char *path, const cJSON *json,
                       tiled_tileset *tileset) {
    const cJSON *list = field(json, "tiles");
    const cJSON *old_properties = field(json, "tileproperties");
    if (!cJSON_IsObject(list) && !field_objects(json, "tiles", &list, map->err)) {
        return false;
    }
    size_t count = json_count(list) + json_count(old_properties);
    if (!import_spend(map->ctx, count, sizeof(tiled_tile))) {
        return false;
    }
    tileset->tiles = import_alloc(map->ctx, count, sizeof(tiled_tile));
    if (tileset->tiles == NULL) {
        return false;
    }
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        tiled_tile *tile = &tileset->tiles[tileset->described++];
        *tile = tileset->plain;
        if (!read_tile(map, path, tileset, item, tile)) {
            return false;
        }
    }
    return sort_tiles(tileset, json, map->err) &&
           read_old_tile_properties(map, old_properties, tileset) &&
           sort_tiles(tileset, json, map->err);
}

static bool read_shape_grid(const cJSON *json, tiled_tileset *tileset, error_info *err) {
    const cJSON *grid = field(json, "grid");
    if (!field_is(grid, "orientation", "isometric")) {
        return true;
    }
    tileset->isometric_cell = tileset->plain.size;
    return read_size(grid, "width", "height", &tileset->isometric_cell, err);
}

static void *read_tileset(void *user, const char *path, const cJSON *json) {
    tiled_map *map = user;
    error_info *err = map->err;
    tiled_tileset *tileset = import_alloc(map->ctx, 1, sizeof *tileset);
    if (tileset == NULL) {
        return NULL;
    }
    *tileset = (tiled_tileset){.name = "",
                               .fit_grid = field_is(json, "tilerendersize", "grid"),
                               .keep_aspect = field_is(json, "fillmode", "preserve-aspect-fit"),
                               .plain = {.size = map->grid.cell, .class_name = ""}};
    bool read = field_text(json, "name", &tileset->name, err) &&
                read_size(json, "tilewidth", "tileheight", &tileset->plain.size, err) &&
                field_number(field(json, "tileoffset"), "x", &tileset->offset.x, err) &&
                field_number(field(json, "tileoffset"), "y", &tileset->offset.y, err) &&
                read_anchor(map, json, &tileset->anchor) && read_tile_count(json, tileset, err) &&
                read_shape_grid(json, tileset, err) && read_tiles(map, path, json, tileset);
    return read ? tileset : NULL;
}

/* Tiled opens a map whose tileset is gone. Whether that is an error here depends on where its tiles
 * are used, so the error is kept for later. */
static tiled_tileset *read_external(tiled_map *map, const tiled_scope *scope, const cJSON *link) {
    import_context *ctx = map->ctx;
    tiled_tileset *tileset =
        import_follow_link(ctx, scope->path, link, DOCUMENT_TILESET, read_tileset, map);
    const error_info *saved =
        tileset == NULL ? import_defer_missing_link(ctx, scope->path, link) : NULL;
    if (saved == NULL) {
        return tileset;
    }
    map->missing_tileset = map->missing_tileset != NULL ? map->missing_tileset : saved;
    tileset = read_tileset(map, scope->path, &(cJSON){.type = cJSON_Object});
    if (tileset != NULL) {
        tileset->missing = true;
    }
    return tileset;
}

static int by_first_gid(const void *a, const void *b) {
    uint32_t first = ((const tiled_tileset_use *)a)->first_gid;
    uint32_t second = ((const tiled_tileset_use *)b)->first_gid;
    return (first > second) - (first < second);
}

bool tiled_read_tilesets(tiled_map *map, const cJSON *first, size_t count, tiled_scope *scope) {
    tiled_tileset_use *uses = import_alloc(map->ctx, count, sizeof *uses);
    if (uses == NULL) {
        return false;
    }
    const cJSON *json = first;
    for (size_t i = 0; i < count; i++, json = json->next) {
        int64_t first_gid = 1;
        if ((i > 0 && !field_require(json, "firstgid", map->err)) ||
            !field_integer(json, "firstgid", 1, GID_ID_MASK, &first_gid, map->err)) {
            return false;
        }
        const cJSON *link = field(json, "source");
        uses[i].first_gid = (uint32_t)first_gid;
        uses[i].tileset =
            link != NULL ? read_external(map, scope, link) : read_tileset(map, scope->path, json);
        if (uses[i].tileset == NULL) {
            return false;
        }
    }
    qsort(uses, count, sizeof *uses, by_first_gid);
    /* An empty tileset shares its first gid with the next, and has nothing to find. */
    scope->uses = uses;
    for (size_t i = 0; i < count; i++) {
        if (uses[i].tileset->tile_count == 0 && uses[i].tileset->described == 0) {
            continue;
        }
        if (scope->use_count > 0 && uses[scope->use_count - 1].first_gid == uses[i].first_gid) {
            return FAIL_AT(map->err, first, "two tilesets have the firstgid %u", uses[i].first_gid);
        }
        uses[scope->use_count++] = uses[i];
    }
    return true;
}

bool tiled_find_cell(const tiled_scope *scope, uint32_t gid, tiled_cell *cell, error_info *err) {
    uint32_t number = gid & GID_ID_MASK;
    size_t low = 0;
    size_t high = scope->use_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (scope->uses[middle].first_gid <= number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0) {
        return FAIL(err, ERROR_BAD_FILE, "gid %u belongs to no tileset", number);
    }
    tiled_tileset *tileset = scope->uses[low - 1].tileset;
    uint32_t id = number - scope->uses[low - 1].first_gid;
    tiled_tile *tile = find_tile(tileset, id);
    *cell = (tiled_cell){.tileset = tileset,
                         .tile = tile != NULL ? tile : &tileset->plain,
                         .id = id,
                         .flips = gid >> GID_FLAG_SHIFT,
                         .stale = tile == NULL && id >= tileset->tile_count};
    return true;
}

void tiled_warn_stale(tiled_map *map, const cJSON *json, const char *user, const tiled_cell *cell) {
    report_warning(&map->ctx->report, json_line(json),
                   "\"%s\" uses tile %u of " QUOTED ", which is past that tileset's end and counts "
                   "as a plain tile; erase it, or save the tileset again if its image has grown",
                   user, cell->id, cell->tileset->name);
}
