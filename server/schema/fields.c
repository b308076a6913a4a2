#include "server/schema/fields.h"

#include <math.h>

#include "server/json/collider_json.h"

const field_spec FIELD_SPECS[FIELD_COUNT] = {
#define FIELD(constant, ...) [constant] = {.key = __VA_ARGS__},
#include "server/schema/fields.def"
#undef FIELD
};

static const struct {
    const char *name, *type;
} KINDS[] = {
    [KIND_NUMBER] = {"number", "number"},  [KIND_LENGTH] = {"number", "number"},
    [KIND_TIME] = {"number", "number"},    [KIND_TICK] = {"integer", "integer"},
    [KIND_LIMIT] = {"integer", "integer"}, [KIND_HISTORY] = {"integer", "integer"},
    [KIND_ID] = {"text", "json"},          [KIND_NAME] = {"name", "string"},
    [KIND_TEXT] = {"text", "string"},      [KIND_NAMES] = {"names", "list<string>"},
    [KIND_BOOL] = {"boolean", "boolean"},  [KIND_FIT] = {"text", "Fit"},
    [KIND_POINT] = {"point", "point"},     [KIND_POINTS] = {"points", "list<point>"},
    [KIND_SHAPE] = {"shape", "shape"},     [KIND_OBJECT] = {"object", "json"},
    [KIND_JSON] = {"json", "json"},
};

const char *field_kind_name(field which) {
    return KINDS[FIELD_SPECS[which].kind].name;
}

const char *field_type(field which) {
    const field_spec *spec = &FIELD_SPECS[which];
    return spec->type != NULL ? spec->type : KINDS[spec->kind].type;
}

bool field_is_id(const cJSON *json) {
    double number = json->valuedouble;
    return json->type == cJSON_String ||
           (json->type == cJSON_Number && fabs(number) <= JSON_MAX_INTEGER &&
            number == (double)(int64_t)number);
}

/* Ticks may be numbered by a clock, and so go beyond the limit for coordinates. */
static bool read_time(const value_reader *values, const cJSON *json, const char *key,
                      double *time) {
    *time = json->valuedouble;
    return (json->type == cJSON_Number && isfinite(*time)) || read_number(values, json, key, time);
}

bool field_read(const value_reader *values, field which, const cJSON *json, argument *value) {
    const char *key = FIELD_SPECS[which].key;
    switch (FIELD_SPECS[which].kind) {
    case KIND_NUMBER:
        return read_number(values, json, key, &value->number);
    case KIND_LENGTH:
        return read_length(values, json, key, &value->number);
    case KIND_TIME:
        return read_time(values, json, key, &value->number);
    case KIND_TICK:
        return read_integer(values, json, key, -JSON_MAX_INTEGER, JSON_MAX_INTEGER, &value->number);
    case KIND_LIMIT:
        return read_integer(values, json, key, 1, MAX_LIMIT, &value->number);
    case KIND_HISTORY:
        return read_integer(values, json, key, 0, CLD_MAX_HISTORY, &value->number);
    case KIND_ID:
        return field_is_id(json) ||
               REFUSE(values, json, "\"id\" must be a string, or an integer below 2^53 in size");
    case KIND_NAME:
        return read_name(values, json, key, &value->text);
    case KIND_TEXT:
        value->text = json->valuestring;
        return json->type == cJSON_String || refuse_type(values, json, key, "text in quotes");
    case KIND_NAMES:
        return read_names(values, json, key, &value->names);
    case KIND_BOOL:
        return read_bool(values, json, key, &value->flag);
    case KIND_FIT:
        return read_fit(values, json, &value->fit);
    case KIND_POINT:
        return read_point(values, json, key, &value->point);
    case KIND_POINTS:
        return read_points(values, json, key, &value->points);
    default:
        value->json = json;
        return true;
    }
}
