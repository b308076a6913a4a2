/* Reads objects, and the templates that they are instances of. */
#include "server/import/linked_file.h"
#include "server/tiled/model.h"

static void *read_template(void *user, const char *path, const cJSON *root) {
    tiled_map *map = user;
    tiled_scope scope = {.path = path};
    const cJSON *tileset = field(root, "tileset");
    tiled_object *object = import_alloc(map->ctx, 1, sizeof *object);
    bool read = object != NULL && field_require(root, "object", map->err) &&
                tiled_read_tilesets(map, tileset, tileset != NULL ? 1 : 0, &scope) &&
                tiled_read_object(map, &scope, field(root, "object"), object);
    return read ? object : NULL;
}

static bool has_points(const tiled_object *object) {
    return object->type == OBJECT_POLYGON || object->type == OBJECT_POLYLINE;
}

static bool read_outline(tiled_map *map, const cJSON *json, const char *key, tiled_object *object) {
    const cJSON *list = NULL;
    if (!field_objects(json, key, &list, map->err)) {
        return false;
    }
    object->point_count = json_count(list);
    cld_vec *point = import_alloc(map->ctx, object->point_count, sizeof *point);
    if (point == NULL) {
        return false;
    }
    object->points = point;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        if (!field_require(item, "x", map->err) || !field_require(item, "y", map->err) ||
            !field_number(item, "x", &point->x, map->err) ||
            !field_number(item, "y", &point->y, map->err)) {
            return false;
        }
        point++;
    }
    return true;
}

static bool read_object_type(tiled_map *map, const tiled_scope *scope, const cJSON *json,
                             tiled_object *object) {
    static const struct {
        const char *key;
        tiled_object_type type;
    } types[] = {
        {"ellipse", OBJECT_ELLIPSE}, {"capsule", OBJECT_CAPSULE},   {"point", OBJECT_POINT},
        {"polygon", OBJECT_POLYGON}, {"polyline", OBJECT_POLYLINE}, {"text", OBJECT_TEXT},
    };
    int64_t gid = 0;
    if (!field_integer(json, "gid", 0, UINT32_MAX, &gid, map->err)) {
        return false;
    }
    if ((gid & GID_ID_MASK) != 0) {
        object->type = OBJECT_TILE;
        return tiled_find_cell(scope, (uint32_t)gid, &object->cell, map->err);
    }
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const char *key = types[i].key;
        const cJSON *flag = field(json, key);
        if (flag != NULL && !cJSON_IsFalse(flag) && !field_is(json, key, "false")) {
            object->type = types[i].type;
            return !has_points(object) || read_outline(map, json, key, object);
        }
    }
    return true;
}

/* As in Tiled, an instance keeps its template's name if its own is empty, and its template's size
 * unless both of its own sides are above 0. */
static bool read_own_fields(tiled_map *map, const cJSON *json, tiled_object *object) {
    error_info *err = map->err;
    const char *name = "";
    cld_vec size = {0, 0};
    if (!field_text(json, "name", &name, err) || !field_number(json, "width", &size.x, err) ||
        !field_number(json, "height", &size.y, err)) {
        return false;
    }
    object->name = name[0] != '\0' ? name : object->name;
    if (field(json, "template") == NULL || (size.x > 0 && size.y > 0)) {
        object->size = size;
    }
    return field_integer(json, "id", 0, UINT32_MAX, &object->id, err) &&
           tiled_read_class(json, &object->class_name, err) &&
           field_number(json, "x", &object->position.x, err) &&
           field_number(json, "y", &object->position.y, err) &&
           field_number(json, "rotation", &object->degrees, err) &&
           tiled_read_properties(map, field(json, "properties"), &object->properties);
}

bool tiled_read_object(tiled_map *map, const tiled_scope *scope, const cJSON *json,
                       tiled_object *object) {
    *object = (tiled_object){.name = "", .class_name = ""};
    const cJSON *link = field(json, "template");
    if (link != NULL) {
        const tiled_object *model =
            import_follow_link(map->ctx, scope->path, link, DOCUMENT_TEMPLATE, read_template, map);
        if (model != NULL) {
            *object = *model;
            object->id = 0;
            object->position = (cld_vec){0, 0};
        } else {
            object->missing_template = import_defer_missing_link(map->ctx, scope->path, link);
            if (object->missing_template == NULL) {
                return false;
            }
        }
    }
    object->json = json;
    return (read_own_fields(map, json, object) && read_object_type(map, scope, json, object)) ||
           error_at_line(map->err, json);
}

bool tiled_inherit_from_tile(tiled_map *map, tiled_object *object) {
    if (object->type != OBJECT_TILE) {
        return true;
    }
    const tiled_tile *tile = object->cell.tile;
    object->class_name = object->class_name[0] != '\0' ? object->class_name : tile->class_name;
    object->size.x = object->size.x != 0 ? object->size.x : tile->size.x;
    object->size.y = object->size.y != 0 ? object->size.y : tile->size.y;
    return tiled_inherit_properties(map, tile->properties, &object->properties);
}

bool tiled_has_geometry(const tiled_object *object) {
    return has_points(object) ? object->point_count > 0 : object->type != OBJECT_TEXT;
}
