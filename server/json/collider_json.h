/* Colliders and their shapes, to and from JSON. */
#ifndef SERVER_JSON_COLLIDER_JSON_H
#define SERVER_JSON_COLLIDER_JSON_H

#include <cjson/cJSON.h>
#include <collide/world.h>

#include "server/base/arena.h"
#include "server/base/buffer.h"
#include "server/json/read.h"

/* What only a file may do. */
typedef struct file_hooks {
    /* Hears of a key that means nothing, which in a request is an error. */
    void (*unknown_key)(void *user, const cJSON *member);
    /* Reads a mask's `image`: cells with an alpha of at least `threshold` are solid. */
    bool (*read_image)(void *user, const char *image, int threshold, arena *memory, cld_grid *grid,
                       error_info *err);
    /* May refuse a mask's `rows`, before a shape is built of them. */
    bool (*admit_rows)(void *user, const cld_grid *grid);
    void *user;
} file_hooks;

typedef struct collider_reader {
    arena *memory;            /* for tags, data and temporary lists */
    cld_allocator *allocator; /* for shapes */
    cld_work *work;
    const file_hooks *file; /* NULL in a request. In a file, a `name` key is passed over */
    error_info *err;        /* bad-shape with the line, out-of-memory or too-costly */
} collider_reader;

/* Fills in all but the name. Reads Pygrr models too. The caller releases the shape. */
bool collider_read(const collider_reader *reader, const cJSON *json, cld_collider *collider);

/* The text to keep as a collider's `data`, in the arena. NULL, and bad-shape, for repeated keys,
 * infinite numbers or nesting too deep for `put` to take back. */
const char *collider_read_data(const collider_reader *reader, const cJSON *json);

/* Writes an object that collider_read turns into the same collider. */
void collider_write(buffer *out, const cld_collider *collider);

bool read_fit(const value_reader *reader, const cJSON *json, cld_fit *fit);

/* Writes the members `x`, `y` and `angle`. */
void pose_write(buffer *out, cld_pose pose);

#endif
