#include "core/visibility/feature.h"

#include "core/narrowphase/tolerance.h"

cld__arc cld__aabb_arc(cld_bounds aabb) {
    cld_vec corners[2];
    return aabb_silhouette(aabb, corners)
               ? (cld__arc){pseudo_angle(corners[0]), pseudo_angle(corners[1])}
               : (cld__arc){0, FULL_TURN};
}

typedef struct feature_list {
    cld__feature *items;
    size_t count;
    double skin, widening;
} feature_list;

/* `first` and `last` are its ends, counter-clockwise. */
static void add(feature_list *list, cld__feature feature, cld_vec first, cld_vec last) {
    double from = pseudo_angle(first), to = pseudo_angle(last);
    /* Rounding can swap the ends of a feature that has next to no width. */
    to = to < from && from - to < 1 ? from : to;
    from -= list->widening / vec_norm1(first);
    to += list->widening / vec_norm1(last);
    feature.arc =
        (cld__arc){from < 0 ? from + FULL_TURN : from, to > FULL_TURN ? to - FULL_TURN : to};
    feature.skin = list->skin;
    list->items[list->count++] = feature;
}

/* An eye on the rim is taken to be just outside. */
static void add_disc(feature_list *list, cld_vec center, double radius) {
    double distance = vec_length(center);
    radius = min_d(radius, distance - 2 * list->skin);
    if (radius < 0) {
        return;
    }
    double near = distance - radius;
    double tangent = sqrt(near * (distance + radius));
    cld_vec ahead = vec_scale(center, tangent / distance * (tangent / distance));
    cld_vec aside = vec_scale(vec_left(center), radius / distance * (tangent / distance));
    add(list,
        (cld__feature){
            .kind = FEATURE_DISC, .v = center, .size = radius, .near_squared = near * near},
        vec_sub(ahead, aside), vec_add(ahead, aside));
}

/* Adds the edge if it runs counter-clockwise about the eye, and the eye is off its line. */
static bool add_edge(feature_list *list, cld_vec a, cld_vec b) {
    cld_vec edge = vec_sub(b, a);
    double area = vec_cross(a, edge);
    if (area <= 0 || area * area <= list->skin * list->skin * vec_dot(edge, edge)) {
        return false;
    }
    double scale = 1 / vec_length(edge);
    cld_vec nearest = nearest_on_segment(ORIGIN, a, b);
    add(list,
        (cld__feature){.kind = FEATURE_EDGE,
                       .v = vec_scale(vec_right(edge), scale),
                       .size = area * scale,
                       .near_squared = vec_dot(nearest, nearest)},
        a, b);
    return true;
}

static bool add_two_sided_edge(feature_list *list, cld_vec a, cld_vec b) {
    return add_edge(list, a, b) || add_edge(list, b, a);
}

/* A capsule, which may have no radius or no length. */
static void add_capsule(feature_list *list, cld_vec a, cld_vec b, double radius) {
    if (radius == 0 && add_two_sided_edge(list, a, b)) {
        return;
    }
    add_disc(list, a, radius);
    if (vec_equal(a, b)) {
        return;
    }
    add_disc(list, b, radius);
    cld_vec side = vec_scale(vec_left(vec_unit(vec_sub(b, a))), radius);
    add_two_sided_edge(list, vec_add(a, side), vec_add(b, side));
    add_two_sided_edge(list, vec_sub(a, side), vec_sub(b, side));
}

static void add_ring(feature_list *list, const cld_vec *ring, size_t count, bool reversed) {
    for (size_t i = 0; i < count; i++) {
        cld_vec a = ring[i], b = ring[next_around(i, count)];
        add_edge(list, reversed ? b : a, reversed ? a : b);
    }
}

static void add_polygon(feature_list *list, const cld_vec *ring, size_t count) {
    double area = 0;
    for (size_t i = 2; i < count; i++) {
        area += vec_cross(vec_sub(ring[i - 1], ring[0]), vec_sub(ring[i], ring[0]));
    }
    add_ring(list, ring, count, area > 0);
    /* With no front face the eye is on the polygon, and the back faces stand in. */
    if (list->count == 0) {
        add_ring(list, ring, count, area <= 0);
    }
    /* With none of those either, it has no area and is seen end on. */
    for (size_t i = 0, faces = list->count; faces == 0 && i < count; i++) {
        add_disc(list, ring[i], 0);
    }
}

size_t cld__piece_features(const cld__convex_piece *piece, cld_vec eye, bool close_cracks,
                           cld__feature features[MAX_PIECE_POINTS]) {
    double skin = tolerance_for(max_d(piece_magnitude(piece), vec_norm1(eye)), 0, 0).skin;
    feature_list list = {features, 0, skin, close_cracks ? skin / 2 : 0};
    cld_vec points[MAX_PIECE_POINTS];
    points[0] = vec_sub(piece->points[0], eye);
    for (size_t i = 1; i < piece->count; i++) {
        points[i] = vec_sub(piece->points[i], eye);
    }
    if (piece->count <= 2) {
        add_capsule(&list, points[0], points[piece->count == 2], piece->radius);
    } else {
        add_polygon(&list, points, piece->count);
    }
    return list.count;
}

cld__feature cld__feature_offset(const cld__feature *feature, double distance) {
    cld__feature moved = *feature;
    moved.size = max_d(moved.size + (moved.kind == FEATURE_DISC ? distance : -distance), 0);
    return moved;
}

double cld__feature_depth(const cld__feature *feature, cld_vec direction) {
    double along = vec_dot(feature->v, direction), square = vec_dot(direction, direction);
    if (feature->kind == FEATURE_EDGE) {
        return along > 0 ? feature->size / along : INFINITY;
    }
    if (feature->kind == FEATURE_RANGE) {
        return feature->size / sqrt(square);
    }
    double aside = vec_cross(feature->v, direction);
    double half_chord = sqrt(max_d(feature->size * feature->size * square - aside * aside, 0));
    return (along - half_chord) / square;
}

/* Where the line dot(normal, x) = distance meets a feature's circle. */
static size_t line_circle_crossings(cld_vec normal, double distance, const cld__feature *circle,
                                    cld_vec points[2]) {
    double gap = distance - vec_dot(normal, circle->v);
    double square = (circle->size - gap) * (circle->size + gap);
    if (square < 0) {
        return 0;
    }
    cld_vec middle = vec_mul_add(circle->v, normal, gap);
    points[0] = vec_mul_add(middle, vec_left(normal), sqrt(square));
    points[1] = vec_mul_add(middle, vec_right(normal), sqrt(square));
    return 2;
}

/* The directions in which the features' whole lines or circles meet. */
static size_t crossings(const cld__feature *a, const cld__feature *b, cld_vec directions[2]) {
    if (a->kind == FEATURE_EDGE && b->kind == FEATURE_EDGE) {
        cld_vec ray = vec_left(vec_sub(vec_scale(b->v, a->size), vec_scale(a->v, b->size)));
        directions[0] = vec_dot(ray, a->v) > 0 ? ray : vec_negate(ray);
        return 1;
    }
    if (a->kind == FEATURE_EDGE || b->kind == FEATURE_EDGE) {
        const cld__feature *line = a->kind == FEATURE_EDGE ? a : b;
        return line_circle_crossings(line->v, line->size, line == a ? b : a, directions);
    }
    /* Two circles meet on their radical line. */
    cld_vec between = vec_sub(b->v, a->v);
    double apart = vec_length(between);
    if (apart == 0) {
        return 0;
    }
    cld_vec normal = vec_scale(between, 1 / apart);
    double from_a = (apart + (a->size - b->size) * (a->size + b->size) / apart) / 2;
    return line_circle_crossings(normal, vec_dot(normal, a->v) + from_a, a, directions);
}

size_t cld__cut_at_crossings(const cld__feature *a, const cld__feature *b, cld__arc arc,
                             double cuts[4]) {
    cld_vec directions[2];
    size_t found = crossings(a, b, directions), count = 1;
    cuts[0] = arc.from;
    for (size_t i = 0; i < found; i++) {
        double angle = vec_norm1(directions[i]) > 0 ? pseudo_angle(directions[i]) : arc.from;
        if (angle > arc.from && angle < arc.to) {
            cuts[count++] = angle;
        }
    }
    if (count == 3 && cuts[1] > cuts[2]) {
        double swapped = cuts[1];
        cuts[1] = cuts[2];
        cuts[2] = swapped;
    }
    cuts[count] = arc.to;
    return count;
}
