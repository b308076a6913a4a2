/* Every field that a request can have. A field is read the same way in every operation. */
#ifndef SERVER_RPC_FIELDS_H
#define SERVER_RPC_FIELDS_H

#include "server/json/read.h"

enum { DEFAULT_LIMIT = 1000, MAX_LIMIT = 100000 };

typedef enum field {
    FIELD_OP,
    FIELD_ID,
    FIELD_WORLD,
    FIELD_NAME,
    FIELD_NAMES,
    FIELD_SHAPE,
    FIELD_A,
    FIELD_B,
    FIELD_POINT,
    FIELD_POINTS,
    FIELD_FIT,
    FIELD_MARGIN,
    FIELD_DETAIL,
    FIELD_AT,
    FIELD_COLLIDER,
    FIELD_COLLIDERS,
    FIELD_KEEP_POSE,
    FIELD_X,
    FIELD_Y,
    FIELD_ANGLE,
    FIELD_PREFIX,
    FIELD_AFTER,
    FIELD_LIMIT,
    FIELD_TAGS,
    FIELD_WITHOUT,
    FIELD_IGNORE,
    FIELD_FROM,
    FIELD_TO,
    FIELD_BY,
    FIELD_ALL,
    FIELD_WITHIN,
    FIELD_CONE,
    FIELD_BLOCKERS,
    FIELD_BASE,
    FIELD_HISTORY,
    FIELD_TTL,
    FIELD_DURABLE,
    FIELD_TICK,
    FIELD_POSES,
    FIELD_TELEPORTS,
    FIELD_SKIP_MISSING,
    FIELD_RESET,
    FIELD_TARGET,
    FIELD_SHOOTER,
    FIELD_REACH,
    FIELD_RANGE,
    FIELD_MAX_REWIND,
    FIELD_RADIUS,
    FIELD_SHOT,
    FIELD_VIEW,
    FIELD_SHOW,
    FIELD_TOPIC,
    FIELD_TOKEN,
    FIELD_COUNT
} field;

_Static_assert(FIELD_COUNT <= 64, "a request keeps one bit for each field");

#define FIELD_BIT(which) (UINT64_C(1) << (which))

typedef enum field_kind {
    KIND_NUMBER,
    KIND_LENGTH,
    KIND_MOMENT,
    KIND_TICK,
    KIND_LIMIT,
    KIND_HISTORY,
    /* From here on, null counts as absent. */
    KIND_ID,
    KIND_NAME,
    KIND_TEXT,
    KIND_NAMES,
    KIND_BOOL,
    KIND_FIT,
    KIND_POINT,
    KIND_POINTS,
    KIND_SHAPE, /* these two are read by the operation */
    KIND_OBJECT,
} field_kind;

typedef struct field_spec {
    const char *key;
    field_kind kind;
} field_spec;

extern const field_spec FIELD_SPECS[FIELD_COUNT];

typedef union argument {
    double number;
    bool flag;
    const char *text;
    cld_names names;
    cld_fit fit;
    cld_vec point;
    point_list points;
    const cJSON *json;
} argument;

bool field_read(const value_reader *values, field which, const cJSON *json, argument *value);

/* Whether a reply can echo this as its `id`. */
bool field_is_id(const cJSON *json);

/* The type as `help` names it. */
const char *field_type_name(field which);

#endif
