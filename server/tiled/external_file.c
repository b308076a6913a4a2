/* The tilesets and templates that a map keeps in other files. */
#include <limits.h>
#include <stdlib.h>

#include "server/import/document.h"
#include "server/import/file.h"
#include "server/tiled/model.h"

/* Tiled goes three deep: a template, its tileset, and the template of a collision shape. */
enum { MAX_LINK_DEPTH = 8 };

typedef struct linked_file {
    name_entry entry;
    tiled_link_kind kind;
    void *content; /* NULL while it is being read */
} linked_file;

static const char *kind_name(tiled_link_kind kind) {
    return kind == LINK_TILESET ? "tileset" : "template";
}

static bool fail_kind(tiled_map *map, tiled_link_kind kind) {
    return FAIL(map->err, ERROR_BAD_FILE, "it is not a Tiled %s", kind_name(kind));
}

static bool read_link(tiled_map *map, const char *path, linked_file *link,
                      tiled_link_reader *read) {
    if (map->link_depth == MAX_LINK_DEPTH) {
        return FAIL(map->err, ERROR_BAD_FILE, "files include each other more than %d deep",
                    MAX_LINK_DEPTH);
    }
    const cJSON *root = document_read(map->ctx, path);
    if (root == NULL) {
        return false;
    }
    document_kind wanted = link->kind == LINK_TILESET ? DOCUMENT_TILESET : DOCUMENT_TEMPLATE;
    if (document_kind_of(root) != wanted) {
        return fail_kind(map, link->kind);
    }
    map->link_depth++;
    link->content = read(map, path, root);
    map->link_depth--;
    return link->content != NULL;
}

static bool find_link(tiled_map *map, const char *path, tiled_link_kind kind,
                      tiled_link_reader *read, void **content) {
    char real[PATH_MAX];
    if (realpath(path, real) == NULL) {
        return fail_errno(map->err, "open it");
    }
    linked_file *link = (linked_file *)name_set_find(&map->links, real);
    if (link == NULL) {
        link = import_alloc(map->ctx, 1, sizeof *link);
        const char *key = import_printf(map->ctx, "%s", real);
        if (link == NULL || key == NULL) {
            return false;
        }
        *link = (linked_file){.entry.name = key, .kind = kind};
        name_set_add(&map->links, &link->entry);
        if (!read_link(map, path, link, read)) {
            return false;
        }
    }
    if (link->content == NULL) {
        return FAIL(map->err, ERROR_BAD_FILE, "it includes itself");
    }
    *content = link->content;
    return link->kind == kind || fail_kind(map, kind);
}

void *tiled_follow_link(tiled_map *map, const tiled_scope *from, const cJSON *reference,
                        tiled_link_kind kind, tiled_link_reader *read) {
    if (!cJSON_IsString(reference)) {
        (void)FAIL_AT(map->err, reference, "%s must be a file's name", reference->string);
        return NULL;
    }
    const char *path = import_path_beside(map->ctx, from->path, reference->valuestring);
    void *content = NULL;
    if (path == NULL || find_link(map, path, kind, read, &content)) {
        return content;
    }
    error_in_file(map->err, path);
    error_prefix(map->err, "%s ", kind_name(kind));
    error_at_line(map->err, reference);
    return NULL;
}
