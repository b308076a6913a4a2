#include "server/import/linked_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "server/import/file.h"

/* Tiled goes three deep: a template, its tileset, and the template of a collision shape. */
enum { MAX_LINK_DEPTH = 8 };

typedef struct linked_file {
    name_entry entry; /* its real path */
    document_kind kind;
    void *content; /* NULL while it is being read */
} linked_file;

typedef struct link_request {
    const char *path;
    document_kind kind;
    link_reader *read;
    void *user;
} link_request;

static bool check_kind(import_context *ctx, document_kind found, document_kind wanted) {
    return found == wanted ||
           FAIL(ctx->err, ERROR_BAD_FILE, "it is not %s", document_kind_name(wanted));
}

static bool read_link(import_context *ctx, const link_request *request, linked_file *link) {
    if (ctx->link_depth == MAX_LINK_DEPTH) {
        return FAIL(ctx->err, ERROR_BAD_FILE, "files include each other more than %d deep",
                    MAX_LINK_DEPTH);
    }
    const cJSON *root = document_read(ctx, request->path);
    if (root == NULL || !check_kind(ctx, document_kind_of(root), request->kind)) {
        return false;
    }
    const char *outer_path = ctx->report.path;
    ctx->report.path = request->path;
    ctx->link_depth++;
    link->content = request->read(request->user, request->path, root);
    ctx->link_depth--;
    ctx->report.path = outer_path;
    return link->content != NULL;
}

static bool find_link(import_context *ctx, const link_request *request, void **content) {
    char real[PATH_MAX];
    if (realpath(request->path, real) == NULL) {
        return fail_errno(ctx->err, "open it");
    }
    linked_file *link = (linked_file *)name_set_find(&ctx->links, real);
    if (link == NULL) {
        link = import_alloc(ctx, 1, sizeof *link);
        const char *key = import_printf(ctx, "%s", real);
        if (link == NULL || key == NULL) {
            return false;
        }
        *link = (linked_file){.entry.name = key, .kind = request->kind};
        name_set_add(&ctx->links, &link->entry);
        if (!read_link(ctx, request, link)) {
            return false;
        }
    }
    if (link->content == NULL) {
        return FAIL(ctx->err, ERROR_BAD_FILE, "it includes itself");
    }
    *content = link->content;
    return check_kind(ctx, link->kind, request->kind);
}

void *import_follow_link(import_context *ctx, const char *from, const cJSON *reference,
                         document_kind kind, link_reader *read, void *user) {
    if (!cJSON_IsString(reference)) {
        (void)FAIL_AT(ctx->err, reference, QUOTED " must be a file's name", reference->string);
        return NULL;
    }
    link_request request = {import_path_beside(ctx, from, reference->valuestring), kind, read,
                            user};
    void *content = NULL;
    if (request.path == NULL || find_link(ctx, &request, &content)) {
        return content;
    }
    error_in_file(ctx->err, request.path);
    error_prefix(ctx->err, "%s ",
                 kind == DOCUMENT_TILESET    ? "tileset"
                 : kind == DOCUMENT_TEMPLATE ? "template"
                                             : "level file");
    error_at_line(ctx->err, reference);
    return NULL;
}

const error_info *import_defer_missing_link(import_context *ctx, const char *from,
                                            const cJSON *reference) {
    if (ctx->err->code != ERROR_BAD_FILE || ctx->link_depth > 0 || !cJSON_IsString(reference)) {
        return NULL;
    }
    const char *path = import_path_beside(ctx, from, reference->valuestring);
    struct stat status;
    if (path == NULL || stat(path, &status) == 0 || errno != ENOENT) {
        return NULL;
    }
    error_info *saved = import_alloc(ctx, 1, sizeof *saved);
    if (saved == NULL || !import_spend(ctx, 1, sizeof *saved)) {
        return NULL;
    }
    *saved = *ctx->err;
    return saved;
}
