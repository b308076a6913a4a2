/* A mask's cells, to and from rows of text. */
#ifndef SERVER_JSON_MASK_JSON_H
#define SERVER_JSON_MASK_JSON_H

#include "server/json/shape_json.h"

/* Fills in `grid` and `cell`. */
bool mask_read(const collider_reader *reader, const shape_object *object, cld_shape_def *def);

/* With `trimmed`, the rows after the first leave out the empty cells at their end. */
void mask_write_rows(buffer *out, const cld_grid *grid, bool trimmed);

/* The size of the mask that `rows` (or NULL) describes, with no bits. */
cld_grid mask_measure(const cJSON *rows);

#endif
