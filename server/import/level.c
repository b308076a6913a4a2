#include "server/import/level.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "server/geojson/geojson.h"
#include "server/import/collider_file.h"
#include "server/import/document.h"
#include "server/import/file.h"
#include "server/ldtk/project.h"
#include "server/roles/rules.h"
#include "server/tiled/map.h"

/* What a file in a folder is, going by its extension. */
typedef enum file_use {
    USE_LEVEL,
    USE_EITHER, /* a level, a tileset or a template: only the content tells */
    USE_SUPPORT,
    USE_UNKNOWN,
} file_use;

static file_use use_of(const char *path) {
    static const struct {
        const char *extension;
        file_use use;
    } uses[] = {
        {".tmj", USE_LEVEL},
        {".tmx", USE_LEVEL},
        {".ldtk", USE_LEVEL},
        {".geojson", USE_LEVEL},
        {".json", USE_EITHER},
        {".xml", USE_EITHER},
        {".ldtkl", USE_SUPPORT},
        {".tsj", USE_SUPPORT},
        {".tsx", USE_SUPPORT},
        {".tj", USE_SUPPORT},
        {".tx", USE_SUPPORT},
        {".png", USE_SUPPORT},
        {".jpg", USE_SUPPORT},
        {".jpeg", USE_SUPPORT},
        {".gif", USE_SUPPORT},
        {".bmp", USE_SUPPORT},
        {".webp", USE_SUPPORT},
        {".svg", USE_SUPPORT},
        {".tiled-project", USE_SUPPORT},
        {".tiled-session", USE_SUPPORT},
    };
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot != NULL && i < sizeof uses / sizeof *uses; i++) {
        if (strcasecmp(dot, uses[i].extension) == 0) {
            return uses[i].use;
        }
    }
    return USE_UNKNOWN;
}

/* People keep the schema beside the collider files whose `$schema` names it. */
static bool is_schema(const cJSON *root) {
    const char *dialect = cJSON_GetStringValue(field(root, "$schema"));
    return dialect != NULL && strstr(dialect, "://json-schema.org/") != NULL &&
           field(root, "definitions") != NULL;
}

static bool is_support(const cJSON *root) {
    document_kind kind = document_kind_of(root);
    return kind == DOCUMENT_TILESET || kind == DOCUMENT_TEMPLATE || kind == DOCUMENT_LDTK_LEVEL ||
           is_schema(root);
}

static bool exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* `fragment` is what follows the # of FILE#LEVEL, or NULL. */
static bool import(import_context *ctx, const cJSON *root, const char *fragment) {
    document_kind kind = document_kind_of(root);
    if (fragment != NULL && kind != DOCUMENT_LDTK_PROJECT) {
        return FAIL(ctx->err, ERROR_BAD_FILE, "it is %s, and only an LDtk project takes #LEVEL",
                    document_kind_name(kind));
    }
    const char *format = NULL;
    bool imported = false;
    switch (kind) {
    case DOCUMENT_COLLIDERS:
        format = "collider file";
        imported = collider_file_import(ctx, root);
        break;
    case DOCUMENT_GEOJSON:
        format = "GeoJSON";
        imported = geojson_import(ctx, root);
        break;
    case DOCUMENT_MAP:
        format = "Tiled map";
        imported = tiled_import(ctx, root);
        break;
    case DOCUMENT_LDTK_PROJECT:
        format = "LDtk project";
        imported = ldtk_import(ctx, root, fragment);
        break;
    default:
        return FAIL(ctx->err, ERROR_BAD_FILE, "it is %s; load %s", document_kind_name(kind),
                    kind == DOCUMENT_LDTK_LEVEL ? "it through its project, as PROJECT.ldtk#LEVEL"
                                                : "the map that uses it");
    }
    if (!imported || !import_commit(ctx)) {
        return false;
    }
    size_t count = import_count(ctx);
    report_finish(&ctx->report);
    report_info(&ctx->report, "%s with %zu collider%s", format, count, plural(count));
    return true;
}

/* A path that doesn't exist as it stands is split at the last # of its file name. */
static bool load_named_file(import_context *ctx) {
    const char *mark = strrchr(ctx->path, '#');
    const char *fragment = NULL;
    if (mark != NULL && strchr(mark, '/') == NULL && !exists(ctx->path)) {
        fragment = mark + 1;
        ctx->path = import_printf(ctx, "%.*s", (int)(mark - ctx->path), ctx->path);
    }
    const cJSON *root = ctx->path != NULL ? document_read(ctx, ctx->path) : NULL;
    return root != NULL && import(ctx, root, fragment);
}

static bool load_folder_file(import_context *ctx) {
    const cJSON *root = document_read(ctx, ctx->path);
    return root != NULL && (is_support(root) || import(ctx, root, NULL));
}

typedef bool entry_visitor(void *user, const char *path, error_info *err);

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Visits a folder's entries in byte order, except hidden ones. */
static bool each_entry(const char *folder, entry_visitor *visit, void *user, error_info *err) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_bytes);
    if (count < 0) {
        fail_errno(err, "list the folder");
        return error_in_file(err, folder);
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    buffer path = {0};
    bool going = true;
    for (int i = 0; i < count; i++) {
        if (going) {
            buffer_rewind(&path, 0);
            buffer_printf(&path, "%s%s%s", folder, slash, entries[i]->d_name);
            going = buffer_text(&path) != NULL ? visit(user, path.bytes, err) : FAIL_MEMORY(err);
        }
        free(entries[i]);
    }
    free(entries);
    buffer_free(&path);
    return going;
}

static bool is_among(const char *path, cld_names others) {
    struct stat own;
    if (stat(path, &own) != 0) {
        return false;
    }
    for (size_t i = 0; i < others.count; i++) {
        struct stat other;
        if (stat(others.items[i], &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino) {
            return true;
        }
    }
    return false;
}

/* LDtk keeps a project's level files and backups in a folder named after it. */
static bool belongs_to_ldtk(const char *folder) {
    char project[PATH_MAX];
    (void)snprintf(project, sizeof project, "%s.ldtk", folder);
    return exists(project);
}

/* Checks an entry's extension, and warns if it is neither a level nor a file that levels use. */
static bool may_hold_level(import_context *ctx) {
    file_use use = use_of(ctx->path);
    if (is_folder(ctx->path)) {
        if (!is_among(ctx->path, ctx->options->world_folders) && !belongs_to_ldtk(ctx->path)) {
            report_warning(&ctx->report, 0,
                           "skipped: folders inside a folder are not read; name it on the command "
                           "line to load it");
        }
        return false;
    }
    if (use == USE_UNKNOWN) {
        report_warning(&ctx->report, 0,
                       "skipped: in a folder, levels end in .json, .geojson, .ldtk, .tmj, .tmx or "
                       ".xml; name it on the command line, or move it away");
    }
    return use == USE_LEVEL || use == USE_EITHER;
}

typedef struct folder_load {
    const level_options *options;
    level *into;
} folder_load;

static bool load_entry(void *user, const char *path, error_info *err) {
    const folder_load *load = user;
    import_context ctx = import_open(path, load->options, load->into, err);
    bool loaded = !may_hold_level(&ctx) || load_folder_file(&ctx);
    import_close(&ctx);
    return loaded || error_in_file(err, path);
}

bool level_load(const char *path, const level_options *options, level *into, error_info *err) {
    import_context ctx = import_open(path, options, into, err);
    bool loaded = false;
    if (is_folder(path)) {
        size_t before = cld_world_count(into->world);
        loaded = each_entry(path, load_entry, &(folder_load){options, into}, err);
        if (loaded && cld_world_count(into->world) == before) {
            report_warning(&ctx.report, 0,
                           "the folder gave no collider; put level files directly in it");
        }
    } else {
        loaded = load_named_file(&ctx) || error_in_file(err, path);
    }
    import_close(&ctx);
    return loaded;
}

void level_warn_of_selectors(const level_options *options) {
    for (size_t i = 0; i < options->selectors.count; i++) {
        const level_selector *selector = &options->selectors.items[i];
        char text[NOTE_MAX_LENGTH];
        (void)snprintf(text, sizeof text,
                       "--%s " QUOTED " matches no layer, class or property of any map; check its "
                       "spelling against the report of --check",
                       role_name(selector->role), selector->text);
        if (!options->selector_matched[i] && options->note != NULL) {
            options->note(options->user, LEVEL_WARNING, text);
        }
    }
}

typedef struct folder_visit {
    const level_options *options;
    level_file_visitor *visit;
    void *user;
    bool found;
} folder_visit;

/* A file that can't be read counts as a level: loading it will say what is wrong. */
static bool holds_level(const char *path) {
    error_info unread;
    import_context ctx = import_open(path, NULL, NULL, &unread);
    const cJSON *root = document_read(&ctx, path);
    bool holds = root == NULL || !is_support(root);
    import_close(&ctx);
    return holds;
}

static bool visit_entry(void *user, const char *path, error_info *err) {
    folder_visit *walk = user;
    import_context ctx = import_open(path, walk->options, NULL, err);
    bool going = true;
    if (may_hold_level(&ctx) && (use_of(path) == USE_LEVEL || holds_level(path))) {
        const char *stem = import_stem(&ctx);
        going = stem != NULL && walk->visit(walk->user, path, stem, err);
        walk->found = true;
    }
    import_close(&ctx);
    return going;
}

bool level_each_file(const char *folder, const level_options *options, level_file_visitor *visit,
                     void *user, error_info *err) {
    folder_visit walk = {.options = options, .visit = visit, .user = user};
    bool visited = each_entry(folder, visit_entry, &walk, err);
    if (visited && !walk.found) {
        report_warning(&(report){.path = folder, .options = options}, 0,
                       "the folder has no level; put level files directly in it");
    }
    return visited;
}
