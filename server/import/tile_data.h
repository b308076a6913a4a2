/* Decodes the cells of a grid layer: Tiled's gids, or LDtk's IntGrid values. */
#ifndef SERVER_IMPORT_TILE_DATA_H
#define SERVER_IMPORT_TILE_DATA_H

#include "server/import/context.h"

/* How the cells are written when they are a string. All but CSV are in base64. */
typedef enum tile_encoding { TILES_CSV, TILES_BASE64, TILES_ZLIB, TILES_ZSTD } tile_encoding;

/* Counts a layer or chunk of this size against the limit on a file's cells. */
bool tile_data_admit(import_context *ctx, const cJSON *json, int64_t columns, int64_t rows);

/* Decodes exactly `count` cells from the member `key` of `holder`: a list, or a string. */
bool tile_data_decode(const cJSON *holder, const char *key, tile_encoding encoding, uint32_t *cells,
                      size_t count, error_info *err);

#endif
