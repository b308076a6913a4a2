/* One level file while it is being read: its memory, its notes and the colliders that it gives. */
#ifndef SERVER_IMPORT_CONTEXT_H
#define SERVER_IMPORT_CONTEXT_H

#include "server/base/arena.h"
#include "server/base/buffer.h"
#include "server/base/name_set.h"
#include "server/import/json_fields.h"
#include "server/import/level.h"
#include "server/import/warnings.h"
#include "server/json/collider_json.h"

enum {
    MIB = 1024 * 1024,
    MAX_FILE_BYTES = 256 * MIB, /* after decompression too */
    /* About what each costs in a finished shape, with its share of the index. */
    BYTES_PER_POINT = 64,
    BYTES_PER_PART = 256,
};

typedef struct source {
    const char *path;
    const level_options *options;
    level *into;
    error_info *err;
    arena memory; /* lasts until the file is closed */
    notes notes;
    size_t spent;     /* see source_spend */
    buffer shapes;    /* cld_shape *: released when the file is closed */
    buffer colliders; /* cld_collider */
    name_set names;   /* of those colliders */
} source;

source source_open(const char *path, const level_options *options, level *into, error_info *err);
/* Puts the colliders into the level, in one batch. */
bool source_commit(source *file);
void source_close(source *file);

/* Makes the fault a bad-file that begins with `path` and the line at fault. Always false. */
bool blame_file(error_info *err, const char *path);

/* Zeroed room for `count` items, or NULL with the fault set. */
void *source_alloc(source *file, size_t count, size_t size);
const char *source_printf(source *file, const char *format, ...) PRINTF_LIKE(2);

/* The file's name without its folder and extension. */
const char *source_stem(source *file);
/* The path of a file that the one at `from` refers to as `name`. */
const char *source_path_beside(source *file, const char *from, const char *name);

/* Accounts for memory that the file's size doesn't bound: a few bytes can place a huge template or
 * a tile of many shapes over and over. Fails once the total is more than any real level needs. */
bool source_spend(source *file, size_t count, size_t size);
/* The same for the rectangles that a mask merges into: a chessboard makes millions. */
bool source_spend_blocks(source *file, const cld_grid *grid, size_t *blocks);

typedef struct name_uses {
    name_entry entry;
    size_t count;
    int line;  /* where it was first used, if the caller sets that */
    bool told; /* a note has said that it repeats */
} name_uses;

/* Counts one more use of a name in `set`, or gives NULL. */
name_uses *source_tally(source *file, name_set *set, const char *name);

collider_reader source_reader(source *file, const file_hooks *hooks);

/* Takes over a reference to the shape, also when it fails. */
bool source_keep(source *file, cld_shape *shape);
/* A shape that lasts until the file is closed, or NULL. */
cld_shape *source_shape(source *file, const cld_shape_def *def);

/* Adds a part to a list of cld_part, and makes the compound of such a list. */
bool source_add_part(source *file, buffer *parts, cld_part part);
cld_shape *source_compound(source *file, const buffer *parts);

/* Sets a collider's `data`, unless `json` is NULL. */
bool source_set_data(source *file, const cJSON *json, cld_collider *collider);

/* Checks the name and the pose of the collider defined at `json`. What it points to must last. */
bool source_add(source *file, const cJSON *json, const cld_collider *collider);

static inline size_t source_count(const source *file) {
    return file->colliders.length / sizeof(cld_collider);
}

#endif
