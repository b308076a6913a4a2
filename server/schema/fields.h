/* Request fields, listed in fields.def. A field is parsed the same way in every operation. */
#ifndef SERVER_SCHEMA_FIELDS_H
#define SERVER_SCHEMA_FIELDS_H

#include "server/json/read.h"

enum { DEFAULT_LIMIT = 1000, MAX_LIMIT = 100000 };

typedef enum field {
#define FIELD(constant, ...) constant,
#include "server/schema/fields.def"
#undef FIELD
    FIELD_COUNT
} field;

typedef enum field_kind {
    KIND_NUMBER,
    KIND_LENGTH,
    KIND_TIME,
    KIND_TICK,
    KIND_LIMIT,
    KIND_HISTORY,
    KIND_JSON, /* any value, read by the operation */
    /* For the kinds from here on, null counts as absent. */
    KIND_ID,
    KIND_NAME,
    KIND_TEXT,
    KIND_NAMES,
    KIND_BOOL,
    KIND_FIT,
    KIND_POINT,
    KIND_POINTS,
    KIND_SHAPE, /* the handler parses these two */
    KIND_OBJECT,
} field_kind;

typedef struct field_spec {
    const char *key;
    field_kind kind;
    const char *type; /* NULL where the kind implies it */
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

/* The kind, as `help` names it. */
const char *field_kind_name(field which);

/* The type, in the notation of operation.h. */
const char *field_type(field which);

#endif
