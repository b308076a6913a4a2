#include "server/json/shape_json.h"

#include <assert.h>
#include <math.h>

#include "server/json/mask_json.h"

static const char *const KEY_NAMES[KEY_COUNT] = {
    "type",      "x",      "y",     "angle",  "radius",  "width",    "height", "points", "tags",
    "data",      "sensor", "fit",   "label",  "holes",   "parts",    "rows",   "cell",   "image",
    "threshold", "name",   "solid", "senses", "one_way", "collider", "smooth", "fill",   "outline"};

static const char *const TYPE_NAMES[] = {
    [CLD_POINT] = "point",      [CLD_CIRCLE] = "circle",   [CLD_RECT] = "rect",
    [CLD_BOX] = "box",          [CLD_CAPSULE] = "capsule", [CLD_POLYLINE] = "polyline",
    [CLD_POLYGON] = "polygon",  [CLD_HULL] = "hull",       [CLD_MASK] = "mask",
    [CLD_COMPOUND] = "compound"};

static const struct {
    uint32_t required, optional;
} TYPE_KEYS[] = {
    [CLD_POINT] = {0, 0},
    [CLD_CIRCLE] = {KEY_BIT(KEY_RADIUS), 0},
    [CLD_RECT] = {KEY_BIT(KEY_WIDTH) | KEY_BIT(KEY_HEIGHT), 0},
    [CLD_BOX] = {KEY_BIT(KEY_WIDTH) | KEY_BIT(KEY_HEIGHT), 0},
    [CLD_CAPSULE] = {KEY_BIT(KEY_POINTS) | KEY_BIT(KEY_RADIUS), 0},
    [CLD_POLYLINE] = {KEY_BIT(KEY_POINTS), 0},
    [CLD_POLYGON] = {KEY_BIT(KEY_POINTS), KEY_BIT(KEY_HOLES)},
    [CLD_HULL] = {KEY_BIT(KEY_POINTS), 0},
    [CLD_MASK] = {0, KEY_BIT(KEY_ROWS) | KEY_BIT(KEY_CELL) | KEY_BIT(KEY_IMAGE) |
                         KEY_BIT(KEY_THRESHOLD)},
    [CLD_COMPOUND] = {KEY_BIT(KEY_PARTS), 0},
};

enum {
    COMMON_KEYS = KEY_BIT(KEY_TYPE) | KEY_BIT(KEY_X) | KEY_BIT(KEY_Y) | KEY_BIT(KEY_ANGLE),
    PYGRR_KEYS = KEY_BIT(KEY_COLLIDER) | KEY_BIT(KEY_SMOOTH) | KEY_BIT(KEY_FILL) |
                 KEY_BIT(KEY_OUTLINE) | KEY_BIT(KEY_WIDTH),
};

const char *shape_type_name(cld_shape_type type) {
    return TYPE_NAMES[type];
}

static bool read_type(const value_reader *values, const cJSON *json, cld_shape_type *type) {
    const cJSON *named = find_member(json, "type");
    size_t index = 0;
    if (is_given(named)) {
        bool known = read_word(values, named, "type", NAMES_OF(TYPE_NAMES), &index);
        *type = (cld_shape_type)index;
        return known;
    }
    bool round = find_member(json, "radius") != NULL;
    bool square = find_member(json, "width") != NULL && find_member(json, "height") != NULL;
    *type = round ? CLD_CIRCLE : CLD_RECT;
    return (round != square && find_member(json, "points") == NULL) ||
           REFUSE(values, json, "the shape needs a \"type\", such as circle, rect or polygon");
}

static bool read_allowed_members(const value_reader *values, uint32_t allowed,
                                 shape_object *object) {
    const char *keys[KEY_COUNT];
    const cJSON *found[KEY_COUNT];
    size_t count = 0;
    for (uint32_t rest = allowed; rest != 0; rest &= rest - 1) {
        keys[count++] = KEY_NAMES[__builtin_ctz(rest)];
    }
    if (!read_members(values, object->json, TYPE_NAMES[object->type], (cld_names){keys, count},
                      found)) {
        return false;
    }
    count = 0;
    for (uint32_t rest = allowed; rest != 0; rest &= rest - 1) {
        object->members[__builtin_ctz(rest)] = found[count++];
    }
    return true;
}

bool shape_open(const collider_reader *reader, const cJSON *json, uint32_t extra_keys,
                shape_object *object) {
    value_reader values = collider_value_reader(reader);
    *object = (shape_object){.json = json};
    if (json->type != cJSON_Object) {
        return REFUSE(&values, json,
                      "a shape must be an object, such as {\"type\":\"circle\",\"radius\":1}");
    }
    if (!read_type(&values, json, &object->type)) {
        return false;
    }
    object->pygrr = object->type == CLD_POLYGON && (extra_keys & KEY_BIT(KEY_FIT)) != 0 &&
                    cJSON_IsObject(find_member(json, "collider"));
    uint32_t required = TYPE_KEYS[object->type].required;
    uint32_t allowed = COMMON_KEYS | required | TYPE_KEYS[object->type].optional | extra_keys |
                       (object->pygrr ? PYGRR_KEYS : 0);
    if (!read_allowed_members(&values, allowed, object)) {
        return false;
    }
    for (; required != 0; required &= required - 1) {
        int key = __builtin_ctz(required);
        if (object->members[key] == NULL) {
            return REFUSE(&values, json, "a %s needs \"%s\"", TYPE_NAMES[object->type],
                          KEY_NAMES[key]);
        }
    }
    return true;
}

static bool read_shape_points(const value_reader *values, const shape_object *object,
                              cld_shape_def *def) {
    const cJSON *json = object->members[KEY_POINTS];
    point_list points = {0};
    if (!read_points(values, json, "points", &points)) {
        return false;
    }
    def->points = points.items;
    def->point_count = points.count;
    if (def->type == CLD_CAPSULE && points.count != 2) {
        return REFUSE(values, object->json, "a capsule's \"points\" must be its two ends");
    }
    size_t min = def->type == CLD_POLYLINE ? 2 : 1;
    return points.count >= min || REFUSE(values, object->json, "a %s needs %zu or more \"points\"",
                                         TYPE_NAMES[def->type], min);
}

/* Adds the holes to the outline that `def` already has. */
static bool read_holes(const value_reader *values, const cJSON *holes, cld_shape_def *def) {
    if (holes->type != cJSON_Array) {
        return refuse_type(values, holes, "holes", "a list of rings");
    }
    size_t total = def->point_count;
    for (const cJSON *hole = holes->child; hole != NULL; hole = hole->next) {
        total += count_children(hole);
    }
    cld_vec *points = arena_array(values->memory, total, sizeof *points);
    size_t *sizes = arena_array(values->memory, count_children(holes) + 1, sizeof *sizes);
    if (points == NULL || sizes == NULL) {
        return FAIL_MEMORY(values->err);
    }
    memcpy(points, def->points, def->point_count * sizeof *points);
    sizes[def->ring_count++] = def->point_count;
    def->points = points;
    def->ring_sizes = sizes;
    for (const cJSON *hole = holes->child; hole != NULL; hole = hole->next) {
        if (hole->type != cJSON_Array || hole->child == NULL) {
            return REFUSE(values, hole, "each of \"holes\" must be a list of one or more points");
        }
        sizes[def->ring_count++] = count_children(hole);
        for (const cJSON *point = hole->child; point != NULL; point = point->next) {
            if (!read_point(values, point, "holes", &points[def->point_count++])) {
                return false;
            }
        }
    }
    return true;
}

bool shape_read_one_way(const collider_reader *reader, const shape_object *object, cld_vec *side) {
    value_reader values = collider_value_reader(reader);
    const cJSON *json = object->members[KEY_ONE_WAY];
    *side = (cld_vec){0, 0};
    if (!is_given(json)) {
        return true;
    }
    return read_point(&values, json, "one_way", side) &&
           (fmax(fabs(side->x), fabs(side->y)) >= CLD_MIN_NUMBER ||
            REFUSE(&values, json,
                   "\"one_way\" must be the direction that the solid side faces, such as [0,1]"));
}

static bool read_part(const collider_reader *reader, const cJSON *json, cld_part *part) {
    value_reader values = collider_value_reader(reader);
    shape_object object;
    *part = (cld_part){0};
    if (!shape_open(reader, json, KEY_BIT(KEY_LABEL) | KEY_BIT(KEY_DATA) | KEY_BIT(KEY_ONE_WAY),
                    &object)) {
        return false;
    }
    if (object.type == CLD_COMPOUND) {
        return REFUSE(&values, json, "compounds don't nest; list its parts in the outer one");
    }
    const cJSON *label = object.members[KEY_LABEL];
    return (!is_given(label) || read_name(&values, label, "label", &part->label)) &&
           collider_read_data_at(reader, object.members[KEY_DATA], PART_DEPTH, &part->data) &&
           shape_read_one_way(reader, &object, &part->one_way) &&
           shape_read(reader, &object, &part->shape, &part->pose);
}

/* Even after a failure, `def` lists the parts whose shapes must be released. */
static bool read_parts(const collider_reader *reader, const cJSON *json, cld_shape_def *def) {
    value_reader values = collider_value_reader(reader);
    if (json->type != cJSON_Array || json->child == NULL) {
        return REFUSE(&values, json, "\"parts\" must be a list of one or more shapes");
    }
    cld_part *parts = arena_array(reader->memory, count_children(json), sizeof *parts);
    if (parts == NULL) {
        return FAIL_MEMORY(reader->err);
    }
    def->parts = parts;
    for (const cJSON *item = json->child; item != NULL; item = item->next) {
        if (!read_part(reader, item, &parts[def->part_count])) {
            error_prefix(reader->err, "parts[%zu]: ", def->part_count);
            return false;
        }
        def->part_count++;
    }
    return true;
}

static bool read_definition(const collider_reader *reader, const shape_object *object,
                            cld_shape_def *def) {
    value_reader values = collider_value_reader(reader);
    const cJSON *const *members = object->members;
    switch (object->type) {
    case CLD_CIRCLE:
        return read_length(&values, members[KEY_RADIUS], "radius", &def->radius);
    case CLD_RECT:
    case CLD_BOX:
        assert(members[KEY_WIDTH] != NULL && members[KEY_HEIGHT] != NULL);
        return read_number(&values, members[KEY_WIDTH], "width", &def->width) &&
               read_number(&values, members[KEY_HEIGHT], "height", &def->height);
    case CLD_CAPSULE:
        return read_shape_points(&values, object, def) &&
               read_length(&values, members[KEY_RADIUS], "radius", &def->radius);
    case CLD_POLYLINE:
    case CLD_HULL:
    case CLD_POLYGON:
        return read_shape_points(&values, object, def) &&
               (!is_given(members[KEY_HOLES]) || read_holes(&values, members[KEY_HOLES], def));
    case CLD_MASK:
        return mask_read(reader, object, def);
    case CLD_COMPOUND:
        return read_parts(reader, members[KEY_PARTS], def);
    default:
        return true;
    }
}

static bool create_shape(const collider_reader *reader, const cJSON *json, const cld_shape_def *def,
                         cld_shape **shape) {
    value_reader values = collider_value_reader(reader);
    cld_status status = cld_shape_create(def, reader->allocator, reader->work, shape);
    if (status == CLD_INVALID) {
        return REFUSE(&values, json, "the %s is empty, or reaches beyond 1e12 from its origin",
                      TYPE_NAMES[def->type]);
    }
    return succeeded(status, reader->err);
}

bool shape_read(const collider_reader *reader, const shape_object *object, cld_shape **shape,
                cld_pose *pose) {
    value_reader values = collider_value_reader(reader);
    cld_shape_def def = {.type = object->type};
    *pose = (cld_pose){0};
    bool made = read_optional_number(&values, object->members[KEY_X], "x", &pose->x) &&
                read_optional_number(&values, object->members[KEY_Y], "y", &pose->y) &&
                read_optional_number(&values, object->members[KEY_ANGLE], "angle", &pose->angle) &&
                read_definition(reader, object, &def) &&
                create_shape(reader, object->json, &def, shape);
    for (size_t i = 0; i < def.part_count; i++) {
        cld_shape_release(def.parts[i].shape);
    }
    return made;
}
