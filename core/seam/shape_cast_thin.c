/* Degenerate shape casts, in which penetration depth is always zero: a point or edge that crosses
 * an edge, and one that slips through a vertex or along a seam, grazing one piece on its left and
 * another on its right. */
#include "core/narrowphase/raycast.h"
#include "core/narrowphase/shape_cast.h"
#include "core/seam/thin_path.h"

static thin_path thin_path_from(const cld__sweep *sweep, const cld__cast_pair *pair, cld_vec tip,
                                bool backwards) {
    return (thin_path){tip,
                       backwards ? vec_negate(sweep->ahead) : sweep->ahead,
                       sweep->length,
                       pair->tolerance,
                       sweep->sight ? 2 * pair->tolerance.noise : 0,
                       false};
}

/* Whether the path is deep in the interior, half-way from the distance `at` to the next edge. */
static cld_status enters_interior(const thin_path *path, const cld__posed_shape *polygon, double at,
                                  cld_work *work, bool *enters) {
    double skin = path->tolerance.skin;
    *enters = false;
    if (at + 2 * skin >= path->length) {
        return CLD_OK;
    }
    cld_vec from = vec_mul_add(path->tip, path->ahead, at + 2 * skin);
    cld_vec to = vec_mul_add(path->tip, path->ahead, path->length);
    cld_impact next;
    CLD_TRY(cld__raycast_shape(polygon, from, to, 1, work, &next));
    return cld__is_deep_inside(polygon, vec_middle(from, next.hit ? next.point : to), skin, work,
                               enters);
}

/* Whether either piece goes on into the other's interior. Where two edges of a polygon cross, a
 * sample beside one of them is unreliable, so this samples along the path. */
static cld_status either_enters_interior(const cld__sweep *sweep, const cld__cast_pair *pair,
                                         cld_vec contact, double t, bool *enters) {
    *enters = false;
    for (int backwards = 0; backwards < 2 && !*enters; backwards++) {
        const cld__posed_shape *polygon = (backwards ? pair->mover : pair->still)->posed;
        cld_vec tip = vec_mul_add(contact, sweep->pairing.by, backwards ? 0 : -t);
        thin_path path = thin_path_from(sweep, pair, tip, backwards);
        if (posed_has_interior(polygon)) {
            CLD_TRY(
                enters_interior(&path, polygon, t * sweep->length, sweep->pairing.work, enters));
        }
    }
    return CLD_OK;
}

/* A mover stops this far short of a zero-thickness obstacle, so that it stays on a known side. */
static double standoff(cld__tolerance tolerance) {
    return max_d(tolerance.skin / 8, 2 * tolerance.noise);
}

/* Whether either piece is in the other's interior, two skins from the contact along `direction`. */
static cld_status in_either_interior(const cld__sweep *sweep, const cld__cast_pair *pair,
                                     cld_vec contact, double t, cld_vec direction, bool *filled) {
    double step = 2 * pair->tolerance.skin;
    cld_work *work = sweep->pairing.work;
    *filled = false;
    if (posed_has_interior(pair->still->posed)) {
        CLD_TRY(cld__interior_contains(pair->still->posed, vec_mul_add(contact, direction, step),
                                       work, filled));
    }
    if (!*filled && posed_has_interior(pair->mover->posed)) {
        cld_vec on_mover = vec_mul_add(contact, sweep->pairing.by, -t);
        CLD_TRY(cld__interior_contains(pair->mover->posed, vec_mul_add(on_mover, direction, -step),
                                       work, filled));
    }
    return CLD_OK;
}

static size_t longest_face(const cld__minkowski *minkowski) {
    size_t longest = 0;
    for (size_t i = 1; i < minkowski->count; i++) {
        longest = minkowski->faces[i].length > minkowski->faces[longest].length ? i : longest;
    }
    return longest;
}

/* The distance of a point from an edge's line, positive along `normal`. The sign is exact. */
static double height_over(const cld__convex_piece *edge, cld_vec normal, cld_vec point) {
    cld_vec along = vec_sub(edge->points[1], edge->points[0]);
    double height = cld__cross(edge->points[0], edge->points[1], edge->points[0], point) /
                    max_d(vec_length(along), DBL_MIN);
    return vec_cross(along, normal) > 0 ? height : -height;
}

cld_status cld__cross_thin(cld__sweep *sweep, const cld__cast_pair *pair) {
    const cld__minkowski *minkowski = &pair->minkowski;
    cld__tolerance tolerance = pair->tolerance;
    cld_vec by = sweep->pairing.by;
    size_t face = longest_face(minkowski);
    cld_vec normal = vec_facing(minkowski->faces[face].normal, by);
    double gap = -vec_dot(normal, minkowski->vertices[face]);
    double beyond = -vec_dot(normal, by) - gap;
    if (pair->mover->count == 1 && pair->still->count == 2) {
        gap = height_over(pair->still, normal, pair->mover->points[0]);
        beyond = -height_over(pair->still, normal, vec_add(pair->mover->points[0], by));
    }
    double closing = gap + beyond;
    if (pair->left <= tolerance.noise || pair->right >= -tolerance.noise || minkowski->count < 2 ||
        closing <= sweep_drift(sweep, pair) || gap < -tolerance.skin || beyond <= 0) {
        return CLD_OK;
    }
    double t = max_d(gap, 0) / closing;
    cld_vec contact = cld__find_closest_feature(minkowski, vec_scale(by, t)).on_a;
    bool filled_ahead = false;
    bool filled_behind = false;
    CLD_TRY(in_either_interior(sweep, pair, contact, t, vec_negate(normal), &filled_ahead));
    CLD_TRY(in_either_interior(sweep, pair, contact, t, normal, &filled_behind));
    double leeway = sweep->sight ? 2 * tolerance.noise : 0;
    bool enters = filled_ahead && !filled_behind;
    if (!enters) {
        CLD_TRY(either_enters_interior(sweep, pair, contact, t, &enters));
    }
    if (enters) {
        if (beyond > tolerance.skin / 2) {
            cld__sweep_offer(sweep, pair->still->posed, t, normal, contact);
        }
    } else if (!filled_behind && gap > leeway && beyond > leeway) {
        double front = gap;
        for (size_t i = 0; i < minkowski->count; i++) {
            front = min_d(front, -vec_dot(normal, minkowski->vertices[i]));
        }
        cld__sweep_offer(sweep, pair->still->posed,
                         (front - minkowski->radius - standoff(tolerance)) / closing, normal,
                         contact);
    }
    return CLD_OK;
}

typedef struct side_search {
    cld__shape_query walk;
    const thin_path *path;
    double at, run_end;
    int sides;
} side_search;

static cld_status collect_sides(cld__shape_query *walk, const cld__convex_piece *piece) {
    side_search *self = (side_search *)walk;
    side_contact contact = side_contact_with(self->path, piece);
    double skin = self->path->tolerance.skin;
    if (is_along_path(self->path, piece, contact) && contact.first <= self->at + skin &&
        contact.last >= self->at - skin) {
        self->sides |= contact.sides;
        if (contact.sides == 0 && !posed_has_interior(piece->posed)) {
            self->run_end = max_d(self->run_end, contact.last);
        }
    }
    return cld__spend(walk->work, 1 + piece->count / 2);
}

/* Whether the shape touches both sides of the path at one place, or at places joined by edges that
 * lie along the path. */
static cld_status is_pinched(const thin_path *path, const cld__posed_shape *posed, double at,
                             cld_work *work, bool *pinched) {
    double skin = path->tolerance.skin;
    side_search search = {.path = path, .run_end = at};
    do {
        search.at = search.run_end;
        search.walk =
            (cld__shape_query){.box = bounds_at(vec_mul_add(path->tip, path->ahead, search.at)),
                               .limit = 2 * skin,
                               .work = work,
                               .on_piece = collect_sides};
        CLD_TRY(cld__query_shape(&search.walk, posed));
        *pinched = search.sides == SIDE_BOTH;
    } while (!*pinched && search.run_end > search.at + skin && search.run_end < path->length);
    return CLD_OK;
}

/* The normal of the most head-on edge at the vertex, facing against the path. */
static cld_vec normal_at(const thin_path *path, const cld__convex_piece *piece, size_t vertex) {
    cld_vec best = vec_negate(path->ahead);
    double most = 0;
    size_t neighbours[2] = {next_around(vertex, piece->count),
                            previous_around(vertex, piece->count)};
    for (size_t i = 0; i < 2 && piece->radius == 0; i++) {
        cld_vec edge = vec_sub(piece->points[neighbours[i]], piece->points[vertex]);
        cld_vec normal = vec_facing(vec_unit(vec_left(edge)), path->ahead);
        if (fabs(vec_cross(path->ahead, edge)) > path->tolerance.skin &&
            -vec_dot(normal, path->ahead) > most) {
            most = -vec_dot(normal, path->ahead);
            best = normal;
        }
    }
    return best;
}

/* Stops a zero-width piece that would enter the other shape at a vertex or seam. With `backwards`
 * that is the stationary piece, cast in reverse against the mover. */
static cld_status stop_pass_through(cld__sweep *sweep, const cld__cast_pair *pair, bool backwards) {
    const cld__convex_piece *other = backwards ? pair->mover : pair->still;
    thin_path path = thin_path_from(sweep, pair, ORIGIN, backwards);
    if (!find_tip(backwards ? pair->still : pair->mover, &path)) {
        return CLD_OK;
    }
    cld_work *work = sweep->pairing.work;
    side_contact contact = side_contact_with(&path, other);
    double at = max_d(contact.first, 0);
    bool blocked = false;
    if (contact.sides == 0 || contact.first > contact.last) {
        return CLD_OK;
    }
    if (posed_has_interior(other->posed) && contact.last >= -pair->tolerance.skin) {
        CLD_TRY(enters_interior(&path, other->posed, at, work, &blocked));
    }
    double stop = at;
    if (!blocked && is_along_path(&path, other, contact)) {
        CLD_TRY(is_pinched(&path, backwards ? sweep->mover : sweep->still, at, work, &blocked));
        stop -= 2 * pair->tolerance.skin;
    }
    if (blocked) {
        cld_vec normal = normal_at(&path, other, contact.vertex);
        cld__sweep_offer(sweep, pair->still->posed, stop / sweep->length,
                         backwards ? vec_negate(normal) : normal,
                         backwards ? path.tip : vec_mul_add(path.tip, path.ahead, at));
    }
    return CLD_OK;
}

cld_status cld__graze(cld__sweep *sweep, const cld__cast_pair *pair) {
    CLD_TRY(stop_pass_through(sweep, pair, false));
    return stop_pass_through(sweep, pair, true);
}
