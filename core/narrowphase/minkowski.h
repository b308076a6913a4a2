/* The explicit Minkowski difference a - b of two convex shapes: the translations of b that make it
 * touch a. Penetration, distance and shape casts all reduce to a point or ray query against it. */
#ifndef CORE_NARROWPHASE_MINKOWSKI_H
#define CORE_NARROWPHASE_MINKOWSKI_H

#include "core/geometry/shape_query.h"

#include <collide/query.h>

/* An edge of a, an opposite edge of b, or both when they are parallel. */
typedef struct cld__face {
    cld_vec on_a;   /* the vertex of a where it starts */
    cld_vec normal; /* unit, outwards */
    double length;
    double length_on_a;
} cld__face;

typedef struct cld__minkowski {
    cld_vec *vertices; /* counter-clockwise; face i starts at vertex i */
    cld__face *faces;  /* a single vertex has one, of no length */
    size_t count;
    double radius; /* the sum of both radii, which inflates the polygon */
    double radius_a;
} cld__minkowski;

typedef struct cld__minkowski_room {
    cld_vec vertices[2 * MAX_PIECE_POINTS];
    cld__face faces[2 * MAX_PIECE_POINTS];
} cld__minkowski_room;

/* Merges two hulls' edges, in linear time, into the arrays of `minkowski`, which have room for
 * both. */
void cld__subtract_hulls(const cld_vec *a, size_t count_a, const cld_vec *b, size_t count_b,
                         cld__minkowski *minkowski);
cld_status cld__subtract_pieces(const cld__convex_piece *a, const cld__convex_piece *b,
                                cld_work *work, cld__minkowski_room *room,
                                cld__minkowski *minkowski);

/* The closest point on the inflated boundary. */
typedef struct cld__closest_feature {
    double distance; /* from the query point; negative inside */
    cld_vec normal;
    cld_vec on_a; /* the contact point on a; the midpoint for an edge-edge contact */
} cld__closest_feature;

cld__closest_feature cld__find_closest_feature(const cld__minkowski *minkowski, cld_vec point);

static inline cld_gap gap_at_feature(cld__closest_feature feature, const cld_part *a,
                                     const cld_part *b) {
    cld_vec on_b = vec_mul_add(feature.on_a, feature.normal, feature.distance);
    return (cld_gap){feature.distance, feature.on_a, on_b, a->label, b->label, a->data, b->data};
}

/* The contact point on a's surface for the position `along` a face. */
static inline cld_vec face_contact(const cld__face *face, double along, double radius_a) {
    double first = max_d(along - (face->length - face->length_on_a), 0);
    double last = min_d(along, face->length_on_a);
    cld_vec core = vec_mul_add(face->on_a, vec_left(face->normal), (first + last) / 2);
    return vec_mul_add(core, face->normal, radius_a);
}

/* The signed distance from a face's line, ignoring the radius. */
static inline double face_offset(const cld__minkowski *minkowski, size_t face, cld_vec point) {
    return vec_dot(minkowski->faces[face].normal, vec_sub(point, minkowski->vertices[face]));
}

/* The point's coordinate along a face, from its start. */
static inline double face_along(const cld__minkowski *minkowski, size_t face, cld_vec point) {
    return vec_cross(minkowski->faces[face].normal, vec_sub(point, minkowski->vertices[face]));
}

#endif
