/* The nearest point outside a union of obstacles. Their boundaries are lines and circles, so it is
 * either the projection onto one of those or the crossing of two. Each such candidate is tested, in
 * a radius that grows until one is free. */
#include "core/mover/depenetrate.h"

enum {
    RADIUS_GROWTH = 3,
    TESTS_PER_STEP = 4,
    MOST_SLOPS = 4, /* in an overlap that rounding explains */
};

/* As a fraction of the mover's size: the longest push that an overlap from rounding justifies. */
#define SHORT_PUSH (1.0 / 16)

typedef struct push_search {
    cld__space *space;
    cld_vec from, up;
    double radius; /* of the search; the distance to `best` once that is found */
    bool found;
    cld_vec best;
} push_search;

/* Sets `*free` to whether the mover at `point` is clear of every blocker. */
static cld_status test_free(const cld__space *space, cld_vec point, bool *free) {
    bool blocked = false;
    size_t tests = 0;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL && !blocked;
         obstacle = obstacle->next) {
        blocked = obstacle->solid && cld__obstacle_contains(obstacle, point);
        tests++;
    }
    /* These cost more, and few points get this far. */
    for (const cld__obstacle *obstacle = space->obstacles;
         obstacle != NULL && space->own_interiors != NULL && !blocked; obstacle = obstacle->next) {
        CLD_TRY(cld__space_encloses(space, obstacle, point, &blocked));
    }
    for (const cld__interior *interior = space->interiors; interior != NULL && !blocked;
         interior = interior->next) {
        CLD_TRY(cld__space_is_inside(space, interior, point, &blocked));
    }
    *free = !blocked;
    return cld__spend(space->work, 4 + tests / TESTS_PER_STEP);
}

static bool crosses_barrier(const push_search *search, cld_vec by) {
    const cld__space *space = search->space;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        double depth = space->slop + 2 * obstacle->tolerance;
        if (obstacle->barrier && cld__obstacle_pierced(obstacle, search->from, by, depth)) {
            return true;
        }
    }
    return false;
}

/* Ties go to the higher point, and don't depend on the order of the broad phase. */
static bool is_better(const push_search *search, cld_vec point, double distance) {
    if (!search->found || distance != search->radius) {
        return distance <= search->radius;
    }
    double higher = vec_dot(vec_sub(point, search->best), search->up);
    return higher > 0 || (higher == 0 && vec_before(point, search->best));
}

static cld_status try_point(push_search *search, cld_vec point) {
    cld_vec by = vec_sub(point, search->from);
    double distance = vec_length(by);
    bool free = false;
    if (is_better(search, point, distance)) {
        CLD_TRY(test_free(search->space, point, &free));
    }
    if (free && !crosses_barrier(search, by)) {
        search->found = true;
        search->best = point;
        search->radius = distance;
    }
    return CLD_OK;
}

/* A piece of an obstacle's boundary: the line of a face, or the circle around a vertex. */
typedef struct curve {
    cld_vec point;  /* on the line, or the centre */
    cld_vec normal; /* of a line */
    double radius;  /* 0 for a line */
} curve;

static size_t curve_count(const cld__obstacle *obstacle) {
    return obstacle->shape.count * (obstacle_is_round(obstacle) ? 2 : 1);
}

/* False if that piece of the boundary is outside the search. */
static bool get_curve(const push_search *search, const cld__obstacle *obstacle, size_t index,
                      curve *found) {
    const cld__minkowski *shape = &obstacle->shape;
    double reach = search->radius + obstacle->tolerance;
    if (index >= shape->count) {
        *found = (curve){.point = shape->vertices[index - shape->count], .radius = shape->radius};
        return fabs(vec_length(vec_sub(search->from, found->point)) - shape->radius) <= reach;
    }
    const cld__face *face = &shape->faces[index];
    *found =
        (curve){vec_mul_add(shape->vertices[index], face->normal, shape->radius), face->normal, 0};
    double along = face_along(shape, index, search->from);
    return fabs(face_offset(shape, index, search->from) - shape->radius) <= reach &&
           along >= -reach && along <= face->length + reach;
}

static cld_vec project(const curve *onto, cld_vec point) {
    if (onto->radius > 0) {
        return vec_mul_add(onto->point, vec_unit(vec_sub(point, onto->point)), onto->radius);
    }
    return project_on_line(point, onto->point, onto->normal);
}

/* Curves that just miss each other give their nearest points, which covers an exact fit. */
static size_t intersect_curves(curve a, curve b, cld_vec near, cld_vec points[2]) {
    if (a.radius == 0 && b.radius == 0) {
        double sine = vec_cross(a.normal, b.normal);
        if (sine == 0) {
            return 0;
        }
        cld_vec foot = project(&a, near);
        points[0] =
            vec_mul_add(foot, vec_left(a.normal), vec_dot(b.normal, vec_sub(b.point, foot)) / sine);
        return 1;
    }
    curve circle = b.radius > 0 ? b : a, line = b.radius > 0 ? a : b;
    if (line.radius > 0) {
        /* Two circles cross on their radical line. */
        cld_vec between = vec_sub(a.point, b.point);
        double apart = vec_length(between);
        if (apart == 0) {
            return 0;
        }
        double along = (apart + (b.radius - a.radius) * (b.radius + a.radius) / apart) / 2;
        line = (curve){vec_mul_add(b.point, between, along / apart), vec_unit(between), 0};
    }
    double gap = vec_dot(line.normal, vec_sub(line.point, circle.point));
    double half_chord = sqrt(max_d((circle.radius - gap) * (circle.radius + gap), 0));
    cld_vec foot = project(&line, circle.point);
    points[0] = vec_mul_add(foot, vec_left(line.normal), half_chord);
    points[1] = vec_mul_add(foot, vec_left(line.normal), -half_chord);
    return 2;
}

static bool in_search(const push_search *search, const cld__obstacle *obstacle) {
    return obstacle->solid &&
           bounds_overlap(obstacle->bounds, bounds_grow(bounds_at(search->from), search->radius));
}

static cld_status try_projections(push_search *search, const cld__obstacle *obstacle) {
    for (size_t i = 0; i < curve_count(obstacle); i++) {
        curve boundary;
        if (get_curve(search, obstacle, i, &boundary)) {
            CLD_TRY(try_point(search, project(&boundary, search->from)));
        }
    }
    return cld__spend(search->space->work, curve_count(obstacle));
}

static cld_status try_crossings(push_search *search, const cld__obstacle *a,
                                const cld__obstacle *b) {
    for (size_t i = 0; i < curve_count(a); i++) {
        curve first, second;
        for (size_t j = 0; j < curve_count(b) && get_curve(search, a, i, &first); j++) {
            cld_vec points[2];
            size_t count = get_curve(search, b, j, &second)
                               ? intersect_curves(first, second, search->from, points)
                               : 0;
            for (size_t k = 0; k < count; k++) {
                cld_bounds point = bounds_at(points[k]);
                if (bounds_overlap(a->bounds, point) && bounds_overlap(b->bounds, point)) {
                    CLD_TRY(try_point(search, points[k]));
                }
            }
        }
    }
    return cld__spend(search->space->work, curve_count(a) * curve_count(b) / 2);
}

/* Each pair is tried in both orders, which round differently, so that the order of the broad phase
 * doesn't matter. */
static cld_status try_corners(push_search *search, const cld__obstacle *a) {
    size_t tests = 0;
    for (const cld__obstacle *b = search->space->obstacles; b != NULL; b = b->next, tests++) {
        if (b != a && bounds_overlap(a->bounds, b->bounds) && in_search(search, b)) {
            CLD_TRY(try_crossings(search, a, b));
        }
    }
    return cld__spend(search->space->work, tests / TESTS_PER_STEP);
}

/* Lets one piece of the mover cross a collider, or with NULL all of them. */
static cld_status lower_barriers(cld__space *space, const char *name,
                                 const cld__mover_piece *piece) {
    for (cld__obstacle *obstacle = space->obstacles; obstacle != NULL; obstacle = obstacle->next) {
        obstacle->barrier = obstacle->barrier &&
                            (obstacle->name != name || (piece != NULL && obstacle->piece != piece));
    }
    return cld__spend(space->work, space->face_count / 4 / TESTS_PER_STEP);
}

/* Caches the obstacles within the search. Those of a collider that the mover is in by more than the
 * slop may be crossed, and all others are barriers. Each part of a compound counts by itself, so a
 * gun that turns into a wall doesn't let the body through. */
static cld_status prepare(const push_search *search) {
    cld__space *space = search->space;
    CLD_TRY(cld__space_probe(space, search->from, search->radius));
    for (cld__obstacle *obstacle = space->obstacles; obstacle != NULL; obstacle = obstacle->next) {
        obstacle->barrier = obstacle->solid;
    }
    for (cld__obstacle *obstacle = space->obstacles; obstacle != NULL; obstacle = obstacle->next) {
        bool inside = false;
        CLD_TRY(cld__space_encloses(space, obstacle, search->from, &inside));
        if (obstacle->barrier &&
            (inside || obstacle->distance < -space->slop - obstacle->tolerance)) {
            bool whole = inside || obstacle->piece->is_edge;
            CLD_TRY(lower_barriers(space, obstacle->name, whole ? NULL : obstacle->piece));
        }
    }
    for (const cld__interior *interior = space->interiors; interior != NULL;
         interior = interior->next) {
        bool inside = false;
        CLD_TRY(cld__space_is_inside(space, interior, search->from, &inside));
        CLD_TRY(inside ? lower_barriers(space, interior->name, NULL) : CLD_OK);
    }
    return CLD_OK;
}

/* No free point is nearer than `depth`. */
static cld_status search_radius(push_search *search, double depth) {
    CLD_TRY(prepare(search));
    const cld__obstacle *first = search->space->obstacles;
    for (const cld__obstacle *obstacle = first; obstacle != NULL; obstacle = obstacle->next) {
        CLD_TRY(in_search(search, obstacle) ? try_projections(search, obstacle) : CLD_OK);
    }
    if (search->found && search->radius <= depth) {
        return CLD_OK;
    }
    for (const cld__obstacle *obstacle = first; obstacle != NULL; obstacle = obstacle->next) {
        CLD_TRY(in_search(search, obstacle) ? try_corners(search, obstacle) : CLD_OK);
    }
    return CLD_OK;
}

/* Replaces a push along the normal of ground with one straight up, if that is free too. */
static cld_status straighten(push_search *search, const cld__push_rules *rules) {
    cld_vec by = vec_sub(search->best, search->from);
    double rise = vec_dot(by, rules->up);
    if (rise <= 0 || rise < rules->ground_cosine * search->radius ||
        vec_cross(by, rules->up) == 0) {
        return CLD_OK;
    }
    double height = min_d(2 * vec_dot(by, by) / rise, rules->max_distance);
    push_search upward = {search->space, search->from, rules->up, height};
    CLD_TRY(prepare(&upward));
    cld_vec above = vec_mul_add(search->from, rules->up, height);
    for (const cld__obstacle *obstacle = search->space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle->distance < -obstacle->tolerance) {
            cld__entry_point top =
                cld__obstacle_raycast(obstacle, above, vec_scale(rules->up, -height));
            CLD_TRY(top.t < INFINITY ? try_point(&upward, top.point) : CLD_OK);
        }
    }
    search->best = upward.found ? upward.best : search->best;
    return CLD_OK;
}

/* `*depth` is the deepest overlap with any one obstacle, plus its tolerance, or 0. */
static cld_status find_overlap(cld__space *space, cld_vec point, double *depth, bool *free) {
    CLD_TRY(cld__space_probe(space, point, 0));
    *depth = 0;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle->distance < -obstacle->tolerance) {
            *depth = max_d(*depth, obstacle->tolerance - obstacle->distance);
        }
    }
    *free = *depth == 0;
    bool has_interiors = space->interiors != NULL || space->own_interiors != NULL;
    return *free && has_interiors ? test_free(space, point, free) : CLD_OK;
}

/* Widens the search, from `radius`, until it has found a point or reached `limit`. */
static cld_status search_up_to(push_search *search, double depth, double radius, double limit) {
    while (!search->found && search->radius < limit) {
        search->radius = min_d(radius, limit);
        CLD_TRY(search_radius(search, depth));
        radius = max_d(RADIUS_GROWTH * radius, SHORT_PUSH * search->space->size);
    }
    return CLD_OK;
}

/* How far the probed point must rise to be out of the ground. */
static double depth_in_ground(const cld__space *space, const cld__push_rules *rules) {
    double depth = 0;
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        double level = obstacle_touches(obstacle) ? vec_dot(obstacle->normals[0], rules->up) : 0;
        depth = level >= rules->ground_cosine ? max_d(depth, -obstacle->distance / level) : depth;
    }
    return depth;
}

/* Lets the overlaps count as touching, and says whether the mover is then free. It first rises out
 * of the ground, or the roundings of a stack on a lift would add up until it fell through. */
static cld_status squeeze(cld__space *space, const cld__push_rules *rules, cld_vec *point,
                          bool *free) {
    CLD_TRY(cld__space_probe(space, *point, 0));
    double rise = min_d(depth_in_ground(space, rules), MOST_SLOPS * space->slop), depth = 0;
    cld_vec raised = vec_mul_add(*point, rules->up, rise);
    CLD_TRY(find_overlap(space, raised, &depth, free));
    space->squeeze = 1.125 * depth;
    cld__space_forget(space);
    CLD_TRY(find_overlap(space, raised, &depth, free));
    if (*free) {
        *point = raised;
    } else {
        space->squeeze = 0;
        cld__space_forget(space);
    }
    return CLD_OK;
}

cld_status cld__depenetrate(cld__space *space, const cld__push_rules *rules, cld_vec *point,
                            bool *stuck) {
    double depth = 0;
    bool free = false;
    CLD_TRY(find_overlap(space, *point, &depth, &free));
    *stuck = false;
    if (free) {
        return CLD_OK;
    }
    push_search search = {space, *point, rules->up};
    double radius = depth > 0 ? 2 * depth : max_d(space->size, DECIMAL_ROUNDING);
    if (rules->may_squeeze && depth > 0 && depth <= MOST_SLOPS * space->slop) {
        double limit = min_d(max_d(SHORT_PUSH * space->size, radius), rules->max_distance);
        CLD_TRY(search_up_to(&search, depth, radius, limit));
        CLD_TRY(search.found ? CLD_OK : squeeze(space, rules, point, &free));
        radius = RADIUS_GROWTH * limit;
    }
    if (free) {
        return CLD_OK;
    }
    CLD_TRY(search_up_to(&search, depth, radius, rules->max_distance));
    *stuck = !search.found;
    if (search.found) {
        CLD_TRY(straighten(&search, rules));
        *point = search.best;
    }
    return CLD_OK;
}
