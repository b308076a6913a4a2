/* GeoJSON (RFC 7946), with positions taken as plain x and y. */
#ifndef SERVER_FORMATS_GEOJSON_H
#define SERVER_FORMATS_GEOJSON_H

#include "server/formats/source.h"

bool geojson_import(source *file, const cJSON *root);

#endif
