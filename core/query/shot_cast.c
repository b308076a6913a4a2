#include "core/query/shot_cast.h"

#include "core/narrowphase/convex_filter.h"
#include "core/seam/thin_path.h"

#include <stdlib.h>

/* The sine of the least angle at which a path leaves a surface. Rounding can make the sides of a
 * crack diverge, but by far less. */
static const double LEAVING_SINE = 0x1p-20;

/* The `delay` of a graze, and the widest gap within one interval, in half skins. */
enum { GRAZE_DELAY = 64 };

/* Where the path is in one convex piece. */
typedef struct span {
    cld__shot_impact entry;
    double exit_t;
    double slack; /* GRAZE_DELAY as a fraction of the path */
    size_t part;
} span;

typedef struct path_cast {
    cld__shape_query walk;
    const cld__shot_path *path;
    double length;
    span first;
    bool keeps_all; /* in `spans` */
    span *spans;
    size_t count, capacity;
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
    double skin;
} path_end;

/* Where the skin is thick for the piece, a path could stay within it for the whole length of a
 * seam. So it must get out within a small part of the shortest edge. */
static double least_leaving_sine(const cld__convex_piece *piece, double skin) {
    double shortest = INFINITY;
    for (size_t i = 0; i < piece->count; i++) {
        shortest = min_d(shortest, vec_norm1(vec_sub(piece_edge_end(piece, i), piece->points[i])));
    }
    return clamp(16 * skin / max_d(shortest + piece->radius, skin), LEAVING_SINE, 1.0 / 16);
}

/* The piece may reach past the line by less than a path is widened. Otherwise the path could bend
 * round the piece's corner, and stay clear of the neighbour that touches it there. */
static bool separates(const cld__convex_piece *piece, const path_end *end, double least_rise,
                      cld_vec normal) {
    return vec_dot(normal, end->ahead) > least_rise &&
           (vec_norm1(end->back) <= 4 * end->skin || vec_dot(normal, end->back) > 0) &&
           is_behind(piece, (cld__half_plane){end->point, normal}, end->skin / 4);
}

/* Whether a line through the end has the piece on one side and the path on the other. It is enough
 * to try the piece's edges, its closest point, and the lines that bisect the angle to a vertex. */
static bool leaves_piece(const cld__convex_piece *piece, const path_end *end) {
    double rise = least_leaving_sine(piece, end->skin) * vec_length(end->ahead);
    for (size_t i = 0; i < piece->count; i++) {
        cld_vec a = piece->points[i], b = piece_edge_end(piece, i);
        cld_vec normal = vec_unit(vec_left(vec_sub(b, a)));
        cld_vec outwards = vec_unit(vec_sub(end->point, nearest_on_segment(end->point, a, b)));
        cld_vec bisector = vec_add(vec_unit(end->ahead), vec_unit(vec_sub(end->point, a)));
        if (separates(piece, end, rise, normal) ||
            separates(piece, end, rise, vec_negate(normal)) ||
            separates(piece, end, rise, outwards) ||
            separates(piece, end, rise, vec_unit(bisector))) {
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

static bool comes_before(const span *a, const span *b) {
    double lead = cld__impact_rank(&b->entry) - cld__impact_rank(&a->entry);
    return lead > 0 || (lead == 0 && a->part < b->part);
}

static cld_status offer(path_cast *self, const cld__posed_shape *posed, span next) {
    next.entry.impact.part = posed->source->label;
    next.entry.impact.data = posed->source->data;
    next.part = posed->part;
    double earliest = min_d(self->first.entry.earliest, next.entry.earliest);
    if (comes_before(&next, &self->first)) {
        self->first = next;
    }
    self->first.entry.earliest = earliest;
    if (!self->keeps_all) {
        self->walk.limit = min_d(self->walk.limit, cld__impact_rank(&next.entry));
        return CLD_OK;
    }
    span *spans = cld__reserve(cld__scratch(self->walk.work), self->spans, &self->capacity,
                               self->count + 1, sizeof *spans);
    if (spans == NULL) {
        return CLD_NO_MEMORY;
    }
    self->spans = spans;
    spans[self->count++] = next;
    return cld__spend(self->walk.work, 8);
}

/* For a piece that the path starts in. */
static cld_status enter_at_start(const path_cast *self, const cld__convex_piece *piece,
                                 double width, cld__shot_impact *entry) {
    const cld__shot_path *path = self->path;
    bool holds_centre = false, touches_centre = path->radius == 0;
    CLD_TRY(piece_is_within(piece, path->from, 0, self->walk.work, &holds_centre));
    if (!touches_centre) {
        CLD_TRY(piece_is_within(piece, path->from, width, self->walk.work, &touches_centre));
    }
    cld_vec point = holds_centre ? path->from : closest_on_piece(piece, path->from);
    bool left =
        touches_centre
            ? leaves_piece(piece, &(path_end){path->from, self->walk.by, path->back, 2 * width})
            : leaves(vec_unit(vec_sub(path->from, point)), self->walk.by);
    *entry =
        (cld__shot_impact){impact_inside(point, self->walk.by, piece->posed->source),
                           .delay = is_bare_edge(piece) ? 0 : DBL_MIN, .beside = !holds_centre};
    entry->impact.hit = !left || path->closed_start;
    return cld__spend(self->walk.work, piece->count * piece->count);
}

/* The exact cast if it hits. Otherwise the widened one, which is then a graze. */
static cld__ray_hit cast_ring(const cld__convex_piece *piece, const cld__shot_path *path,
                              double width, double *earliest, bool *grazes) {
    cld__ring ring = {piece->points, piece->count, {piece->radius, path->radius, width}};
    cld__ray_hit widened = cld__raycast_ring(&ring, path->from, path->to);
    ring.reach.third = 0;
    cld__ray_hit exact = widened.hit ? cld__raycast_ring(&ring, path->from, path->to) : widened;
    *grazes = !exact.hit;
    *earliest = min_d(widened.t, exact.t);
    return exact.hit ? exact : widened;
}

static bool passes_vertex(const path_cast *self, const cld__convex_piece *piece, double reach) {
    for (size_t i = 0; i < piece->count; i++) {
        cld_vec offset = vec_sub(piece->points[i], self->path->from);
        if (fabs(vec_cross(self->walk.by, offset)) <= reach * self->length) {
            return true;
        }
    }
    return false;
}

static void enter_later(const path_cast *self, const cld__convex_piece *piece, double width,
                        span *found) {
    const cld__shot_path *path = self->path;
    bool grazes = false;
    cld__ray_hit cast = cast_ring(piece, path, width, &found->entry.earliest, &grazes);
    found->entry.impact.hit = cast.hit;
    if (cast.hit) {
        cld_vec centre = cast.t == 1 ? path->to : vec_mul_add(path->from, self->walk.by, cast.t);
        found->entry.impact = (cld_impact){
            true, false, cast.t, vec_mul_add(centre, cast.normal, -path->radius), cast.normal};
        found->entry.delay = is_bare_edge(piece) ? found->entry.earliest - cast.t
                             : grazes            ? found->slack
                                                 : 0;
        found->entry.beside = grazes || path->radius > 0;
        if (grazes) {
            found->entry.impact.point = closest_on_piece(piece, centre);
        }
        found->entry.at_vertex = path->radius == 0 && passes_vertex(self, piece, 4 * width);
    }
}

static cld_status find_exit(const path_cast *self, const cld__convex_piece *piece, double width,
                            span *found) {
    const cld__shot_path *path = self->path;
    bool ends_in = false, grazes = false;
    CLD_TRY(piece_is_within(piece, path->to, path->radius + width, self->walk.work, &ends_in));
    cld__shot_path reverse = {path->to, path->from, path->radius};
    double earliest = 0;
    found->exit_t = ends_in ? INFINITY
                            : max_d(1 - cast_ring(piece, &reverse, width, &earliest, &grazes).t,
                                    found->entry.impact.t);
    return CLD_OK;
}

/* An end may be a rounding error deep in a solid, but not past a wall that has no thickness. */
static cld_status only_arrives(const path_cast *self, const cld__convex_piece *piece, double width,
                               bool *only) {
    const cld__shot_path *path = self->path;
    CLD_TRY(piece_is_within(piece, path->to, width, self->walk.work, only));
    *only = *only && leaves_piece(piece, &(path_end){path->to, vec_negate(self->walk.by), ORIGIN,
                                                     2 * width});
    if (*only && piece->count == 2 && is_bare_edge(piece)) {
        *only = !cld__segments_cross(piece->points[0], piece->points[1], path->from, path->to);
    }
    return CLD_OK;
}

static bool is_being_left(const cld__shot_path *path, const cld__convex_piece *piece,
                          double width) {
    for (size_t i = 0; i < path->tangent_count; i++) {
        if (is_behind(piece, path->tangents[i], 2 * width)) {
            return true;
        }
    }
    return false;
}

static double half_skin(const cld__shot_path *path, const cld__convex_piece *piece) {
    return tolerance_for(piece_magnitude(piece), vec_norm1(path->from), 0).skin / 2;
}

static cld_status cast_at_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    path_cast *self = (path_cast *)walk;
    const cld__shot_path *path = self->path;
    CLD_TRY(cld__spend(walk->work, 8 + piece->count / 4));
    double width = half_skin(path, piece);
    span found = {.slack = min_d(GRAZE_DELAY * width / max_d(self->length, width), 1)};
    bool starts_in = false, arrives = false;
    CLD_TRY(piece_is_within(piece, path->from, path->radius + width, walk->work, &starts_in));
    if (starts_in) {
        CLD_TRY(enter_at_start(self, piece, width, &found.entry));
    } else {
        enter_later(self, piece, width, &found);
    }
    if (!found.entry.impact.hit || is_being_left(path, piece, width)) {
        return CLD_OK;
    }
    found.entry.bare = is_bare_edge(piece);
    CLD_TRY(path->open_end ? only_arrives(self, piece, width, &arrives) : CLD_OK);
    CLD_TRY(self->keeps_all ? find_exit(self, piece, width, &found) : CLD_OK);
    return arrives ? CLD_OK : offer(self, piece->posed, found);
}

/* The filter for a ray that is well clear of a convex polygon's vertices, and whose ends are well
 * clear of its outline. Its width then changes nothing but `earliest`. */
static cld_status filter_polygon(path_cast *self, const cld__posed_shape *posed, bool *decided) {
    enum { CLEARANCE = 8 }; /* in half skins: more than any margin in the general algorithm */
    const cld__shot_path *path = self->path;
    double width =
        tolerance_for(posed_magnitude(posed, posed->bounds), vec_norm1(path->from), 0).skin / 2;
    cld__ray_hit hit;
    cld__cast_outcome outcome =
        cld__filter_polygon_ray(posed, path->from, path->to, CLEARANCE * width, &hit);
    CLD_TRY(cld__spend(self->walk.work, 4 + posed->count / 4));
    *decided = outcome != CAST_UNSURE && !(outcome == CAST_HIT && path->open_end);
    if (!*decided || outcome == CAST_MISS) {
        return CLD_OK;
    }
    cld_vec by = self->walk.by;
    if (outcome == CAST_INSIDE) {
        return offer(self, posed,
                     (span){{impact_inside(path->from, by, posed->source), .delay = DBL_MIN}});
    }
    cld_impact impact = {true, false, hit.t, vec_mul_add(path->from, by, hit.t), hit.normal};
    return offer(self, posed, (span){{impact, hit.t + width / vec_dot(hit.normal, by)}});
}

/* No edge is crossed before the first hit, so any point up to there tells whether the path is in
 * the interior. The start itself may be on an edge. */
static cld_status cast_at_shape(cld__shape_query *walk, const cld__posed_shape *posed) {
    path_cast *self = (path_cast *)walk;
    bool decided = false;
    if (self->path->radius == 0 && !self->keeps_all && posed->sides != 0 &&
        posed_is_single_convex(posed)) {
        CLD_TRY(filter_polygon(self, posed, &decided));
    }
    if (decided) {
        return CLD_OK;
    }
    CLD_TRY(cld__query_pieces(walk, posed));
    if (!posed_has_interior(posed)) {
        return CLD_OK;
    }
    cld_vec from = self->path->from;
    double clear = min_d(walk->limit, self->first.entry.earliest);
    bool inside = false;
    CLD_TRY(
        cld__interior_contains(posed, vec_mul_add(from, walk->by, clear / 2), walk->work, &inside));
    return inside ? offer(self, posed,
                          (span){{impact_inside(from, walk->by, posed->source), .delay = DBL_MIN}})
                  : CLD_OK;
}

static cld_status run_cast(path_cast *cast, const cld_body *body, double max_t, cld_work *work) {
    const cld__shot_path *path = cast->path;
    cast->first.entry = (cld__shot_impact){.impact.t = INFINITY, .earliest = INFINITY};
    double padding = cld__shot_padding(path);
    if (body->fit <= CLD_FIT_HULL) {
        cld_circle circle = body_circle(body);
        circle.radius += padding;
        cld_circle reach = {path->from, vec_norm1(vec_sub(path->to, path->from))};
        if (line_misses_circle(path->from, path->to, circle) ||
            circles_are_apart(circle, reach, 0)) {
            return cld__spend(work, 1);
        }
    }
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    cast->walk = (cld__shape_query){.box = bounds_grow(bounds_at(path->from), padding),
                                    .moving = true,
                                    .by = vec_sub(path->to, path->from),
                                    .limit = min_d(max_t, 1),
                                    .work = work,
                                    .on_shape = cast_at_shape,
                                    .on_piece = cast_at_piece};
    cast->length = vec_length(cast->walk.by);
    return cld__query_shape(&cast->walk, &fitted.posed);
}

cld_status cld__shot_cast(const cld__shot_path *path, const cld_body *body, double max_t,
                          cld_work *work, cld__shot_impact *hit) {
    path_cast cast;
    cast.path = path;
    cast.keeps_all = false;
    CLD_TRY(run_cast(&cast, body, max_t, work));
    *hit = cast.first.entry;
    hit->impact.hit = hit->impact.hit && hit->earliest <= max_t;
    return CLD_OK;
}

static int compare_spans(const void *a, const void *b) {
    return comes_before(b, a) - comes_before(a, b);
}

/* Spans are joined across a crack, and across the interior between two edges of a polygon. */
static cld_status join_spans(const path_cast *cast, const cld_body *body,
                             cld__interval_visitor *visit, void *user) {
    const span *spans = cast->spans, *entry = spans;
    double exit_t = 0;
    for (size_t i = 0; i < cast->count; i++) {
        exit_t = max_d(exit_t, spans[i].exit_t);
        bool last = i + 1 == cast->count;
        double next = last ? 1 : spans[i + 1].entry.earliest;
        bool joined = exit_t > 1 || (!last && next <= exit_t + spans[i + 1].slack);
        if (!joined) {
            cld_vec middle = vec_mul_add(cast->path->from, cast->walk.by, (exit_t + next) / 2);
            CLD_TRY(cld_point_in(body, middle, 0, cast->walk.work, &joined));
        }
        if (!joined || last) {
            CLD_TRY(visit(user, &entry->entry, joined ? INFINITY : exit_t));
            entry = &spans[i + 1];
        }
    }
    return CLD_OK;
}

cld_status cld__shot_cast_intervals(const cld__shot_path *path, const cld_body *body,
                                    cld_work *work, cld__interval_visitor *visit, void *user) {
    path_cast cast = {.path = path, .keeps_all = true};
    cld_status status = run_cast(&cast, body, 1, work);
    if (status == CLD_OK && cast.count > 0) {
        qsort(cast.spans, cast.count, sizeof *cast.spans, compare_spans);
        status = join_spans(&cast, body, visit, user);
    }
    cld__free(cld__scratch(work), cast.spans, cast.capacity * sizeof *cast.spans);
    return status;
}

typedef struct tangent_search {
    cld__shape_query walk;
    cld__shot_path *path;
} tangent_search;

static double clearance(const cld__shot_path *path, cld__half_plane plane) {
    return vec_dot(plane.normal, vec_sub(path->from, plane.point));
}

static cld_status add_tangent(cld__shape_query *walk, const cld__convex_piece *piece) {
    cld__shot_path *path = ((tangent_search *)walk)->path;
    double width = half_skin(path, piece);
    bool holds_centre = false;
    CLD_TRY(piece_is_within(piece, path->from, width, walk->work, &holds_centre));
    cld_vec point = closest_on_piece(piece, path->from);
    cld__half_plane tangent = {point, vec_unit(vec_sub(path->from, point))};
    bool touches = holds_centre || clearance(path, tangent) <= path->radius + width;
    path->starts_touching |= touches;
    if (holds_centre || !touches || !leaves(tangent.normal, vec_sub(path->to, path->from))) {
        return cld__spend(walk->work, piece->count);
    }
    size_t place = path->tangent_count;
    path->tangent_count += place < CLD__MAX_TANGENTS;
    for (; place > 0 && clearance(path, tangent) < clearance(path, path->tangents[place - 1]);
         place--) {
        if (place < CLD__MAX_TANGENTS) {
            path->tangents[place] = path->tangents[place - 1];
        }
    }
    if (place < CLD__MAX_TANGENTS) {
        path->tangents[place] = tangent;
    }
    return cld__spend(walk->work, piece->count + CLD__MAX_TANGENTS);
}

cld_status cld__shot_add_tangents(cld__shot_path *path, const cld_body *body, cld_work *work) {
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    tangent_search search = {{.box = bounds_at(path->from),
                              .limit = cld__shot_padding(path),
                              .work = work,
                              .on_piece = add_tangent},
                             path};
    return cld__query_shape(&search.walk, &fitted.posed);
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
