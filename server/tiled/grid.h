/* Where Tiled draws cells and objects, in each of its orientations. */
#ifndef SERVER_TILED_GRID_H
#define SERVER_TILED_GRID_H

#include "server/import/affine.h"
#include "server/import/json_fields.h"

typedef enum tiled_orientation {
    ORTHOGONAL,
    ISOMETRIC,
    STAGGERED,
    HEXAGONAL,
} tiled_orientation;

typedef struct tiled_grid {
    tiled_orientation orientation;
    bool infinite;
    int64_t columns, rows;
    cld_vec cell;      /* the size of a cell's bounding box */
    affine projection; /* from the coordinates of objects to pixels */
    affine lattice;    /* from columns and rows to pixels, unless the grid is staggered */
    /* A staggered grid shifts every other column (`stagger_x`) or row by half a cell. */
    bool stagger_x, stagger_even;
    cld_vec slope; /* the extent of each of a cell's four slanted sides */
} tiled_grid;

bool tiled_read_grid(const cJSON *map, tiled_grid *grid, error_info *err);

/* Hexagonal grids are staggered too. */
static inline bool tiled_is_staggered(const tiled_grid *grid) {
    return grid->orientation == STAGGERED || grid->orientation == HEXAGONAL;
}

/* The projection of an isometric grid of so many rows. Both of its axes count `cell.y` per cell. */
affine tiled_isometric_projection(cld_vec cell, int64_t rows);

/* The top left of a cell's bounding box. */
cld_vec tiled_cell_corner(const tiled_grid *grid, int64_t column, int64_t row);

/* Writes a staggered cell's diamond or hexagon, relative to that corner. Returns 4 or 6. */
size_t tiled_cell_outline(const tiled_grid *grid, cld_vec corners[6]);

/* The AABB in pixels of a range of columns and rows of a staggered grid. */
cld_bounds tiled_staggered_bounds(const tiled_grid *grid, cld_bounds cells);

#endif
