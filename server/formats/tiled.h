/* Maps from the Tiled editor. The importer reads Tiled's JSON; tiled_xml turns XML into that. */
#ifndef SERVER_FORMATS_TILED_H
#define SERVER_FORMATS_TILED_H

#include "server/formats/source.h"

bool tiled_import(source *file, const cJSON *root);

#endif
