#include "core/narrowphase/minkowski.h"

#include "core/geometry/predicates.h"

/* The merge's position in one of the two hulls. */
typedef struct cursor {
    const cld_vec *hull;
    size_t count, at, sides_left;
} cursor;

static cld_vec side_end(const cursor *on) {
    return on->hull[next_around(on->at, on->count)];
}

static cld_vec take_side(cursor *on) {
    cld_vec side = vec_sub(side_end(on), on->hull[on->at]);
    on->at = next_around(on->at, on->count);
    on->sides_left--;
    return side;
}

/* Positive when a's next edge comes first counter-clockwise, negative when that of -b does. */
static int compare_sides(const cursor *a, const cursor *b) {
    if (a->sides_left == 0 || b->sides_left == 0) {
        return a->sides_left > 0 ? 1 : -1;
    }
    bool a_outward = vec_before(a->hull[a->at], side_end(a));
    bool b_outward = vec_before(side_end(b), b->hull[b->at]);
    if (a_outward != b_outward) {
        return a_outward ? 1 : -1;
    }
    return cld__cross_sign(a->hull[a->at], side_end(a), side_end(b), b->hull[b->at]);
}

void cld__subtract_hulls(const cld_vec *a, size_t count_a, const cld_vec *b, size_t count_b,
                         cld__minkowski *minkowski) {
    cursor on_a = {a, count_a, 0, count_a > 1 ? count_a : 0};
    cursor on_b = {b, count_b, 0, count_b > 1 ? count_b : 0};
    for (size_t i = 1; i < count_b; i++) {
        on_b.at = vec_before(b[on_b.at], b[i]) ? i : on_b.at;
    }
    minkowski->vertices[0] = vec_sub(a[0], b[on_b.at]);
    minkowski->faces[0] = (cld__face){.on_a = a[0], .normal = {1, 0}};
    size_t count = 0;
    for (; on_a.sides_left + on_b.sides_left > 0; count++) {
        cld__face *face = &minkowski->faces[count];
        minkowski->vertices[count] = vec_sub(a[on_a.at], b[on_b.at]);
        face->on_a = a[on_a.at];
        int order = compare_sides(&on_a, &on_b);
        cld_vec side_a = order >= 0 ? take_side(&on_a) : ORIGIN;
        cld_vec side = order <= 0 ? vec_sub(side_a, take_side(&on_b)) : side_a;
        face->length = vec_length(side);
        face->length_on_a = order == 0 ? vec_length(side_a) : (order > 0 ? face->length : 0);
        face->normal = vec_right((cld_vec){side.x / face->length, side.y / face->length});
    }
    minkowski->count = count > 0 ? count : 1;
}

cld_status cld__subtract_pieces(const cld__convex_piece *a, const cld__convex_piece *b,
                                cld_work *work, cld__minkowski_room *room,
                                cld__minkowski *minkowski) {
    cld_vec hull_a[MAX_PIECE_POINTS];
    cld_vec hull_b[MAX_PIECE_POINTS];
    *minkowski = (cld__minkowski){.vertices = room->vertices,
                                  .faces = room->faces,
                                  .radius = a->radius + b->radius,
                                  .radius_a = a->radius};
    cld__subtract_hulls(hull_a, cld__small_hull(a->points, a->count, hull_a), hull_b,
                        cld__small_hull(b->points, b->count, hull_b), minkowski);
    return cld__spend(
        work, 2 + 3 * (a->count + b->count) +
                  2 * cld__orient_steps(a->points[0], a->points[a->count - 1], b->points[0]));
}

static cld__closest_feature closest_on_face(const cld__minkowski *minkowski, size_t face,
                                            cld_vec point) {
    cld_vec normal = minkowski->faces[face].normal;
    double length = minkowski->faces[face].length;
    double along = clamp(face_along(minkowski, face, point), 0, length);
    return (cld__closest_feature){
        face_offset(minkowski, face, point) - minkowski->radius, normal,
        face_contact(&minkowski->faces[face], along, minkowski->radius_a)};
}

static bool is_beside_face(const cld__minkowski *minkowski, size_t face, cld_vec point,
                           double slack) {
    double along = face_along(minkowski, face, point);
    return along >= -slack && along <= minkowski->faces[face].length + slack;
}

/* Very near a vertex, rounding can put the point outside the vertex's normal cone. */
static cld__closest_feature closest_at_vertex(const cld__minkowski *minkowski, size_t vertex,
                                              cld_vec point) {
    cld_vec spoke = vec_sub(point, minkowski->vertices[vertex]);
    size_t before = previous_around(vertex, minkowski->count);
    cld_vec normal = vec_unit(spoke);
    cld_vec first = minkowski->faces[before].normal;
    cld_vec last = minkowski->faces[vertex].normal;
    double size = minkowski->faces[before].length + minkowski->faces[vertex].length +
                  vec_norm1(minkowski->faces[vertex].on_a) + vec_norm1(point);
    if (minkowski->count > 1 && vec_norm1(spoke) <= POSE_ROUNDING * size &&
        (vec_cross(first, spoke) < 0 || vec_cross(spoke, last) < 0)) {
        normal = vec_dot(first, spoke) > vec_dot(last, spoke) ? first : last;
    }
    return (cld__closest_feature){
        vec_length(spoke) - minkowski->radius, normal,
        vec_mul_add(minkowski->faces[vertex].on_a, normal, minkowski->radius_a)};
}

cld__closest_feature cld__find_closest_feature(const cld__minkowski *minkowski, cld_vec point) {
    size_t face = 0;
    size_t vertex = 0;
    double most_offset = -INFINITY;
    double least_squared = INFINITY;
    for (size_t i = 0; i < minkowski->count; i++) {
        double offset = face_offset(minkowski, i, point);
        cld_vec gap = vec_sub(point, minkowski->vertices[i]);
        face = offset > most_offset ? i : face;
        vertex = vec_dot(gap, gap) < least_squared ? i : vertex;
        most_offset = max_d(most_offset, offset);
        least_squared = min_d(least_squared, vec_dot(gap, gap));
    }
    /* The face of greatest separation is the closest feature, if the point projects onto it. Where
     * faces are nearly collinear, rounding can pick a neighbour instead. */
    double to_vertex = sqrt(least_squared);
    if (to_vertex == 0 ||
        (minkowski->count > 1 && is_beside_face(minkowski, face, point, max_d(-most_offset, 0)))) {
        return closest_on_face(minkowski, face, point);
    }
    for (size_t i = 0; i < minkowski->count && minkowski->count > 1; i++) {
        double offset = face_offset(minkowski, i, point);
        if (is_beside_face(minkowski, i, point, 0) && fabs(offset) < to_vertex &&
            offset >= most_offset - POSE_ROUNDING * (minkowski->faces[i].length + to_vertex +
                                                     vec_norm1(minkowski->vertices[face]))) {
            return closest_on_face(minkowski, i, point);
        }
    }
    return closest_at_vertex(minkowski, vertex, point);
}
