/* Checks a client's claimed position: heads for it, follows what is in the way to its corner, and
 * aims again from there. The path is pulled taut at each corner before it is charged, since an
 * honest client went straight to that corner. */
#include "core/mover/mover.h"

/* A round corner is followed in tangents of this fraction of its radius. */
#define ARC_STEP 0.25

/* How far an obstacle's flat side with this normal goes on from `point`; 0 if it has none. */
static double flat_length_left(const cld__minkowski *shape, cld_vec normal, cld_vec point,
                               bool forward) {
    double left = 0;
    for (size_t i = 0; i < shape->count; i++) {
        if (vec_dot(shape->faces[i].normal, normal) > SAME_NORMAL) {
            double along = face_along(shape, i, point);
            left = max_d(left, forward ? shape->faces[i].length - along : along);
        }
    }
    return left;
}

/* How far the deflected move can go before its surface ends, or INFINITY. */
static double distance_to_corner(const cld__space *space, const cld__deflection *deflection) {
    cld_vec normal = surface_normal(deflection->surface);
    bool forward = vec_cross(normal, deflection->by) > 0;
    double farthest = 0;
    /* At a seam, the next tile continues the surface. */
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        for (size_t i = 0; obstacle_touches(obstacle) && i < obstacle->normal_count; i++) {
            double left = flat_length_left(&obstacle->shape, normal, space->point, forward) +
                          ARC_STEP * obstacle->shape.radius;
            if (vec_dot(obstacle->normals[i], normal) > 1 - 1e-6 && left > obstacle->tolerance) {
                farthest = max_d(farthest, left);
            }
        }
    }
    return farthest > 0 ? farthest : INFINITY;
}

typedef struct waypoint {
    cld_vec point;
    double spent; /* the length of the path up to it */
} waypoint;

/* Shortens the path to `*end` if it can run straight from the anchor. Otherwise the path bends at
 * `previous`, which becomes the anchor. */
static cld_status pull_taut(cld__space *space, waypoint *anchor, waypoint previous, waypoint *end) {
    cld_vec point = anchor->point, chord = vec_sub(end->point, point);
    double t = 0;
    CLD_TRY(cld__space_cast(space, &point, chord, &t));
    if (t == 1) {
        end->spent = min_d(end->spent, anchor->spent + vec_length(chord));
    } else {
        *anchor = previous;
    }
    return CLD_OK;
}

/* One leg, of at most `room`. `*cornered` says that it ended at the end of a surface, and `*done`
 * that no leg can follow. */
static cld_status head_for(cld__mover *mover, cld_vec to, double room, bool stop_at_corner,
                           bool *cornered, bool *done) {
    cld__space *space = &mover->space;
    cld_vec aim = vec_sub(to, mover->position);
    CLD_TRY(cld__space_probe(space, mover->position, 0));
    cld__deflection deflection = cld__deflect(mover, aim, false);
    cld__record_contacts(mover, aim);
    double length = vec_length(deflection.by), corner = INFINITY;
    if (deflection.surface.obstacle != NULL) {
        length = length > deflection.surface.obstacle->tolerance ? length : 0;
        corner = stop_at_corner ? distance_to_corner(space, &deflection) : corner;
    }
    double limit = min_d(room, corner), t = 1;
    if (length > 0) {
        cld_vec by = vec_scale(deflection.by, min_d(limit / length, 1));
        CLD_TRY(cld__space_cast(space, &mover->position, by, &t));
    }
    bool arrived = !deflection.blocked && t == 1 && length <= limit;
    mover->position = arrived ? to : mover->position;
    *cornered = t == 1 && corner <= min_d(room, length + space->slop);
    *done = arrived || length == 0 || (t == 1 && !*cornered && room <= length);
    return CLD_OK;
}

cld_status cld__follow_claim(cld__mover *mover, cld_vec to, double max) {
    cld__space *space = &mover->space;
    /* A rounded claim may lie just inside a wall, and so just short of the corner before it. */
    if (vec_length(vec_sub(to, mover->position)) <= max + 2 * space->slop) {
        bool stuck = false;
        CLD_TRY(cld__depenetrate(space, &(cld__push_rules){.max_distance = 2 * space->slop}, &to,
                                 &stuck));
    }
    waypoint anchor = {mover->position, 0}, here = anchor;
    bool done = false;
    for (int leg = 0; leg < MAX_SLIDE_LEGS && !done && here.spent < max; leg++) {
        waypoint previous = here;
        bool cornered = false;
        CLD_TRY(head_for(mover, to, max - here.spent, leg < MAX_SLIDE_LEGS / 2, &cornered, &done));
        here = (waypoint){mover->position,
                          here.spent + vec_length(vec_sub(mover->position, here.point))};
        CLD_TRY(cornered ? pull_taut(space, &anchor, previous, &here) : CLD_OK);
    }
    return CLD_OK;
}
