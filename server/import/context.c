#include "server/import/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "server/base/text.h"

/* Room for 8 million parts: eight layers of 1000 by 1000 tiles that don't merge at all. */
#define MAX_SPENT ((size_t)2048 * MIB)

source source_open(const char *path, const level_options *options, level *into, error_info *err) {
    return (source){.path = path,
                    .options = options,
                    .into = into,
                    .err = err,
                    .notes = {.path = path, .options = options}};
}

bool source_commit(source *file) {
    const cld_collider *colliders = (const void *)file->colliders.bytes;
    size_t count = source_count(file);
    return count == 0 ||
           succeeded(cld_world_put(file->into->world, colliders, count, NULL), file->err);
}

void source_close(source *file) {
    cld_shape **shapes = (void *)file->shapes.bytes;
    for (size_t i = 0; i < file->shapes.length / sizeof(cld_shape *); i++) {
        cld_shape_release(shapes[i]);
    }
    buffer_free(&file->shapes);
    buffer_free(&file->colliders);
    arena_free(&file->memory);
}

bool blame_file(error_info *err, const char *path) {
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

void *source_alloc(source *file, size_t count, size_t size) {
    void *items = arena_array(&file->memory, count > 0 ? count : 1, size);
    if (items == NULL) {
        error_from_status(file->err, CLD_NO_MEMORY);
        return NULL;
    }
    return memset(items, 0, count * size);
}

const char *source_printf(source *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = source_spend(file, size, 1) ? source_alloc(file, size, 1) : NULL;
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

const char *source_stem(source *file) {
    const char *name = base_name(file->path);
    const char *dot = strrchr(name, '.');
    size_t length = dot != NULL && dot != name ? (size_t)(dot - name) : strlen(name);
    return source_printf(file, "%.*s", (int)length, name);
}

const char *source_path_beside(source *file, const char *from, const char *name) {
    int folder_length = name[0] == '/' ? 0 : (int)(base_name(from) - from);
    return source_printf(file, "%.*s%s", folder_length, from, name);
}

bool source_spend(source *file, size_t count, size_t size) {
    if (count > (MAX_SPENT - file->spent) / size) {
        return FAIL(file->err, ERROR_BAD_FILE,
                    "the level would take more than %zu MiB of memory; simplify it, or split it "
                    "into several files",
                    MAX_SPENT / MIB);
    }
    file->spent += count * size;
    return true;
}

static cld_status count_block(void *user, cld_block block) {
    (void)block;
    ++*(size_t *)user;
    return CLD_OK;
}

bool source_spend_blocks(source *file, const cld_grid *grid, size_t *blocks) {
    *blocks = 0;
    return succeeded(cld_grid_merge(grid, NULL, count_block, blocks), file->err) &&
           source_spend(file, *blocks, BYTES_PER_PART);
}

name_uses *source_tally(source *file, name_set *set, const char *name) {
    name_uses *fresh = source_alloc(file, 1, sizeof *fresh);
    if (fresh == NULL) {
        return NULL;
    }
    fresh->entry.name = name;
    name_uses *known = (name_uses *)name_set_add(set, &fresh->entry);
    name_uses *uses = known != NULL ? known : fresh;
    uses->count++;
    return uses;
}

collider_reader source_reader(source *file, const file_hooks *hooks) {
    return (collider_reader){.memory = &file->memory,
                             .allocator = file->options->allocator,
                             .file = hooks,
                             .err = file->err};
}

bool source_keep(source *file, cld_shape *shape) {
    buffer_add(&file->shapes, &shape, sizeof(cld_shape *));
    if (!buffer_check(&file->shapes, file->err)) {
        cld_shape_release(shape);
        return false;
    }
    return true;
}

static bool fail_range(source *file) {
    return FAIL(file->err, ERROR_BAD_FILE, "a coordinate comes to more than %g in size",
                CLD_MAX_NUMBER);
}

cld_shape *source_shape(source *file, const cld_shape_def *def) {
    if (!source_spend(file, def->point_count + 1, BYTES_PER_POINT)) {
        return NULL;
    }
    cld_shape *shape = NULL;
    cld_status status = cld_shape_create(def, file->options->allocator, NULL, &shape);
    /* Importers check all else, but offsets and scales can add up to too much. */
    bool made = status == CLD_INVALID ? fail_range(file) : succeeded(status, file->err);
    return made && source_keep(file, shape) ? shape : NULL;
}

bool source_add_part(source *file, buffer *parts, cld_part part) {
    buffer_add(parts, &part, sizeof part);
    return source_spend(file, 1, BYTES_PER_PART) && buffer_check(parts, file->err);
}

cld_shape *source_compound(source *file, const buffer *parts) {
    return source_shape(file, &(cld_shape_def){.type = CLD_COMPOUND,
                                               .parts = (const void *)parts->bytes,
                                               .part_count = parts->length / sizeof(cld_part)});
}

bool source_set_data(source *file, const cJSON *json, cld_collider *collider) {
    if (json == NULL) {
        return true;
    }
    collider_reader reader = source_reader(file, NULL);
    collider->data = collider_read_data(&reader, json);
    /* The text is here, and again in the world. */
    return collider->data != NULL && source_spend(file, strlen(collider->data), 2);
}

static bool claim_name(source *file, const cJSON *json, const char *name) {
    if (!text_is_name(name)) {
        return FAIL_AT(file->err, json, "the name \"%.300s\" must be " NAME_RULE, name);
    }
    name_uses *uses = source_tally(file, &file->names, name);
    if (uses == NULL) {
        return false;
    }
    if (uses->count > 1) {
        return FAIL_AT(file->err, json,
                       "two colliders are named \"%s\" (the first is on line %d); rename one", name,
                       uses->line);
    }
    uses->line = json_line(json);
    cld_view loaded = cld_world_now(file->into->world);
    cld_body other;
    if (cld_view_body(&loaded, name, &other)) {
        return FAIL_AT(file->err, json,
                       "two colliders are named \"%s\" (the first is in an earlier file); rename "
                       "one, or load the files into separate worlds",
                       name);
    }
    return true;
}

bool source_add(source *file, const cJSON *json, const cld_collider *collider) {
    if (!claim_name(file, json, collider->name)) {
        return false;
    }
    if (!(fabs(collider->pose.x) <= CLD_MAX_NUMBER && fabs(collider->pose.y) <= CLD_MAX_NUMBER)) {
        return fail_range(file);
    }
    buffer_add(&file->colliders, collider, sizeof *collider);
    return buffer_check(&file->colliders, file->err);
}
