#include "server/rpc/fields.h"

#include <math.h>

#include "server/json/collider_json.h"

const field_spec FIELD_SPECS[FIELD_COUNT] = {
    [FIELD_OP] = {"op", KIND_TEXT},
    [FIELD_ID] = {"id", KIND_ID},
    [FIELD_WORLD] = {"world", KIND_NAME},
    [FIELD_NAME] = {"name", KIND_NAME},
    [FIELD_NAMES] = {"names", KIND_NAMES},
    [FIELD_SHAPE] = {"shape", KIND_SHAPE},
    [FIELD_A] = {"a", KIND_SHAPE},
    [FIELD_B] = {"b", KIND_SHAPE},
    [FIELD_POINT] = {"point", KIND_POINT},
    [FIELD_POINTS] = {"points", KIND_POINTS},
    [FIELD_FIT] = {"fit", KIND_FIT},
    [FIELD_MARGIN] = {"margin", KIND_LENGTH},
    [FIELD_DETAIL] = {"detail", KIND_BOOL},
    [FIELD_AT] = {"at", KIND_MOMENT},
    [FIELD_COLLIDER] = {"collider", KIND_OBJECT},
    [FIELD_COLLIDERS] = {"colliders", KIND_OBJECT},
    [FIELD_KEEP_POSE] = {"keep_pose", KIND_BOOL},
    [FIELD_X] = {"x", KIND_NUMBER},
    [FIELD_Y] = {"y", KIND_NUMBER},
    [FIELD_ANGLE] = {"angle", KIND_NUMBER},
    [FIELD_PREFIX] = {"prefix", KIND_TEXT},
    [FIELD_AFTER] = {"after", KIND_TEXT},
    [FIELD_LIMIT] = {"limit", KIND_LIMIT},
    [FIELD_TAGS] = {"tags", KIND_NAMES},
    [FIELD_WITHOUT] = {"without", KIND_NAMES},
    [FIELD_IGNORE] = {"ignore", KIND_NAMES},
    [FIELD_FROM] = {"from", KIND_POINT},
    [FIELD_TO] = {"to", KIND_POINT},
    [FIELD_BY] = {"by", KIND_POINT},
    [FIELD_ALL] = {"all", KIND_BOOL},
    [FIELD_WITHIN] = {"within", KIND_LENGTH},
    [FIELD_CONE] = {"cone", KIND_OBJECT},
    [FIELD_BLOCKERS] = {"blockers", KIND_NAMES},
    [FIELD_BASE] = {"base", KIND_NAME},
    [FIELD_HISTORY] = {"history", KIND_HISTORY},
    [FIELD_TTL] = {"ttl", KIND_LENGTH},
    [FIELD_DURABLE] = {"durable", KIND_BOOL},
    [FIELD_TICK] = {"tick", KIND_TICK},
    [FIELD_POSES] = {"poses", KIND_OBJECT},
    [FIELD_TELEPORTS] = {"teleports", KIND_NAMES},
    [FIELD_SKIP_MISSING] = {"skip_missing", KIND_BOOL},
    [FIELD_RESET] = {"reset", KIND_BOOL},
    [FIELD_TARGET] = {"target", KIND_NAME},
    [FIELD_SHOOTER] = {"shooter", KIND_NAME},
    [FIELD_REACH] = {"reach", KIND_LENGTH},
    [FIELD_RANGE] = {"range", KIND_LENGTH},
    [FIELD_MAX_REWIND] = {"max_rewind", KIND_LENGTH},
    [FIELD_RADIUS] = {"radius", KIND_LENGTH},
    [FIELD_SHOT] = {"shot", KIND_OBJECT},
    [FIELD_VIEW] = {"view", KIND_OBJECT},
    [FIELD_SHOW] = {"show", KIND_NAMES},
    [FIELD_TOPIC] = {"topic", KIND_NAME},
    [FIELD_TOKEN] = {"token", KIND_TEXT},
};

const char *field_type_name(field which) {
    static const char *const NAMES[] = {
        [KIND_NUMBER] = "number", [KIND_LENGTH] = "number", [KIND_MOMENT] = "number",
        [KIND_TICK] = "integer",  [KIND_LIMIT] = "integer", [KIND_HISTORY] = "integer",
        [KIND_ID] = "text",       [KIND_NAME] = "name",     [KIND_TEXT] = "text",
        [KIND_NAMES] = "names",   [KIND_BOOL] = "boolean",  [KIND_FIT] = "text",
        [KIND_POINT] = "point",   [KIND_POINTS] = "points", [KIND_SHAPE] = "shape",
        [KIND_OBJECT] = "object",
    };
    return NAMES[FIELD_SPECS[which].kind];
}

bool field_is_id(const cJSON *json) {
    double number = json->valuedouble;
    return json->type == cJSON_String ||
           (json->type == cJSON_Number && fabs(number) <= JSON_MAX_INTEGER &&
            number == (double)(int64_t)number);
}

/* Ticks may be numbered by a clock, and so go beyond the limit for coordinates. */
static bool read_moment(const value_reader *values, const cJSON *json, const char *key,
                        double *moment) {
    *moment = json->valuedouble;
    return (json->type == cJSON_Number && isfinite(*moment)) ||
           read_number(values, json, key, moment);
}

bool field_read(const value_reader *values, field which, const cJSON *json, argument *value) {
    const char *key = FIELD_SPECS[which].key;
    switch (FIELD_SPECS[which].kind) {
    case KIND_NUMBER:
        return read_number(values, json, key, &value->number);
    case KIND_LENGTH:
        return read_length(values, json, key, &value->number);
    case KIND_MOMENT:
        return read_moment(values, json, key, &value->number);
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
