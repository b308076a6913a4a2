#include "audit.h"

#include <stdio.h>

/* Well above the daemon's skin, and far below a pixel. */
static const double TOLERANCE = 0.001;
enum { ROCKET_SUBSTEPS = 8 };

const char *const audit_titles[AUDIT_KINDS] = {
    [LEGAL_MOVE] = "moves that stay out of walls",
    [FREE_MOVE] = "free moves that end where asked",
    [ROCKET_FLIGHT] = "rockets that stop at first contact",
    [IN_PLAIN_VIEW] = "enemies in plain view, seen",
    [BEHIND_WALL] = "enemies behind a wall, not seen",
};

static void count(audit *totals, const screen *view, int kind, int who, bool right) {
    totals->checked[kind]++;
    totals->right[kind] += right;
    if (!right) {
        printf("tick %d, %s: wrong for p%d\n", view->arena->now, audit_titles[kind], who);
    }
}

/* Whether no other actor is within a distance of a runner's start, before or after the tick. */
static bool is_alone(const screen *view, int who, double distance) {
    int now = view->arena->now;
    vec start = screen_pose(view, who, now - 1).position;
    for (int actor = 0; actor < ACTORS; actor++) {
        double least = distance + bounding_radius(actor);
        if (actor != who &&
            (vec_distance(start, screen_pose(view, actor, now - 1).position) < least ||
             vec_distance(start, screen_pose(view, actor, now).position) < least)) {
            return false;
        }
    }
    return true;
}

static void audit_move(audit *totals, const screen *view, int who) {
    int now = view->arena->now;
    pose before = screen_pose(view, who, now - 1), after = screen_pose(view, who, now);
    if (before.life != after.life) {
        return;
    }
    vec from = before.position, to = after.position;
    /* A door may close on a runner, who is then pushed out to either side, or stays if wedged. */
    impact first = screen_trace_walls(view, now, (ray){from, vec_angle(from, to), 0});
    bool crosses = first.what != DOOR && first.distance < vec_distance(from, to);
    bool overlaps = screen_clearance(view, now, to) < PLAYER_RADIUS - TOLERANCE;
    bool wedged = view->arena->players[who].stuck && vec_distance(from, to) == 0 &&
                  !is_alone(view, who, bounding_radius(who) + PLAYER_RADIUS);
    count(totals, view, LEGAL_MOVE, who, wedged || (!crosses && !overlaps));

    double room = bounding_radius(who) + SPEED;
    if (is_alone(view, who, room) && screen_clearance(view, now, from) > room) {
        vec asked = vec_along(from, view->arena->players[who].heading, SPEED);
        count(totals, view, FREE_MOVE, who, vec_distance(to, asked) < TOLERANCE);
    }
}

/* Whether a rocket touches anything after a share of this tick's flight. */
static bool rocket_touches(const screen *view, int owner, double share, double radius) {
    const rocket *own = &view->arena->players[owner].rocket;
    ray point = {vec_along(own->start, own->angle, share * ROCKET_SPEED), own->angle, radius};
    return screen_trace(view, view->arena->now - 1 + share, owner, NOBODY, point).distance == 0;
}

static void audit_rocket(audit *totals, const screen *view, int owner) {
    const rocket *own = &view->arena->players[owner].rocket;
    if (own->state != FLYING && own->state != EXPLODING) {
        return;
    }
    impact first = screen_trace_walls(view, view->arena->now - 1, (ray){own->start, own->angle, 0});
    bool right = first.distance > own->flown * ROCKET_SPEED - TOLERANCE;
    for (int step = 0; step < ROCKET_SUBSTEPS * (own->flown - TOLERANCE); step++) {
        right &= !rocket_touches(view, owner, (double)step / ROCKET_SUBSTEPS, 0);
    }
    right &= own->state == FLYING || rocket_touches(view, owner, own->flown, TOLERANCE);
    count(totals, view, ROCKET_FLIGHT, owner, right);
}

/* Judges the two cases that a few rays can decide: the line to the target's centre is clear, or
 * one convex wall stops both tangents to its bounding circle. */
static void audit_sight(audit *totals, const screen *view, int viewer, int target) {
    int now = view->arena->now;
    vec eye = screen_pose(view, viewer, now).position;
    vec center = screen_pose(view, target, now).position;
    double distance = vec_distance(eye, center), radius = bounding_radius(target);
    bool seen = view->arena->players[viewer].sees[target];
    ray line = {eye, vec_angle(eye, center), TOLERANCE};
    if (distance > RANGE) {
        return;
    }
    if (screen_trace_walls(view, now, line).distance > distance &&
        screen_trace_actor(view, now, TRUCK, line).distance > distance) {
        count(totals, view, IN_PLAIN_VIEW, viewer, seen);
    } else if (distance > radius) {
        double spread = asin(radius / distance);
        impact left = screen_trace_walls(view, now, (ray){eye, line.angle - spread, 0});
        impact right = screen_trace_walls(view, now, (ray){eye, line.angle + spread, 0});
        if (left.wall == right.wall && fmax(left.distance, right.distance) < distance - radius) {
            count(totals, view, BEHIND_WALL, viewer, !seen);
        }
    }
}

void audit_tick(audit *totals, const screen *view) {
    int viewer = view->arena->now % PLAYERS; /* one a tick, to keep the demo quick */
    for (int who = FIRST_RUNNER; who < PLAYERS; who++) {
        audit_move(totals, view, who);
        audit_rocket(totals, view, who);
        if (are_enemies(viewer, who)) {
            audit_sight(totals, view, viewer, who);
        }
    }
}
