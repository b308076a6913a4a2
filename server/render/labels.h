/* Names in a picture, placed so that none covers another. */
#ifndef SERVER_RENDER_LABELS_H
#define SERVER_RENDER_LABELS_H

#include "server/render/canvas.h"

/* The picture in squares of LABEL_GRAIN pixels. */
enum { LABEL_GRAIN = 4, LABEL_SQUARES = SVG_LONGEST_SIDE / LABEL_GRAIN + 1 };

/* All zeros is a picture with no label yet. */
typedef struct label_space {
    bool taken[LABEL_SQUARES][LABEL_SQUARES];
    size_t crowded_out;
} label_space;

/* Keeps labels off a box of pixels. */
void label_space_take(label_space *space, const canvas *page, cld_bounds pixels);

/* Writes `name` and `suffix` on or beside something with these bounds in the world. */
void label_place(label_space *space, canvas *page, cld_vec anchor, cld_bounds bounds,
                 const char *name, const char *suffix);

#endif
