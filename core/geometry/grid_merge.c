/* Merges solid cells into rectangles: a row's run extends down while the next row has the same run.
 * */
#include "core/base/support.h"

#include <collide/shape.h>

typedef struct merger {
    const cld_grid *grid;
    uint32_t *tops; /* by column: the row where the open block that starts there began */
    cld_work *work;
    cld_block_visitor *visit;
    void *user;
} merger;

/* The first column from `column` on whose cell is not `solid`, or the row's end. */
static size_t run_end(const cld_grid *grid, size_t row, size_t column, bool solid) {
    size_t start = row * grid->columns;
    while (column < grid->columns) {
        size_t cell = start + column;
        unsigned others = (grid->bits[cell / 8] ^ (solid ? 0xffU : 0)) >> cell % 8;
        if (others != 0) {
            column += (size_t)__builtin_ctz(others);
            break;
        }
        column += 8 - cell % 8;
    }
    return column < grid->columns ? column : grid->columns;
}

static bool is_solid(const cld_grid *grid, size_t row, size_t column) {
    size_t cell = row * grid->columns + column;
    return (grid->bits[cell / 8] >> cell % 8 & 1) != 0;
}

static bool has_run(const cld_grid *grid, size_t row, size_t start, size_t end) {
    return (start == 0 || !is_solid(grid, row, start - 1)) &&
           run_end(grid, row, start, true) == end;
}

static cld_status merge_row(const merger *merge, size_t row) {
    const cld_grid *grid = merge->grid;
    CLD_TRY(cld__spend(merge->work, 1 + grid->columns / 32));
    size_t start = run_end(grid, row, 0, false);
    while (start < grid->columns) {
        CLD_TRY(cld__spend(merge->work, 2));
        size_t end = run_end(grid, row, start, true);
        if (row == 0 || !has_run(grid, row - 1, start, end)) {
            merge->tops[start] = (uint32_t)row;
        }
        if (row + 1 == grid->rows || !has_run(grid, row + 1, start, end)) {
            uint32_t top = merge->tops[start];
            cld_block block = {(uint32_t)start, top, (uint32_t)(end - start),
                               (uint32_t)row + 1 - top};
            CLD_TRY(merge->visit(merge->user, block));
        }
        start = run_end(grid, row, end, false);
    }
    return CLD_OK;
}

cld_status cld_grid_merge(const cld_grid *grid, cld_work *work, cld_block_visitor *visit,
                          void *user) {
    if (grid->columns == 0 || grid->rows == 0) {
        return CLD_OK;
    }
    if (grid->bits == NULL || grid->columns > UINT32_MAX || grid->rows > UINT32_MAX) {
        return CLD_INVALID;
    }
    size_t size = grid->columns * sizeof(uint32_t);
    merger merge = {grid, cld__allocate(cld__scratch(work), size), work, visit, user};
    if (merge.tops == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_status status = CLD_OK;
    for (size_t row = 0; row < grid->rows && status == CLD_OK; row++) {
        status = merge_row(&merge, row);
    }
    cld__free(cld__scratch(work), merge.tops, size);
    return status;
}
