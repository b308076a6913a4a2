/* A cache of the blockers' convex pieces, in world space, shared by the viewers of one query. Where
 * viewers see many targets, a scan of it is far cheaper than a trip through the BVHs for each. */
#ifndef CORE_VISIBILITY_OCCLUDERS_H
#define CORE_VISIBILITY_OCCLUDERS_H

#include "core/base/aabbf_lanes.h"
#include "core/query/blockers.h"

enum { MAX_OCCLUDERS = 1024 };

/* The collider that a piece belongs to. */
typedef struct cld__owner {
    uint32_t id;
    const char *target; /* its name, if it is a target too */
} cld__owner;

/* `targets` is NULL if no target can block. */
static inline cld_status cld__owner_of(const cld__candidate *blocker, const cld__filter *targets,
                                       cld__owner *owner) {
    bool is_target = false;
    CLD_TRY(targets != NULL ? cld__filter_test(targets, cld__candidate_def(blocker), &is_target)
                            : CLD_OK);
    *owner = (cld__owner){blocker->id, is_target ? cld__candidate_name(blocker) : NULL};
    return CLD_OK;
}

typedef struct cld__occluder {
    cld_vec center, half; /* of its AABB, padded for rounding and for closing cracks */
    cld__owner owner;
    bool is_interior; /* it stands for the inside of `posed`, and has no piece */
    bool needed;      /* by the current eye's visibility polygon */
    cld__convex_piece piece;
    cld__posed_shape posed;
    cld_vec points[MAX_PIECE_POINTS];
} cld__occluder;

/* Starts as zeroes. */
typedef struct cld__occluders {
    cld__occluder *items;
    size_t count, capacity;
    bool complete; /* for the region that was asked for */

    /* The selection for one eye, and its AABBs relative to that eye. */
    cld_vec eye;
    cld__occluder **selected, **found;
    float *boxes[4];
    size_t selected_count;
} cld__occluders;

/* Gathers the pieces in the region, whatever their owners, unless they are more than `most`. */
cld_status cld__occluders_gather(cld__occluders *cache, const cld__blockers *blockers,
                                 const cld__filter *targets, cld_bounds region, size_t most);
void cld__occluders_free(cld__occluders *cache, cld_work *work);

/* Selects the pieces that can block within a region around the eye. `*usable` is false for an eye
 * in or on a blocker, which the BVHs must deal with. */
cld_status cld__occluders_select(cld__occluders *cache, const cld__blockers *blockers, cld_vec eye,
                                 cld_bounds region, bool *usable);

/* Lists in `found` the selected pieces that may meet a line from the eye to a point of an AABB,
 * which is relative to the eye. Returns how many. */
size_t cld__occluders_between(const cld__occluders *cache, cld_vec center, cld_vec half);

#endif
