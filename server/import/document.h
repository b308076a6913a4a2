/* Parses a JSON or XML file into a cJSON tree, and detects its format. */
#ifndef SERVER_IMPORT_DOCUMENT_H
#define SERVER_IMPORT_DOCUMENT_H

#include "server/import/context.h"

typedef enum document_kind {
    DOCUMENT_COLLIDERS,
    DOCUMENT_GEOJSON,
    DOCUMENT_MAP,
    DOCUMENT_TILESET,
    DOCUMENT_TEMPLATE,
    DOCUMENT_LDTK_PROJECT,
    DOCUMENT_LDTK_LEVEL,
} document_kind;

/* Reads the level's own file, or one that it refers to, into the context's arena. Tiled's XML
 * is converted to the tree of its JSON form. The caller adds `path` to an error. */
const cJSON *document_read(import_context *ctx, const char *path);

document_kind document_kind_of(const cJSON *root);
/* With its article: "a Tiled map". */
const char *document_kind_name(document_kind kind);

#endif
