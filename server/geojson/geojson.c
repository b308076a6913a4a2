#include "server/geojson/geojson.h"

#include <math.h>

#include "server/base/number.h"
#include "server/base/text.h"
#include "server/geojson/holes.h"
#include "server/roles/rules.h"

/* About two seconds' worth for a file. The holes that are left go unchecked. */
#define HOLE_CHECK_STEPS 200000000

/* For selectors, the file is one layer, named by its stem. */
typedef struct geojson_file {
    import_context *ctx;
    const char *stem;
    layer_rules rules;
    rule_tally tally;
    cld_work hole_work;
} geojson_file;

typedef struct feature {
    const cJSON *json, *geometry, *properties;
    const char *name;
    const name_count *same_name;
} feature;

/* The shapes of one feature, as they are read. */
typedef struct feature_parts {
    import_context *ctx;
    buffer parts;
    bool compound;
    size_t empty; /* geometries and rings that were left out */
    cld_work *hole_work;
    hole_flaws flaws;
} feature_parts;

static bool expect_list(const cJSON *json, const char *content, error_info *err) {
    return cJSON_IsArray(json) || FAIL_AT(err, json, "coordinates: expected a list of %s", content);
}

static bool read_position(const cJSON *json, cld_vec *point, error_info *err) {
    if (!cJSON_IsArray(json) || json->child == NULL || json->child->next == NULL) {
        return FAIL_AT(err, json, "coordinates: expected a position, [x, y]");
    }
    return value_number(json->child, "x", &point->x, err) &&
           value_number(json->child->next, "y", &point->y, err);
}

static bool read_positions(const cJSON *list, cld_vec *points, error_info *err) {
    for (const cJSON *item = list->child; item != NULL; item = item->next) {
        if (!read_position(item, points++, err)) {
            return false;
        }
    }
    return true;
}

static bool add_shape(feature_parts *parts, const cld_shape_def *def, cld_vec at) {
    cld_part part = {.shape = import_shape(parts->ctx, def), .pose = {at.x, at.y, 0}};
    return part.shape != NULL && import_add_part(parts->ctx, &parts->parts, part);
}

static bool read_lone_point(feature_parts *parts, const cJSON *position) {
    cld_vec at;
    return read_position(position, &at, parts->ctx->err) &&
           add_shape(parts, &(cld_shape_def){.type = CLD_POINT}, at);
}

static bool read_line(feature_parts *parts, const cJSON *positions) {
    size_t count = json_count(positions);
    cld_vec *points = import_alloc(parts->ctx, count, sizeof *points);
    if (points == NULL || !read_positions(positions, points, parts->ctx->err)) {
        return false;
    }
    if (count < 2) {
        return FAIL_AT(parts->ctx->err, positions, "a LineString needs two or more positions");
    }
    cld_shape_def def = {.type = CLD_POLYLINE, .points = points, .point_count = count};
    return add_shape(parts, &def, (cld_vec){0, 0});
}

static bool read_polygon(feature_parts *parts, const cJSON *rings) {
    import_context *ctx = parts->ctx;
    size_t total = 0;
    for (const cJSON *ring = rings->child; ring != NULL; ring = ring->next) {
        if (!expect_list(ring, "positions", ctx->err)) {
            return false;
        }
        total += json_count(ring);
    }
    if (rings->child == NULL || rings->child->child == NULL) {
        parts->empty++;
        return true;
    }
    cld_vec *points = import_alloc(ctx, total, sizeof *points);
    size_t *sizes = import_alloc(ctx, json_count(rings), sizeof *sizes);
    if (points == NULL || sizes == NULL) {
        return false;
    }
    cld_shape_def def = {.type = CLD_POLYGON, .points = points, .ring_sizes = sizes};
    for (const cJSON *ring = rings->child; ring != NULL; ring = ring->next) {
        size_t count = json_count(ring);
        if (!read_positions(ring, points + def.point_count, ctx->err)) {
            return false;
        }
        if (count == 0) {
            parts->empty++;
        } else {
            sizes[def.ring_count++] = count;
            def.point_count += count;
        }
    }
    if (holes_check(&def, parts->hole_work, &parts->flaws) == CLD_NO_MEMORY) {
        return FAIL_MEMORY(ctx->err);
    }
    return add_shape(parts, &def, (cld_vec){0, 0});
}

typedef struct geometry_type {
    const char *single, *multiple, *content;
    bool (*read)(feature_parts *parts, const cJSON *coordinates);
} geometry_type;

static const geometry_type geometry_types[] = {
    {"Point", "MultiPoint", "two numbers", read_lone_point},
    {"LineString", "MultiLineString", "positions", read_line},
    {"Polygon", "MultiPolygon", "rings", read_polygon},
};

static bool read_single(feature_parts *parts, const geometry_type *type, const cJSON *coordinates) {
    if (coordinates != NULL && !expect_list(coordinates, type->content, parts->ctx->err)) {
        return false;
    }
    if (coordinates == NULL || coordinates->child == NULL) {
        parts->empty++;
        return true;
    }
    return type->read(parts, coordinates);
}

static bool read_multiple(feature_parts *parts, const geometry_type *type, const cJSON *list) {
    parts->compound = true;
    if (list != NULL && !expect_list(list, "lists", parts->ctx->err)) {
        return false;
    }
    const cJSON *coordinates = NULL;
    cJSON_ArrayForEach (coordinates, list) {
        if (!read_single(parts, type, coordinates)) {
            return false;
        }
    }
    return true;
}

static bool read_geometry(feature_parts *parts, const cJSON *json);

static bool read_collection(feature_parts *parts, const cJSON *json) {
    const cJSON *list = field(json, "geometries");
    parts->compound = true;
    if (!cJSON_IsArray(list)) {
        return FAIL_AT(parts->ctx->err, json, "a GeometryCollection needs a list of geometries");
    }
    const cJSON *geometry = NULL;
    cJSON_ArrayForEach (geometry, list) {
        if (!read_geometry(parts, geometry)) {
            return false;
        }
    }
    return true;
}

static bool read_geometry(feature_parts *parts, const cJSON *json) {
    if (json == NULL || cJSON_IsNull(json)) {
        parts->empty++;
        return true;
    }
    if (field_is(json, "type", "GeometryCollection")) {
        return read_collection(parts, json);
    }
    for (size_t i = 0; i < sizeof geometry_types / sizeof *geometry_types; i++) {
        const geometry_type *type = &geometry_types[i];
        if (field_is(json, "type", type->single)) {
            return read_single(parts, type, field(json, "coordinates"));
        }
        if (field_is(json, "type", type->multiple)) {
            return read_multiple(parts, type, field(json, "coordinates"));
        }
    }
    const char *type = cJSON_GetStringValue(field(json, "type"));
    return FAIL_AT(parts->ctx->err, json,
                   "the geometry's type is \"%.40s\"; it must be Point, LineString, Polygon, their "
                   "Multi forms or GeometryCollection",
                   type != NULL ? type : "");
}

static bool add_collider(const feature *item, const feature_parts *parts, level_role role) {
    import_context *ctx = parts->ctx;
    const cld_part *first = (const void *)parts->parts.bytes;
    if (first == NULL) {
        report_warning(
            &ctx->report, json_line(item->json),
            "feature \"%s\" is skipped: its geometry is null or empty; delete it, or give it one",
            item->name);
        return true;
    }
    if (parts->empty > 0) {
        report_warning(
            &ctx->report, json_line(item->json),
            "feature \"%s\": skipped %zu empty piece%s of its geometry; delete such pieces",
            item->name, parts->empty, plural(parts->empty));
    }
    if (parts->flaws.overlap) {
        report_warning(
            &ctx->report, json_line(item->json),
            "feature \"%s\": two holes overlap, and what they share is filled; merge them",
            item->name);
    }
    if (parts->flaws.outside) {
        report_warning(
            &ctx->report, json_line(item->json),
            "feature \"%s\": a hole lies outside its shell, and is filled there; move it inside, "
            "or make it a polygon of a MultiPolygon",
            item->name);
    }
    cld_collider collider = {.name = item->name, .shape = first->shape, .pose = first->pose};
    collider_set_role(&collider, role);
    if (parts->compound) {
        collider.shape = import_compound(ctx, &parts->parts);
        collider.pose = (cld_pose){0, 0, 0};
    }
    return collider.shape != NULL && import_data(ctx, item->properties, &collider.data) &&
           import_add(ctx, item->json, &collider);
}

static level_decision decide(geojson_file *file, const feature *item) {
    const char *class_name = cJSON_GetStringValue(field(item->properties, "class"));
    class_name =
        class_name != NULL ? class_name : cJSON_GetStringValue(field(item->properties, "type"));
    level_traits own = traits_of(file->ctx, class_name != NULL ? class_name : "", item->properties);
    return rules_decide(file->ctx, ITEM_FEATURE, own, &file->rules);
}

static bool add_feature(geojson_file *file, feature *item, size_t index) {
    import_context *ctx = file->ctx;
    level_decision decision = decide(file, item);
    if (decision.role == ROLE_SKIP) {
        tally_add(&file->tally, decision.rule);
        return true;
    }
    if (item->name == NULL || item->same_name->count > 1 || !text_is_name(item->name)) {
        const char *wanted = item->name;
        item->name = import_printf(ctx, "%s/%zu", file->stem, index);
        if (item->name == NULL) {
            return false;
        }
        if (wanted != NULL) {
            report_warning(&ctx->report, json_line(item->json),
                           "feature \"%.255s\" is named \"%s\": %s; rename it", wanted, item->name,
                           text_is_name(wanted) ? "another feature has the same name"
                                                : "a name is " NAME_RULE);
        }
    }
    feature_parts parts = {.ctx = ctx, .hole_work = &file->hole_work};
    bool added = read_geometry(&parts, item->geometry) && add_collider(item, &parts, decision.role);
    tally_add(&file->tally, parts.parts.length > 0 ? decision.rule : RULE_NO_GEOMETRY);
    buffer_free(&parts.parts);
    if (!added) {
        error_prefix(ctx->err, "feature \"%s\": ", item->name);
    }
    return added || error_at_line(ctx->err, item->json);
}

static bool can_name(const cJSON *json) {
    return cJSON_IsNumber(json) ? isfinite(json->valuedouble)
                                : cJSON_IsString(json) && json->valuestring[0] != '\0';
}

/* A bare geometry counts as a feature. */
static bool describe_feature(import_context *ctx, const cJSON *json, name_set *names,
                             feature *item) {
    bool wrapped = field_is(json, "type", "Feature") || field(json, "geometry") != NULL;
    *item = (feature){.json = json,
                      .geometry = wrapped ? field(json, "geometry") : json,
                      .properties = field(json, "properties")};
    const cJSON *name = field(json, "id");
    if (!can_name(name)) {
        name = field(item->properties, "name");
    }
    if (!can_name(name)) {
        return true;
    }
    item->name = cJSON_IsString(name) ? name->valuestring : json_long_integer(name);
    if (item->name == NULL) {
        char digits[NUMBER_MAX_LENGTH];
        int length = (int)number_format(name->valuedouble, digits);
        item->name = import_printf(ctx, "%.*s", length, digits);
    }
    item->same_name = item->name != NULL ? import_tally(ctx, names, item->name) : NULL;
    return item->same_name != NULL;
}

bool geojson_import(import_context *ctx, const cJSON *root) {
    const cJSON *json = root;
    size_t count = 1;
    if (field_is(root, "type", "FeatureCollection")) {
        const cJSON *list = NULL;
        if (!field_require(root, "features", ctx->err) ||
            !field_objects(root, "features", &list, ctx->err)) {
            return false;
        }
        json = list->child;
        count = json_count(list);
    }
    geojson_file file = {.ctx = ctx, .stem = import_stem(ctx), .hole_work.steps = HOLE_CHECK_STEPS};
    feature *features = import_alloc(ctx, count, sizeof *features);
    if (file.stem == NULL || features == NULL || !tally_open(ctx, &file.tally) ||
        !traits_declare_layer(ctx, file.stem)) {
        return false;
    }
    file.rules.traits = traits_of_layer(ctx, file.stem, "", NULL);
    name_set names = {0};
    for (size_t i = 0; i < count; i++, json = json->next) {
        if (!describe_feature(ctx, json, &names, &features[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_feature(&file, &features[i], i)) {
            return false;
        }
    }
    if (count == 0) {
        report_warning(&ctx->report, json_line(root),
                       "the collection has no feature; add one, or leave the file out");
    }
    return tally_report_layer(&file.tally, "layer", file.stem);
}
