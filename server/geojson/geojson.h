/* GeoJSON (RFC 7946), with positions taken as plain x and y. */
#ifndef SERVER_GEOJSON_GEOJSON_H
#define SERVER_GEOJSON_GEOJSON_H

#include "server/import/context.h"

bool geojson_import(import_context *ctx, const cJSON *root);

#endif
