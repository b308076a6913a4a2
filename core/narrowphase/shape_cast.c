#include "core/narrowphase/shape_cast.h"

#include "core/narrowphase/convex_filter.h"
#include "core/narrowphase/raycast.h"
#include "core/seam/exposed_normal.h"

/* Two faces form a corner if the dot product of their normals is below this. */
#define IN_LINE 0.999
/* A fraction that sorts after 0, but is too small to move anything. */
#define BARELY_LATER 0x1p-100

void cld__sweep_offer(cld__sweep *sweep, const cld__posed_shape *still, double t, cld_vec normal,
                      cld_vec point) {
    cld_impact *best = &sweep->impact;
    t = clamp(t, 0, 1);
    if (!best->hit || t < best->t || (t == best->t && still->part < sweep->part)) {
        *best =
            (cld_impact){true, false, t, point, normal, still->source->label, still->source->data};
        sweep->part = still->part;
        sweep->pairing.limit = min_d(sweep->pairing.limit, t);
        sweep->pairing.done = sweep->sight;
    }
}

static void start_inside(cld__sweep *sweep, const cld__cast_pair *pair) {
    sweep->impact = impact_inside(ORIGIN, sweep->pairing.by, pair->still->posed->source);
    sweep->impact.normal = pair->start.normal;
    sweep->pairing.done = true;
}

/* The interval of the path's line that is more than `inset` inside every face (Cyrus-Beck). */
typedef struct chord {
    double enter, leave;
    size_t face; /* that it enters through */
} chord;

static chord clip_path(const cld__minkowski *minkowski, cld_vec by, double inset) {
    chord inside = {-INFINITY, INFINITY, 0};
    for (size_t i = 0; i < minkowski->count; i++) {
        double gap = face_offset(minkowski, i, ORIGIN) + inset;
        double closing = -vec_dot(minkowski->faces[i].normal, by);
        if (closing > 0 && gap / closing > inside.enter) {
            inside.enter = gap / closing;
            inside.face = i;
        } else if (closing < 0) {
            inside.leave = min_d(inside.leave, gap / closing);
        } else if (closing == 0 && gap >= 0) {
            inside.leave = -INFINITY;
        }
    }
    return inside;
}

/* Repeated small steps must not sink through the skin, so a move that heads inwards and ends more
 * than half a skin deep is a hit. */
static bool ends_sinking(const cld__sweep *sweep, const cld__cast_pair *pair) {
    cld__closest_feature end = cld__find_closest_feature(&pair->minkowski, sweep->pairing.by);
    return !sweep->sight && end.distance < -pair->tolerance.skin / 2 &&
           -vec_dot(end.normal, sweep->pairing.by) > sweep_drift(sweep, pair);
}

/* On a long cast, the rounding of t alone could leave the mover deeper than the skin at the
 * contact. This backs t off by that error. */
static double back_off(const cld__sweep *sweep, const cld__cast_pair *pair, double t,
                       cld_vec normal) {
    double skin_there = tolerance_for(piece_magnitude(pair->still), 0, sweep->size).skin;
    double closing = -vec_dot(normal, sweep->pairing.by);
    bool far = piece_magnitude(pair->mover) > 16 * piece_magnitude(pair->still) &&
               pair->tolerance.noise > skin_there / 16;
    return far && closing > 0 ? t - pair->tolerance.noise / closing : t;
}

static void enter_round(cld__sweep *sweep, const cld__cast_pair *pair) {
    const cld__minkowski *minkowski = &pair->minkowski;
    cld_vec by = sweep->pairing.by;
    cld__ring ring = {minkowski->vertices, minkowski->count, {minkowski->radius, 0, 0}};
    cld__ray_hit cast = {true, 0, pair->start.normal};
    if (pair->start.distance > 0) {
        cast = cld__raycast_ring(&ring, ORIGIN, by);
    }
    ring.reach.first -= pair->tolerance.skin;
    if (cast.hit && vec_dot(cast.normal, by) < 0 &&
        (cld__raycast_ring(&ring, ORIGIN, by).hit || ends_sinking(sweep, pair))) {
        cld_vec point = cld__find_closest_feature(minkowski, vec_scale(by, cast.t)).on_a;
        cld__sweep_offer(sweep, pair->still->posed, back_off(sweep, pair, cast.t, cast.normal),
                         cast.normal, point);
    }
}

static cld_vec contact_on_face(const cld__minkowski *minkowski, size_t face, cld_vec at) {
    double along = clamp(face_along(minkowski, face, at), 0, minkowski->faces[face].length);
    return face_contact(&minkowski->faces[face], along, minkowski->radius_a);
}

/* At each seam of a floor a corner hits a corner, and either adjacent face could give the normal.
 * Prefer an exposed face, then the one that opposes the motion least. */
static cld_status choose_face(const cld__sweep *sweep, const cld__cast_pair *pair, cld_vec at,
                              size_t *face, bool *corner) {
    const cld__minkowski *minkowski = &pair->minkowski;
    cld_vec entered = minkowski->faces[*face].normal;
    double best = INFINITY;
    for (size_t i = 0; i < minkowski->count; i++) {
        cld_vec normal = minkowski->faces[i].normal;
        *corner =
            *corner || (face_offset(minkowski, i, at) >= -pair->tolerance.skin &&
                        vec_dot(normal, entered) < IN_LINE && vec_dot(normal, sweep->ahead) < 0);
    }
    for (size_t i = 0; i < minkowski->count && *corner; i++) {
        cld_vec normal = minkowski->faces[i].normal;
        double stopping = -vec_dot(normal, sweep->ahead);
        if (stopping > 0 && face_offset(minkowski, i, at) >= -pair->tolerance.skin) {
            bool exposed = false;
            CLD_TRY(cld__is_exposed(sweep->still, contact_on_face(minkowski, i, at), normal,
                                    pair->tolerance, sweep->pairing.work, &exposed));
            stopping += exposed ? 0 : 1;
            *face = stopping < best ? i : *face;
            best = min_d(best, stopping);
        }
    }
    return CLD_OK;
}

/* Whether the path enters and leaves again. At a sharp tip it can do so without ever being a skin
 * deep. */
static bool passes_through(const cld__sweep *sweep, const cld__cast_pair *pair, chord inside) {
    double closing = -vec_dot(pair->minkowski.faces[inside.face].normal, sweep->pairing.by);
    return pair->left > pair->tolerance.skin && pair->right < -pair->tolerance.skin &&
           inside.enter + inside.leave > 0 && inside.leave < 1 &&
           closing > sweep_drift(sweep, pair);
}

static cld_status enter_polygon(cld__sweep *sweep, const cld__cast_pair *pair, bool *entered) {
    const cld__minkowski *minkowski = &pair->minkowski;
    cld_vec by = sweep->pairing.by;
    chord inside = clip_path(minkowski, by, 0);
    chord deep = clip_path(minkowski, by, pair->tolerance.skin);
    *entered = inside.enter <= min_d(inside.leave, 1) && inside.leave > 0 &&
               (max_d(deep.enter, 0) < min_d(deep.leave, 1) ||
                passes_through(sweep, pair, inside) || ends_sinking(sweep, pair));
    if (!*entered) {
        return CLD_OK;
    }
    cld_vec at = vec_scale(by, max_d(inside.enter, 0));
    size_t face = inside.face;
    bool corner = false;
    CLD_TRY(choose_face(sweep, pair, at, &face, &corner));
    cld_vec normal = minkowski->faces[face].normal;
    double t = back_off(sweep, pair, inside.enter, normal);
    if (corner) {
        /* Delay a corner hit by the noise, so that a face hit at the same time, even on another
         * collider, comes first and gives the normal. */
        t = max_d(t + pair->tolerance.noise / -vec_dot(normal, by), BARELY_LATER);
    }
    /* Of two faces that are in line to within rounding, the path may have been clipped to either.
     */
    double along = face_along(minkowski, face, at), skin = pair->tolerance.skin;
    bool on_face = along >= -skin && along <= minkowski->faces[face].length + skin;
    cld__sweep_offer(sweep, pair->still->posed, t, normal,
                     on_face ? contact_on_face(minkowski, face, at)
                             : cld__find_closest_feature(minkowski, at).on_a);
    return CLD_OK;
}

/* Whether the difference is about a skin wide or less. For a convex polygon, twice the area over
 * the perimeter lies between half the width and the width. */
static bool is_thin(const cld__cast_pair *pair) {
    const cld__minkowski *minkowski = &pair->minkowski;
    double twice_area = 0;
    double perimeter = 0;
    for (size_t i = 0; i < minkowski->count; i++) {
        twice_area -=
            face_offset(minkowski, i, minkowski->vertices[0]) * minkowski->faces[i].length;
        perimeter += minkowski->faces[i].length;
    }
    return minkowski->count < 3 || twice_area <= 2 * pair->tolerance.skin * perimeter;
}

static void measure_across(const cld__sweep *sweep, cld__cast_pair *pair) {
    pair->right = INFINITY;
    pair->left = -INFINITY;
    for (size_t i = 0; i < pair->minkowski.count; i++) {
        double across = vec_cross(sweep->ahead, pair->minkowski.vertices[i]);
        pair->right = min_d(pair->right, across - pair->minkowski.radius);
        pair->left = max_d(pair->left, across + pair->minkowski.radius);
    }
}

static cld_status stop_at_entry(cld__pair_query *pairing, const cld__convex_piece *still,
                                const cld__convex_piece *mover) {
    cld__sweep *sweep = (cld__sweep *)pairing;
    cld__minkowski_room room;
    cld__cast_pair pair = {
        .still = still,
        .mover = mover,
        .tolerance = tolerance_for(piece_magnitude(still), piece_magnitude(mover), sweep->size)};
    double skin = pair.tolerance.skin;
    CLD_TRY(cld__subtract_pieces(still, mover, pairing->work, &room, &pair.minkowski));
    CLD_TRY(cld__spend(pairing->work, 2 * pair.minkowski.count));
    pair.start = cld__find_closest_feature(&pair.minkowski, ORIGIN);
    if (pair.start.distance < -skin) {
        start_inside(sweep, &pair);
        return CLD_OK;
    }
    measure_across(sweep, &pair);
    if (sweep->length == 0 || pair.right > skin || pair.left < -skin) {
        return CLD_OK;
    }
    bool entered = false;
    if (pair.minkowski.radius > 2 * skin) {
        enter_round(sweep, &pair);
    } else if (is_thin(&pair)) {
        CLD_TRY(cld__cross_thin(sweep, &pair));
    } else {
        CLD_TRY(enter_polygon(sweep, &pair, &entered));
    }
    return entered || (pair.right < -skin && pair.left > skin) ? CLD_OK : cld__graze(sweep, &pair);
}

static cld_status stop_at_touch(cld__pair_query *pairing, const cld__convex_piece *still,
                                const cld__convex_piece *mover) {
    cld__minkowski_room room;
    cld__minkowski minkowski;
    CLD_TRY(cld__subtract_pieces(still, mover, pairing->work, &room, &minkowski));
    CLD_TRY(cld__spend(pairing->work, 4 * minkowski.count));
    /* A circle is cast as a thick ray against the piece itself, whose vertices are not rounded. */
    bool disc = mover->count == 1;
    cld__ring ring = {disc ? still->points : minkowski.vertices,
                      disc ? still->count : minkowski.count,
                      {still->radius, mover->radius, 0}};
    cld_vec from = disc ? mover->points[0] : ORIGIN;
    cld__ray_hit cast = cld__raycast_ring(&ring, from, vec_add(from, pairing->by));
    if (cast.hit) {
        cld__sweep_offer(
            (cld__sweep *)pairing, still->posed, cast.t, cast.normal,
            cld__find_closest_feature(&minkowski, vec_scale(pairing->by, cast.t)).on_a);
    }
    return CLD_OK;
}

/* Close up, the tip of a narrow notch looks like a seam, but it widens along the face that was hit.
 * Sampling this many skins along that face finds notches down to a tenth of a degree. */
enum { NOTCH_LENGTH = 1024 };

static cld_status is_on_seam(const cld__sweep *sweep, const cld__posed_shape *posed, cld_vec point,
                             bool *seam) {
    double skin = sweep->pairing.slack;
    cld_work *work = sweep->pairing.work;
    CLD_TRY(cld__is_buried(posed, point, skin, work, seam));
    cld_vec normal =
        posed == sweep->still ? sweep->impact.normal : vec_negate(sweep->impact.normal);
    for (int sign = -1; sign <= 1 && *seam && sweep->impact.hit; sign += 2) {
        cld_vec along = vec_mul_add(point, vec_left(normal), sign * NOTCH_LENGTH * skin);
        CLD_TRY(
            cld__intersect_point(posed, vec_mul_add(along, normal, skin), skin / 4, work, seam));
    }
    return CLD_OK;
}

/* Finds initial overlaps that no pair of pieces reveals: inside a polygon's interior or, for a
 * mover that can't move at all, on a seam. */
static cld_status find_hidden_overlap(cld__sweep *sweep, cld_vec point, bool *inside) {
    cld_work *work = sweep->pairing.work;
    CLD_TRY(cld__interiors_overlap(sweep->still, sweep->mover, sweep->size, work, inside));
    bool stopped = sweep->length == 0 || (sweep->impact.hit && sweep->impact.t <= BARELY_LATER);
    for (int side = 0; side < 2 && stopped && !*inside; side++) {
        const cld__posed_shape *posed = side == 0 ? sweep->still : sweep->mover;
        if (posed_is_composite(posed)) {
            CLD_TRY(is_on_seam(sweep, posed, point, inside));
            if (!*inside && sweep->impact.hit) {
                /* The witness point may be where the seam reaches the surface, so try the contact
                 * too. */
                CLD_TRY(is_on_seam(sweep, posed, sweep->impact.point, inside));
            }
        }
    }
    return CLD_OK;
}

static cld_status run_sweep(cld__sweep *sweep, cld_stop stop) {
    cld_work *work = sweep->pairing.work;
    bool touch = false;
    cld__witness where;
    CLD_TRY(cld__intersect(sweep->still, sweep->mover, 0, work, &touch, &where));
    bool inside = touch && stop == CLD_STOP_AT_TOUCH;
    if (!inside) {
        sweep->pairing.on_pieces = stop == CLD_STOP_AT_TOUCH ? stop_at_touch : stop_at_entry;
        CLD_TRY(cld__query_pairs(&sweep->pairing, sweep->still, sweep->mover));
    }
    if (sweep->impact.inside) {
        sweep->impact.point = touch ? where.point : sweep->mover->circle.center;
        return CLD_OK;
    }
    if (touch && !inside) {
        CLD_TRY(find_hidden_overlap(sweep, where.point, &inside));
    }
    if (inside) {
        sweep->impact = impact_inside(where.point, sweep->pairing.by, where.part_a);
    }
    return CLD_OK;
}

static cld__sweep make_sweep(const cld__posed_shape *mover, cld_vec by,
                             const cld__posed_shape *still, double max_t, cld_work *work) {
    double size = posed_size(mover);
    double near =
        max_d(posed_magnitude(still, still->bounds), posed_magnitude(mover, mover->bounds));
    return (cld__sweep){.pairing = {.moving = true,
                                    .by = by,
                                    .slack = 4 * tolerance_for(near, 0, size).skin,
                                    .limit = max_t,
                                    .work = work},
                        .still = still,
                        .mover = mover,
                        .ahead = vec_unit(by),
                        .length = vec_length(by),
                        .size = size};
}

cld_status cld__shape_cast(const cld_body *mover, cld_vec by, const cld_body *body, cld_stop stop,
                           double max_t, cld_work *work, cld_impact *impact, bool *decided) {
    if (!query_point_is_valid(by) || !(max_t >= 0) || (unsigned)stop > CLD_STOP_AT_TOUCH) {
        return CLD_INVALID;
    }
    cld__fitted moving;
    cld__fitted still;
    CLD_TRY(cld__fit(mover, work, &moving));
    CLD_TRY(cld__fit(body, work, &still));
    by = vec_flush(by);
    CLD_TRY(cld__filter_sweep(&moving.posed, by, &still.posed, stop, max_t, work, impact, decided));
    if (*decided) {
        return CLD_OK;
    }
    cld__sweep sweep = make_sweep(&moving.posed, by, &still.posed, max_t, work);
    CLD_TRY(run_sweep(&sweep, stop));
    *impact = sweep.impact.t <= max_t ? sweep.impact : (cld_impact){0};
    return CLD_OK;
}

cld_status cld_sweep(const cld_body *mover, cld_vec by, const cld_body *body, cld_stop stop,
                     double max_t, cld_work *work, cld_impact *impact) {
    bool decided = false;
    CLD_TRY(cld__shape_cast(mover, by, body, stop, max_t, work, impact, &decided));
    return decided ? CLD_OK : cld__expose_in_body(body, mover, by, work, impact);
}

cld_status cld_blocks_sight(const cld_body *body, cld_vec from, cld_vec to, cld_work *work,
                            bool *blocks) {
    if (!query_point_is_valid(from) || !query_point_is_valid(to)) {
        return CLD_INVALID;
    }
    from = vec_flush(from);
    cld__fitted still;
    CLD_TRY(cld__fit(body, work, &still));
    cld__posed_shape eye;
    cld__posed_of_points(&eye, &from, 1, 0);
    cld__sweep sweep = make_sweep(&eye, vec_sub(vec_flush(to), from), &still.posed, 1, work);
    sweep.sight = true;
    CLD_TRY(run_sweep(&sweep, CLD_STOP_AT_ENTRY));
    *blocks = sweep.impact.hit;
    return CLD_OK;
}
