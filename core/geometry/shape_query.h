/* Finding the pieces of a figure that matter to a query, through its indexes. */
#ifndef CORE_GEOMETRY_SHAPE_QUERY_H
#define CORE_GEOMETRY_SHAPE_QUERY_H

#include "core/geometry/posed_shape.h"

/* All within `radius` of a posed ring of few points: a whole convex figure, or one edge. Posing
 * can leave the ring a hair from convex. It lasts as long as the visit. */
typedef struct cld__convex_piece {
    const cld_vec *points;
    size_t count;
    double radius;
    cld_bounds bounds;
    const cld__posed_shape *posed; /* never composite */
    size_t edge;                   /* its number, if it is one */
} cld__convex_piece;

/* Poses a whole figure into `room`. */
cld__convex_piece cld__single_piece(const cld__posed_shape *posed, cld_vec room[MAX_PIECE_POINTS]);

static inline size_t piece_edge_count(const cld__convex_piece *piece) {
    return piece->count == 2 ? 1 : piece->count;
}

static inline cld_vec piece_edge_end(const cld__convex_piece *piece, size_t edge) {
    return piece->points[next_around(edge, piece->count)];
}

/* A query puts this first in a struct of its own, which its callbacks cast back to. It visits at
 * least what lies within `limit` of `box`; or, when `moving`, what the box meets within the share
 * `limit` of the way `by`. Nearer things tend to come first. */
typedef struct cld__shape_query cld__shape_query;
struct cld__shape_query {
    cld_bounds box;
    bool moving;
    cld_vec by;
    double limit; /* callbacks may lower it */
    bool done;    /* callbacks may set it */
    /* Gives the points that loose figures stand for, rather than the figures. */
    bool every_point;
    cld_work *work;
    /* Optional. Orders branches by a posed box around them, least first; INFINITY skips one. */
    double (*rank)(cld__shape_query *walk, cld_bounds bounds);
    /* Optional. Takes each figure that is not composite, in place of its pieces. */
    cld_status (*on_shape)(cld__shape_query *walk, const cld__posed_shape *posed);
    cld_status (*on_piece)(cld__shape_query *walk, const cld__convex_piece *piece);
};

cld_status cld__query_shape(cld__shape_query *walk, const cld__posed_shape *posed);
/* For `on_shape`: goes on to the pieces after all. */
cld_status cld__query_pieces(cld__shape_query *walk, const cld__posed_shape *posed);

/* The same for two figures: visits at least the pairs of pieces that are within `limit`; or, when
 * `moving`, that come within `slack` as b moves by that share of `by`. */
typedef struct cld__pair_query cld__pair_query;
struct cld__pair_query {
    bool moving;
    cld_vec by;
    double slack;
    double limit;
    bool done;
    cld_work *work;
    /* One of these is set. */
    cld_status (*on_shapes)(cld__pair_query *pairing, const cld__posed_shape *a,
                            const cld__posed_shape *b);
    cld_status (*on_pieces)(cld__pair_query *pairing, const cld__convex_piece *a,
                            const cld__convex_piece *b);
};

cld_status cld__query_pairs(cld__pair_query *pairing, const cld__posed_shape *a,
                            const cld__posed_shape *b);

#endif
