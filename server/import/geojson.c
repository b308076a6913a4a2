#include "server/import/geojson.h"

#include <math.h>

#include "server/base/number.h"
#include "server/base/text.h"

typedef struct feature {
    const cJSON *json, *geometry, *properties;
    const char *name;
    const name_uses *namesakes;
} feature;

/* The shapes of one feature. */
typedef struct pieces {
    source *file;
    buffer parts;
    bool compound;
    size_t empty; /* geometries and rings that were left out */
} pieces;

static bool expect_list(const cJSON *json, const char *content, error_info *err) {
    return cJSON_IsArray(json) || FAIL_AT(err, json, "coordinates: expected a list of %s", content);
}

static bool read_position(const cJSON *json, cld_vec *point, error_info *err) {
    if (!cJSON_IsArray(json) || json->child == NULL || json->child->next == NULL) {
        return FAIL_AT(err, json, "coordinates: expected a position, [x, y]");
    }
    return value_number(json->child, "a position's x", &point->x, err) &&
           value_number(json->child->next, "a position's y", &point->y, err);
}

static bool read_positions(const cJSON *list, cld_vec *points, error_info *err) {
    for (const cJSON *item = list->child; item != NULL; item = item->next) {
        if (!read_position(item, points++, err)) {
            return false;
        }
    }
    return true;
}

static bool add_piece(pieces *all, const cld_shape_def *def, cld_vec at) {
    cld_part part = {.shape = source_shape(all->file, def), .pose = {at.x, at.y, 0}};
    return part.shape != NULL && source_add_part(all->file, &all->parts, part);
}

static bool read_lone_point(pieces *all, const cJSON *position) {
    cld_vec at;
    return read_position(position, &at, all->file->err) &&
           add_piece(all, &(cld_shape_def){.type = CLD_POINT}, at);
}

static bool read_line(pieces *all, const cJSON *positions) {
    size_t count = tree_count(positions);
    cld_vec *points = source_alloc(all->file, count, sizeof *points);
    if (points == NULL || !read_positions(positions, points, all->file->err)) {
        return false;
    }
    if (count < 2) {
        return FAIL_AT(all->file->err, positions, "a LineString needs two or more positions");
    }
    cld_shape_def def = {.type = CLD_POLYLINE, .points = points, .point_count = count};
    return add_piece(all, &def, (cld_vec){0, 0});
}

static bool read_polygon(pieces *all, const cJSON *rings) {
    source *file = all->file;
    size_t total = 0;
    for (const cJSON *ring = rings->child; ring != NULL; ring = ring->next) {
        if (!expect_list(ring, "positions", file->err)) {
            return false;
        }
        total += tree_count(ring);
    }
    if (rings->child == NULL || rings->child->child == NULL) {
        all->empty++;
        return true;
    }
    cld_vec *points = source_alloc(file, total, sizeof *points);
    size_t *sizes = source_alloc(file, tree_count(rings), sizeof *sizes);
    if (points == NULL || sizes == NULL) {
        return false;
    }
    cld_shape_def def = {.type = CLD_POLYGON, .points = points, .ring_sizes = sizes};
    for (const cJSON *ring = rings->child; ring != NULL; ring = ring->next) {
        size_t count = tree_count(ring);
        if (!read_positions(ring, points + def.point_count, file->err)) {
            return false;
        }
        if (count == 0) {
            all->empty++;
        } else {
            sizes[def.ring_count++] = count;
            def.point_count += count;
        }
    }
    return add_piece(all, &def, (cld_vec){0, 0});
}

typedef struct geometry_type {
    const char *single, *multiple, *content;
    bool (*read)(pieces *all, const cJSON *coordinates);
} geometry_type;

static const geometry_type geometry_types[] = {
    {"Point", "MultiPoint", "two numbers", read_lone_point},
    {"LineString", "MultiLineString", "positions", read_line},
    {"Polygon", "MultiPolygon", "rings", read_polygon},
};

static bool read_single(pieces *all, const geometry_type *type, const cJSON *coordinates) {
    if (coordinates != NULL && !expect_list(coordinates, type->content, all->file->err)) {
        return false;
    }
    if (coordinates == NULL || coordinates->child == NULL) {
        all->empty++;
        return true;
    }
    return type->read(all, coordinates);
}

static bool read_multiple(pieces *all, const geometry_type *type, const cJSON *list) {
    all->compound = true;
    if (list != NULL && !expect_list(list, "lists", all->file->err)) {
        return false;
    }
    const cJSON *coordinates = NULL;
    cJSON_ArrayForEach (coordinates, list) {
        if (!read_single(all, type, coordinates)) {
            return false;
        }
    }
    return true;
}

static bool read_geometry(pieces *all, const cJSON *json);

static bool read_collection(pieces *all, const cJSON *json) {
    const cJSON *list = field(json, "geometries");
    all->compound = true;
    if (!cJSON_IsArray(list)) {
        return FAIL_AT(all->file->err, json, "a GeometryCollection needs a list of geometries");
    }
    const cJSON *geometry = NULL;
    cJSON_ArrayForEach (geometry, list) {
        if (!read_geometry(all, geometry)) {
            return false;
        }
    }
    return true;
}

static bool read_geometry(pieces *all, const cJSON *json) {
    if (json == NULL || cJSON_IsNull(json)) {
        all->empty++;
        return true;
    }
    if (field_is(json, "type", "GeometryCollection")) {
        return read_collection(all, json);
    }
    for (size_t i = 0; i < sizeof geometry_types / sizeof *geometry_types; i++) {
        const geometry_type *type = &geometry_types[i];
        if (field_is(json, "type", type->single)) {
            return read_single(all, type, field(json, "coordinates"));
        }
        if (field_is(json, "type", type->multiple)) {
            return read_multiple(all, type, field(json, "coordinates"));
        }
    }
    const char *type = cJSON_GetStringValue(field(json, "type"));
    return FAIL_AT(all->file->err, json,
                   "the geometry's type is \"%.40s\"; it must be Point, LineString, Polygon, their "
                   "Multi forms or GeometryCollection",
                   type != NULL ? type : "");
}

static bool add_collider(const feature *item, const pieces *all) {
    source *file = all->file;
    const cld_part *first = (const void *)all->parts.bytes;
    if (first == NULL) {
        note_warning(&file->notes, json_line(item->json),
                     "feature \"%s\" is skipped: its geometry is null or empty", item->name);
        return true;
    }
    if (all->empty > 0) {
        note_warning(&file->notes, json_line(item->json),
                     "feature \"%s\": skipped %zu empty piece%s of its geometry", item->name,
                     all->empty, plural(all->empty));
    }
    cld_collider collider = {.name = item->name, .shape = first->shape, .pose = first->pose};
    if (all->compound) {
        collider.shape = source_compound(file, &all->parts);
        collider.pose = (cld_pose){0, 0, 0};
    }
    return collider.shape != NULL && source_set_data(file, item->properties, &collider) &&
           source_add(file, item->json, &collider);
}

static bool add_feature(source *file, feature *item, const char *stem, size_t index) {
    if (item->name == NULL || item->namesakes->count > 1 || !text_is_name(item->name)) {
        const char *wanted = item->name;
        item->name = source_printf(file, "%s/%zu", stem, index);
        if (item->name == NULL) {
            return false;
        }
        if (wanted != NULL) {
            note_warning(&file->notes, json_line(item->json),
                         "feature \"%.255s\" is named \"%s\": %s", wanted, item->name,
                         text_is_name(wanted) ? "another feature has the same name"
                                              : "a name is " NAME_RULE);
        }
    }
    pieces all = {.file = file};
    bool added = read_geometry(&all, item->geometry) && add_collider(item, &all);
    buffer_free(&all.parts);
    if (!added) {
        error_prefix(file->err, "feature \"%s\": ", item->name);
    }
    return added || blame_line(file->err, item->json);
}

static bool can_name(const cJSON *json) {
    return cJSON_IsNumber(json) ? isfinite(json->valuedouble)
                                : cJSON_IsString(json) && json->valuestring[0] != '\0';
}

/* Takes a bare geometry for a feature too. */
static bool describe_feature(source *file, const cJSON *json, name_set *names, feature *item) {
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
        item->name = source_printf(file, "%.*s", length, digits);
    }
    item->namesakes = item->name != NULL ? source_tally(file, names, item->name) : NULL;
    return item->namesakes != NULL;
}

bool geojson_import(source *file, const cJSON *root) {
    const cJSON *json = root;
    size_t count = 1;
    if (field_is(root, "type", "FeatureCollection")) {
        const cJSON *list = NULL;
        if (!field_require(root, "features", file->err) ||
            !field_objects(root, "features", &list, file->err)) {
            return false;
        }
        json = list->child;
        count = tree_count(list);
    }
    const char *stem = source_stem(file);
    feature *features = source_alloc(file, count, sizeof *features);
    if (stem == NULL || features == NULL) {
        return false;
    }
    name_set names = {0};
    for (size_t i = 0; i < count; i++, json = json->next) {
        if (!describe_feature(file, json, &names, &features[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_feature(file, &features[i], stem, i)) {
            return false;
        }
    }
    if (count == 0) {
        note_warning(&file->notes, json_line(root), "the collection has no feature");
    }
    return true;
}
