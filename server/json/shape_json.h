/* Parses the shape of a collider or of a compound's part from a JSON object. */
#ifndef SERVER_JSON_SHAPE_JSON_H
#define SERVER_JSON_SHAPE_JSON_H

#include "server/json/collider_json.h"
#include "server/json/read.h"

typedef enum shape_key {
    KEY_TYPE,
    KEY_X,
    KEY_Y,
    KEY_ANGLE,
    KEY_RADIUS,
    KEY_WIDTH,
    KEY_HEIGHT,
    KEY_POINTS,
    KEY_TAGS,
    KEY_DATA,
    KEY_SENSOR,
    KEY_FIT,
    KEY_LABEL,
    KEY_HOLES,
    KEY_PARTS,
    KEY_ROWS,
    KEY_CELL,
    KEY_IMAGE,
    KEY_THRESHOLD,
    KEY_NAME,
    KEY_SOLID,
    KEY_SENSES,
    KEY_ONE_WAY,
    KEY_COLLIDER, /* this and the rest are Pygrr's */
    KEY_SMOOTH,
    KEY_FILL,
    KEY_OUTLINE,
    KEY_COUNT
} shape_key;

#define KEY_BIT(key) (UINT32_C(1) << (key))

/* A shape's JSON object: its members indexed by key (NULL if absent), and its shape type. */
typedef struct shape_object {
    const cJSON *json;
    const cJSON *members[KEY_COUNT];
    cld_shape_type type;
    bool pygrr;
} shape_object;

/* Determines the type and checks the keys. `extra_keys` are the KEY_BITs allowed in addition to
 * those of the type. */
bool shape_open(const collider_reader *reader, const cJSON *json, uint32_t extra_keys,
                shape_object *object);

/* Creates the shape of an opened object. The caller releases it. */
bool shape_read(const collider_reader *reader, const shape_object *object, cld_shape **shape,
                cld_pose *pose);

/* Reads the object's `one_way`, or gives zero. */
bool shape_read_one_way(const collider_reader *reader, const shape_object *object, cld_vec *side);

const char *shape_type_name(cld_shape_type type);

#endif
