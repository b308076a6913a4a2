#include "server/import/level.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "server/import/collider_file.h"
#include "server/import/document.h"
#include "server/import/file.h"
#include "server/import/geojson.h"
#include "server/tiled/map.h"

/* What its name says of a file in a folder. */
typedef enum file_role {
    ROLE_LEVEL,
    ROLE_EITHER, /* a level, a tileset or a template: only the content tells */
    ROLE_SUPPORT,
    ROLE_UNKNOWN,
} file_role;

static file_role role_of(const char *path) {
    static const struct {
        const char *extension;
        file_role role;
    } roles[] = {
        {".tmj", ROLE_LEVEL},
        {".tmx", ROLE_LEVEL},
        {".geojson", ROLE_LEVEL},
        {".json", ROLE_EITHER},
        {".xml", ROLE_EITHER},
        {".tsj", ROLE_SUPPORT},
        {".tsx", ROLE_SUPPORT},
        {".tj", ROLE_SUPPORT},
        {".tx", ROLE_SUPPORT},
        {".png", ROLE_SUPPORT},
        {".jpg", ROLE_SUPPORT},
        {".jpeg", ROLE_SUPPORT},
        {".gif", ROLE_SUPPORT},
        {".bmp", ROLE_SUPPORT},
        {".webp", ROLE_SUPPORT},
        {".svg", ROLE_SUPPORT},
        {".tiled-project", ROLE_SUPPORT},
        {".tiled-session", ROLE_SUPPORT},
    };
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot != NULL && i < sizeof roles / sizeof *roles; i++) {
        if (strcasecmp(dot, roles[i].extension) == 0) {
            return roles[i].role;
        }
    }
    return ROLE_UNKNOWN;
}

/* People keep the schema beside the collider files whose `$schema` names it. */
static bool is_schema(const cJSON *root) {
    const char *dialect = cJSON_GetStringValue(field(root, "$schema"));
    return dialect != NULL && strstr(dialect, "://json-schema.org/") != NULL &&
           field(root, "definitions") != NULL;
}

static bool is_support(const cJSON *root) {
    document_kind kind = document_kind_of(root);
    return kind == DOCUMENT_TILESET || kind == DOCUMENT_TEMPLATE || is_schema(root);
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool import(source *file, const cJSON *root) {
    document_kind kind = document_kind_of(root);
    const char *format = NULL;
    bool imported = false;
    switch (kind) {
    case DOCUMENT_COLLIDERS:
        format = "collider file";
        imported = collider_file_import(file, root);
        break;
    case DOCUMENT_GEOJSON:
        format = "GeoJSON";
        imported = geojson_import(file, root);
        break;
    case DOCUMENT_MAP:
        format = "Tiled map";
        imported = tiled_import(file, root);
        break;
    default:
        return FAIL(file->err, ERROR_BAD_FILE, "it is a Tiled %s; load the map that uses it",
                    kind == DOCUMENT_TILESET ? "tileset" : "template");
    }
    if (!imported || !source_commit(file)) {
        return false;
    }
    size_t count = source_count(file);
    notes_sum_up(&file->notes);
    note_loaded(&file->notes, "%s with %zu collider%s", format, count, plural(count));
    return true;
}

static bool load_file(source *file, bool in_folder) {
    const cJSON *root = document_read(file, file->path);
    return root != NULL && ((in_folder && is_support(root)) || import(file, root));
}

typedef bool entry_visitor(void *user, const char *path, error_info *err);

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Visits what a folder holds, but for hidden files. */
static bool each_entry(const char *folder, entry_visitor *visit, void *user, error_info *err) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_bytes);
    if (count < 0) {
        fail_errno(err, "list the folder");
        return blame_file(err, folder);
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

/* Judges a folder's entry by its name, and warns of one that is neither a level nor part of one. */
static bool may_hold_level(source *file) {
    file_role role = role_of(file->path);
    if (is_folder(file->path)) {
        if (!is_among(file->path, file->options->world_folders)) {
            note_warning(&file->notes, 0, "skipped: folders inside a folder are not read");
        }
        return false;
    }
    if (role == ROLE_UNKNOWN) {
        note_warning(&file->notes, 0,
                     "skipped: in a folder, levels end in .json, .geojson, .tmj, .tmx or .xml");
    }
    return role == ROLE_LEVEL || role == ROLE_EITHER;
}

typedef struct folder_load {
    const level_options *options;
    level *into;
} folder_load;

static bool load_entry(void *user, const char *path, error_info *err) {
    const folder_load *load = user;
    source file = source_open(path, load->options, load->into, err);
    bool loaded = !may_hold_level(&file) || load_file(&file, true);
    source_close(&file);
    return loaded || blame_file(err, path);
}

bool level_load(const char *path, const level_options *options, level *into, error_info *err) {
    source file = source_open(path, options, into, err);
    bool loaded = false;
    if (is_folder(path)) {
        size_t before = cld_world_count(into->world);
        loaded = each_entry(path, load_entry, &(folder_load){options, into}, err);
        if (loaded && cld_world_count(into->world) == before) {
            note_warning(&file.notes, 0, "the folder gave no collider");
        }
    } else {
        loaded = load_file(&file, false) || blame_file(err, path);
    }
    source_close(&file);
    return loaded;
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
    source file = source_open(path, NULL, NULL, &unread);
    const cJSON *root = document_read(&file, path);
    bool holds = root == NULL || !is_support(root);
    source_close(&file);
    return holds;
}

static bool visit_entry(void *user, const char *path, error_info *err) {
    folder_visit *walk = user;
    source file = source_open(path, walk->options, NULL, err);
    bool going = true;
    if (may_hold_level(&file) && (role_of(path) == ROLE_LEVEL || holds_level(path))) {
        const char *stem = source_stem(&file);
        going = stem != NULL && walk->visit(walk->user, path, stem, err);
        walk->found = true;
    }
    source_close(&file);
    return going;
}

bool level_each_file(const char *folder, const level_options *options, level_file_visitor *visit,
                     void *user, error_info *err) {
    folder_visit walk = {.options = options, .visit = visit, .user = user};
    bool visited = each_entry(folder, visit_entry, &walk, err);
    if (visited && !walk.found) {
        note_warning(&(notes){.path = folder, .options = options}, 0, "the folder has no level");
    }
    return visited;
}
