/* The midphase: traverses a posed shape's BVH to find the convex pieces that a query must test. */
#ifndef CORE_GEOMETRY_SHAPE_QUERY_H
#define CORE_GEOMETRY_SHAPE_QUERY_H

#include "core/geometry/posed_shape.h"

/* A convex piece: the points within `radius` of a small world-space ring, which is a whole convex
 * shape or one edge. Rounding can leave the ring very slightly concave. It is valid only during the
 * callback. */
typedef struct cld__convex_piece {
    const cld_vec *points;
    size_t count;
    double radius;
    cld_bounds bounds;
    const cld__posed_shape *posed; /* never composite */
    size_t edge;                   /* its index, if the piece is an edge */
} cld__convex_piece;

/* Transforms a single convex shape's vertices into `room`. */
cld__convex_piece cld__single_piece(const cld__posed_shape *posed, cld_vec room[MAX_PIECE_POINTS]);

static inline size_t piece_edge_count(const cld__convex_piece *piece) {
    return piece->count == 2 ? 1 : piece->count;
}

static inline cld_vec piece_edge_end(const cld__convex_piece *piece, size_t edge) {
    return piece->points[next_around(edge, piece->count)];
}

/* Callers embed this as the first member of their own struct, and cast back in callbacks. The query
 * visits at least everything within `limit` of `box`; or, when `moving`, everything that the box
 * meets within the fraction `limit` of the translation `by`. Order is roughly nearest first. */
typedef struct cld__shape_query cld__shape_query;
struct cld__shape_query {
    cld_bounds box;
    bool moving;
    cld_vec by;
    double limit; /* callbacks may lower it */
    bool done;    /* callbacks may set it */
    /* Visits the exact points of approximate shapes, instead of the approximations. */
    bool every_point;
    cld_work *work;
    /* Optional. Orders inner BVH nodes by their world AABB, lowest first. INFINITY culls a node. */
    double (*rank)(cld__shape_query *query, cld_bounds bounds);
    /* Optional. Culls a BVH node or leaf by its world AABB, just before it would be visited. */
    bool (*skip)(cld__shape_query *query, cld_bounds bounds);
    /* Optional. Receives each non-composite shape instead of its pieces. */
    cld_status (*on_shape)(cld__shape_query *query, const cld__posed_shape *posed);
    cld_status (*on_piece)(cld__shape_query *query, const cld__convex_piece *piece);
};

cld_status cld__query_shape(cld__shape_query *query, const cld__posed_shape *posed);
/* Visits the pieces of a non-composite shape, for instance from `on_shape`. */
cld_status cld__query_pieces(cld__shape_query *query, const cld__posed_shape *posed);

/* The same for two shapes. Visits at least the pairs of pieces within `limit` of each other; or,
 * when `moving`, those that come within `slack` as b moves by that fraction of `by`. */
typedef struct cld__pair_query cld__pair_query;
struct cld__pair_query {
    bool moving;
    cld_vec by;
    double slack;
    double limit;
    bool done;
    cld_work *work;
    /* One of these is set. */
    cld_status (*on_shapes)(cld__pair_query *pairs, const cld__posed_shape *a,
                            const cld__posed_shape *b);
    cld_status (*on_pieces)(cld__pair_query *pairs, const cld__convex_piece *a,
                            const cld__convex_piece *b);
};

cld_status cld__query_pairs(cld__pair_query *pairs, const cld__posed_shape *a,
                            const cld__posed_shape *b);

#endif
