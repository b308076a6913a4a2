#include "server/import/collider_file.h"

#include "server/import/png_mask.h"
#include "server/json/mask_json.h"

enum { FILE_VERSION = 1 };

/* About 20 seconds' worth: ample for the largest file of polygons. */
#define MAX_STEPS 2000000000

typedef struct collider_file {
    import_context *ctx;
    const cJSON *root;
    const char *name; /* of the collider being read */
    bool single;      /* it is the whole file, and has the file's keys among its own */
    size_t masks;
    size_t cells; /* of the masks written as rows */
    cld_work work;
} collider_file;

static bool is_file_key(const cJSON *member) {
    return strcmp(member->string, "version") == 0 || strcmp(member->string, "$schema") == 0;
}

static void warn_of_key(void *user, const cJSON *member) {
    collider_file *reading = user;
    if (!(reading->single && is_file_key(member))) {
        report_warning(&reading->ctx->report, json_line(member),
                       "collider \"%.255s\": unknown key \"%.255s\" is ignored; check its "
                       "spelling, or move it into \"data\"",
                       reading->name, member->string);
    }
}

static bool read_image(void *user, const char *image, int threshold, arena *memory, cld_grid *grid,
                       error_info *err) {
    collider_file *reading = user;
    (void)memory; /* it is the context's arena */
    const char *path = import_path_beside(reading->ctx, reading->ctx->path, image);
    return path != NULL &&
           (png_mask_read(reading->ctx, path, threshold, grid) || error_in_file(err, path));
}

static bool admit_rows(void *user, const cld_grid *grid) {
    collider_file *reading = user;
    size_t blocks = 0;
    return import_spend_blocks(reading->ctx, grid, &blocks);
}

/* Charges for the masks of a collider before any in the file is built. An image is compressed, and
 * padding short rows is a kind of decompression: a little text can ask for billions of cells. */
static bool admit_masks(collider_file *reading, const cJSON *json) {
    import_context *ctx = reading->ctx;
    const cJSON *parts = field(json, "parts");
    const cJSON *part = NULL;
    cJSON_ArrayForEach (part, parts) {
        if (!admit_masks(reading, part)) {
            return false;
        }
    }
    cld_grid grid = mask_measure(field(json, "rows"));
    reading->cells += grid.columns * grid.rows;
    if (reading->cells > MAX_FILE_BYTES) {
        return FAIL_AT(ctx->err, json,
                       "with each row as long as its mask's longest, the file is larger than the "
                       "limit of %d MiB; split the masks",
                       MAX_FILE_BYTES / MIB);
    }
    const char *image = cJSON_GetStringValue(field(json, "image"));
    const char *path = image != NULL ? import_path_beside(ctx, ctx->path, image) : NULL;
    return image == NULL || (path != NULL && png_mask_admit(ctx, path)) ||
           error_at_line(ctx->err, json);
}

static bool read_collider(collider_file *reading, const cJSON *json, const char *name) {
    import_context *ctx = reading->ctx;
    file_hooks hooks = {.unknown_key = warn_of_key,
                        .read_image = read_image,
                        .admit_rows = admit_rows,
                        .user = reading};
    collider_reader reader = import_reader(ctx, &hooks);
    cld_collider collider = {0};
    reader.work = &reading->work;
    reading->name = name;
    if (!collider_read(&reader, json, &collider)) {
        if (ctx->err->code == ERROR_TOO_COSTLY) {
            error_format(
                ctx->err, ERROR_BAD_FILE,
                "the file's shapes are too large to build; simplify them, or split the file");
        }
        error_prefix(ctx->err, "collider \"%.255s\": ", name);
        return error_at_line(ctx->err, json);
    }
    collider.name = name;
    reading->masks += cld_shape_describe(collider.shape).type == CLD_MASK;
    const char *own_name = cJSON_GetStringValue(field(json, "name"));
    if (own_name != NULL && strcmp(own_name, name) != 0) {
        report_warning(&ctx->report, json_line(json),
                       "collider \"%.255s\": its name \"%.255s\" is ignored; only a list of "
                       "colliders takes names from there, so remove it",
                       name, own_name);
    }
    return import_keep(ctx, collider.shape) && import_add(ctx, json, &collider);
}

static bool read_all(collider_file *reading, const cJSON *colliders) {
    error_info *err = reading->ctx->err;
    if (!cJSON_IsObject(colliders) && !cJSON_IsArray(colliders)) {
        return FAIL_AT(err, colliders,
                       "colliders must be an object from name to collider, or a list");
    }
    for (const cJSON *item = colliders->child; item != NULL; item = item->next) {
        if (!admit_masks(reading, item)) {
            return false;
        }
    }
    size_t place = 0;
    for (const cJSON *item = colliders->child; item != NULL; item = item->next) {
        const char *name =
            cJSON_IsObject(colliders) ? item->string : cJSON_GetStringValue(field(item, "name"));
        place++;
        if (name == NULL) {
            return FAIL_AT(err, item, "collider %zu of the list needs a \"name\" that is a string",
                           place);
        }
        if (!read_collider(reading, item, name)) {
            return false;
        }
    }
    if (place == 0) {
        report_warning(&reading->ctx->report, json_line(colliders),
                       "the file has no collider; add one, or leave the file out");
    }
    return true;
}

static bool check_version(const cJSON *root, error_info *err) {
    double version = FILE_VERSION;
    if (!field_number(root, "version", &version, err)) {
        return false;
    }
    return version == FILE_VERSION ||
           FAIL_AT(err, field(root, "version"),
                   "version %g is unknown; this build reads version %d", version, FILE_VERSION);
}

static bool read_single(collider_file *reading) {
    const cJSON *root = reading->root;
    if (field(root, "type") == NULL && field(root, "radius") == NULL &&
        field(root, "width") == NULL && field(root, "points") == NULL) {
        return FAIL_AT(
            reading->ctx->err, root,
            "this is no collider file, Tiled map, LDtk project or GeoJSON; a collider file is "
            "{\"colliders\":{\"NAME\":{\"type\":...}}}");
    }
    reading->single = true;
    const char *stem = import_stem(reading->ctx);
    return stem != NULL && admit_masks(reading, root) && read_collider(reading, root, stem);
}

static bool read_root(collider_file *reading) {
    const cJSON *root = reading->root;
    if (cJSON_IsArray(root)) {
        return read_all(reading, root);
    }
    const cJSON *colliders = field(root, "colliders");
    if (colliders == NULL) {
        return read_single(reading);
    }
    for (const cJSON *member = root->child; member != NULL; member = member->next) {
        if (member != colliders && !is_file_key(member)) {
            report_warning(&reading->ctx->report, json_line(member),
                           "unknown key \"%.255s\" is ignored; check its spelling, or remove it",
                           member->string);
        }
    }
    return read_all(reading, colliders);
}

bool collider_file_import(import_context *ctx, const cJSON *root) {
    collider_file reading = {.ctx = ctx, .root = root, .work.steps = MAX_STEPS};
    if (!check_version(root, ctx->err) || !read_root(&reading)) {
        return false;
    }
    /* A mask's first row is the top of its picture, so a file of nothing else is drawn that way. */
    if (reading.masks > 0 && reading.masks == import_count(ctx)) {
        ctx->into->y_down = true;
    }
    return true;
}
