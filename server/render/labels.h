/* Greedy label placement on an occupancy grid, so that no two labels overlap. */
#ifndef SERVER_RENDER_LABELS_H
#define SERVER_RENDER_LABELS_H

#include "server/render/canvas.h"

/* The occupancy grid: the side of a cell in pixels, and the number of cells each way. */
enum { LABEL_CELL_SIZE = 4, LABEL_CELLS = SVG_LONGEST_SIDE / LABEL_CELL_SIZE + 1 };

/* All zeros is a picture with no label yet. */
typedef struct label_space {
    bool taken[LABEL_CELLS][LABEL_CELLS];
    size_t omitted;
} label_space;

/* Marks a box, in pixels, as occupied. */
void label_space_take(label_space *space, const canvas *page, cld_bounds pixels);

/* Writes `name` and `suffix` on or beside something with these bounds in the world. */
void label_place(label_space *space, canvas *page, cld_vec anchor, cld_bounds bounds,
                 const char *name, const char *suffix);

#endif
