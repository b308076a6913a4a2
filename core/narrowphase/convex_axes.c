#include "core/narrowphase/convex_axes.h"

/* Stands for infinity, which can't carry an axis number. */
#define FAR 1e300
/* Added to a closing speed, so that a parallel axis gives a huge fraction of the right sign. */
#define ALMOST_PARALLEL 1e-200

enum { GROUP = 4, AXIS_MASK = 2 * AXIS_LANES - 1 };

typedef int64_t four_bits __attribute__((vector_size(sizeof(four))));

/* Running extremes over the axes, lane by lane. `separation` and `enter` carry the axis number in
 * their lowest four bits, so that a maximum also finds its axis. */
typedef struct extremes {
    four separation, enter, leave;
} extremes;

KERNEL void keep_min(four *least, const four *value) {
    four result;
    for (int i = 0; i < GROUP; i++) {
        result[i] = min_d((*least)[i], (*value)[i]);
    }
    *least = result;
}

KERNEL void keep_max(four *most, const four *value, int first_axis) {
    four tagged = (four)(((four_bits)*value & ~AXIS_MASK) | ((four_bits){0, 1, 2, 3} + first_axis));
    four result;
    for (int i = 0; i < GROUP; i++) {
        result[i] = max_d((*most)[i], tagged[i]);
    }
    *most = result;
}

/* The axes of `own`, in its local space, where its edges are not rounded. `other` moves by `by`. */
KERNEL void scan_shape(const cld__posed_shape *own, int count, const cld__posed_shape *other,
                       int other_count, cld_vec by, double offset, int first_axis, extremes *found,
                       double *separations) {
    cld_vec position = posed_to_local(own, other->combined.position);
    cld_vec rotation = vec_inv_rotate(other->combined.rotation, own->combined.rotation);
    by = vec_inv_rotate(by, own->combined.rotation);
    for (int first = 0; first < count && count > 1; first += GROUP) {
        four x, y, normal_x, normal_y;
        load_edges(own->points, own->sides < 0 ? -count : count, first, &x, &y, &normal_x,
                   &normal_y);
        four squared = normal_x * normal_x + normal_y * normal_y, length;
        for (int i = 0; i < GROUP; i++) {
            length[i] = sqrt(squared[i]);
        }
        four along_x = rotation.x * normal_x + rotation.y * normal_y;
        four along_y = rotation.x * normal_y - rotation.y * normal_x;
        four support = along_x * other->points[0].x + along_y * other->points[0].y;
        for (int j = 1; j < other_count; j++) {
            four height = along_x * other->points[j].x + along_y * other->points[j].y;
            keep_min(&support, &height);
        }
        four gap = support + (normal_x * (position.x - x) + normal_y * (position.y - y));
        four closing = ALMOST_PARALLEL - (normal_x * by.x + normal_y * by.y);
        four separation = gap / length, t = (gap - offset * length) / closing;
        /* Clamping to FAR with the sign of `closing` leaves each t in only one of the two. */
        four far = (four)(((four_bits)closing & INT64_MIN) | (four_bits)(four){FAR, FAR, FAR, FAR});
        four enter = t, leave;
        keep_min(&enter, &far);
        for (int i = 0; i < GROUP; i++) {
            leave[i] = max_d(t[i], far[i]);
        }
        memcpy(separations + first_axis + first, &separation, sizeof separation);
        keep_max(&found->separation, &separation, first_axis + first);
        keep_max(&found->enter, &enter, first_axis + first);
        keep_min(&found->leave, &leave);
    }
}

KERNEL double take_max(const four *lanes, int *axis) {
    double most = max_d(max_d((*lanes)[0], (*lanes)[2]), max_d((*lanes)[1], (*lanes)[3]));
    uint64_t bits = 0;
    memcpy(&bits, &most, sizeof bits);
    *axis = (int)(bits & AXIS_MASK);
    return most;
}

KERNEL void scan(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec by, double offset,
                 cld__axes *axes) {
    int count_a = convex_vertex_count(a), count_b = convex_vertex_count(b);
    if (count_a == 1 && count_b == 1) {
        *axes = (cld__axes){.enter = -FAR, .leave = FAR};
        return;
    }
    four far = {FAR, FAR, FAR, FAR};
    extremes found = {-far, -far, far};
    scan_shape(a, count_a, b, count_b, by, offset, 0, &found, axes->separations);
    scan_shape(b, count_b, a, count_a, vec_negate(by), offset, AXIS_LANES, &found,
               axes->separations);
    axes->separation = take_max(&found.separation, &axes->nearest);
    axes->enter = take_max(&found.enter, &axes->entered);
    axes->leave =
        min_d(min_d(found.leave[0], found.leave[2]), min_d(found.leave[1], found.leave[3]));
}

void cld__scan_axes_portable(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec by,
                             double offset, cld__axes *axes) {
    scan(a, b, by, offset, axes);
}

TARGET_AVX2 static void scan_avx2(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec by,
                                  double offset, cld__axes *axes) {
    scan(a, b, by, offset, axes);
}

void cld__scan_axes(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec by, double offset,
                    cld__axes *axes) {
    (cld__has_avx2() ? scan_avx2 : cld__scan_axes_portable)(a, b, by, offset, axes);
}

/* The vertex that is lowest along a world-space direction. */
static inline int lowest_vertex(const cld__posed_shape *posed, int count, cld_vec direction) {
    direction = vec_inv_rotate(direction, posed->combined.rotation);
    int lowest = 0;
    double least = vec_dot(direction, posed->points[0]);
    for (int i = 1; i < count; i++) {
        double height = vec_dot(direction, posed->points[i]);
        lowest += (i - lowest) * (height < least);
        least = min_d(least, height);
    }
    return lowest;
}

static inline bool is_antiparallel(cld_vec u, cld_vec v) {
    return vec_cross(u, v) == 0 && vec_dot(u, v) < 0;
}

/* The feature of a shape that faces an edge: a vertex, given twice, or an exactly parallel edge, in
 * counter-clockwise order. */
static inline void facing_feature(const cld__posed_shape *posed, cld_vec edge, cld_vec ends[2]) {
    int count = convex_vertex_count(posed);
    size_t vertex = (size_t)lowest_vertex(posed, count, vec_right(edge));
    size_t before = previous_around(vertex, (size_t)count);
    size_t after = next_around(vertex, (size_t)count);
    ends[0] = ends[1] = posed_vertex(posed, vertex);
    cld_vec next = posed_vertex(posed, posed->sides < 0 ? before : after);
    cld_vec previous = posed_vertex(posed, posed->sides < 0 ? after : before);
    if (is_antiparallel(edge, vec_sub(next, ends[0]))) {
        ends[1] = next;
    } else if (is_antiparallel(edge, vec_sub(ends[0], previous))) {
        ends[0] = previous;
    }
}

/* The arithmetic is that of cld__subtract_hulls, so that both give a face the same normal and
 * offset, and hits on collinear walls tie. */
void cld__face_of_axis(const cld__posed_shape *a, const cld__posed_shape *b, int axis,
                       cld__axis_face *face) {
    int owner = axis / AXIS_LANES;
    const cld__posed_shape *own = owner == 0 ? a : b;
    const uint8_t *vertex = wrapped_vertices(convex_vertex_count(own)) + axis % AXIS_LANES;
    cld_vec ends[2][2];
    ends[owner][0] = posed_vertex(own, vertex[own->sides < 0]);
    ends[owner][1] = posed_vertex(own, vertex[own->sides >= 0]);
    facing_feature(owner == 0 ? b : a, vec_sub(ends[owner][1], ends[owner][0]), ends[1 - owner]);
    cld_vec side_a = vec_sub(ends[0][1], ends[0][0]);
    cld_vec side = vec_sub(side_a, vec_sub(ends[1][1], ends[1][0]));
    double length = vec_length(side);
    cld_vec along = length > 0 ? (cld_vec){side.x / length, side.y / length} : (cld_vec){1, 0};
    *face = (cld__axis_face){{ends[0][0], vec_right(along), length, vec_length(side_a)},
                             vec_sub(ends[0][0], ends[1][0]),
                             vec_sub(ends[0][1], ends[1][1]),
                             ends[0][1]};
}

bool cld__is_support(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec vertex,
                     cld_vec direction) {
    int on_a = lowest_vertex(a, convex_vertex_count(a), vec_negate(direction));
    int on_b = lowest_vertex(b, convex_vertex_count(b), direction);
    cld_vec support = vec_sub(posed_vertex(a, (size_t)on_a), posed_vertex(b, (size_t)on_b));
    return vec_dot(direction, vec_sub(support, vertex)) <= convex_error(a, b) / 2;
}
