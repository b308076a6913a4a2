/* The Minkowski difference a - b of two convex shapes: the moves of b that make it meet a. Depth,
 * distance and sweeps are all questions about one point or segment against it. */
#ifndef CORE_NARROWPHASE_MINKOWSKI_H
#define CORE_NARROWPHASE_MINKOWSKI_H

#include "core/geometry/shape_query.h"

/* A side of a, an opposite side of b, or both when they are parallel. */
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
    double radius; /* of both; it rounds the polygon of the vertices */
    double radius_a;
} cld__minkowski;

typedef struct cld__minkowski_room {
    cld_vec vertices[2 * MAX_PIECE_POINTS];
    cld__face faces[2 * MAX_PIECE_POINTS];
} cld__minkowski_room;

/* Merges two hulls, in linear time, into the lists of `minkowski`. They have room for both. */
void cld__subtract_hulls(const cld_vec *a, size_t count_a, const cld_vec *b, size_t count_b,
                         cld__minkowski *minkowski);
cld_status cld__subtract_pieces(const cld__convex_piece *a, const cld__convex_piece *b,
                                cld_work *work, cld__minkowski_room *room,
                                cld__minkowski *minkowski);

/* A place on the rounded boundary. */
typedef struct cld__closest_feature {
    double distance; /* from the point that was asked about; negative when that is inside */
    cld_vec normal;
    cld_vec on_a; /* where b would touch a; the middle, where two sides lie against each other */
} cld__closest_feature;

cld__closest_feature cld__find_closest_feature(const cld__minkowski *minkowski, cld_vec point);

/* The point of a's surface that b touches at `along` from the start of a face. */
cld_vec cld__face_contact(const cld__minkowski *minkowski, size_t face, double along,
                          cld_vec normal);

/* How far the point is outside the line of a face, before rounding by the radius. */
static inline double face_offset(const cld__minkowski *minkowski, size_t face, cld_vec point) {
    return vec_dot(minkowski->faces[face].normal, vec_sub(point, minkowski->vertices[face]));
}

/* How far along the line of a face the point is. */
static inline double face_along(const cld__minkowski *minkowski, size_t face, cld_vec point) {
    return vec_cross(minkowski->faces[face].normal, vec_sub(point, minkowski->vertices[face]));
}

#endif
