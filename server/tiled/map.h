/* Maps from the Tiled editor. The importer reads Tiled's JSON; xml.c turns XML into that. */
#ifndef SERVER_TILED_MAP_H
#define SERVER_TILED_MAP_H

#include "server/import/context.h"

bool tiled_import(import_context *ctx, const cJSON *root);

#endif
