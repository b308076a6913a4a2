#include "server/tiled/grid.h"

static bool read_orientation(const cJSON *map, tiled_grid *grid, error_info *err) {
    static const char *const names[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    const cJSON *json = field(map, "orientation");
    value_reader reader = file_reader(err);
    size_t index = ORTHOGONAL;
    bool known = json == NULL || read_word(&reader, json, "orientation", NAMES_OF(names), &index);
    grid->orientation = (tiled_orientation)index;
    return known;
}

/* Tiled lays these cells out in whole pixels, so a cell may come out a pixel smaller than asked. */
static bool read_stagger(const cJSON *map, tiled_grid *grid, error_info *err) {
    int64_t side = 0;
    if (grid->orientation == HEXAGONAL &&
        !field_integer(map, "hexsidelength", 0, INT32_MAX, &side, err)) {
        return false;
    }
    grid->stagger_x = field_is(map, "staggeraxis", "x");
    grid->stagger_even = field_is(map, "staggerindex", "even");
    cld_vec flat = grid->stagger_x ? (cld_vec){min_d((double)side, grid->cell.x), 0}
                                   : (cld_vec){0, min_d((double)side, grid->cell.y)};
    grid->slope = (cld_vec){floor((grid->cell.x - flat.x) / 2), floor((grid->cell.y - flat.y) / 2)};
    grid->cell = vec_mul_add(flat, grid->slope, 2);
    return true;
}

static affine isometric_lattice(cld_vec cell, int64_t rows) {
    return (affine){.x_axis = {cell.x / 2, cell.y / 2},
                    .y_axis = {-cell.x / 2, cell.y / 2},
                    .origin = {floor((double)rows * cell.x / 2), 0}};
}

affine tiled_isometric_projection(cld_vec cell, int64_t rows) {
    affine projection = isometric_lattice((cld_vec){cell.x / cell.y, 1}, 0);
    projection.origin = isometric_lattice(cell, rows).origin;
    return projection;
}

bool tiled_read_grid(const cJSON *map, tiled_grid *grid, error_info *err) {
    int64_t width = 0;
    int64_t height = 0;
    if (!read_orientation(map, grid, err)) {
        return false;
    }
    int64_t min = tiled_is_staggered(grid) ? 2 : 1;
    if (!field_require(map, "tilewidth", err) || !field_require(map, "tileheight", err) ||
        !field_integer(map, "tilewidth", min, INT32_MAX, &width, err) ||
        !field_integer(map, "tileheight", min, INT32_MAX, &height, err) ||
        !field_integer(map, "width", 0, INT32_MAX, &grid->columns, err) ||
        !field_integer(map, "height", 0, INT32_MAX, &grid->rows, err)) {
        return false;
    }
    grid->infinite = cJSON_IsTrue(field(map, "infinite")) || field_is(map, "infinite", "1");
    grid->cell = (cld_vec){(double)width, (double)height};
    grid->projection = affine_scale(1, 1);
    grid->lattice = affine_scale(grid->cell.x, grid->cell.y);
    if (grid->orientation == ISOMETRIC) {
        grid->projection = tiled_isometric_projection(grid->cell, grid->rows);
        grid->lattice = isometric_lattice(grid->cell, grid->rows);
    }
    return !tiled_is_staggered(grid) || read_stagger(map, grid, err);
}

/* From one column and row to the next. Along the stagger axis, neighbours interlock. */
static cld_vec staggered_step(const tiled_grid *grid) {
    return grid->stagger_x ? (cld_vec){grid->cell.x - grid->slope.x, grid->cell.y}
                           : (cld_vec){grid->cell.x, grid->cell.y - grid->slope.y};
}

cld_vec tiled_cell_corner(const tiled_grid *grid, int64_t column, int64_t row) {
    cld_vec index = {(double)column, (double)row};
    if (!tiled_is_staggered(grid)) {
        cld_vec top = affine_point(&grid->lattice, index);
        return grid->orientation == ISOMETRIC ? (cld_vec){top.x - grid->cell.x / 2, top.y} : top;
    }
    if (((grid->stagger_x ? column : row) % 2 == 0) == grid->stagger_even) {
        *(grid->stagger_x ? &index.y : &index.x) += 0.5;
    }
    cld_vec step = staggered_step(grid);
    return (cld_vec){index.x * step.x, index.y * step.y};
}

size_t tiled_cell_outline(const tiled_grid *grid, cld_vec corners[6]) {
    cld_vec size = grid->cell;
    cld_vec near = grid->slope;
    cld_vec far = vec_sub(size, near);
    /* An octagon, two or four of whose sides have no length. */
    const cld_vec octagon[] = {{near.x, 0},     {far.x, 0},       {size.x, near.y}, {size.x, far.y},
                               {far.x, size.y}, {near.x, size.y}, {0, far.y},       {0, near.y}};
    size_t count = 0;
    for (size_t i = 0; i < 8; i++) {
        if (!vec_equal(octagon[i], octagon[next_around(i, 8)])) {
            corners[count++] = octagon[i];
        }
    }
    return count;
}

cld_bounds tiled_staggered_bounds(const tiled_grid *grid, cld_bounds cells) {
    cld_vec step = staggered_step(grid);
    return (cld_bounds){
        {cells.min.x * step.x, cells.min.y * step.y},
        {cells.max.x * step.x + grid->slope.x, cells.max.y * step.y + grid->slope.y}};
}
