/* Point and ray queries against one configuration-space obstacle, a convex polygon with a radius.
 */
#include "core/mover/obstacle.h"

#define NO_ENTRY ((cld__entry_point){INFINITY, {0, 0}})

double cld__obstacle_extent(const cld__obstacle *obstacle, cld_vec direction) {
    double extent = -INFINITY;
    for (size_t i = 0; i < obstacle->shape.count; i++) {
        extent = max_d(extent, vec_dot(obstacle->shape.vertices[i], direction));
    }
    return extent + obstacle->shape.radius;
}

/* The fan covers the blocker's sloped edges too, so that a one-way ramp holds a mover that is below
 * its top, and a round mover doesn't fall through where a ramp meets a platform. */
void cld__obstacle_set_one_way(cld__obstacle *obstacle, cld_vec side) {
    obstacle->one_way = true;
    obstacle->side = obstacle->fan[0] = obstacle->fan[1] = obstacle->fan[2] = side;
    for (size_t i = 0; i < obstacle->shape.count; i++) {
        const cld__face *face = &obstacle->shape.faces[i];
        if (face->length_on_a > 0 && vec_dot(face->normal, side) > ONE_WAY_COSINE) {
            cld_vec *end = &obstacle->fan[vec_cross(side, face->normal) > 0];
            *end = vec_dot(face->normal, side) < vec_dot(*end, side) ? face->normal : *end;
        }
    }
}

static bool faces_solid_side(const cld__obstacle *obstacle) {
    return vec_dot(obstacle->normals[0], obstacle->side) > ONE_WAY_COSINE ||
           vec_dot(obstacle->normals[obstacle->normal_count - 1], obstacle->side) > ONE_WAY_COSINE;
}

static bool is_on_solid_side(const cld__obstacle *obstacle, cld_vec point) {
    cld_vec normal = obstacle->normals[0];
    if (fabs(obstacle->distance) <= obstacle->tolerance && !faces_solid_side(obstacle)) {
        return false;
    }
    double most_leeway = -INFINITY;
    for (size_t i = 0; i < FAN_SIZE; i++) {
        if (vec_dot(point, obstacle->fan[i]) >=
            cld__obstacle_extent(obstacle, obstacle->fan[i]) - obstacle->leeway[i]) {
            return true;
        }
        most_leeway = max_d(most_leeway, obstacle->leeway[i]);
    }
    return vec_cross(obstacle->fan[0], normal) > 0 && vec_cross(normal, obstacle->fan[1]) > 0 &&
           obstacle->distance >= -most_leeway;
}

/* The face that the point is farthest outside, of those whose normal differs from `other`. */
static size_t farthest_face(const cld__minkowski *shape, cld_vec point, cld_vec other,
                            double *offset) {
    size_t face = 0;
    *offset = -INFINITY;
    for (size_t i = 0; i < shape->count; i++) {
        double outside = face_offset(shape, i, point);
        if (outside > *offset && vec_dot(shape->faces[i].normal, other) <= SAME_NORMAL) {
            *offset = outside;
            face = i;
        }
    }
    return face;
}

static void probe_surface(cld__obstacle *obstacle, cld_vec point) {
    const cld__minkowski *shape = &obstacle->shape;
    obstacle->faces[0] = farthest_face(shape, point, ORIGIN, &obstacle->distance);
    obstacle->normals[0] = shape->faces[obstacle->faces[0]].normal;
    obstacle->normal_count = 1;
    if (obstacle_is_round(obstacle)) {
        cld__closest_feature closest = cld__find_closest_feature(shape, point);
        obstacle->distance = closest.distance;
        obstacle->normals[0] = closest.normal;
        return;
    }
    /* Rounding splits a side into two nearly parallel faces, which are no vertex. */
    double second = 0;
    obstacle->faces[1] = farthest_face(shape, point, obstacle->normals[0], &second);
    obstacle->normals[1] = shape->faces[obstacle->faces[1]].normal;
    obstacle->normal_count += second >= -obstacle->tolerance;
}

void cld__obstacle_probe(cld__obstacle *obstacle, cld_vec point) {
    obstacle->solid = true;
    if (!obstacle->one_way && !bounds_overlap(obstacle->bounds, bounds_at(point))) {
        obstacle->distance = INFINITY;
        return;
    }
    probe_surface(obstacle, point);
    if (obstacle->one_way && !is_on_solid_side(obstacle, point)) {
        obstacle->solid = false;
        obstacle->distance = INFINITY;
    }
}

bool cld__obstacle_contains(const cld__obstacle *obstacle, cld_vec point) {
    return bounds_overlap(obstacle->bounds, bounds_at(point)) &&
           cld__find_closest_feature(&obstacle->shape, point).distance < -obstacle->tolerance;
}

/* Whether a face and the next come from parallel edges, one of the blocker and one of the mover,
 * which would be one face but for rounding. */
static bool is_split_side(const cld__minkowski *shape, size_t face) {
    const cld__face *first = &shape->faces[face];
    const cld__face *second = &shape->faces[next_around(face, shape->count)];
    return vec_dot(first->normal, second->normal) > SAME_NORMAL &&
           (first->length_on_a > 0) != (second->length_on_a > 0);
}

/* Either face alone would give a corner, rather than the middle of the edges' overlap. */
static cld_vec split_side_contact(const cld__minkowski *shape, size_t face, cld_vec point) {
    const cld__face *first = &shape->faces[face];
    const cld__face *second = &shape->faces[next_around(face, shape->count)];
    cld__face side = first->length_on_a > 0 ? *first : *second;
    side.length = first->length + second->length;
    double along = clamp(face_along(shape, face, point), 0, side.length);
    return face_contact(&side, along, shape->radius_a);
}

cld_vec cld__obstacle_contact(const cld__obstacle *obstacle, cld_vec point, size_t which) {
    const cld__minkowski *shape = &obstacle->shape;
    size_t face = obstacle->faces[which], before = previous_around(face, shape->count);
    size_t start = is_split_side(shape, before) ? before : face;
    if (is_split_side(shape, start) &&
        vec_dot(obstacle->normals[which], shape->faces[face].normal) > SAME_NORMAL) {
        return split_side_contact(shape, start, point);
    }
    if (obstacle_is_round(obstacle)) {
        return cld__find_closest_feature(shape, point).on_a;
    }
    double along = clamp(face_along(shape, face, point), 0, shape->faces[face].length);
    return face_contact(&shape->faces[face], along, shape->radius_a);
}

/* Cyrus-Beck: where the path enters the polygon, shrunk by `inset`, or INFINITY. */
static double enter_polygon(const cld__minkowski *shape, cld_vec from, cld_vec by, double inset,
                            size_t *face) {
    double enter = -INFINITY, leave = 1;
    for (size_t i = 0; i < shape->count; i++) {
        double gap = face_offset(shape, i, from) + inset;
        double closing = -vec_dot(shape->faces[i].normal, by);
        if (gap >= 0 && gap >= closing) {
            return INFINITY;
        }
        if (closing > 0 && gap / closing > enter) {
            enter = gap / closing;
            *face = i;
        } else if (closing < 0) {
            leave = min_d(leave, gap / closing);
        }
    }
    return enter < leave ? max_d(enter, 0) : INFINITY;
}

/* The point of the path at `t`, moved onto the face to remove the rounding of `t`. A vertical
 * path gives the same point from any height, so a mover that lands again and again doesn't jitter.
 */
static cld__entry_point enter_face(const cld__minkowski *shape, size_t face, double radius,
                                   cld_vec from, cld_vec by, double t) {
    cld_vec normal = shape->faces[face].normal;
    cld_vec on_face = vec_mul_add(shape->vertices[face], normal, radius);
    if (by.x == 0) {
        double y = on_face.y - normal.x * (from.x - on_face.x) / normal.y;
        return (cld__entry_point){t, {from.x, y}};
    }
    return (cld__entry_point){t, project_on_line(vec_mul_add(from, by, t), on_face, normal)};
}

static cld__entry_point enter_circle(cld_vec center, double radius, cld_vec from, cld_vec ahead,
                                     double length) {
    cld_vec spoke = vec_sub(center, from);
    double along = vec_dot(ahead, spoke), across = vec_cross(ahead, spoke);
    if (along <= 0 || fabs(across) >= radius) {
        return NO_ENTRY;
    }
    double half_chord = sqrt((radius - across) * (radius + across));
    if (along - half_chord > length) {
        return NO_ENTRY;
    }
    cld_vec point = vec_mul_add(vec_mul_add(center, vec_left(ahead), -across), ahead, -half_chord);
    return (cld__entry_point){max_d(along - half_chord, 0) / length, point};
}

/* Where a path from outside enters the polygon grown by `radius`. */
static cld__entry_point enter_round(const cld__minkowski *shape, double radius, cld_vec from,
                                    cld_vec by) {
    for (size_t i = 0; i < shape->count && shape->count > 1; i++) {
        double gap = face_offset(shape, i, from) - radius;
        double closing = -vec_dot(shape->faces[i].normal, by);
        if (gap >= 0 && gap >= closing) {
            return NO_ENTRY;
        }
        double along = gap >= 0 ? face_along(shape, i, vec_mul_add(from, by, gap / closing)) : -1;
        if (along >= 0 && along <= shape->faces[i].length) {
            return enter_face(shape, i, radius, from, by, gap / closing);
        }
    }
    double length = vec_length(by);
    cld__entry_point first = NO_ENTRY;
    for (size_t i = 0; i < shape->count && length > 0; i++) {
        cld__entry_point entry =
            enter_circle(shape->vertices[i], radius, from, vec_scale(by, 1 / length), length);
        first = entry.t < first.t ? entry : first;
    }
    return first;
}

bool cld__obstacle_pierced(const cld__obstacle *obstacle, cld_vec from, cld_vec by, double depth) {
    const cld__minkowski *shape = &obstacle->shape;
    size_t face = 0;
    return (shape->radius > depth
                ? enter_round(shape, shape->radius - depth, from, by).t
                : enter_polygon(shape, from, by, depth - shape->radius, &face)) < INFINITY;
}

bool cld__obstacle_allows(const cld__obstacle *obstacle, cld_vec point, cld_vec by) {
    /* The normals of collinear pieces differ by rounding, so a move may lean in a little. */
    double length = vec_norm1(by);
    double lean = min_d(obstacle->tolerance / 4, 0x1p-20 * length) + POSE_ROUNDING * length;
    for (size_t i = 0; i < obstacle->normal_count; i++) {
        if (vec_dot(obstacle->normals[i], by) >= -lean) {
            return true;
        }
    }
    /* Just before a seam, a round mover touches the next tile's corner at a slight angle. The
     * path must start short of the depth that it is tested against, by more than rounding. */
    return obstacle_is_round(obstacle) && length > 16 * obstacle->tolerance &&
           obstacle->distance > -0.999 * obstacle->tolerance &&
           !cld__obstacle_pierced(obstacle, point, by, obstacle->tolerance);
}

/* At a vertex either face counts: a mover on a floor meets a ramp just where its slope begins. */
static bool is_on_solid_face(const cld__obstacle *obstacle, cld_vec point) {
    cld__obstacle probed = *obstacle;
    probe_surface(&probed, point);
    return faces_solid_side(&probed);
}

cld__entry_point cld__obstacle_raycast(const cld__obstacle *obstacle, cld_vec from, cld_vec by) {
    const cld__minkowski *shape = &obstacle->shape;
    if (!cld__obstacle_pierced(obstacle, from, by, obstacle->tolerance)) {
        return NO_ENTRY;
    }
    cld__entry_point entry;
    if (obstacle_is_round(obstacle)) {
        entry = enter_round(shape, shape->radius, from, by);
    } else {
        size_t face = 0;
        double t = enter_polygon(shape, from, by, 0, &face);
        entry = t < INFINITY ? enter_face(shape, face, 0, from, by, t) : NO_ENTRY;
    }
    return !obstacle->one_way || is_on_solid_face(obstacle, entry.point) ? entry : NO_ENTRY;
}
