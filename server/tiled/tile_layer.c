/* Turns a tile layer into compound colliders: merged full cells, and the shapes of other tiles. */
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "core/base/aabb.h"
#include "server/base/text.h"
#include "server/import/tile_data.h"
#include "server/tiled/model.h"

/* One collision shape of a tile, or the whole cell for a tile that has none. */
typedef struct tile_part {
    cld_part part; /* relative to the cell's corner; it has no shape if it is a cell that merges */
    level_traits traits;
    const char *class_name;
    /* What the layer being built does with it. */
    part_group *group;
    cell_kind *kind; /* if it is a cell that merges */
} tile_part;

/* The parts of a tile with one combination of flips. Layers share the geometry. */
typedef struct tile_parts {
    const tiled_layer *layer; /* the one that they were last classified for */
    bool solid;               /* by the tileset alone */
    size_t count;
    size_t kept; /* the first so many are not skipped in that layer */
    size_t rule; /* that the report counts the tile under there */
    tile_part items[];
} tile_parts;

/* A chunk of an infinite layer, or all of a finite one. */
typedef struct chunk {
    int64_t x, y, width, height;
    const cJSON *json;
} chunk;

/* A direct-mapped cache of the gids met in one pass over a layer. */
enum { CACHED_GIDS = 256 };
typedef struct cached_gid {
    uint32_t gid;
    const tile_parts *parts;
} cached_gid;

typedef struct layer_builder {
    tiled_map *map;
    const tiled_scope *scope;
    const tiled_layer *layer;
    layer_rules rules;
    compound_builder compounds;
    chunk *chunks;
    size_t chunk_count;
    cached_gid cache[CACHED_GIDS];
    bool uses_missing_tileset, warned_of_stale, warned_of_misfit;
} layer_builder;

static bool fills_cell(const tiled_grid *grid, const cld_part *part) {
    cld_shape_def def = cld_shape_describe(part->shape);
    return grid->orientation == ORTHOGONAL && def.type == CLD_RECT && def.width == grid->cell.x &&
           def.height == grid->cell.y && part->pose.x == 0 && part->pose.y == 0;
}

static bool make_whole_cell(tiled_map *map, const tiled_tile *tile, tile_part *item) {
    item->part.label = text_is_name(tile->class_name) ? tile->class_name : NULL;
    if (!tiled_is_staggered(&map->grid)) {
        return true;
    }
    cld_vec corners[6];
    size_t count = tiled_cell_outline(&map->grid, corners);
    item->part.shape = import_shape(
        map->ctx, &(cld_shape_def){.type = CLD_POLYGON, .points = corners, .point_count = count});
    return item->part.shape != NULL;
}

static bool make_shape_part(tiled_map *map, const tiled_cell *cell, const tiled_object *shape,
                            tile_part *item) {
    affine transform = tiled_cell_transform(map, cell);
    const char *data = item->part.data;
    if (!tiled_tile_part(map, cell, shape, &transform, &item->part)) {
        return false;
    }
    item->part.data = data;
    item->part.shape = fills_cell(&map->grid, &item->part) ? NULL : item->part.shape;
    item->class_name = shape->class_name[0] != '\0' ? shape->class_name : item->class_name;
    item->traits =
        traits_inherit(traits_of(map->ctx, shape->class_name, shape->properties), item->traits);
    const cJSON *properties = shape->properties;
    return properties == NULL ||
           (tiled_inherit_properties(map, cell->tile->properties, &properties) &&
            import_data(map->ctx, properties, &item->part.data));
}

static tile_parts *make_parts(tiled_map *map, const tiled_cell *cell) {
    const tiled_tile *tile = cell->tile;
    size_t count = tile->shape_count > 0 ? tile->shape_count : 1;
    tile_parts *parts = import_alloc(map->ctx, 1, sizeof *parts + count * sizeof(tile_part));
    tile_part common = {.traits = traits_of(map->ctx, tile->class_name, tile->properties),
                        .class_name = tile->class_name};
    if (parts == NULL || !import_data(map->ctx, tile->properties, &common.part.data)) {
        return NULL;
    }
    for (; parts->count < count; parts->count++) {
        tile_part *item = &parts->items[parts->count];
        *item = common;
        if (!(tile->shape_count > 0 ? make_shape_part(map, cell, &tile->shapes[parts->count], item)
                                    : make_whole_cell(map, tile, item))) {
            return NULL;
        }
        parts->solid |= rules_tileset_says_solid(item->traits, tile->shape_count > 0);
    }
    return parts;
}

static tile_parts *find_parts(layer_builder *build, uint32_t gid, tiled_cell *cell) {
    if (!tiled_find_cell(build->scope, gid, cell, build->map->err)) {
        return NULL;
    }
    tile_parts **cached = &cell->tile->parts[cell->flips];
    if (*cached == NULL) {
        *cached = make_parts(build->map, cell);
    }
    return *cached;
}

static bool assign_part(layer_builder *build, level_decision decision, tile_part *item) {
    item->part.one_way = decision.one_way ? SCREEN_UP : ORIGIN;
    item->group = builder_group(&build->compounds, decision.role, item->class_name);
    if (item->group == NULL || item->part.shape != NULL) {
        return item->group != NULL;
    }
    item->kind = builder_kind(&build->compounds, item->group, item->part);
    return item->kind != NULL;
}

static bool classify(layer_builder *build, const tiled_tile *tile, tile_parts *parts) {
    import_context *ctx = build->map->ctx;
    item_kind kind = tile->shape_count > 0 ? ITEM_TILE_SHAPE : ITEM_TILE;
    level_decision first = {0};
    parts->layer = build->layer;
    parts->kept = 0;
    for (size_t i = 0; i < parts->count; i++) {
        tile_part item = parts->items[i];
        level_decision decision = rules_decide(ctx, kind, item.traits, &build->rules);
        tiled_note_class(build->map, decision.rule, item.class_name);
        first = i == 0 || decision.role < first.role ? decision : first;
        if (decision.role != ROLE_SKIP) {
            if (!assign_part(build, decision, &item)) {
                return false;
            }
            parts->items[i] = parts->items[parts->kept];
            parts->items[parts->kept++] = item;
        }
    }
    parts->rule = first.rule;
    return import_spend(ctx, parts->count, sizeof(tile_part));
}

static void warn_of_misfit(layer_builder *build, const tiled_cell *cell) {
    const tiled_tileset *tileset = cell->tileset;
    const tiled_grid *grid = &build->map->grid;
    bool resized = !tileset->fit_grid && !vec_equal(cell->tile->size, grid->cell);
    if (!build->warned_of_misfit && grid->orientation == ORTHOGONAL &&
        cell->tile->shape_count == 0 && (resized || !vec_equal(tileset->offset, ORIGIN))) {
        build->warned_of_misfit = true;
        report_warning(&build->map->ctx->report, json_line(build->layer->json),
                       "tile layer \"%s\": tile %u of " QUOTED " is not drawn over exactly its "
                       "cell, but fills just that; give such tiles collision shapes",
                       build->layer->name, cell->id, tileset->name);
    }
}

/* The parts of a gid, classified for this layer. */
static const tile_parts *prepare_gid(layer_builder *build, uint32_t gid) {
    tiled_cell cell;
    tile_parts *parts = find_parts(build, gid, &cell);
    if (parts == NULL || (parts->layer != build->layer && !classify(build, cell.tile, parts))) {
        return NULL;
    }
    build->uses_missing_tileset |= cell.tileset->missing;
    if (cell.stale && !build->warned_of_stale) {
        build->warned_of_stale = true;
        tiled_warn_stale(build->map, build->layer->json, build->layer->name, &cell);
    }
    if (parts->kept > 0) {
        warn_of_misfit(build, &cell);
    }
    return parts;
}

/* Corners are whole or half pixels, so neighbours meet exactly. */
static bool place_part(layer_builder *build, const tile_part *item, int64_t x, int64_t y) {
    if (item->part.shape == NULL) {
        return builder_add_cell(&build->compounds, item->kind, x, y);
    }
    return builder_add_copy(&build->compounds, item->group, &item->part,
                            tiled_cell_corner(&build->map->grid, x, y));
}

static bool place_tile(layer_builder *build, const tile_parts *parts, int64_t x, int64_t y) {
    tiled_map *map = build->map;
    cld_vec at = {(double)x, (double)y};
    map->used_cells = bounds_join(map->used_cells, (cld_bounds){at, {at.x + 1, at.y + 1}});
    tally_add(&map->tally, parts->rule);
    for (size_t i = 0; i < parts->kept; i++) {
        if (!place_part(build, &parts->items[i], x, y)) {
            return false;
        }
    }
    return true;
}

/* With `survey`, only sets `has_solid_tiles`. Otherwise adds the chunk's tiles. */
static bool scan_chunk(layer_builder *build, const chunk *area, const uint32_t *gid, bool survey) {
    for (int64_t y = area->y; y < area->y + area->height; y++) {
        for (int64_t x = area->x; x < area->x + area->width; x++, gid++) {
            if ((*gid & GID_ID_MASK) == 0) {
                continue;
            }
            cached_gid *known = &build->cache[*gid % CACHED_GIDS];
            if (known->gid != *gid) {
                known->gid = *gid;
                known->parts =
                    survey ? find_parts(build, *gid, &(tiled_cell){0}) : prepare_gid(build, *gid);
            }
            const tile_parts *parts = known->parts;
            if (parts == NULL) {
                error_prefix(build->map->err, "cell (%" PRId64 ", %" PRId64 "): ", x, y);
                return error_at_line(build->map->err, area->json);
            }
            if (survey) {
                build->rules.has_solid_tiles |= parts->solid;
            } else if (!place_tile(build, parts, x, y)) {
                return false;
            }
        }
    }
    return true;
}

static bool scan_chunks(layer_builder *build, const uint32_t *gids, bool survey) {
    memset(build->cache, 0, sizeof build->cache);
    for (const chunk *area = build->chunks; area < build->chunks + build->chunk_count; area++) {
        if (!scan_chunk(build, area, gids, survey)) {
            return false;
        }
        gids += area->width * area->height;
    }
    return true;
}

static bool read_encoding(const cJSON *layer, tile_encoding *encoding, error_info *err) {
    const char *text = "";
    const char *compression = "";
    if (!field_text(layer, "encoding", &text, err) ||
        !field_text(layer, "compression", &compression, err)) {
        return false;
    }
    if (text[0] == '\0' || strcasecmp(text, "csv") == 0) {
        *encoding = TILES_CSV;
    } else if (strcasecmp(text, "base64") != 0) {
        return FAIL_AT(err, layer, "the encoding \"%.40s\" is unknown; use csv or base64", text);
    } else if (compression[0] == '\0') {
        *encoding = TILES_BASE64;
    } else if (strcasecmp(compression, "zlib") == 0 || strcasecmp(compression, "gzip") == 0) {
        *encoding = TILES_ZLIB;
    } else if (strcasecmp(compression, "zstd") == 0) {
        *encoding = TILES_ZSTD;
    } else {
        return FAIL_AT(err, layer,
                       "the compression \"%.40s\" is unknown; use zlib, gzip, zstd or none",
                       compression);
    }
    return true;
}

static bool read_chunk(tiled_map *map, const cJSON *json, chunk *area) {
    error_info *err = map->err;
    *area = (chunk){.json = json};
    return field_require(json, "width", err) && field_require(json, "height", err) &&
           field_integer(json, "x", INT32_MIN, INT32_MAX, &area->x, err) &&
           field_integer(json, "y", INT32_MIN, INT32_MAX, &area->y, err) &&
           field_integer(json, "width", 1, INT32_MAX, &area->width, err) &&
           field_integer(json, "height", 1, INT32_MAX, &area->height, err) &&
           tile_data_admit(map->ctx, json, area->width, area->height);
}

/* An infinite map's layer with nothing on it has no chunks, and in XML no sign of being infinite.
 * Tiled also reads an empty <data> in a finite map, but never writes one. */
static size_t count_unlisted_chunks(tiled_map *map, const tiled_layer *layer) {
    const cJSON *data = field(layer->json, "data");
    const char *text = cJSON_GetStringValue(data);
    if (text == NULL || text[strspn(text, " \t\r\n")] != '\0') {
        return data == NULL && map->grid.infinite ? 0 : 1;
    }
    if (!map->grid.infinite) {
        report_warning(&map->ctx->report, json_line(layer->json),
                       "tile layer \"%s\" has no data, and counts as empty; save the map in Tiled",
                       layer->name);
    }
    return 0;
}

static bool read_chunks(layer_builder *build) {
    tiled_map *map = build->map;
    const cJSON *json = build->layer->json;
    const cJSON *list = NULL;
    if (!field_objects(json, "chunks", &list, map->err)) {
        return false;
    }
    build->chunk_count = list != NULL ? json_count(list) : count_unlisted_chunks(map, build->layer);
    build->chunks = import_alloc(map->ctx, build->chunk_count, sizeof(chunk));
    const cJSON *item = list != NULL ? list->child : json;
    for (size_t i = 0; build->chunks != NULL && i < build->chunk_count; i++, item = item->next) {
        if (!read_chunk(map, item, &build->chunks[i])) {
            return false;
        }
    }
    return build->chunks != NULL;
}

/* Gives those of all the chunks, end to end. The caller frees them, also on failure. */
static bool read_gids(layer_builder *build, uint32_t **all) {
    import_context *ctx = build->map->ctx;
    size_t cells_before = ctx->cells;
    tile_encoding encoding = TILES_CSV;
    if (!read_encoding(build->layer->json, &encoding, ctx->err) || !read_chunks(build)) {
        return false;
    }
    uint32_t *gids = *all = calloc(ctx->cells - cells_before + 1, sizeof *gids);
    if (gids == NULL) {
        return FAIL_MEMORY(ctx->err);
    }
    for (const chunk *area = build->chunks; area < build->chunks + build->chunk_count; area++) {
        size_t count = (size_t)(area->width * area->height);
        if (!tile_data_decode(area->json, "data", encoding, gids, count, ctx->err)) {
            return false;
        }
        gids += count;
    }
    return true;
}

/* In a layer that collides, tiles from a missing tileset would be holes or the wrong shapes. */
static bool check_tilesets(const layer_builder *build) {
    if (build->uses_missing_tileset && build->compounds.groups.count > 0) {
        *build->map->err = *build->map->missing_tileset;
        return false;
    }
    return true;
}

bool tiled_add_tile_layer(tiled_map *map, const tiled_scope *scope, const tiled_layer *layer,
                          cld_collider base) {
    layer_builder build = {.map = map,
                           .scope = scope,
                           .layer = layer,
                           .rules = layer->rules,
                           .compounds = {.ctx = map->ctx,
                                         .grid = map->grid.lattice,
                                         .main_role = rules_main_role(map->ctx, &layer->rules),
                                         .reports = true}};
    uint32_t *gids = NULL;
    bool added = read_gids(&build, &gids) &&
                 (!rules_need_survey(&layer->rules) || scan_chunks(&build, gids, true)) &&
                 scan_chunks(&build, gids, false) && check_tilesets(&build);
    free(gids);
    added = added && tally_report_layer(&map->tally, "tile layer", layer->name) &&
            import_data(map->ctx, layer->properties, &base.data) &&
            builder_finish(&build.compounds, layer->json, &base);
    builder_free(&build.compounds);
    return added;
}
