/* Shape casts (translational time of impact). Each pair of convex pieces is a ray cast against
 * their Minkowski difference. shape_cast.c handles differences that have area, and
 * shape_cast_thin.c the degenerate ones. */
#ifndef CORE_NARROWPHASE_SHAPE_CAST_H
#define CORE_NARROWPHASE_SHAPE_CAST_H

#include "core/narrowphase/minkowski.h"
#include "core/seam/outer_surface.h"

typedef struct cld__sweep {
    cld__pair_query pairing; /* a is stationary, and b moves */
    const cld__posed_shape *still, *mover;
    cld_vec ahead; /* the unit direction */
    double length;
    double size; /* the mover's */
    bool sight;  /* a line of sight, whose ends may lie on a surface to within rounding */
    cld_impact impact;
    size_t part;
} cld__sweep;

/* One pair of pieces. */
typedef struct cld__cast_pair {
    const cld__convex_piece *still, *mover;
    cld__minkowski minkowski;
    cld__tolerance tolerance;
    cld__closest_feature start; /* of the difference, before the move */
    double right, left;         /* its extent across the path, with the left positive */
} cld__cast_pair;

/* As cld_sweep, with `decided` as for cld__raycast. */
cld_status cld__shape_cast(const cld_body *mover, cld_vec by, const cld_body *body, cld_stop stop,
                           double max_t, cld_work *work, cld_impact *impact, bool *decided);

/* Keeps the impact if it is the earliest so far. */
void cld__sweep_offer(cld__sweep *sweep, const cld__posed_shape *still, double t, cld_vec normal,
                      cld_vec point);

/* How far a move may go into a surface and still count as parallel to it. */
static inline double sweep_drift(const cld__sweep *sweep, const cld__cast_pair *pair) {
    return min_d(pair->tolerance.noise, sweep->length / 16);
}

/* For a difference of zero thickness that lies across the path. */
cld_status cld__cross_thin(cld__sweep *sweep, const cld__cast_pair *pair);
/* For a difference that the path only grazes. */
cld_status cld__graze(cld__sweep *sweep, const cld__cast_pair *pair);

#endif
