/* IntGrid layers, which give a collider for each value, and tile layers, which selectors or their
 * names can make solid. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/base/text.h"
#include "server/import/tile_data.h"
#include "server/ldtk/model.h"

/* What this layer does with one IntGrid value or tile id. */
typedef struct cell_class {
    name_entry entry; /* the number, as text */
    int64_t number;
    size_t rule;
    cell_kind *kind; /* NULL if it is skipped */
} cell_class;

typedef struct grid_builder grid_builder;
typedef bool cell_classifier(grid_builder *build, cell_class *class);

struct grid_builder {
    const ldtk_layer *layer;
    import_context *ctx;
    cell_classifier *classify;
    int64_t cell_size, tileset_uid;
    compound_builder compounds;
    name_set classes;
    const cell_class *last;
};

static const char *identifier_or(const ldtk_def *def, const char *otherwise) {
    return def != NULL && def->identifier != NULL ? def->identifier : otherwise;
}

static bool set_kind(grid_builder *build, cell_class *class, part_group *group, const char *label,
                     bool one_way) {
    cld_part like = {.label = text_is_name(label) ? label : NULL,
                     .one_way = one_way ? SCREEN_UP : ORIGIN};
    class->kind = group != NULL ? builder_kind(&build->compounds, group, like) : NULL;
    return class->kind != NULL;
}

/* A layer called Collisions often holds ladders and water too, outside its group of walls. */
static void warn_of_value(grid_builder *build, ldtk_def *value, const char *name) {
    const ldtk_layer *layer = build->layer;
    const ldtk_def *layer_def = ldtk_find_def(layer->project, DEF_LAYER, 0, layer->def_uid);
    if (layer_def != NULL && layer_def->names_walls && !value->warned) {
        value->warned = true;
        report_warning(
            &build->ctx->report, json_line(layer->json),
            "IntGrid value \"%s\" is solid by the name of its layer \"%s\", but is not in "
            "that layer's group of walls; pass --marker class:%s or --sensor class:%s to "
            "change that, or --solid class:%s to confirm it",
            name, layer->identifier, name, name, name);
    }
}

static bool classify_value(grid_builder *build, cell_class *class) {
    const ldtk_layer *layer = build->layer;
    import_context *ctx = build->ctx;
    ldtk_def *def = ldtk_find_def(layer->project, DEF_VALUE, layer->def_uid, class->number);
    const char *name = identifier_or(def, class->entry.name);
    int64_t group_uid = def != NULL ? def->group_uid : 0;
    const char *group_name = identifier_or(
        ldtk_find_def(layer->project, DEF_VALUE_GROUP, layer->def_uid, group_uid), "");
    level_traits own = traits_inherit(traits_of(ctx, name, NULL), traits_of(ctx, group_name, NULL));
    own.collision_name = name_says_collision(name);
    own.wall_name = name_says_wall(name);
    own.one_way = name_says_one_way(name) ? STATED_TRUE : UNSTATED;
    level_decision decision = rules_decide(ctx, ITEM_GRID_VALUE, own, &layer->rules);
    class->rule = decision.rule;
    if (decision.role == ROLE_SKIP) {
        return true;
    }
    if (def != NULL && decision.role == ROLE_SOLID && decision.rule < RULE_COUNT &&
        own.wall_name == UNSTATED && own.collision_name == UNSTATED && !decision.one_way &&
        name_says_wall(group_name) == UNSTATED) {
        warn_of_value(build, def, name);
    }
    const char *suffix = import_printf(ctx, "/%s", name);
    return suffix != NULL &&
           set_kind(build, class,
                    builder_named_group(&build->compounds, suffix, decision.role, name), name,
                    decision.one_way);
}

static bool classify_tile(grid_builder *build, cell_class *class) {
    const ldtk_def *def =
        ldtk_find_def(build->layer->project, DEF_TILE, build->tileset_uid, class->number);
    const cJSON *tags = def != NULL ? def->tags : NULL;
    if (!import_spend(build->ctx, json_count(tags), sizeof(cJSON))) {
        return false;
    }
    level_traits own = ldtk_tag_traits(build->ctx, tags, (level_traits){0});
    level_decision decision = rules_decide(build->ctx, ITEM_TILE, own, &build->layer->rules);
    const char *name = tags != NULL ? tags->child->valuestring : "";
    class->rule = decision.rule;
    return decision.role == ROLE_SKIP ||
           set_kind(build, class, builder_group(&build->compounds, decision.role, name), name,
                    false);
}

static const cell_class *find_class(grid_builder *build, int64_t number) {
    char key[24];
    (void)snprintf(key, sizeof key, "%" PRId64, number);
    cell_class *class = (cell_class *)name_set_find(&build->classes, key);
    if (class != NULL) {
        return class;
    }
    class = import_alloc(build->ctx, 1, sizeof *class);
    const char *name = import_printf(build->ctx, "%s", key);
    if (class == NULL || name == NULL || !import_spend(build->ctx, 1, BYTES_PER_PART)) {
        return NULL;
    }
    *class = (cell_class){.entry.name = name, .number = number};
    name_set_add(&build->classes, &class->entry);
    return build->classify(build, class) ? class : NULL;
}

static bool add_cell(grid_builder *build, int64_t number, int64_t column, int64_t row) {
    if (build->last == NULL || build->last->number != number) {
        build->last = find_class(build, number);
    }
    if (build->last == NULL) {
        return false;
    }
    tally_add(&build->layer->project->tally, build->last->rule);
    return build->last->kind == NULL ||
           builder_add_cell(&build->compounds, build->last->kind, column, row);
}

static bool read_size(const cJSON *json, const char *key, int64_t min, int64_t *size,
                      error_info *err) {
    return field_require(json, key, err) && field_integer(json, key, min, INT32_MAX, size, err);
}

static bool open_builder(grid_builder *build, const ldtk_layer *layer, cell_classifier *classify) {
    import_context *ctx = layer->project->ctx;
    *build = (grid_builder){.layer = layer, .ctx = ctx, .classify = classify};
    bool read = read_size(layer->json, "__gridSize", 1, &build->cell_size, ctx->err);
    build->compounds =
        (compound_builder){.ctx = ctx,
                           .grid = affine_scale((double)build->cell_size, (double)build->cell_size),
                           .main_role = rules_main_role(ctx, &layer->rules),
                           .reports = true};
    return read;
}

/* Adds the colliders if the cells were `read`, and frees the builder. */
static bool close_builder(grid_builder *build, bool read, const char *kind) {
    const ldtk_layer *layer = build->layer;
    bool added = read && tally_report_layer(&layer->project->tally, kind, layer->base.name) &&
                 builder_finish(&build->compounds, layer->json, &layer->base);
    builder_free(&build->compounds);
    return added;
}

static bool read_values(grid_builder *build) {
    const cJSON *json = build->layer->json;
    error_info *err = build->ctx->err;
    int64_t columns = 0;
    int64_t rows = 0;
    if (!read_size(json, "__cWid", 0, &columns, err) || !read_size(json, "__cHei", 0, &rows, err) ||
        !tile_data_admit(build->ctx, json, columns, rows)) {
        return false;
    }
    size_t count = (size_t)(columns * rows);
    uint32_t *values = calloc(count + 1, sizeof *values);
    if (values == NULL) {
        return FAIL_MEMORY(err);
    }
    bool read = tile_data_decode(json, "intGridCsv", TILES_CSV, values, count, err);
    for (int64_t i = 0; read && i < columns * rows; i++) {
        read = values[i] == 0 || add_cell(build, values[i], i % columns, i / columns);
    }
    free(values);
    return read;
}

bool ldtk_add_int_grid(const ldtk_layer *layer) {
    grid_builder build;
    bool read = open_builder(&build, layer, classify_value) && read_values(&build);
    return close_builder(&build, read, "IntGrid layer");
}

/* A tile fills the cell nearest to it: rules can shift auto-layer tiles by a few pixels. */
static bool read_tiles(grid_builder *build, const char *key) {
    const cJSON *json = build->layer->json;
    error_info *err = build->ctx->err;
    const cJSON *list = NULL;
    if (!field_objects(json, key, &list, err) ||
        !field_integer(json, "__tilesetDefUid", INT32_MIN, INT32_MAX, &build->tileset_uid, err)) {
        return false;
    }
    const cJSON *tile = NULL;
    cJSON_ArrayForEach (tile, list) {
        cld_vec at;
        int64_t id = 0;
        double size = (double)build->cell_size;
        if (!ldtk_read_pair(tile, "px", &at, err) ||
            !field_integer(tile, "t", INT32_MIN, INT32_MAX, &id, err) ||
            !add_cell(build, id, llround(at.x / size), llround(at.y / size))) {
            return false;
        }
    }
    return true;
}

bool ldtk_add_tiles(const ldtk_layer *layer, const char *key) {
    grid_builder build;
    bool read = open_builder(&build, layer, classify_tile) && read_tiles(&build, key);
    return close_builder(&build, read, "tile layer");
}
