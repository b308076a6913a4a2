/* A tile layer as one compound: merged rectangles for full cells, and the shapes of other tiles. */
#include <inttypes.h>
#include <stdlib.h>

#include "server/tiled/model.h"

enum {
    MAX_MAP_TILES = MAX_FILE_BYTES / sizeof(uint32_t),
    /* Chunks share a grid, and so merge, while it is at most this many times their own area. */
    MAX_GRID_SPARSENESS = 8,
    /* Merged rectangles up to this many cells each way share their shapes. */
    SHARED_BLOCK_SIDE = 32,
};

/* What a flipped tile adds to a layer, relative to the top left of its cell. */
typedef struct tiled_stamp {
    bool full; /* exactly the cell, which merges with its neighbours */
    size_t part_count;
    cld_part parts[];
} tiled_stamp;

/* A rectangle of cells: a chunk of an infinite layer, all of a finite one, or a grid over some. */
typedef struct patch {
    int64_t x, y, width, height;
    const cJSON *json;
} patch;

typedef struct builder {
    tiled_map *map;
    const tiled_scope *scope;
    const tiled_layer *layer;
    tiled_layer_shape *built;
    tiled_encoding encoding;
    buffer parts;
    patch area;    /* what `full` covers */
    uint8_t *full; /* a cld_grid's bits */
    bool met_sensor, met_misfit;
    cld_shape *blocks[SHARED_BLOCK_SIDE][SHARED_BLOCK_SIDE];
} builder;

static bool fills_cell(const cld_part *part, cld_vec cell) {
    cld_shape_def def = cld_shape_describe(part->shape);
    return def.type == CLD_RECT && def.width == cell.x && def.height == cell.y &&
           part->pose.x == 0 && part->pose.y == 0 && part->label == NULL;
}

static tiled_stamp *make_stamp(tiled_map *map, const tiled_cell *cell) {
    buffer parts = {0};
    tiled_stamp *stamp = NULL;
    cld_vec size = cell->tileset->fit_grid ? map->cell : cell->tile->size;
    if (tiled_tile_parts(map, cell, (cld_vec){0, map->cell.y}, size, &parts)) {
        stamp = import_alloc(map->ctx, 1, sizeof *stamp + parts.length);
    }
    if (stamp != NULL && parts.bytes != NULL) {
        memcpy(stamp->parts, parts.bytes, parts.length);
        stamp->part_count = parts.length / sizeof(cld_part);
        stamp->full = stamp->part_count == 1 && fills_cell(&stamp->parts[0], map->cell);
    }
    buffer_free(&parts);
    return stamp;
}

static void warn_of_tile(builder *build, const tiled_cell *cell) {
    const tiled_tileset *tileset = cell->tileset;
    const tiled_tile *tile = cell->tile;
    report *out = &build->map->ctx->report;
    if (!build->met_sensor && tile->properties.sensor && !build->layer->properties.sensor) {
        build->met_sensor = true;
        report_warning(
            out, json_line(build->layer->json),
            "tile layer \"%s\": tile %u of \"%.255s\" is marked as a sensor, but a layer "
            "is one collider; move such tiles to a layer that is a sensor",
            build->layer->name, cell->id, tileset->name);
    }
    bool resized = !tileset->fit_grid &&
                   (tile->size.x != build->map->cell.x || tile->size.y != build->map->cell.y);
    bool shifted = tileset->offset.x != 0 || tileset->offset.y != 0;
    if (!build->met_misfit && tile->shape_count == 0 && (resized || shifted)) {
        build->met_misfit = true;
        report_warning(
            out, json_line(build->layer->json),
            "tile layer \"%s\": tile %u of \"%.255s\" is not drawn over exactly its cell, "
            "but fills just that; give such tiles collision shapes",
            build->layer->name, cell->id, tileset->name);
    }
}

/* The stamp of a gid that is not empty; NULL for a tile that is not solid. */
static bool find_stamp(builder *build, uint32_t gid, const tiled_stamp **stamp) {
    static const tiled_stamp full_cell = {.full = true};
    tiled_cell cell;
    if (!tiled_find_cell(build->scope, gid, &cell, build->map->err)) {
        return false;
    }
    tiled_tile *tile = cell.tile;
    *stamp = tile->properties.solid || build->layer->properties.solid ? &full_cell : NULL;
    if (tile->shape_count > 0) {
        if (tile->stamps[cell.flips] == NULL) {
            tile->stamps[cell.flips] = make_stamp(build->map, &cell);
        }
        *stamp = tile->stamps[cell.flips];
        if (*stamp == NULL) {
            return false;
        }
    }
    if (*stamp != NULL) {
        warn_of_tile(build, &cell);
    }
    return true;
}

/* Cell sizes are whole numbers, so neighbours meet exactly. */
static bool add_at(builder *build, cld_part part, int64_t x, int64_t y) {
    part.pose.x += (double)x * build->map->cell.x;
    part.pose.y += (double)y * build->map->cell.y;
    return import_add_part(build->map->ctx, &build->parts, part);
}

static bool add_stamp(builder *build, const tiled_stamp *stamp, int64_t x, int64_t y) {
    build->built->solid_tiles++;
    if (stamp->full) {
        size_t bit = (size_t)((y - build->area.y) * build->area.width + (x - build->area.x));
        build->full[bit / 8] |= (uint8_t)(1U << bit % 8);
        return true;
    }
    for (size_t i = 0; i < stamp->part_count; i++) {
        if (!add_at(build, stamp->parts[i], x, y)) {
            return false;
        }
    }
    return true;
}

static bool add_gids(builder *build, const patch *chunk, const uint32_t *gid) {
    uint32_t last = 0;
    const tiled_stamp *stamp = NULL;
    for (int64_t y = chunk->y; y < chunk->y + chunk->height; y++) {
        for (int64_t x = chunk->x; x < chunk->x + chunk->width; x++, gid++) {
            if ((*gid & GID_ID_MASK) == 0) {
                continue;
            }
            build->built->tiles++;
            if (*gid != last && !find_stamp(build, *gid, &stamp)) {
                error_prefix(build->map->err, "cell (%" PRId64 ", %" PRId64 "): ", x, y);
                return error_at_line(build->map->err, chunk->json);
            }
            last = *gid;
            if (stamp != NULL && !add_stamp(build, stamp, x, y)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_chunk(builder *build, const patch *chunk) {
    size_t count = (size_t)(chunk->width * chunk->height);
    uint32_t *gids = calloc(count + 1, sizeof *gids);
    if (gids == NULL) {
        return FAIL_MEMORY(build->map->err);
    }
    bool added = tiled_decode_tiles(build->encoding, chunk->json, gids, count, build->map->err) &&
                 add_gids(build, chunk, gids);
    free(gids);
    return added;
}

/* CLD_INVALID stands for any fault, which is set. */
static cld_status add_block(void *user, cld_block block) {
    builder *build = user;
    cld_shape *unshared = NULL;
    bool small = block.columns <= SHARED_BLOCK_SIDE && block.rows <= SHARED_BLOCK_SIDE;
    cld_shape **shape = small ? &build->blocks[block.rows - 1][block.columns - 1] : &unshared;
    if (*shape == NULL) {
        cld_shape_def def = {.type = CLD_RECT,
                             .width = block.columns * build->map->cell.x,
                             .height = block.rows * build->map->cell.y};
        *shape = import_shape(build->map->ctx, &def);
    }
    bool added = *shape != NULL && add_at(build, (cld_part){.shape = *shape},
                                          build->area.x + block.column, build->area.y + block.row);
    return added ? CLD_OK : CLD_INVALID;
}

static bool add_area(builder *build, patch area, const patch *chunks, size_t count) {
    cld_grid grid = {.columns = (size_t)area.width, .rows = (size_t)area.height};
    build->area = area;
    grid.bits = build->full = calloc(grid.columns * grid.rows / 8 + 1, 1);
    bool added = build->full != NULL || FAIL_MEMORY(build->map->err);
    for (size_t i = 0; added && i < count; i++) {
        added = add_chunk(build, &chunks[i]);
    }
    if (added) {
        cld_status status = cld_grid_merge(&grid, NULL, add_block, build);
        added = status != CLD_INVALID && succeeded(status, build->map->err);
    }
    free(build->full);
    return added;
}

static patch cover(patch a, patch b) {
    int64_t right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    int64_t bottom = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    patch both = {.x = a.x < b.x ? a.x : b.x, .y = a.y < b.y ? a.y : b.y};
    both.width = right - both.x;
    both.height = bottom - both.y;
    return both;
}

/* Moves the chunks that begin in the first half of the area to the front, and counts them. */
static size_t split(patch area, patch *chunks, size_t count) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        patch chunk = chunks[i];
        if (area.width >= area.height ? chunk.x < area.x + area.width / 2
                                      : chunk.y < area.y + area.height / 2) {
            chunks[i] = chunks[front];
            chunks[front++] = chunk;
        }
    }
    return front > 0 && front < count ? front : count / 2;
}

/* Chunks can be millions of cells apart, so each cluster of them gets a grid of its own. */
static bool add_chunks(builder *build, patch *chunks, size_t count) {
    patch area = chunks[0];
    double filled = 0;
    for (size_t i = 0; i < count; i++) {
        area = cover(area, chunks[i]);
        filled += (double)(chunks[i].width * chunks[i].height);
    }
    if (count == 1 || (double)area.width * (double)area.height <= filled * MAX_GRID_SPARSENESS) {
        return add_area(build, area, chunks, count);
    }
    size_t front = split(area, chunks, count);
    return add_chunks(build, chunks, front) && add_chunks(build, chunks + front, count - front);
}

static bool read_patch(tiled_map *map, const cJSON *json, patch *chunk) {
    error_info *err = map->err;
    *chunk = (patch){.json = json};
    if (!field_require(json, "width", err) || !field_require(json, "height", err) ||
        !field_integer(json, "x", INT32_MIN, INT32_MAX, &chunk->x, err) ||
        !field_integer(json, "y", INT32_MIN, INT32_MAX, &chunk->y, err) ||
        !field_integer(json, "width", 1, INT32_MAX, &chunk->width, err) ||
        !field_integer(json, "height", 1, INT32_MAX, &chunk->height, err)) {
        return false;
    }
    if (chunk->width * chunk->height > (int64_t)(MAX_MAP_TILES - map->tiles_known)) {
        return FAIL_AT(err, json,
                       "with these %" PRId64 " x %" PRId64 " tiles the map is larger than the "
                       "limit of %d MiB after decompression",
                       chunk->width, chunk->height, MAX_FILE_BYTES / MIB);
    }
    map->tiles_known += (size_t)(chunk->width * chunk->height);
    return true;
}

/* An infinite map's layer with nothing on it has no chunks, and in XML no sign of being one. */
static bool is_blank(const tiled_map *map, const cJSON *layer) {
    const cJSON *data = field(layer, "data");
    const char *text = cJSON_GetStringValue(data);
    return map->infinite &&
           (data == NULL || (text != NULL && text[strspn(text, " \t\r\n")] == '\0'));
}

static bool add_layer(builder *build) {
    tiled_map *map = build->map;
    const cJSON *json = build->layer->json;
    const cJSON *list = NULL;
    if (!tiled_read_encoding(json, &build->encoding, map->err) ||
        !field_objects(json, "chunks", &list, map->err)) {
        return false;
    }
    size_t count = list != NULL ? json_count(list) : !is_blank(map, json);
    patch *chunks = import_alloc(map->ctx, count, sizeof *chunks);
    if (chunks == NULL) {
        return false;
    }
    const cJSON *item = list != NULL ? list->child : json;
    for (size_t i = 0; i < count; i++, item = item->next) {
        if (!read_patch(map, item, &chunks[i])) {
            return false;
        }
    }
    return count == 0 || add_chunks(build, chunks, count);
}

bool tiled_build_layer(tiled_map *map, const tiled_scope *scope, const tiled_layer *layer,
                       tiled_layer_shape *built) {
    *built = (tiled_layer_shape){0};
    builder build = {.map = map, .scope = scope, .layer = layer, .built = built};
    bool done = add_layer(&build);
    built->parts = build.parts.length / sizeof(cld_part);
    if (done && built->parts > 0) {
        built->shape = import_compound(map->ctx, &build.parts);
        done = built->shape != NULL;
    }
    buffer_free(&build.parts);
    return done;
}
