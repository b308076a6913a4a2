/* One mover's configuration space: a cache of the obstacles around it. One broad-phase query fills
 * it for a whole ordinary move, and a query that leaves the cached region fills it again. */
#ifndef CORE_MOVER_SPACE_H
#define CORE_MOVER_SPACE_H

#include "core/mover/obstacle.h"
#include "core/query/filter.h"
#include "core/world/rewind.h"

#include <stdalign.h>

/* The most that rounding to three decimals moves a point. */
#define DECIMAL_ROUNDING 0.00075

/* Enough for about 20 obstacles, so that an ordinary move allocates nothing. */
enum { SPACE_INLINE_BYTES = 16384 };

/* A convex piece of the mover, placed at the origin. */
typedef struct cld__mover_piece {
    struct cld__mover_piece *next;
    cld_bounds bounds;
    cld_vec center;
    double radius;
    double width; /* between half its least width and all of it */
    bool is_edge; /* of a polygon */
    size_t count;
    cld_vec hull[];
} cld__mover_piece;

/* A polygon that comes as edges, so that something wholly inside it is in no obstacle. */
typedef struct cld__interior {
    struct cld__interior *next;
    const char *name; /* of its collider; NULL for the mover's */
    cld__posed_shape posed;
} cld__interior;

typedef struct cld__space {
    /* What blocks. Call cld__space_forget after changing any of these. */
    cld__time_slice slice;
    const cld__filter *filter;
    const char *self, *carrier;                         /* names that don't block, or NULL */
    bool (*passes)(const void *user, const char *name); /* unless NULL, gives more of them */
    const void *passes_user;
    bool drop;      /* one-way things don't block */
    double squeeze; /* an overlap of up to this counts as touching */
    /* Unless NULL, a one-way thing catches a mover that it has risen into since then. */
    const cld__time_slice *last_tick;

    cld__mover_piece *pieces;
    size_t piece_count;
    cld__interior *own_interiors;
    cld_bounds bounds; /* of the mover at the origin */
    double size, diameter;
    double slop;      /* how far rounding between steps may have moved the mover */
    cld_bounds reach; /* around a query, what else to cache for the queries that may follow */

    cld__obstacle *obstacles;
    cld__interior *interiors;
    size_t face_count;
    cld_bounds cached; /* the positions for which these are complete */
    cld_vec point;     /* at which the obstacles were probed, if `probed` */
    bool probed;

    cld_work *work;
    /* A bump allocator. Obstacles stay valid until the space is closed. */
    char *free, *end;
    struct cld__space_block *blocks;
    alignas(double) char first_block[SPACE_INLINE_BYTES];
} cld__space;

/* Sets all but `slice`, `filter` and `self`. Close it whatever the status. */
cld_status cld__space_open(cld__space *space, const cld_body *mover, cld_work *work);
void cld__space_close(cld__space *space);

static inline void cld__space_forget(cld__space *space) {
    space->cached = bounds_none();
}

/* How far the mover reaches from its position along a unit direction. */
double cld__mover_extent(const cld__space *space, cld_vec direction);

/* Probes every obstacle at `point`, having cached all those within `radius` of it. */
cld_status cld__space_probe(cld__space *space, cld_vec point, double radius);

/* Whether the obstacles that touch the probed point let the mover go `by` from there. */
bool cld__space_allows(const cld__space *space, cld_vec by);

/* Whether a normal of a probed obstacle is on the outer surface, rather than on a face that a
 * neighbour buries. */
bool cld__space_exposes(const cld__space *space, const cld__obstacle *obstacle, size_t which);

/* Moves `*point` by `by`, or until it would enter an obstacle. `*t` is the fraction travelled. */
cld_status cld__space_cast(cld__space *space, cld_vec *point, cld_vec by, double *t);

/* How far a point that is fixed to a body moves as the body goes from one pose to another. */
cld_vec cld__displacement(const cld_body *from, const cld_body *to, cld_vec point);

/* Whether the mover, at `point`, has a piece deep inside that interior of a blocker. */
cld_status cld__space_is_inside(const cld__space *space, const cld__interior *interior,
                                cld_vec point, bool *inside);
/* Whether the mover, at `point`, has that obstacle's blocker deep inside itself. */
cld_status cld__space_encloses(const cld__space *space, const cld__obstacle *obstacle,
                               cld_vec point, bool *encloses);

#endif
