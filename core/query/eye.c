#include "core/query/eye.h"

#include "core/narrowphase/intersect.h"

/* A polygon whose kernel has more corners is treated as having none. */
enum { KERNEL_POINTS = 32 };

typedef struct mass {
    double area;
    cld_vec centroid;
} mass;

static mass ring_mass(const cld_vec *points, size_t count) {
    double twice_area = 0;
    cld_vec moment = ORIGIN;
    for (size_t i = 1; i + 1 < count; i++) {
        cld_vec a = vec_sub(points[i], points[0]), b = vec_sub(points[i + 1], points[0]);
        twice_area += vec_cross(a, b);
        moment = vec_mul_add(moment, vec_add(a, b), vec_cross(a, b));
    }
    if (twice_area == 0) {
        return (mass){0, bounds_center(bounds_of(points, count))};
    }
    return (mass){fabs(twice_area) / 2, vec_mul_add(points[0], moment, 1 / (3 * twice_area))};
}

static mass capsule_mass(cld_vec a, cld_vec b, double radius) {
    return (mass){radius * (M_PI * radius + 2 * vec_length(vec_sub(b, a))), vec_middle(a, b)};
}

static mass convex_mass(const cld_vec *points, size_t count, double radius) {
    return count > 2 ? ring_mass(points, count)
                     : capsule_mass(points[0], points[count - 1], radius);
}

static mass largest_block(const cld__shape_ext *ext) {
    mass best = {-1, ORIGIN};
    for (size_t i = 0; i < ext->block_count; i++) {
        cld_bounds box = block_bounds(ext->blocks[i], ext->cell);
        double area = (box.max.x - box.min.x) * (box.max.y - box.min.y);
        best = area > best.area ? (mass){area, bounds_center(box)} : best;
    }
    return best;
}

/* Of a shape that is no compound, in its own frame. A polygon's is that of its outline. */
static mass mass_of(const cld__posed_shape *posed) {
    const cld_vec *points = posed->points;
    switch (posed->kind) {
    case SHAPE_MASK:
        return largest_block(posed->ext);
    case SHAPE_CHAIN:
        return (mass){0, vec_middle(points[(posed->count - 2) / 2], points[posed->count / 2])};
    case SHAPE_RINGS:
        return ring_mass(points, posed_has_rings(posed) ? posed->ext->ring_sizes[0] : posed->count);
    case SHAPE_POINT_SET: {
        cld_vec room[MAX_PIECE_POINTS];
        cld__convex_piece hull = cld__single_piece(posed, room);
        return ring_mass(hull.points, hull.count);
    }
    default:
        return convex_mass(points, posed->count, posed->radius);
    }
}

/* The nearest crossing of the line at height `y` that is right of `x`, or INFINITY. */
static double next_crossing(const cld__posed_shape *polygon, double x, double y) {
    double nearest = INFINITY;
    for (size_t i = 0; i < polygon->count; i++) {
        cld_vec a = polygon->points[i], b = polygon->points[posed_edge_end(polygon, i)];
        if ((a.y > y) != (b.y > y)) {
            double at = a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
            nearest = at > x ? min_d(nearest, at) : nearest;
        }
    }
    return nearest;
}

static double clearance(const cld__posed_shape *polygon, cld_vec point) {
    double least = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < polygon->count; i++) {
        cld_vec a = polygon->points[i], b = polygon->points[posed_edge_end(polygon, i)];
        least = min_d(least, vec_length(vec_sub(point, nearest_on_segment(point, a, b))));
        inside ^= cld__passes_right_of(a, b, point);
    }
    return inside ? least : -least;
}

/* Moves a centroid that is outside its polygon, or barely inside, to the deepest midpoint of the
 * chords along a few scan lines. */
static cld_status move_inside(const cld__posed_shape *polygon, double area, cld_work *work,
                              cld_vec *eye) {
    enum { SCAN_LINES = 7, WELL_INSIDE = 8 };
    double best = clearance(polygon, *eye);
    if (best > sqrt(area) / WELL_INSIDE) {
        return CLD_OK;
    }
    cld_bounds box = bounds_of(polygon->points, polygon->count);
    for (int line = 0; line < SCAN_LINES; line++) {
        double y = box.min.y + (box.max.y - box.min.y) * (line + 0.5) / SCAN_LINES;
        double left = next_crossing(polygon, -INFINITY, y);
        while (left < INFINITY) {
            CLD_TRY(cld__spend(work, polygon->count));
            double right = next_crossing(polygon, left, y);
            cld_vec middle = {right < INFINITY ? (left + right) / 2 : left, y};
            double depth = clearance(polygon, middle);
            *eye = depth > best ? middle : *eye;
            best = max_d(best, depth);
            left = right;
        }
    }
    return CLD_OK;
}

/* Keeps what is left of the line from `a` to `b`. A convex ring gains at most one point. */
static size_t clip_ring(cld_vec *ring, size_t count, cld_vec a, cld_vec b) {
    cld_vec kept[2 * KERNEL_POINTS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        cld_vec from = ring[i], to = ring[next_around(i, count)];
        double first = vec_cross(vec_sub(b, a), vec_sub(from, a));
        double second = vec_cross(vec_sub(b, a), vec_sub(to, a));
        if (first >= 0) {
            kept[kept_count++] = from;
        }
        if ((first >= 0) != (second >= 0)) {
            kept[kept_count++] = vec_mul_add(from, vec_sub(to, from), first / (first - second));
        }
    }
    kept_count = kept_count <= KERNEL_POINTS ? kept_count : 0;
    memcpy(ring, kept, kept_count * sizeof *ring);
    return kept_count;
}

/* From the kernel of a star-shaped polygon, such as the elbow of an L, the line to any muzzle on
 * the body stays in the body, and so cuts no corner that the body wraps around. */
static cld_status move_to_kernel(const cld__posed_shape *polygon, cld_work *work, cld_vec *eye) {
    const cld_vec *points = polygon->points;
    double twice_area = 0;
    for (size_t i = 1; i + 1 < polygon->count; i++) {
        twice_area += vec_cross(vec_sub(points[i], points[0]), vec_sub(points[i + 1], points[0]));
    }
    cld_vec kernel[KERNEL_POINTS];
    bounds_corners(bounds_of(points, polygon->count), kernel);
    size_t count = 4;
    bool in_kernel = true;
    for (size_t i = 0; i < polygon->count && count > 0; i++) {
        size_t next = posed_edge_end(polygon, i);
        cld_vec a = points[twice_area > 0 ? i : next], b = points[twice_area > 0 ? next : i];
        in_kernel &= vec_cross(vec_sub(b, a), vec_sub(*eye, a)) > 0;
        count = clip_ring(kernel, count, a, b);
        CLD_TRY(cld__spend(work, 1 + count / 2));
    }
    if (!in_kernel && count > 2) {
        cld_vec centre = ring_mass(kernel, count).centroid;
        *eye = clearance(polygon, centre) > clearance(polygon, *eye) / 2 ? centre : *eye;
    }
    return CLD_OK;
}

/* Measures a shape that is no compound, with a point set as its hull. A convex one, as most
 * hitboxes are, is not posed. */
static cld_status measure(cld__posed_shape *posed, const cld_shape *shape, cld_work *work,
                          mass *found) {
    if (shape->kind == SHAPE_CONVEX) {
        *found = convex_mass(shape->points, shape->count, shape_radius(shape));
        return cld__spend(work, 1 + shape->count / 4);
    }
    cld__posed_unposed(posed, shape);
    if (posed->kind == SHAPE_POINT_SET) {
        cld__posed_take_hull(posed, shape);
    }
    *found = mass_of(posed);
    return cld__spend(work,
                      1 + (posed->kind == SHAPE_MASK ? posed->ext->block_count : posed->count) / 4);
}

static cld_status local_eye(const cld_shape *shape, cld_work *work, cld_vec *eye) {
    cld__posed_shape posed;
    mass found;
    CLD_TRY(measure(&posed, shape, work, &found));
    *eye = found.centroid;
    if (shape->kind != SHAPE_RINGS) {
        return CLD_OK;
    }
    CLD_TRY(move_inside(&posed, found.area, work, eye));
    return posed_has_rings(&posed) ? CLD_OK : move_to_kernel(&posed, work, eye);
}

static cld_status eye_of_compound(const cld__shape_ext *ext, cld_work *work, cld_vec *eye) {
    size_t largest = 0;
    mass most = {-1, ORIGIN};
    for (size_t i = 0; i < ext->part_count; i++) {
        cld__posed_shape posed;
        mass found;
        CLD_TRY(measure(&posed, ext->parts[i].shape, work, &found));
        largest = found.area > most.area ? i : largest;
        most = found.area > most.area ? found : most;
    }
    const cld_part *part = &ext->parts[largest];
    *eye = most.centroid;
    CLD_TRY(part->shape->kind == SHAPE_RINGS ? local_eye(part->shape, work, eye) : CLD_OK);
    *eye = transform_apply(
        &(cld__transform){{part->pose.x, part->pose.y}, part_rotation(ext, largest)}, *eye);
    return CLD_OK;
}

cld_status cld__eye(const cld_body *body, const cld_vec *override, cld_work *work, cld_vec *eye) {
    if (override != NULL) {
        *eye = *override;
    } else if (body->shape->kind == SHAPE_COMPOUND) {
        CLD_TRY(eye_of_compound(body->shape->ext, work, eye));
    } else {
        CLD_TRY(local_eye(body->shape, work, eye));
    }
    cld__transform transform = body_transform(body);
    *eye = vec_flush(transform_apply(&transform, *eye));
    return CLD_OK;
}
