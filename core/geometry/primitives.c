/* Tests on intervals, axis-aligned rectangles and circles, which need no shape object. */
#include "core/geometry/predicates.h"

#include <collide/query.h>

bool cld_range_contains(double end1, double end2, double value) {
    return (end1 <= value && value <= end2) || (end2 <= value && value <= end1);
}

bool cld_ranges_overlap(double a1, double a2, double b1, double b2) {
    return !isunordered(a1, a2) && !isunordered(b1, b2) && min_d(a1, a2) <= max_d(b1, b2) &&
           min_d(b1, b2) <= max_d(a1, a2);
}

bool cld_rect_contains(cld_vec corner1, cld_vec corner2, cld_vec point) {
    return cld_range_contains(corner1.x, corner2.x, point.x) &&
           cld_range_contains(corner1.y, corner2.y, point.y);
}

bool cld_rects_overlap(cld_vec a1, cld_vec a2, cld_vec b1, cld_vec b2) {
    return cld_ranges_overlap(a1.x, a2.x, b1.x, b2.x) && cld_ranges_overlap(a1.y, a2.y, b1.y, b2.y);
}

static bool is_circle(cld_circle circle) {
    return isfinite(circle.center.x) && isfinite(circle.center.y) && isfinite(circle.radius) &&
           circle.radius >= 0;
}

bool cld_circles_overlap(cld_circle a, cld_circle b) {
    return is_circle(a) && is_circle(b) &&
           cld__points_within(a.center, b.center, &(cld__reach){a.radius, b.radius, 0});
}

bool cld_circle_contains(cld_circle circle, cld_vec point) {
    return cld_circles_overlap(circle, (cld_circle){point, 0});
}
