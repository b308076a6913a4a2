/* The solid cells of a mask, from a PNG's alpha. */
#ifndef SERVER_IMPORT_PNG_MASK_H
#define SERVER_IMPORT_PNG_MASK_H

#include "server/import/context.h"

/* Charges the budget for the image's pixels, reading only its header. An image that can't be
 * decoded passes, since png_mask_read will say what is wrong with it. */
bool png_mask_admit(import_context *ctx, const char *path);

/* Pixels with an alpha of at least `threshold`, out of 255, are solid. The grid is in the context's
 * arena. The caller adds `path` to an error. */
bool png_mask_read(import_context *ctx, const char *path, int threshold, cld_grid *grid);

#endif
