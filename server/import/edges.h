/* The walls that --edges puts around a map. */
#ifndef SERVER_IMPORT_EDGES_H
#define SERVER_IMPORT_EDGES_H

#include "server/import/affine.h"
#include "server/import/context.h"

typedef struct map_area {
    const char *name;
    const cJSON *json;
    cld_bounds bounds;
} map_area;

/* Gives each area a collider NAME/edges: a frame of this thickness just outside it. The frame is
 * cut away where another of the areas lies, so that adjoining levels stay connected. `to_pixels`
 * maps the areas' units to the world's. */
bool edges_add(import_context *ctx, const map_area *areas, size_t count, double thickness,
               affine to_pixels);

#endif
