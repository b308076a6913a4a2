/* Colliders and their shapes, to and from JSON. */
#ifndef SERVER_JSON_COLLIDER_JSON_H
#define SERVER_JSON_COLLIDER_JSON_H

#include <cjson/cJSON.h>
#include <collide/world.h>

#include "server/base/arena.h"
#include "server/base/buffer.h"
#include "server/json/read.h"

/* Callbacks for what level files allow and requests don't. */
typedef struct file_hooks {
    /* Called for an unknown key, which in a request is an error. */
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
    const file_hooks *file; /* NULL in a request. In a file, a `name` key is allowed */
    error_info *err;        /* bad-shape with the line, out-of-memory or too-costly */
} collider_reader;

/* A value_reader that fails with bad-shape. */
static inline value_reader collider_value_reader(const collider_reader *reader) {
    return (value_reader){
        .memory = reader->memory,
        .err = reader->err,
        .code = ERROR_BAD_SHAPE,
        .unknown_key = reader->file != NULL ? reader->file->unknown_key : NULL,
        .user = reader->file != NULL ? reader->file->user : NULL,
        .quoted_numbers = reader->file != NULL,
    };
}

/* Fills in all but the name. Reads Pygrr models too. The caller releases the shape. */
bool collider_read(const collider_reader *reader, const cJSON *json, cld_collider *collider);

/* Serializes a `data` value into the arena. Returns NULL with bad-shape for duplicate keys,
 * infinite numbers, or nesting so deep that the output of `get` could not be sent back in a `put`.
 */
const char *collider_read_data(const collider_reader *reader, const cJSON *json);

/* How many JSON containers of a `put` enclose a collider's members, and a part's. */
enum { COLLIDER_DEPTH = 2, PART_DEPTH = 4 };

/* As collider_read_data, for an optional member at that depth: absent or null gives NULL. */
bool collider_read_data_at(const collider_reader *reader, const cJSON *json, int depth,
                           const char **data);

/* Writes an object that collider_read turns into the same collider. */
void collider_write(buffer *out, const cld_collider *collider);
/* The same without padding the rows of masks, so that it is about as long as what was read. */
void collider_write_compact(buffer *out, const cld_collider *collider);
/* The same with only some of a large compound's parts, or of a large mask's rows, from `first` on.
 * Returns the next `first`, or 0 after the last. */
size_t collider_write_slice(buffer *out, const cld_collider *collider, size_t first);

bool read_fit(const value_reader *reader, const cJSON *json, cld_fit *fit);

/* Writes the member `data`, which is JSON text, unless that is NULL. */
void data_write(buffer *out, const char *data);

/* Writes the members `x`, `y` and `angle`. */
void pose_write(buffer *out, cld_pose pose);

#endif
