/* The solid cells of a mask, from a PNG's alpha. */
#ifndef SERVER_IMPORT_PNG_MASK_H
#define SERVER_IMPORT_PNG_MASK_H

#include "server/import/context.h"

/* Pixels with an alpha of at least `threshold`, out of 255, are solid. The grid is in the source's
 * memory. The caller blames a failure on `path`. */
bool png_mask_read(source *file, const char *path, int threshold, cld_grid *grid);

#endif
