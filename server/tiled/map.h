/* Maps from the Tiled editor. The importer reads Tiled's JSON; tiled_xml turns XML into that. */
#ifndef SERVER_TILED_MAP_H
#define SERVER_TILED_MAP_H

#include "server/import/context.h"

bool tiled_import(source *file, const cJSON *root);

#endif
