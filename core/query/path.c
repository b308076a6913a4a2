#include "core/query/path.h"

#include "core/narrowphase/minkowski.h"
#include "core/narrowphase/raycast.h"

/* The sine of the least angle at which a path leaves a surface. Rounding can make the sides of a
 * crack diverge, but by far less. */
static const double LEAVING_SINE = 0x1p-20;

/* The widened path meets the corner of the next tile just before the path itself meets a floor. So
 * a graze gives way to a true hit that is up to this many half skins later. */
enum { GRAZE_DELAY = 64 };

typedef struct path_cast {
    cld__shape_query walk;
    const cld__path *path;
    cld__path_hit *hit;
    size_t part;
} path_cast;

static bool leaves(cld_vec normal, cld_vec direction) {
    return vec_dot(normal, direction) > LEAVING_SINE * vec_length(direction);
}

static bool is_behind(const cld__convex_piece *piece, cld__half_plane plane, double slack) {
    for (size_t i = 0; i < piece->count; i++) {
        if (vec_dot(plane.normal, vec_sub(piece->points[i], plane.point)) + piece->radius > slack) {
            return false;
        }
    }
    return true;
}

/* One end of a path that touches a piece. */
typedef struct path_end {
    cld_vec point, ahead, back;
    double slack;
} path_end;

static bool separates(const cld__convex_piece *piece, const path_end *end, cld_vec normal) {
    return leaves(normal, end->ahead) &&
           (vec_norm1(end->back) <= 4 * end->slack || vec_dot(normal, end->back) > 0) &&
           is_behind(piece, (cld__half_plane){end->point, normal}, end->slack);
}

/* Whether a line through the end has the piece on one side and the path on the other. It is enough
 * to try the piece's edges, its closest point, and the lines that bisect the angle to a vertex. */
static bool leaves_piece(const cld__convex_piece *piece, const path_end *end) {
    for (size_t i = 0; i < piece->count; i++) {
        cld_vec a = piece->points[i], b = piece_edge_end(piece, i);
        cld_vec normal = vec_unit(vec_left(vec_sub(b, a)));
        cld_vec outwards = vec_unit(vec_sub(end->point, nearest_on_segment(end->point, a, b)));
        cld_vec bisector = vec_add(vec_unit(end->ahead), vec_unit(vec_sub(end->point, a)));
        if (separates(piece, end, normal) || separates(piece, end, vec_negate(normal)) ||
            separates(piece, end, outwards) || separates(piece, end, vec_unit(bisector))) {
            return true;
        }
    }
    return false;
}

static cld_status piece_is_within(const cld__convex_piece *piece, cld_vec point, double reach,
                                  cld_work *work, bool *within) {
    *within = bounds_overlap(piece->bounds, bounds_grow(bounds_at(point), 2 * reach));
    if (!*within) {
        return CLD_OK;
    }
    cld__convex_piece dot = {&point, 1, 0, bounds_at(point), piece->posed, 0};
    return cld__pieces_intersect(piece, &dot, reach, work, within, NULL);
}

static cld_vec closest_on_piece(const cld__convex_piece *piece, cld_vec point) {
    cld_vec best = piece->points[0];
    for (size_t i = 0; i < piece_edge_count(piece); i++) {
        cld_vec next = nearest_on_segment(point, piece->points[i], piece_edge_end(piece, i));
        best = vec_length(vec_sub(next, point)) < vec_length(vec_sub(best, point)) ? next : best;
    }
    return vec_mul_add(best, vec_unit(vec_sub(point, best)), piece->radius);
}

static void offer(path_cast *self, const cld__posed_shape *posed, cld__path_hit next,
                  double width) {
    cld__path_hit *best = self->hit;
    cld_vec by = self->walk.by;
    double delay = GRAZE_DELAY * width / max_d(vec_length(by), DBL_MIN);
    double lead = best->impact.t - next.impact.t + delay * (best->grazing - next.grazing);
    double earliest = min_d(best->earliest, next.earliest);
    if (!best->impact.hit || lead > 0 || (lead == 0 && posed->part < self->part)) {
        *best = next;
        best->impact.part = posed->source->label;
        best->impact.data = posed->source->data;
        self->part = posed->part;
        self->walk.limit = min_d(self->walk.limit, next.impact.t + delay);
    }
    best->earliest = earliest;
}

static void start_inside(path_cast *self, const cld__posed_shape *posed, cld_vec point) {
    offer(self, posed, (cld__path_hit){impact_inside(point, self->walk.by, posed->source)}, 0);
}

/* For a piece that the path starts in. */
static cld_status try_start(path_cast *self, const cld__convex_piece *piece, double width) {
    const cld__path *path = self->path;
    if (!leaves_piece(piece, &(path_end){path->from, self->walk.by, path->back, 2 * width})) {
        bool holds_centre = false;
        CLD_TRY(piece_is_within(piece, path->from, width, self->walk.work, &holds_centre));
        start_inside(self, piece->posed,
                     holds_centre ? path->from : closest_on_piece(piece, path->from));
    }
    return cld__spend(self->walk.work, piece->count * piece->count);
}

static cld_status is_forgiven(const path_cast *self, const cld__convex_piece *piece, double width,
                              bool *forgiven) {
    const cld__path *path = self->path;
    *forgiven = false;
    for (size_t i = 0; i < path->leaving_count && !*forgiven; i++) {
        *forgiven = is_behind(piece, path->leaving[i], 2 * width);
    }
    if (!*forgiven && path->open_end) {
        CLD_TRY(piece_is_within(piece, path->to, width, self->walk.work, forgiven));
        *forgiven =
            *forgiven && leaves_piece(piece, &(path_end){path->to, vec_negate(self->walk.by),
                                                         ORIGIN, 2 * width});
    }
    return CLD_OK;
}

static cld_status cast_at_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    path_cast *self = (path_cast *)walk;
    const cld__path *path = self->path;
    CLD_TRY(cld__spend(walk->work, 8 + piece->count / 4));
    double width = tolerance_for(piece_magnitude(piece), vec_norm1(path->from), 0).skin / 2;
    bool forgiven = false, starts_in = false;
    CLD_TRY(is_forgiven(self, piece, width, &forgiven));
    if (forgiven) {
        return CLD_OK;
    }
    CLD_TRY(piece_is_within(piece, path->from, path->radius + width, walk->work, &starts_in));
    if (starts_in) {
        return try_start(self, piece, width);
    }
    cld__ring ring = {piece->points, piece->count, {piece->radius, path->radius, width}};
    cld__ray_hit widened = cld__raycast_ring(&ring, path->from, path->to);
    if (!widened.hit) {
        return CLD_OK;
    }
    ring.reach.third = 0;
    cld__ray_hit exact = cld__raycast_ring(&ring, path->from, path->to);
    cld__ray_hit cast = exact.hit ? exact : widened;
    cld_vec centre = cast.t == 1 ? path->to : vec_mul_add(path->from, walk->by, cast.t);
    cld_impact impact = {true, false, cast.t, vec_mul_add(centre, cast.normal, -path->radius),
                         cast.normal};
    offer(self, piece->posed, (cld__path_hit){impact, min_d(widened.t, cast.t), !exact.hit}, width);
    return CLD_OK;
}

/* No edge is crossed before the limit, so any point up to there tells whether the path is in the
 * interior. The start itself may be on an edge. */
static cld_status cast_at_shape(cld__shape_query *walk, const cld__posed_shape *posed) {
    path_cast *self = (path_cast *)walk;
    CLD_TRY(cld__query_pieces(walk, posed));
    if (!posed_has_interior(posed)) {
        return CLD_OK;
    }
    double clear = min_d(min_d(walk->limit, self->hit->earliest), 1);
    bool inside = false;
    CLD_TRY(cld__interior_contains(posed, vec_mul_add(self->path->from, walk->by, clear / 2),
                                   walk->work, &inside));
    if (inside) {
        start_inside(self, posed, self->path->from);
    }
    return CLD_OK;
}

cld_status cld__path_cast(const cld__path *path, const cld_body *body, double max_t, cld_work *work,
                          cld__path_hit *hit) {
    hit->impact.hit = false;
    hit->impact.t = hit->earliest = INFINITY;
    hit->grazing = false;
    double padding = cld__path_padding(path);
    if (body->fit <= CLD_FIT_HULL) {
        cld_circle circle = body_circle(body);
        circle.radius += padding;
        if (line_misses_circle(path->from, path->to, circle)) {
            return cld__spend(work, 1);
        }
    }
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    path_cast cast = {.walk = {.box = bounds_grow(bounds_at(path->from), padding),
                               .moving = true,
                               .by = vec_sub(path->to, path->from),
                               .limit = min_d(max_t, 1),
                               .work = work,
                               .on_shape = cast_at_shape,
                               .on_piece = cast_at_piece},
                      .path = path,
                      .hit = hit};
    CLD_TRY(cld__query_shape(&cast.walk, &fitted.posed));
    hit->impact.hit = hit->earliest <= max_t && hit->impact.hit;
    return CLD_OK;
}

cld_status cld__segment_distance(cld_vec from, cld_vec to, const cld_body *body, cld_work *work,
                                 cld_gap *gap) {
    cld_vec ends[2] = {from, to};
    cld_shape *segment = NULL;
    CLD_TRY(
        cld_shape_create(&(cld_shape_def){.type = CLD_CAPSULE, .points = ends, .point_count = 2},
                         cld__scratch(work), work, &segment));
    cld_body own = cld_body_make(segment, (cld_pose){0}, CLD_FIT_EXACT);
    cld_status status = cld_distance(&own, body, work, gap);
    cld_shape_release(segment);
    return status;
}
