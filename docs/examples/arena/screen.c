#include "screen.h"

#include <string.h>

static const impact NO_IMPACT = {NOBODY, INFINITY, false};

static double number_or_zero(const collide_value *object, const char *key) {
    const collide_value *number = collide_get(object, key);
    return number ? collide_number(number) : 0;
}

pose pose_from_json(const collide_value *collider) {
    return (pose){{number_or_zero(collider, "x"), number_or_zero(collider, "y")},
                  number_or_zero(collider, "angle"),
                  0};
}

static vec point_from_json(pose frame, const collide_value *point) {
    return to_world(
        frame, (vec){collide_number(collide_at(point, 0)), collide_number(collide_at(point, 1))});
}

static bool add_wall(screen *view, wall added) {
    if (view->wall_count == MAX_WALLS) {
        return false;
    }
    view->walls[view->wall_count++] = added;
    return true;
}

static bool add_rect(screen *view, int kind, pose parent, const collide_value *rect) {
    pose own = pose_from_json(rect);
    return add_wall(view, (wall){kind,
                                 {to_world(parent, own.position), parent.angle + own.angle, 0},
                                 {number_or_zero(rect, "width"), number_or_zero(rect, "height")}});
}

bool screen_add_walls(screen *view, int kind, const collide_value *collider) {
    pose frame = pose_from_json(collider);
    bool fits = !collide_get(collider, "width") || add_rect(view, kind, (pose){0}, collider);
    for (const collide_value *rect = collide_first(collide_get(collider, "parts")); rect;
         rect = collide_next(rect)) {
        fits &= add_rect(view, kind, frame, rect);
    }
    for (const collide_value *point = collide_first(collide_get(collider, "points"));
         collide_next(point); point = collide_next(point)) {
        vec a = point_from_json(frame, point), b = point_from_json(frame, collide_next(point));
        fits &= add_wall(view, (wall){kind, {a, vec_angle(a, b), 0}, {vec_distance(a, b), 0}});
    }
    return fits;
}

pose screen_pose(const screen *view, int actor, double at) {
    pose a = view->arena->poses[(int)at % HISTORY][actor];
    pose b = view->arena->poses[((int)at + 1) % HISTORY][actor];
    double share = a.life == b.life ? at - floor(at) : 0;
    return (pose){{a.position.x + share * (b.position.x - a.position.x),
                   a.position.y + share * (b.position.y - a.position.y)},
                  a.angle + share * (b.angle - a.angle),
                  a.life};
}

static double distance_to_rect(pose frame, vec size, ray shot) {
    vec from = to_local(frame, shot.from);
    double dx = cos(shot.angle - frame.angle), dy = sin(shot.angle - frame.angle);
    double x1 = (-shot.radius - from.x) / dx, x2 = (size.x + shot.radius - from.x) / dx;
    double y1 = (-shot.radius - from.y) / dy, y2 = (size.y + shot.radius - from.y) / dy;
    double enter = fmax(0, fmax(fmin(x1, x2), fmin(y1, y2)));
    return enter <= fmin(fmax(x1, x2), fmax(y1, y2)) ? enter : INFINITY;
}

static double distance_to_circle(vec center, double radius, ray shot) {
    vec offset = to_local((pose){shot.from, shot.angle, 0}, center);
    radius += shot.radius;
    if (fabs(offset.y) > radius) {
        return INFINITY;
    }
    double half_chord = sqrt(radius * radius - offset.y * offset.y);
    return offset.x + half_chord < 0 ? INFINITY : fmax(0, offset.x - half_chord);
}

static impact nearer(impact a, impact b) {
    return b.distance < a.distance ? b : a;
}

impact screen_trace_actor(const screen *view, double at, int actor, ray shot) {
    pose body = screen_pose(view, actor, at);
    impact first = NO_IMPACT;
    if (distance_to_circle(body.position, bounding_radius(actor), shot) == INFINITY) {
        return first;
    }
    if (actor != TRUCK) {
        first = nearer(
            first, (impact){actor, distance_to_circle(body.position, PLAYER_RADIUS, shot), false});
    }
    for (const part *p = parts_of(actor); p->label; p++) {
        pose frame = {to_world(body, (vec){p->x, p->y}), body.angle, 0};
        double distance = distance_to_rect(frame, (vec){p->width, p->height}, shot);
        first = nearer(first, (impact){actor, distance, strcmp(p->label, "shield") == 0});
    }
    return first;
}

static bool is_solid(const wall *w, double at) {
    return w->kind != DOOR || !doors_are_open((int)at);
}

double screen_clearance(const screen *view, double at, vec point) {
    double least = INFINITY;
    for (const wall *w = view->walls; w < view->walls + view->wall_count; w++) {
        vec local = to_local(w->frame, point);
        vec closest = {fmax(0, fmin(w->size.x, local.x)), fmax(0, fmin(w->size.y, local.y))};
        least = is_solid(w, at) ? fmin(least, vec_distance(local, closest)) : least;
    }
    return least;
}

impact screen_trace_walls(const screen *view, double at, ray shot) {
    impact first = NO_IMPACT;
    for (const wall *w = view->walls; w < view->walls + view->wall_count; w++) {
        if (is_solid(w, at)) {
            double distance = distance_to_rect(w->frame, w->size, shot);
            first = nearer(first, (impact){w->kind, distance, false, w});
        }
    }
    return first;
}

impact screen_trace(const screen *view, double at, int shooter, int other, ray shot) {
    impact first = screen_trace_walls(view, at, shot);
    for (int actor = 0; actor < ACTORS; actor++) {
        if (actor != shooter && actor != other) {
            first = nearer(first, screen_trace_actor(view, at, actor, shot));
        }
    }
    return first;
}
