/* A mask's cells, to and from rows of text. */
#ifndef SERVER_JSON_MASK_H
#define SERVER_JSON_MASK_H

#include "server/json/shape.h"

/* Fills in `grid` and `cell`. */
bool mask_read(const collider_reader *reader, const shape_object *object, cld_shape_def *def);

void mask_write_rows(buffer *out, const cld_grid *grid);

#endif
