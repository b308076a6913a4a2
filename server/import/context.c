#include "server/import/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "server/base/text.h"

/* Room for 8 million parts: eight layers of 1000 by 1000 tiles that don't merge at all. */
#define MAX_SPENT ((size_t)2048 * MIB)

import_context import_open(const char *path, const level_options *options, level *into,
                           error_info *err) {
    return (import_context){.path = path,
                            .options = options,
                            .into = into,
                            .err = err,
                            .report = {.path = path, .options = options}};
}

bool import_commit(import_context *ctx) {
    const cld_collider *colliders = (const void *)ctx->colliders.bytes;
    size_t count = import_count(ctx);
    return count == 0 ||
           succeeded(cld_world_put(ctx->into->world, colliders, count, NULL), ctx->err);
}

void import_close(import_context *ctx) {
    cld_shape **shapes = (void *)ctx->shapes.bytes;
    for (size_t i = 0; i < ctx->shapes.length / sizeof(cld_shape *); i++) {
        cld_shape_release(shapes[i]);
    }
    buffer_free(&ctx->shapes);
    buffer_free(&ctx->colliders);
    arena_free(&ctx->memory);
}

bool error_in_file(error_info *err, const char *path) {
    if (err->line > 0) {
        error_prefix(err, "%s: line %d: ", path, err->line);
    } else {
        error_prefix(err, "%s: ", path);
    }
    err->line = 0;
    if (err->code != ERROR_OUT_OF_MEMORY) {
        err->code = ERROR_BAD_FILE;
    }
    return false;
}

void *import_alloc(import_context *ctx, size_t count, size_t size) {
    void *items = arena_array(&ctx->memory, count > 0 ? count : 1, size);
    if (items == NULL) {
        error_from_status(ctx->err, CLD_NO_MEMORY);
        return NULL;
    }
    return memset(items, 0, count * size);
}

const char *import_printf(import_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = import_spend(ctx, size, 1) ? import_alloc(ctx, size, 1) : NULL;
    if (text != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *import_stem(import_context *ctx) {
    const char *name = base_name(ctx->path);
    const char *dot = strrchr(name, '.');
    size_t length = dot != NULL && dot != name ? (size_t)(dot - name) : strlen(name);
    return import_printf(ctx, "%.*s", (int)length, name);
}

const char *import_path_beside(import_context *ctx, const char *from, const char *name) {
    int folder_length = name[0] == '/' ? 0 : (int)(base_name(from) - from);
    return import_printf(ctx, "%.*s%s", folder_length, from, name);
}

bool import_spend(import_context *ctx, size_t count, size_t size) {
    if (count > (MAX_SPENT - ctx->spent) / size) {
        return FAIL(ctx->err, ERROR_BAD_FILE,
                    "the level would take more than %zu MiB of memory; simplify it, or split it "
                    "into several files",
                    MAX_SPENT / MIB);
    }
    ctx->spent += count * size;
    return true;
}

static cld_status count_block(void *user, cld_block block) {
    (void)block;
    ++*(size_t *)user;
    return CLD_OK;
}

bool import_spend_blocks(import_context *ctx, const cld_grid *grid, size_t *blocks) {
    *blocks = 0;
    return succeeded(cld_grid_merge(grid, NULL, count_block, blocks), ctx->err) &&
           import_spend(ctx, *blocks, BYTES_PER_PART);
}

name_count *import_tally(import_context *ctx, name_set *set, const char *name) {
    name_count *fresh = import_alloc(ctx, 1, sizeof *fresh);
    if (fresh == NULL) {
        return NULL;
    }
    fresh->entry.name = name;
    name_count *known = (name_count *)name_set_add(set, &fresh->entry);
    name_count *uses = known != NULL ? known : fresh;
    uses->count++;
    return uses;
}

collider_reader import_reader(import_context *ctx, const file_hooks *hooks) {
    return (collider_reader){.memory = &ctx->memory,
                             .allocator = ctx->options->allocator,
                             .file = hooks,
                             .err = ctx->err};
}

bool import_keep(import_context *ctx, cld_shape *shape) {
    buffer_add(&ctx->shapes, &shape, sizeof(cld_shape *));
    if (!buffer_check(&ctx->shapes, ctx->err)) {
        cld_shape_release(shape);
        return false;
    }
    return true;
}

static bool fail_range(import_context *ctx) {
    return FAIL(ctx->err, ERROR_BAD_FILE, "a coordinate comes to more than %g in size",
                CLD_MAX_NUMBER);
}

cld_shape *import_shape(import_context *ctx, const cld_shape_def *def) {
    if (!import_spend(ctx, def->point_count + 1, BYTES_PER_POINT)) {
        return NULL;
    }
    cld_shape *shape = NULL;
    cld_status status = cld_shape_create(def, ctx->options->allocator, NULL, &shape);
    /* Importers check all else, but offsets and scales can add up to too much. */
    bool made = status == CLD_INVALID ? fail_range(ctx) : succeeded(status, ctx->err);
    return made && import_keep(ctx, shape) ? shape : NULL;
}

bool import_spend_parts(import_context *ctx, const cld_part *like, size_t count) {
    /* A compound stores equal data once, but `get` and the journal write it for every part. */
    return import_spend(ctx, count, BYTES_PER_PART + (like->data != NULL ? strlen(like->data) : 0));
}

bool import_add_part(import_context *ctx, buffer *parts, cld_part part) {
    buffer_add(parts, &part, sizeof part);
    return import_spend_parts(ctx, &part, 1) && buffer_check(parts, ctx->err);
}

cld_shape *import_compound(import_context *ctx, const buffer *parts) {
    return import_shape(ctx, &(cld_shape_def){.type = CLD_COMPOUND,
                                              .parts = (const void *)parts->bytes,
                                              .part_count = parts->length / sizeof(cld_part)});
}

bool import_data(import_context *ctx, const cJSON *json, const char **data) {
    if (json == NULL) {
        return true;
    }
    collider_reader reader = import_reader(ctx, NULL);
    *data = collider_read_data(&reader, json);
    /* The text is here, and again in the world. */
    return *data != NULL && import_spend(ctx, strlen(*data), 2);
}

static bool has_tag(cld_names tags, const char *tag) {
    for (size_t i = 0; i < tags.count; i++) {
        if (strcmp(tags.items[i], tag) == 0) {
            return true;
        }
    }
    return false;
}

bool import_add_tags(import_context *ctx, const cJSON *json, cld_names tags,
                     cld_collider *collider) {
    size_t own = collider->tags.count;
    size_t most = own + tags.count;
    const char **items = import_alloc(ctx, most, sizeof *items);
    /* The search for repeats is quadratic, so it is charged that way. */
    if (items == NULL || !import_spend(ctx, most * most, sizeof *items)) {
        return false;
    }
    cld_names all = {items, 0};
    for (size_t i = 0; i < most; i++) {
        const char *tag = i < own ? collider->tags.items[i] : tags.items[i - own];
        if (text_is_name(tag) && !has_tag(all, tag)) {
            items[all.count++] = tag;
        } else if (!text_is_name(tag) && tag[0] != '\0') {
            report_warning(
                &ctx->report, json_line(json),
                QUOTED " can't be a tag, and is left out: a tag is " NAME_RULE "; rename it", tag);
        }
    }
    collider->tags = all;
    return true;
}

static bool claim_name(import_context *ctx, const cJSON *json, const char *name) {
    if (!text_is_name(name)) {
        return FAIL_AT(ctx->err, json, "the name \"%.300s\" must be " NAME_RULE, name);
    }
    name_count *uses = import_tally(ctx, &ctx->names, name);
    if (uses == NULL) {
        return false;
    }
    if (uses->count > 1) {
        return FAIL_AT(ctx->err, json,
                       "two colliders are named \"%s\" (the first is on line %d); rename one", name,
                       uses->line);
    }
    uses->line = json_line(json);
    cld_view loaded = cld_world_now(ctx->into->world);
    cld_body other;
    if (cld_view_body(&loaded, name, &other)) {
        return FAIL_AT(ctx->err, json,
                       "two colliders are named \"%s\" (the first is in an earlier file); rename "
                       "one, or load the files into separate worlds",
                       name);
    }
    return true;
}

bool import_add(import_context *ctx, const cJSON *json, const cld_collider *collider) {
    if (!claim_name(ctx, json, collider->name)) {
        return false;
    }
    if (!(fabs(collider->pose.x) <= CLD_MAX_NUMBER && fabs(collider->pose.y) <= CLD_MAX_NUMBER)) {
        return fail_range(ctx);
    }
    buffer_add(&ctx->colliders, collider, sizeof *collider);
    return buffer_check(&ctx->colliders, ctx->err);
}

bool import_add_renaming(import_context *ctx, const cJSON *json, cld_collider *collider) {
    const char *wanted = collider->name;
    name_count *taken = (name_count *)name_set_find(&ctx->names, wanted);
    while (name_set_find(&ctx->names, collider->name) != NULL) {
        collider->name = import_printf(ctx, "%s~%zu", wanted, ++taken->count);
        if (collider->name == NULL) {
            return false;
        }
    }
    if (taken != NULL) {
        report_warning(&ctx->report, json_line(json),
                       "\"%s\" is also on line %d, so this one is named \"%s\"; give it an id or a "
                       "name of its own",
                       wanted, taken->line, collider->name);
    }
    return import_add(ctx, json, collider);
}
