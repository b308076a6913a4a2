/* Each pair of pieces offers its own depth and normal, and the deepest that lies on the true
 * surface of both bodies is taken. Where the deepest overlap is at a seam or in a fill, the nearest
 * way out stands in for it. */
#include "core/narrowphase/penetration_concave.h"

#include "core/narrowphase/closest_point.h"
#include "core/narrowphase/minkowski.h"
#include "core/narrowphase/surface.h"

typedef struct contact_search {
    cld__pair_query pairing;
    const cld__posed_shape *a, *b;
    double size; /* for tolerances */
    bool touched, found;
    cld_contact best;    /* if `found`; else some contact of the deepest pair */
    double deepest;      /* of any pair, on the surface or not, less the noise */
    double deepest_skin; /* that pair's */
} contact_search;

/* A pair of pieces, and what is worked out for it once. */
typedef struct piece_pair {
    const cld__convex_piece *a, *b;
    cld__minkowski minkowski;
    cld__tolerance tolerance;
} piece_pair;

/* A move of b that leaves two pieces touching at `on_a`, with this normal. */
typedef struct way_out {
    cld_vec on_a, normal;
    cld_vec direction;
    double depth;
} way_out;

static cld_status is_on_surface(const contact_search *self, const way_out *way,
                                cld__tolerance tolerance, bool *exposed) {
    cld_work *work = self->pairing.work;
    *exposed = true;
    if (!posed_is_single_convex(self->a)) {
        CLD_TRY(cld__is_exposed(self->a, way->on_a, way->normal, tolerance, work, exposed));
    }
    if (*exposed && !posed_is_single_convex(self->b)) {
        CLD_TRY(cld__is_exposed(self->b, vec_mul_add(way->on_a, way->direction, -way->depth),
                                vec_negate(way->normal), tolerance, work, exposed));
    }
    return CLD_OK;
}

static void take_way(contact_search *self, const way_out *way, const char *part_a,
                     const char *part_b) {
    self->best.depth = way->depth;
    self->best.normal = way->direction;
    self->best.part_a = part_a;
    self->best.part_b = part_b;
}

static cld_status offer(contact_search *self, const piece_pair *pair, way_out way, bool *taken) {
    CLD_TRY(is_on_surface(self, &way, pair->tolerance, taken));
    if (*taken) {
        self->found = true;
        take_way(self, &way, pair->a->posed->source->label, pair->b->posed->source->label);
    }
    return CLD_OK;
}

static way_out way_by_foot(cld__closest_feature feature) {
    return (way_out){feature.on_a, feature.normal, feature.normal, max_d(-feature.distance, 0)};
}

/* The shortest move onto a face, staying a little clear of its ends, where the next wall may be. */
static way_out way_by_face(const piece_pair *pair, size_t face) {
    const cld__minkowski *minkowski = &pair->minkowski;
    cld_vec normal = minkowski->faces[face].normal;
    double length = minkowski->faces[face].length;
    double inset = min_d(4 * pair->tolerance.skin, length / 2);
    double feature = face_along(minkowski, face, ORIGIN);
    double aside = clamp(feature, 0, length) - feature;
    double out = minkowski->radius - face_offset(minkowski, face, ORIGIN);
    cld_vec move = vec_mul_add(vec_scale(normal, out), vec_left(normal), aside);
    way_out way = {
        cld__face_contact(minkowski, face, clamp(feature, inset, length - inset), normal), normal,
        normal, max_d(out, 0)};
    if (out < -pair->tolerance.noise) {
        way.depth = INFINITY; /* that face is a way in */
    } else if (aside != 0) {
        way.direction = vec_unit(move);
        way.depth = vec_length(move);
    }
    return way;
}

static cld_status start_pair(const contact_search *self, const cld__convex_piece *a,
                             const cld__convex_piece *b, cld__minkowski_room *room,
                             piece_pair *pair) {
    *pair = (piece_pair){.a = a, .b = b, .tolerance = tolerance_between(a, b, self->size)};
    return cld__subtract_pieces(a, b, self->pairing.work, room, &pair->minkowski);
}

static cld_status find_deepest(cld__pair_query *pairing, const cld__convex_piece *a,
                               const cld__convex_piece *b) {
    contact_search *self = (contact_search *)pairing;
    cld__minkowski_room room;
    piece_pair pair;
    CLD_TRY(start_pair(self, a, b, &room, &pair));
    cld__closest_feature feature = cld__find_closest_feature(&pair.minkowski, ORIGIN);
    way_out way = way_by_foot(feature);
    double noise = pair.tolerance.noise;
    if (feature.distance > noise || (self->found && way.depth <= self->best.depth)) {
        return CLD_OK;
    }
    if (!self->touched || way.depth - noise > self->deepest) {
        self->deepest = way.depth - noise;
        self->deepest_skin = pair.tolerance.skin;
        if (!self->found) {
            take_way(self, &way, a->posed->source->label, b->posed->source->label);
        }
    }
    self->touched = true;
    bool taken = false;
    CLD_TRY(offer(self, &pair, way, &taken));
    for (size_t i = 0; i < pair.minkowski.count && !taken; i++) {
        way_out other = way_by_face(&pair, i);
        if (other.depth <= way.depth + noise) {
            CLD_TRY(offer(self, &pair, other, &taken));
        }
    }
    return CLD_OK;
}

/* No move shorter than the deepest overlap frees b, so the way out is the shortest of the rest. */
static cld_status find_way_out(cld__pair_query *pairing, const cld__convex_piece *a,
                               const cld__convex_piece *b) {
    contact_search *self = (contact_search *)pairing;
    cld__minkowski_room room;
    piece_pair pair;
    CLD_TRY(start_pair(self, a, b, &room, &pair));
    for (size_t i = 0; i <= pair.minkowski.count; i++) {
        way_out way = i < pair.minkowski.count
                          ? way_by_face(&pair, i)
                          : way_by_foot(cld__find_closest_feature(&pair.minkowski, ORIGIN));
        bool taken = false;
        if (way.depth > self->deepest && way.depth < pairing->limit) {
            CLD_TRY(offer(self, &pair, way, &taken));
        }
        pairing->limit = taken ? way.depth : pairing->limit;
    }
    return CLD_OK;
}

/* Where two outlines cross, their short edges say little of how far the bodies overlap. The depth
 * of each vertex in the other's fill says more. */
typedef struct vertex_search {
    cld__shape_query walk;
    contact_search *contacts;
    const cld__posed_shape *fill;
    bool fill_is_a;
} vertex_search;

static cld_status offer_vertex(vertex_search *self, const cld__convex_piece *edge, cld_vec vertex) {
    contact_search *contacts = self->contacts;
    const cld__shape_query *walk = &self->walk;
    bool inside = false;
    CLD_TRY(cld__interior_contains(self->fill, vertex, walk->work, &inside));
    if (!inside) {
        return CLD_OK;
    }
    cld_gap gap;
    CLD_TRY(cld__closest_edge(self->fill, vertex, NULL, walk->work, &gap));
    cld__tolerance tolerance =
        tolerance_for(piece_magnitude(edge), vec_norm1(gap.on_b), contacts->size);
    if (gap.distance <= (contacts->found ? contacts->best.depth : 0) + tolerance.skin) {
        return CLD_OK;
    }
    cld_vec outwards = vec_unit(vec_sub(gap.on_b, vertex));
    const cld__posed_shape *body = self->fill_is_a ? contacts->a : contacts->b;
    bool exposed = true;
    if (posed_is_composite(body)) {
        CLD_TRY(cld__is_exposed(body, gap.on_b, outwards, tolerance, walk->work, &exposed));
    }
    if (exposed && (posed_is_single_convex(edge->posed) || !contacts->touched)) {
        /* Here it only sets a least depth, and only if the contacts fall far short of it. */
        bool far_short = gap.distance > 2 * contacts->best.depth;
        contacts->deepest = max_d(contacts->deepest, far_short ? gap.distance - tolerance.skin : 0);
    } else if (exposed) {
        way_out way = {.direction = self->fill_is_a ? outwards : vec_negate(outwards),
                       .depth = gap.distance};
        contacts->found = true;
        take_way(contacts, &way, (self->fill_is_a ? self->fill : edge->posed)->source->label,
                 (self->fill_is_a ? edge->posed : self->fill)->source->label);
    }
    return CLD_OK;
}

static cld_status offer_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    /* An edge of a ring leaves its end to the next. */
    size_t count = posed_has_interior(piece->posed) ? 1 : piece->count;
    for (size_t i = 0; i < count; i++) {
        CLD_TRY(offer_vertex((vertex_search *)walk, piece, piece->points[i]));
    }
    return CLD_OK;
}

static cld_status offer_vertices(cld__pair_query *pairing, const cld__posed_shape *a,
                                 const cld__posed_shape *b) {
    for (int side = 0; side < 2; side++) {
        const cld__posed_shape *fill = side == 0 ? a : b;
        const cld__posed_shape *other = side == 0 ? b : a;
        vertex_search search = {
            {.box = fill->bounds, .work = pairing->work, .on_piece = offer_piece},
            (contact_search *)pairing,
            fill,
            side == 0};
        if (posed_has_interior(fill)) {
            CLD_TRY(cld__query_pieces(&search.walk, other));
        }
    }
    return CLD_OK;
}

/* Whether the contacts on the surface leave some deeper overlap unexplained. */
static cld_status needs_way_out(contact_search *self, bool *needed) {
    cld_work *work = self->pairing.work;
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

/* Looks twice as far each time, since a search with no limit gets lost among buried parts. */
static cld_status search_outwards(contact_search *self) {
    enum { MOST_DOUBLINGS = 24 };
    double farthest = 2 * (posed_size(self->a) + posed_size(self->b));
    double reach = max_d(max_d(self->size, 2 * self->deepest), ldexp(farthest, -MOST_DOUBLINGS));
    for (;;) {
        self->pairing = (cld__pair_query){
            .limit = reach, .work = self->pairing.work, .on_pieces = find_way_out};
        CLD_TRY(cld__query_pairs(&self->pairing, self->a, self->b));
        if (self->pairing.limit < reach || reach >= farthest) {
            return CLD_OK;
        }
        reach *= 2;
    }
}

cld_status cld__deepest_contact(const cld__posed_shape *a, const cld__posed_shape *b,
                                cld_work *work, cld_contact *contact, double *least) {
    contact_search search = {.pairing = {.work = work, .on_pieces = find_deepest},
                             .a = a,
                             .b = b,
                             .size = min_d(posed_size(a), posed_size(b)),
                             .best = *contact};
    CLD_TRY(cld__query_pairs(&search.pairing, a, b));
    search.pairing = (cld__pair_query){.work = work, .on_shapes = offer_vertices};
    CLD_TRY(cld__query_pairs(&search.pairing, a, b));
    bool needed = false;
    CLD_TRY(needs_way_out(&search, &needed));
    if (needed) {
        CLD_TRY(search_outwards(&search));
    }
    *contact = search.best;
    *least = needed ? search.deepest : search.best.depth;
    return CLD_OK;
}
