/* Lays out a project's worlds and levels, chooses among them, and walks their layers. */
#include "server/ldtk/project.h"

#include <stdlib.h>

#include "server/base/suggest.h"
#include "server/import/edges.h"
#include "server/import/linked_file.h"
#include "server/ldtk/model.h"

/* The thickness of --edges in pixels, if the project has no default grid size. */
enum { DEFAULT_GRID_SIZE = 16 };

typedef struct ldtk_level {
    ldtk_project *project;
    const cJSON *json, *world;
    const char *identifier;
    cld_vec origin, size;
    int64_t depth;
} ldtk_level;

typedef struct level_list {
    ldtk_level *items;
    size_t count;
} level_list;

static bool check_version(const cJSON *root, error_info *err) {
    const char *version = "";
    if (!field_text(root, "jsonVersion", &version, err)) {
        return false;
    }
    return strncmp(version, "0.", 2) != 0 || strtol(version + 2, NULL, 10) >= 9 ||
           FAIL_AT(err, field(root, "jsonVersion"),
                   "the project is from LDtk %.20s; save it with version 0.9 or later", version);
}

static bool read_level(const cJSON *json, ldtk_level *item, error_info *err) {
    return field_require(json, "identifier", err) && field_require(json, "pxWid", err) &&
           field_require(json, "pxHei", err) &&
           field_text(json, "identifier", &item->identifier, err) &&
           field_number(json, "pxWid", &item->size.x, err) &&
           field_number(json, "pxHei", &item->size.y, err) &&
           field_number(json, "worldX", &item->origin.x, err) &&
           field_number(json, "worldY", &item->origin.y, err) &&
           field_integer(json, "worldDepth", INT32_MIN, INT32_MAX, &item->depth, err);
}

/* Appends the levels of a world, or of a project that has only one. */
static bool list_world(ldtk_project *project, const cJSON *world, buffer *levels) {
    error_info *err = project->ctx->err;
    const cJSON *list = NULL;
    if (!field_objects(world, "levels", &list, err) ||
        !import_spend(project->ctx, json_count(list), sizeof(ldtk_level))) {
        return false;
    }
    cld_vec direction = {field_is(world, "worldLayout", "LinearHorizontal"),
                         field_is(world, "worldLayout", "LinearVertical")};
    cld_vec next = ORIGIN;
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        ldtk_level item = {.project = project, .json = json, .world = world};
        if (!read_level(json, &item, err)) {
            return false;
        }
        if (!vec_equal(direction, ORIGIN)) {
            item.origin = next;
            next = vec_mul_add(next, direction, vec_dot(direction, item.size));
        }
        buffer_add(levels, &item, sizeof item);
    }
    return buffer_check(levels, err);
}

static bool list_levels(ldtk_project *project, const cJSON *root, buffer *levels) {
    const cJSON *worlds = NULL;
    if (!field_objects(root, "worlds", &worlds, project->ctx->err) ||
        !list_world(project, root, levels)) {
        return false;
    }
    const cJSON *world = NULL;
    cJSON_ArrayForEach (world, worlds) {
        if (!list_world(project, world, levels)) {
            return false;
        }
    }
    return true;
}

static bool is_called(const cJSON *json, const char *wanted) {
    const char *identifier = cJSON_GetStringValue(field(json, "identifier"));
    const char *iid = cJSON_GetStringValue(field(json, "iid"));
    return (identifier != NULL && strcmp(identifier, wanted) == 0) ||
           (iid != NULL && strcmp(iid, wanted) == 0);
}

/* Keeps the levels that are called `wanted`, or with `by_world` those whose world is. Changes
 * nothing if there are none. */
static size_t keep_called(level_list *levels, const char *wanted, bool by_world) {
    size_t kept = 0;
    const cJSON *last = NULL;
    bool called = false;
    for (size_t i = 0; i < levels->count; i++) {
        const cJSON *json = by_world ? levels->items[i].world : levels->items[i].json;
        called = json == last ? called : is_called(json, wanted);
        last = json;
        if (called) {
            levels->items[kept++] = levels->items[i];
        }
    }
    levels->count = kept > 0 ? kept : levels->count;
    return kept;
}

static bool choose_levels(level_list *levels, const char *wanted, error_info *err) {
    size_t found = keep_called(levels, wanted, false);
    if (found == 1) {
        levels->items[0].origin = ORIGIN;
        return true;
    }
    if (found > 1) {
        return FAIL(err, ERROR_BAD_FILE, "%zu levels are called " QUOTED "; give one's iid instead",
                    found, wanted);
    }
    if (keep_called(levels, wanted, true) > 0) {
        return true;
    }
    suggestion guess = {.typed = wanted};
    for (size_t i = 0; i < levels->count; i++) {
        suggestion_offer(&guess, levels->items[i].identifier);
    }
    error_format(err, ERROR_BAD_FILE, "the project has no level or world " QUOTED, wanted);
    suggestion_finish(&guess, "--check on the whole project lists its levels", err);
    return false;
}

static bool add_typed_layer(ldtk_layer *layer) {
    const cJSON *json = layer->json;
    ldtk_project *project = layer->project;
    if (field_is(json, "__type", "IntGrid")) {
        project->first_int_grid =
            project->first_int_grid != NULL ? project->first_int_grid : layer->identifier;
        return ldtk_add_int_grid(layer);
    }
    if (field_is(json, "__type", "Entities")) {
        return ldtk_add_entities(layer);
    }
    if (field_is(json, "__type", "Tiles")) {
        return ldtk_add_tiles(layer, "gridTiles");
    }
    if (field_is(json, "__type", "AutoLayer")) {
        /* It only decorates an IntGrid layer, and is often named after that. */
        layer->rules.traits.collision_name = UNSTATED;
        return ldtk_add_tiles(layer, "autoLayerTiles");
    }
    return FAIL_AT(project->ctx->err, json,
                   "\"__type\" must be IntGrid, Entities, Tiles or AutoLayer");
}

static bool add_layer(const ldtk_level *item, const cJSON *json) {
    import_context *ctx = item->project->ctx;
    ldtk_layer layer = {.project = item->project, .json = json};
    cld_vec offset = ORIGIN;
    if (!field_require(json, "__identifier", ctx->err) ||
        !field_text(json, "__identifier", &layer.identifier, ctx->err)) {
        return false;
    }
    layer.base.name = import_printf(ctx, "%s/%s", item->identifier, layer.identifier);
    layer.rules.traits = traits_of_level_layer(ctx, layer.identifier, layer.base.name);
    const char *tags[] = {item->identifier, layer.identifier};
    bool added =
        layer.base.name != NULL &&
        field_integer(json, "layerDefUid", INT32_MIN, INT32_MAX, &layer.def_uid, ctx->err) &&
        field_number(json, "__pxTotalOffsetX", &offset.x, ctx->err) &&
        field_number(json, "__pxTotalOffsetY", &offset.y, ctx->err) &&
        import_add_tags(ctx, json, NAMES_OF(tags), &layer.base);
    layer.base.pose = (cld_pose){item->origin.x + offset.x, item->origin.y + offset.y, 0};
    if (!added || !add_typed_layer(&layer)) {
        error_prefix(ctx->err, "layer " QUOTED ": ", layer.identifier);
        return error_at_line(ctx->err, json);
    }
    return true;
}

/* `holder` is the level in the project, or the root of its own file. A level file's own
 * `externalRelPath` is never followed, so files can't include each other. */
static void *add_layers(void *user, const char *path, const cJSON *holder) {
    (void)path;
    ldtk_level *item = user;
    error_info *err = item->project->ctx->err;
    const cJSON *list = NULL;
    if (!field_require(holder, "layerInstances", err) ||
        !field_objects(holder, "layerInstances", &list, err)) {
        return NULL;
    }
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        if (!add_layer(item, json)) {
            return NULL;
        }
    }
    return item;
}

static bool add_level(ldtk_level *item) {
    import_context *ctx = item->project->ctx;
    const cJSON *link = field(item->json, "externalRelPath");
    const ldtk_level *added =
        link != NULL && field(item->json, "layerInstances") == NULL
            ? import_follow_link(ctx, ctx->path, link, DOCUMENT_LDTK_LEVEL, add_layers, item)
            : add_layers(item, ctx->path, item->json);
    if (added == item) {
        return true;
    }
    if (added != NULL) {
        (void)FAIL_AT(ctx->err, item->json,
                      "level " QUOTED " has the same file; save the project again",
                      added->identifier);
    }
    error_prefix(ctx->err, "level " QUOTED ": ", item->identifier);
    return false;
}

static void warn_of_layout(import_context *ctx, level_list levels) {
    for (size_t i = 1; i < levels.count; i++) {
        const ldtk_level *item = &levels.items[i];
        if (item->world != levels.items[0].world || item->depth != levels.items[0].depth) {
            report_warning(&ctx->report, json_line(item->json),
                           "levels " QUOTED " and " QUOTED " are in different worlds or depths, "
                           "which share one plane here and may overlap; load each with --world "
                           "NAME=FILE#WORLD or --world NAME=FILE#LEVEL",
                           levels.items[0].identifier, item->identifier);
            return;
        }
    }
}

static void warn_of_no_walls(const ldtk_project *project) {
    const char *layer = project->first_int_grid != NULL ? project->first_int_grid : "LAYER";
    if (tally_solids(&project->tally) == 0) {
        report_warning(&project->ctx->report, 0,
                       "nothing in the project is solid; say what its walls are with --solid "
                       "class:VALUE or --solid %s",
                       shell_quote(layer).text);
    }
}

static bool add_edges(import_context *ctx, const cJSON *root, level_list levels) {
    int64_t thickness = DEFAULT_GRID_SIZE;
    map_area *areas = import_alloc(ctx, levels.count, sizeof *areas);
    if (areas == NULL ||
        !field_integer(root, "defaultGridSize", 1, INT32_MAX, &thickness, ctx->err)) {
        return false;
    }
    for (size_t i = 0; i < levels.count; i++) {
        const ldtk_level *item = &levels.items[i];
        areas[i] = (map_area){
            item->identifier, item->json, {item->origin, vec_add(item->origin, item->size)}};
    }
    return edges_add(ctx, areas, levels.count, (double)thickness, affine_scale(1, 1));
}

static bool add_levels(ldtk_project *project, const cJSON *root, level_list levels,
                       const char *wanted) {
    import_context *ctx = project->ctx;
    if (wanted != NULL && !choose_levels(&levels, wanted, ctx->err)) {
        return false;
    }
    for (size_t i = 0; i < levels.count; i++) {
        if (!add_level(&levels.items[i])) {
            return false;
        }
    }
    warn_of_layout(ctx, levels);
    warn_of_no_walls(project);
    ctx->into->y_down = true;
    return !ctx->options->edges || add_edges(ctx, root, levels);
}

bool ldtk_import(import_context *ctx, const cJSON *root, const char *wanted) {
    ldtk_project project = {.ctx = ctx};
    buffer list = {0};
    bool imported =
        check_version(root, ctx->err) && tally_open(ctx, &project.tally) &&
        field_require(root, "defs", ctx->err) && ldtk_index_defs(&project, field(root, "defs")) &&
        list_levels(&project, root, &list) &&
        (list.bytes != NULL || FAIL_AT(ctx->err, root, "the project has no level; add one")) &&
        add_levels(&project, root,
                   (level_list){(void *)list.bytes, list.length / sizeof(ldtk_level)}, wanted);
    buffer_free(&list);
    return imported;
}
