/* An interior-point filter for large convex hulls, like the Akl-Toussaint heuristic. The hull of a
 * sample is cut into columns, each with a box that is certainly inside it, so that one look-up
 * rejects most points. */
#include "core/geometry/convex_hull.h"

#include <string.h>

enum {
    /* A sample is too small to be filtered itself, so the recursion is one level deep. */
    MOST_SAMPLED = 511,
    LEAST_FILTERED = MOST_SAMPLED + 1,
    POINTS_PER_SAMPLE = 8,
    COLUMNS = 128,
};

typedef struct column_grid {
    double left, columns_per_unit;
    cld_bounds inside[COLUMNS];
} column_grid;

/* An interval of the vertical line at x that is inside the hull. It may be empty. */
static cld_bounds slice(const cld_vec *hull, size_t count, double x) {
    cld_bounds inside = {{x, INFINITY}, {x, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        cld_vec a = hull[i];
        cld_vec b = hull[next_around(i, count)];
        if (a.x == b.x || x < min_d(a.x, b.x) || x > max_d(a.x, b.x)) {
            continue;
        }
        double y = a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x));
        double error = POSE_ROUNDING * (fabs(a.y) + fabs(b.y));
        if (a.x < b.x) {
            inside.min.y = y + error;
        } else {
            inside.max.y = y - error;
        }
    }
    return inside;
}

static void cut_columns(column_grid *columns, const cld_vec *hull, size_t count) {
    cld_bounds bounds = bounds_of(hull, count);
    double width = (bounds.max.x - bounds.min.x) / COLUMNS;
    columns->left = bounds.min.x;
    columns->columns_per_unit = width > 0 ? 1 / width : 0;
    cld_bounds left = slice(hull, count, bounds.min.x);
    for (int i = 0; i < COLUMNS; i++) {
        cld_bounds right = slice(hull, count, min_d(bounds.min.x + (i + 1) * width, bounds.max.x));
        columns->inside[i] = (cld_bounds){{left.min.x, max_d(left.min.y, right.min.y)},
                                          {right.max.x, min_d(left.max.y, right.max.y)}};
        left = right;
    }
}

static bool is_interior(const column_grid *columns, cld_vec point) {
    double column = clamp((point.x - columns->left) * columns->columns_per_unit, 0, COLUMNS - 1);
    const cld_bounds *box = &columns->inside[(int)column];
    return (box->min.x <= point.x) & (point.x <= box->max.x) & (box->min.y < point.y) &
           (point.y < box->max.y);
}

cld_status cld__drop_interior(const cld_vec *points, size_t count, cld_work *work, cld_vec *kept,
                              size_t *kept_count) {
    if (count < LEAST_FILTERED) {
        memmove(kept, points, count * sizeof *kept);
        *kept_count = count;
        return CLD_OK;
    }
    cld_vec sample[MOST_SAMPLED] = {0};
    size_t sampled = count / POINTS_PER_SAMPLE;
    sampled = sampled < MOST_SAMPLED ? sampled : MOST_SAMPLED;
    for (size_t i = 0; i < sampled; i++) {
        sample[i] = points[i * (count / sampled)];
    }
    size_t corners = 0;
    CLD_TRY(cld__sorted_hull(sample, sampled, work, sample, &corners));
    CLD_TRY(cld__spend(work, count / 4 + corners * COLUMNS / 8));
    column_grid columns;
    cut_columns(&columns, sample, corners);
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        cld_vec point = points[i];
        kept[size] = point;
        size += !is_interior(&columns, point);
    }
    *kept_count = size;
    return CLD_OK;
}
