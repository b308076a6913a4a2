#include "core/narrowphase/separating_axis.h"

/* One polygon's edges in its local space, where they are not rounded. Spare lanes repeat edges. */
typedef struct side_lanes {
    double x[AXIS_LANES], y[AXIS_LANES];               /* each edge's start */
    double normal_x[AXIS_LANES], normal_y[AXIS_LANES]; /* outward, and as long as the edge */
    double gap[AXIS_LANES]; /* the separation, scaled by the normal's length */
    cld__transform other;   /* the other polygon's transform relative to this one */
} side_lanes;

KERNEL void load_sides(side_lanes *lanes, const cld__convex *own) {
#pragma GCC unroll 2
    for (int i = 0; i < AXIS_LANES; i += 4) {
        load_edges(own->points, own->sides, i, (four *)(lanes->x + i), (four *)(lanes->y + i),
                   (four *)(lanes->normal_x + i), (four *)(lanes->normal_y + i));
    }
}

KERNEL void measure_gaps(side_lanes *lanes, const cld__convex *own, const cld__convex *other) {
    cld_vec position = vec_inv_rotate(vec_sub(other->transform.position, own->transform.position),
                                      own->transform.rotation);
    cld_vec rotation = vec_inv_rotate(other->transform.rotation, own->transform.rotation);
    lanes->other = (cld__transform){position, rotation};
    double along_x[AXIS_LANES];
    double along_y[AXIS_LANES];
    double least[AXIS_LANES];
    for (int i = 0; i < AXIS_LANES; i++) {
        along_x[i] = rotation.x * lanes->normal_x[i] + rotation.y * lanes->normal_y[i];
        along_y[i] = rotation.x * lanes->normal_y[i] - rotation.y * lanes->normal_x[i];
        least[i] = INFINITY;
    }
    int count = abs(other->sides);
    for (int j = 0; j < count; j++) {
        cld_vec vertex = other->points[j];
#pragma GCC unroll 2
        for (int i = 0; i < AXIS_LANES; i++) {
            least[i] = min_d(least[i], along_x[i] * vertex.x + along_y[i] * vertex.y);
        }
    }
    for (int i = 0; i < AXIS_LANES; i++) {
        lanes->gap[i] = least[i] + (lanes->normal_x[i] * (position.x - lanes->x[i]) +
                                    lanes->normal_y[i] * (position.y - lanes->y[i]));
    }
}

KERNEL double most_of(const double values[AXIS_LANES]) {
    double halves[AXIS_LANES / 2];
    for (int i = 0; i < AXIS_LANES / 2; i++) {
        halves[i] = max_d(values[i], values[i + AXIS_LANES / 2]);
    }
    return max_d(max_d(halves[0], halves[2]), max_d(halves[1], halves[3]));
}

/* The greatest separation over both polygons' axes, with `slack` added to each. */
KERNEL double widest_gap(const side_lanes both[2], double slack) {
    double gaps[AXIS_LANES];
    for (int i = 0; i < AXIS_LANES; i++) {
        gaps[i] =
            max_d(both[0].gap[i] + slack * (fabs(both[0].normal_x[i]) + fabs(both[0].normal_y[i])),
                  both[1].gap[i] + slack * (fabs(both[1].normal_x[i]) + fabs(both[1].normal_y[i])));
    }
    return most_of(gaps);
}

/* The edge of minimum penetration, and that depth. */
KERNEL int shallowest_side(const side_lanes *lanes, double *depth) {
    double gaps[AXIS_LANES];
    for (int i = 0; i < AXIS_LANES; i++) {
        gaps[i] = lanes->gap[i] / sqrt(lanes->normal_x[i] * lanes->normal_x[i] +
                                       lanes->normal_y[i] * lanes->normal_y[i]);
    }
    double most = most_of(gaps);
    unsigned equal = 0;
#pragma GCC unroll 8
    for (int i = 0; i < AXIS_LANES; i++) {
        equal |= (unsigned)(gaps[i] >= most) << i;
    }
    *depth = -most;
    return __builtin_ctz(equal);
}

KERNEL double outside_by(const side_lanes *lanes, int side, cld_vec point) {
    return lanes->normal_x[side] * (point.x - lanes->x[side]) +
           lanes->normal_y[side] * (point.y - lanes->y[side]);
}

KERNEL bool lanes_contain(const side_lanes *lanes, cld_vec point) {
    double outside[AXIS_LANES];
    for (int i = 0; i < AXIS_LANES; i++) {
        outside[i] = outside_by(lanes, i, point);
    }
    return most_of(outside) <= 0;
}

KERNEL cld_vec deepest_vertex(const cld__convex *polygon, cld_vec normal) {
    int deepest = 0;
    double least = INFINITY;
    for (int i = 0; i < abs(polygon->sides); i++) {
        double height = vec_dot(normal, polygon->points[i]);
        deepest += (i - deepest) * (height < least);
        least = min_d(least, height);
    }
    return polygon->points[deepest];
}

/* Finds a point in both polygons, in the first one's local space, by clipping the other's edges to
 * it. */
KERNEL bool clip_sides(const side_lanes *lanes, const cld__convex *other, cld_vec *point) {
    int count = abs(other->sides);
    cld_vec from = transform_apply(&lanes->other, other->points[count - 1]);
    for (int j = 0; j < count; j++) {
        cld_vec to = transform_apply(&lanes->other, other->points[j]);
        double before[AXIS_LANES];
        double after[AXIS_LANES];
        for (int i = 0; i < AXIS_LANES; i++) {
            double start = max_d(outside_by(lanes, i, from), 0);
            double end = max_d(outside_by(lanes, i, to), 0);
            double span = fabs(outside_by(lanes, i, from) - outside_by(lanes, i, to)) + DBL_MIN;
            before[i] = start / span;
            after[i] = end / span;
        }
        double skipped = most_of(before);
        if (skipped + most_of(after) <= 1) {
            *point = vec_mul_add(from, vec_sub(to, from), skipped);
            return true;
        }
        from = to;
    }
    return false;
}

KERNEL void find_contact(const side_lanes both[2], const cld__convex *a, const cld__convex *b,
                         cld_contact *contact) {
    double depths[2];
    int sides[2] = {shallowest_side(&both[0], &depths[0]), shallowest_side(&both[1], &depths[1])};
    int chosen = depths[1] < depths[0];
    const cld__convex *pair[2] = {a, b};
    const cld__convex *own = pair[chosen];
    const cld__convex *other = pair[!chosen];
    const side_lanes *lanes = &both[chosen];
    int side = sides[chosen];
    cld_vec normal = {lanes->normal_x[side], lanes->normal_y[side]};
    cld_vec point = transform_apply(
        &lanes->other, deepest_vertex(other, vec_inv_rotate(normal, lanes->other.rotation)));
    if (!lanes_contain(lanes, point) && !clip_sides(lanes, other, &point)) {
        point = own->points[0]; /* it lies wholly inside the other */
    }
    normal = vec_unit(vec_rotate(vec_scale(normal, 1 - 2 * chosen), own->transform.rotation));
    *contact =
        (cld_contact){depths[chosen], normal, transform_apply(&own->transform, point), NULL, NULL};
}

KERNEL cld__tristate classify(const cld__convex *a, const cld__convex *b, cld_contact *contact) {
    side_lanes both[2];
    load_sides(&both[0], a);
    load_sides(&both[1], b);
    measure_gaps(&both[0], a, b);
    measure_gaps(&both[1], b, a);
    double pad = 4 * (a->pad + b->pad);
    int apart = widest_gap(both, -pad) > 0;
    int overlap = widest_gap(both, pad) < 0;
    if (apart + overlap == 0) {
        return TRI_UNSURE;
    }
    if (contact != NULL && overlap) {
        find_contact(both, a, b, contact);
    }
    return (cld__tristate)overlap;
}

cld__tristate cld__sat_test_portable(const cld__convex *a, const cld__convex *b,
                                     cld_contact *contact) {
    return classify(a, b, contact);
}

TARGET_AVX2 static cld__tristate classify_avx2(const cld__convex *a, const cld__convex *b,
                                               cld_contact *contact) {
    return classify(a, b, contact);
}

cld__tristate cld__sat_test(const cld__convex *a, const cld__convex *b, cld_contact *contact) {
    return (cld__has_avx2() ? classify_avx2 : cld__sat_test_portable)(a, b, contact);
}

static inline bool body_fits_lanes(const cld_body *body) {
    return body_is_valid(body) && body->fit <= CLD_FIT_HULL && sides_fit_lanes(body->shape->sides);
}

cld__tristate cld__sat_test_of_bodies(const cld_body *a, const cld_body *b, cld_work *work,
                                      cld_contact *contact) {
    shape_prefetch(a->shape);
    shape_prefetch(b->shape);
    if (!body_fits_lanes(a) || !body_fits_lanes(b) || cld__spend(work, 8) != CLD_OK) {
        return TRI_UNSURE;
    }
    cld__convex first = {a->shape->points, a->shape->sides, body_transform(a), body_padding(a)};
    cld__convex second = {b->shape->points, b->shape->sides, body_transform(b), body_padding(b)};
    if (circles_are_apart(body_circle(a), body_circle(b), 0)) {
        return TRI_NO;
    }
    return cld__sat_test(&first, &second, contact);
}
