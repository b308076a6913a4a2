/* The state of importing one level file: its arena, memory budget, report, and the colliders so
 * far. */
#ifndef SERVER_IMPORT_CONTEXT_H
#define SERVER_IMPORT_CONTEXT_H

#include "server/base/arena.h"
#include "server/base/buffer.h"
#include "server/base/name_set.h"
#include "server/import/json_fields.h"
#include "server/import/level.h"
#include "server/import/report.h"
#include "server/json/collider_json.h"

enum {
    MIB = 1024 * 1024,
    MAX_FILE_BYTES = 256 * MIB, /* after decompression too */
    /* Estimated cost of each in a finished shape, including its BVH nodes. */
    BYTES_PER_POINT = 64,
    BYTES_PER_PART = 256,
};

typedef struct import_context {
    const char *path;
    const level_options *options;
    level *into;
    error_info *err;
    arena memory; /* lasts until the file is closed */
    report report;
    size_t spent;           /* see import_spend */
    buffer shapes;          /* cld_shape *: released when the file is closed */
    buffer colliders;       /* cld_collider */
    name_set names;         /* of those colliders */
    size_t cells;           /* of all the grid layers so far */
    name_set links;         /* the linked files read so far, by real path */
    int link_depth;         /* how many of them are being read, one inside the other */
    bool *selector_is_name; /* for each selector: whether a layer has exactly that name */
} import_context;

import_context import_open(const char *path, const level_options *options, level *into,
                           error_info *err);
/* Puts the colliders into the level, in one batch. */
bool import_commit(import_context *ctx);
void import_close(import_context *ctx);

/* Makes the error a bad-file, prefixed with `path` and the line. Always false. */
bool error_in_file(error_info *err, const char *path);

/* Zeroed room for `count` items, or NULL with the error set. */
void *import_alloc(import_context *ctx, size_t count, size_t size);
const char *import_printf(import_context *ctx, const char *format, ...) PRINTF_LIKE(2);

/* The file's name without its folder and extension. */
const char *import_stem(import_context *ctx);
/* The path of a file that the one at `from` refers to as `name`. */
const char *import_path_beside(import_context *ctx, const char *from, const char *name);

/* Charges the memory budget. The file's size is no bound, since a few bytes can instantiate a huge
 * template or tile many times. Fails once the total is more than any real level needs. */
bool import_spend(import_context *ctx, size_t count, size_t size);
/* Charges for the rectangles that a mask merges into: a chessboard makes millions. */
bool import_spend_blocks(import_context *ctx, const cld_grid *grid, size_t *blocks);

typedef struct name_count {
    name_entry entry;
    size_t count;
    int line;      /* where it was first used, if the caller sets that */
    bool reported; /* the report has said that it repeats */
} name_count;

/* Counts one more use of a name in `set`. NULL if memory runs out. */
name_count *import_tally(import_context *ctx, name_set *set, const char *name);

collider_reader import_reader(import_context *ctx, const file_hooks *hooks);

/* Takes over a reference to the shape, also when it fails. */
bool import_keep(import_context *ctx, cld_shape *shape);
/* A shape that lasts until the file is closed, or NULL. */
cld_shape *import_shape(import_context *ctx, const cld_shape_def *def);

bool import_spend_parts(import_context *ctx, const cld_part *like, size_t count);
/* Adds a part to a list of cld_part, and makes the compound of such a list. */
bool import_add_part(import_context *ctx, buffer *parts, cld_part part);
cld_shape *import_compound(import_context *ctx, const buffer *parts);

/* Sets the `data` of a collider or a part, unless `json` is NULL. */
bool import_data(import_context *ctx, const cJSON *json, const char **data);

/* Appends to the collider's tags those that it lacks, ignoring "". One that is no valid name gets a
 * warning at `json`. */
bool import_add_tags(import_context *ctx, const cJSON *json, cld_names tags,
                     cld_collider *collider);

/* Checks the name and the pose of the collider defined at `json`. Its pointers must stay valid
 * until import_commit. */
bool import_add(import_context *ctx, const cJSON *json, const cld_collider *collider);

/* The same, but if the file has already used the name, it becomes NAME~2 with a warning. */
bool import_add_renaming(import_context *ctx, const cJSON *json, cld_collider *collider);

static inline size_t import_count(const import_context *ctx) {
    return ctx->colliders.length / sizeof(cld_collider);
}

#endif
