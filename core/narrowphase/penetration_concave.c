/* Each pair of convex pieces gives a candidate contact, and the deepest one on the exposed surface
 * of both bodies wins. If the deepest overlap is at a seam or in a polygon's interior, the shortest
 * translation that brings a piece to the surface is used instead. */
#include "core/narrowphase/penetration_concave.h"

#include "core/narrowphase/closest_point.h"
#include "core/narrowphase/minkowski.h"
#include "core/seam/outer_surface.h"

typedef struct contact_search {
    cld__pair_query pairs;
    const cld__posed_shape *a, *b;
    double size; /* for tolerances */
    bool touched, found;
    cld_contact best;    /* if `found`; else some contact of the deepest pair */
    double deepest;      /* of any pair, on the surface or not, less the noise */
    double deepest_skin; /* that pair's */
} contact_search;

/* A pair of pieces with their Minkowski difference and tolerance. */
typedef struct piece_pair {
    const cld__convex_piece *a, *b;
    cld__minkowski minkowski;
    cld__tolerance tolerance;
} piece_pair;

/* A translation of b that leaves two pieces touching at `on_a`, with this normal. */
typedef struct separation {
    cld_vec on_a, normal;
    cld_vec direction;
    double depth;
} separation;

static cld_status is_on_surface(const contact_search *self, const separation *candidate,
                                cld__tolerance tolerance, bool *exposed) {
    cld_work *work = self->pairs.work;
    *exposed = true;
    if (!posed_is_single_convex(self->a)) {
        CLD_TRY(
            cld__is_exposed(self->a, candidate->on_a, candidate->normal, tolerance, work, exposed));
    }
    if (*exposed && !posed_is_single_convex(self->b)) {
        CLD_TRY(cld__is_exposed(
            self->b, vec_mul_add(candidate->on_a, candidate->direction, -candidate->depth),
            vec_negate(candidate->normal), tolerance, work, exposed));
    }
    return CLD_OK;
}

static void set_best(contact_search *self, const separation *candidate, const char *part_a,
                     const char *part_b) {
    self->best.depth = candidate->depth;
    self->best.normal = candidate->direction;
    self->best.part_a = part_a;
    self->best.part_b = part_b;
}

static cld_status offer(contact_search *self, const piece_pair *pair, separation candidate,
                        bool *taken) {
    CLD_TRY(is_on_surface(self, &candidate, pair->tolerance, taken));
    if (*taken) {
        self->found = true;
        set_best(self, &candidate, pair->a->posed->source->label, pair->b->posed->source->label);
    }
    return CLD_OK;
}

static separation separation_by_feature(cld__closest_feature feature) {
    return (separation){feature.on_a, feature.normal, feature.normal, max_d(-feature.distance, 0)};
}

/* The shortest translation onto a face. The contact point is inset from the face's ends, where
 * another wall may begin. */
static separation separation_by_face(const piece_pair *pair, size_t face) {
    const cld__minkowski *minkowski = &pair->minkowski;
    cld_vec normal = minkowski->faces[face].normal;
    double length = minkowski->faces[face].length;
    double inset = min_d(4 * pair->tolerance.skin, length / 2);
    double feature = face_along(minkowski, face, ORIGIN);
    double aside = clamp(feature, 0, length) - feature;
    double out = minkowski->radius - face_offset(minkowski, face, ORIGIN);
    cld_vec move = vec_mul_add(vec_scale(normal, out), vec_left(normal), aside);
    separation candidate = {face_contact(&minkowski->faces[face],
                                         clamp(feature, inset, length - inset),
                                         minkowski->radius_a),
                            normal, normal, max_d(out, 0)};
    if (out < -pair->tolerance.noise) {
        candidate.depth = INFINITY; /* the pieces are already apart along this normal */
    } else if (aside != 0) {
        candidate.direction = vec_unit(move);
        candidate.depth = vec_length(move);
    }
    return candidate;
}

static cld_status start_pair(const contact_search *self, const cld__convex_piece *a,
                             const cld__convex_piece *b, cld__minkowski_room *room,
                             piece_pair *pair) {
    *pair = (piece_pair){.a = a, .b = b, .tolerance = tolerance_between(a, b, self->size)};
    return cld__subtract_pieces(a, b, self->pairs.work, room, &pair->minkowski);
}

static cld_status find_deepest(cld__pair_query *pairs, const cld__convex_piece *a,
                               const cld__convex_piece *b) {
    contact_search *self = (contact_search *)pairs;
    cld__minkowski_room room;
    piece_pair pair;
    CLD_TRY(start_pair(self, a, b, &room, &pair));
    cld__closest_feature feature = cld__find_closest_feature(&pair.minkowski, ORIGIN);
    separation candidate = separation_by_feature(feature);
    double noise = pair.tolerance.noise;
    if (feature.distance > noise || (self->found && candidate.depth <= self->best.depth)) {
        return CLD_OK;
    }
    if (!self->touched || candidate.depth - noise > self->deepest) {
        self->deepest = candidate.depth - noise;
        self->deepest_skin = pair.tolerance.skin;
        if (!self->found) {
            set_best(self, &candidate, a->posed->source->label, b->posed->source->label);
        }
    }
    self->touched = true;
    bool taken = false;
    CLD_TRY(offer(self, &pair, candidate, &taken));
    for (size_t i = 0; i < pair.minkowski.count && !taken; i++) {
        separation other = separation_by_face(&pair, i);
        if (other.depth <= candidate.depth + noise) {
            CLD_TRY(offer(self, &pair, other, &taken));
        }
    }
    return CLD_OK;
}

/* No translation shorter than the deepest overlap separates the bodies, so this finds the shortest
 * of the longer ones. */
static cld_status find_separation(cld__pair_query *pairs, const cld__convex_piece *a,
                                  const cld__convex_piece *b) {
    contact_search *self = (contact_search *)pairs;
    cld__minkowski_room room;
    piece_pair pair;
    CLD_TRY(start_pair(self, a, b, &room, &pair));
    for (size_t i = 0; i <= pair.minkowski.count; i++) {
        separation candidate =
            i < pair.minkowski.count
                ? separation_by_face(&pair, i)
                : separation_by_feature(cld__find_closest_feature(&pair.minkowski, ORIGIN));
        bool taken = false;
        if (candidate.depth > self->deepest && candidate.depth < pairs->limit) {
            CLD_TRY(offer(self, &pair, candidate, &taken));
        }
        pairs->limit = taken ? candidate.depth : pairs->limit;
    }
    return CLD_OK;
}

/* Where two outlines cross, their short edges underestimate the overlap. The depth of each vertex
 * inside the other polygon is a better measure. */
typedef struct vertex_search {
    cld__shape_query query;
    contact_search *contacts;
    const cld__posed_shape *polygon;
    bool polygon_is_a;
} vertex_search;

static cld_status offer_vertex(vertex_search *self, const cld__convex_piece *edge, cld_vec vertex) {
    contact_search *contacts = self->contacts;
    const cld__shape_query *query = &self->query;
    bool inside = false;
    CLD_TRY(cld__interior_contains(self->polygon, vertex, query->work, &inside));
    if (!inside) {
        return CLD_OK;
    }
    cld_gap gap;
    CLD_TRY(cld__closest_edge(self->polygon, vertex, NULL, query->work, &gap));
    cld__tolerance tolerance =
        tolerance_for(piece_magnitude(edge), vec_norm1(gap.on_b), contacts->size);
    if (gap.distance <= (contacts->found ? contacts->best.depth : 0) + tolerance.skin) {
        return CLD_OK;
    }
    cld_vec outwards = vec_unit(vec_sub(gap.on_b, vertex));
    const cld__posed_shape *body = self->polygon_is_a ? contacts->a : contacts->b;
    bool exposed = true;
    if (posed_is_composite(body)) {
        CLD_TRY(cld__is_exposed(body, gap.on_b, outwards, tolerance, query->work, &exposed));
    }
    if (exposed && (posed_is_single_convex(edge->posed) || !contacts->touched)) {
        /* Only raises the lower bound, and only if the contacts are much shallower. */
        bool far_short = gap.distance > 2 * contacts->best.depth;
        contacts->deepest = max_d(contacts->deepest, far_short ? gap.distance - tolerance.skin : 0);
    } else if (exposed) {
        separation candidate = {.direction = self->polygon_is_a ? outwards : vec_negate(outwards),
                                .depth = gap.distance};
        contacts->found = true;
        set_best(contacts, &candidate,
                 (self->polygon_is_a ? self->polygon : edge->posed)->source->label,
                 (self->polygon_is_a ? edge->posed : self->polygon)->source->label);
    }
    return CLD_OK;
}

static cld_status offer_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    /* A ring's edge ends where the next begins, so test only its start. */
    size_t count = posed_has_interior(piece->posed) ? 1 : piece->count;
    for (size_t i = 0; i < count; i++) {
        CLD_TRY(offer_vertex((vertex_search *)query, piece, piece->points[i]));
    }
    return CLD_OK;
}

static cld_status offer_vertices(cld__pair_query *pairs, const cld__posed_shape *a,
                                 const cld__posed_shape *b) {
    for (int side = 0; side < 2; side++) {
        const cld__posed_shape *polygon = side == 0 ? a : b;
        const cld__posed_shape *other = side == 0 ? b : a;
        vertex_search search = {
            {.box = polygon->bounds, .work = pairs->work, .on_piece = offer_piece},
            (contact_search *)pairs,
            polygon,
            side == 0};
        if (posed_has_interior(polygon)) {
            CLD_TRY(cld__query_pieces(&search.query, other));
        }
    }
    return CLD_OK;
}

/* Whether some overlap is deeper than every contact on the surface. */
static cld_status needs_separation(contact_search *self, bool *needed) {
    cld_work *work = self->pairs.work;
    double depth = self->found ? self->best.depth : 0;
    *needed = !self->touched || self->deepest > depth + self->deepest_skin;
    if (*needed || depth > self->deepest_skin) {
        return CLD_OK;
    }
    CLD_TRY(cld__interiors_overlap(self->a, self->b, self->size, work, needed));
    for (int side = 0; side < 2 && !*needed && !self->found; side++) {
        const cld__posed_shape *body = side == 0 ? self->a : self->b;
        if (posed_is_composite(body)) {
            CLD_TRY(cld__is_buried(body, self->best.point, self->deepest_skin, work, needed));
        }
    }
    self->deepest = self->deepest_skin;
    return CLD_OK;
}

/* Doubles the search radius each round, since an unbounded search would visit every buried part. */
static cld_status search_outwards(contact_search *self) {
    enum { MOST_DOUBLINGS = 24 };
    double farthest = 2 * (posed_size(self->a) + posed_size(self->b));
    double reach = max_d(max_d(self->size, 2 * self->deepest), ldexp(farthest, -MOST_DOUBLINGS));
    for (;;) {
        self->pairs = (cld__pair_query){
            .limit = reach, .work = self->pairs.work, .on_pieces = find_separation};
        CLD_TRY(cld__query_pairs(&self->pairs, self->a, self->b));
        if (self->pairs.limit < reach || reach >= farthest) {
            return CLD_OK;
        }
        reach *= 2;
    }
}

cld_status cld__deepest_contact(const cld__posed_shape *a, const cld__posed_shape *b,
                                cld_work *work, cld_contact *contact, double *least) {
    contact_search search = {.pairs = {.work = work, .on_pieces = find_deepest},
                             .a = a,
                             .b = b,
                             .size = min_d(posed_size(a), posed_size(b)),
                             .best = *contact};
    CLD_TRY(cld__query_pairs(&search.pairs, a, b));
    search.pairs = (cld__pair_query){.work = work, .on_shapes = offer_vertices};
    CLD_TRY(cld__query_pairs(&search.pairs, a, b));
    bool needed = false;
    CLD_TRY(needs_separation(&search, &needed));
    if (needed) {
        CLD_TRY(search_outwards(&search));
    }
    *contact = search.best;
    *least = needed ? search.deepest : search.best.depth;
    return CLD_OK;
}
