#include "server/json/collider_json.h"

#include <math.h>

#include "server/base/number.h"
#include "server/json/mask_json.h"
#include "server/json/write.h"

static const char *const FIT_NAMES[] = {[CLD_FIT_EXACT] = "exact",
                                        [CLD_FIT_HULL] = "hull",
                                        [CLD_FIT_RECT] = "rect",
                                        [CLD_FIT_CIRCLE] = "circle"};

bool read_fit(const value_reader *reader, const cJSON *json, cld_fit *fit) {
    size_t index = 0;
    bool known = read_word(reader, json, "fit", NAMES_OF(FIT_NAMES), &index);
    *fit = (cld_fit)index;
    return known;
}

/* Work budget charged to validate and serialize one value inside "data". */
enum { STEPS_PER_VALUE = 4, STEPS_PER_EXTREME = 100 };

static bool check_data(const value_reader *values, const cJSON *json, int depth, int max_depth,
                       cld_work *work) {
    if (json->type == cJSON_Number && !isfinite(json->valuedouble)) {
        return REFUSE(values, json, "\"data\" holds a number too large for a double; quote it");
    }
    if ((json->type == cJSON_Object || json->type == cJSON_Array) && depth > max_depth) {
        return REFUSE(values, json, "\"data\" is nested more than %d deep", max_depth);
    }
    bool extreme = json->type == cJSON_Number && number_is_extreme(json->valuedouble);
    if (!afford(work, extreme ? STEPS_PER_EXTREME : STEPS_PER_VALUE, values->err) ||
        (json->type == cJSON_Object && !check_distinct_keys(values, json, "data", work))) {
        return false;
    }
    for (const cJSON *child = json->child; child != NULL; child = child->next) {
        if (!check_data(values, child, depth + 1, max_depth, work)) {
            return false;
        }
    }
    return true;
}

static const char *serialize_data(const collider_reader *reader, const cJSON *json, int max_depth) {
    value_reader values = collider_value_reader(reader);
    if (!check_data(&values, json, 1, max_depth, reader->work)) {
        return NULL;
    }
    buffer text = {0};
    json_write_tree(&text, json);
    const char *data =
        text.state == BUFFER_OK ? arena_copy(reader->memory, text.bytes, text.length) : NULL;
    buffer_free(&text);
    if (data == NULL) {
        error_from_status(reader->err, CLD_NO_MEMORY);
    }
    return data;
}

bool collider_read_data_at(const collider_reader *reader, const cJSON *json, int depth,
                           const char **data) {
    *data = is_given(json) ? serialize_data(reader, json, JSON_MAX_DEPTH - depth) : NULL;
    return *data != NULL || !is_given(json);
}

const char *collider_read_data(const collider_reader *reader, const cJSON *json) {
    return serialize_data(reader, json, JSON_MAX_DEPTH - COLLIDER_DEPTH);
}

static bool read_role(const value_reader *values, const shape_object *object,
                      cld_collider *collider) {
    const cJSON *sensor = object->members[KEY_SENSOR];
    const cJSON *solid = object->members[KEY_SOLID];
    const cJSON *senses = object->members[KEY_SENSES];
    bool is_solid = true;
    if ((is_given(sensor) && !read_bool(values, sensor, "sensor", &collider->sensor)) ||
        (is_given(solid) && !read_bool(values, solid, "solid", &is_solid)) ||
        (is_given(senses) && !read_names(values, senses, "senses", &collider->senses))) {
        return false;
    }
    collider->marker = !is_solid && !collider->sensor;
    return collider->sensor || collider->senses.count == 0 ||
           REFUSE(values, senses, "\"senses\" is for a sensor; add \"sensor\":true");
}

static bool read_attributes(const collider_reader *reader, const shape_object *object,
                            cld_collider *collider) {
    value_reader values = collider_value_reader(reader);
    const cJSON *tags = object->members[KEY_TAGS];
    const cJSON *fit = object->members[KEY_FIT];
    collider->fit = object->pygrr ? CLD_FIT_HULL : CLD_FIT_EXACT;
    return (!is_given(tags) || read_names(&values, tags, "tags", &collider->tags)) &&
           read_role(&values, object, collider) &&
           (!is_given(fit) || read_fit(&values, fit, &collider->fit)) &&
           shape_read_one_way(reader, object, &collider->one_way) &&
           collider_read_data_at(reader, object->members[KEY_DATA], COLLIDER_DEPTH,
                                 &collider->data);
}

bool collider_read(const collider_reader *reader, const cJSON *json, cld_collider *collider) {
    uint32_t keys = KEY_BIT(KEY_TAGS) | KEY_BIT(KEY_DATA) | KEY_BIT(KEY_SENSOR) | KEY_BIT(KEY_FIT) |
                    KEY_BIT(KEY_SOLID) | KEY_BIT(KEY_SENSES) | KEY_BIT(KEY_ONE_WAY) |
                    (reader->file != NULL ? KEY_BIT(KEY_NAME) : 0);
    shape_object object;
    *collider = (cld_collider){.name = collider->name};
    return shape_open(reader, json, keys, &object) && read_attributes(reader, &object, collider) &&
           shape_read(reader, &object, &collider->shape, &collider->pose);
}

static void write_rings(buffer *out, const cld_shape_def *def) {
    size_t outline = def->ring_count > 0 ? def->ring_sizes[0] : def->point_count;
    json_key(out, "points");
    json_write_points(out, def->points, outline);
    if (def->ring_count < 2) {
        return;
    }
    json_open(out, "holes", '[');
    const cld_vec *points = def->points + outline;
    for (size_t ring = 1; ring < def->ring_count; ring++) {
        json_next(out);
        json_write_points(out, points, def->ring_sizes[ring]);
        points += def->ring_sizes[ring];
    }
    buffer_add_byte(out, ']');
}

static void write_shape(buffer *out, cld_shape_def def, cld_pose pose, bool compact);

static void write_one_way(buffer *out, cld_vec side) {
    if (side.x != 0 || side.y != 0) {
        json_put_point(out, "one_way", side);
    }
}

static void write_tags(buffer *out, const char *key, cld_names tags) {
    if (tags.count > 0) {
        json_key(out, key);
        json_write_names(out, tags);
    }
}

void data_write(buffer *out, const char *data) {
    if (data != NULL) {
        json_key(out, "data");
        buffer_add_text(out, data);
    }
}

static void write_parts(buffer *out, const cld_shape_def *def, bool compact) {
    json_open(out, "parts", '[');
    for (size_t i = 0; i < def->part_count && out->state == BUFFER_OK; i++) {
        json_next(out);
        buffer_add_byte(out, '{');
        write_shape(out, cld_shape_describe(def->parts[i].shape), def->parts[i].pose, compact);
        if (def->parts[i].label != NULL) {
            json_put_string(out, "label", def->parts[i].label);
        }
        write_one_way(out, def->parts[i].one_way);
        data_write(out, def->parts[i].data);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

void pose_write(buffer *out, cld_pose pose) {
    json_put_number(out, "x", pose.x);
    json_put_number(out, "y", pose.y);
    json_put_number(out, "angle", pose.angle);
}

static void write_shape(buffer *out, cld_shape_def def, cld_pose pose, bool compact) {
    json_put_string(out, "type", shape_type_name(def.type));
    pose_write(out, pose);
    if (def.type == CLD_RECT || def.type == CLD_BOX) {
        json_put_number(out, "width", def.width);
        json_put_number(out, "height", def.height);
    } else if (def.type == CLD_MASK) {
        json_key(out, "rows");
        mask_write_rows(out, &def.grid, compact);
        json_put_number(out, "cell", def.cell);
    } else if (def.type == CLD_COMPOUND) {
        write_parts(out, &def, compact);
    } else if (def.type != CLD_POINT && def.type != CLD_CIRCLE) {
        write_rings(out, &def);
    }
    if (def.type == CLD_CIRCLE || def.type == CLD_CAPSULE) {
        json_put_number(out, "radius", def.radius);
    }
}

static void write_collider(buffer *out, const cld_collider *collider, cld_shape_def def,
                           bool compact) {
    buffer_add_byte(out, '{');
    write_shape(out, def, collider->pose, compact);
    if (collider->fit != CLD_FIT_EXACT) {
        json_put_string(out, "fit", FIT_NAMES[collider->fit]);
    }
    if (collider->sensor) {
        json_put_bool(out, "sensor", true);
    }
    if (collider->marker) {
        json_put_bool(out, "solid", false);
    }
    write_tags(out, "senses", collider->senses);
    write_one_way(out, collider->one_way);
    write_tags(out, "tags", collider->tags);
    data_write(out, collider->data);
    buffer_add_byte(out, '}');
}

void collider_write(buffer *out, const cld_collider *collider) {
    write_collider(out, collider, cld_shape_describe(collider->shape), false);
}

void collider_write_compact(buffer *out, const cld_collider *collider) {
    write_collider(out, collider, cld_shape_describe(collider->shape), true);
}

size_t collider_write_slice(buffer *out, const cld_collider *collider, size_t first) {
    enum { SLICE_PARTS = 2048, SLICE_CELLS = 256 << 10 };
    cld_shape_def def = cld_shape_describe(collider->shape);
    size_t *count = &def.part_count, most = SLICE_PARTS;
    if (def.type == CLD_MASK) {
        count = &def.grid.rows;
        most = (SLICE_CELLS / def.grid.columns / 8 + 1) * 8; /* so that it ends on a whole byte */
        def.grid.bits += first * def.grid.columns / 8;
    } else if (def.type == CLD_COMPOUND) {
        def.parts += first;
    }
    bool is_last = *count - first <= most;
    *count = is_last ? *count - first : most;
    write_collider(out, collider, def, true);
    return is_last ? 0 : first + most;
}
