/* A JSON or XML file as one tree, and what kind of file it is. */
#ifndef SERVER_IMPORT_DOCUMENT_H
#define SERVER_IMPORT_DOCUMENT_H

#include "server/import/context.h"

typedef enum document_kind {
    DOCUMENT_COLLIDERS,
    DOCUMENT_GEOJSON,
    DOCUMENT_MAP,
    DOCUMENT_TILESET,
    DOCUMENT_TEMPLATE,
} document_kind;

/* Reads the level's own file, or one that it refers to, into the source's memory. Tiled's XML
 * comes out as its JSON would. The caller blames a failure on `path`. */
const cJSON *document_read(source *file, const char *path);

document_kind document_kind_of(const cJSON *root);

#endif
