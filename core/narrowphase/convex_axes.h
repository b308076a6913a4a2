/* The faces of the Minkowski difference of two small convex shapes, without building it.
 *
 * Each edge of either shape is a separating axis, and gives one face. A SIMD pass over the axes
 * picks a face, and only that face is then built, in world space. */
#ifndef CORE_NARROWPHASE_CONVEX_AXES_H
#define CORE_NARROWPHASE_CONVEX_AXES_H

#include "core/narrowphase/minkowski.h"
#include "core/narrowphase/separating_axis.h"

/* The number of distinct vertices of a point, circle, segment, capsule, or strictly convex polygon
 * of up to AXIS_LANES sides. 0 for any other shape. */
static inline int convex_vertex_count(const cld__posed_shape *posed) {
    if (posed->sides != 0) {
        return sides_fit_lanes(posed->sides) ? abs(posed->sides) : 0;
    }
    if (posed->count > 2 || !posed_is_single_convex(posed)) {
        return 0;
    }
    return vec_equal(posed->points[0], posed->points[posed->count - 1]) ? 1 : 2;
}

/* Bounds the error of every separation that is computed for the pair. A world-space vertex is
 * within `pad` of its exact image. Moving one shape into the other's local space costs both pads
 * again, and the dot products and the normalization cost less than that. */
static inline double convex_error(const cld__posed_shape *a, const cld__posed_shape *b) {
    return 4 * (a->pad + b->pad);
}

/* An axis is an edge of a, or AXIS_LANES plus an edge of b. */
typedef struct cld__axes {
    /* The greatest separation on any axis, ignoring the radii. Negative if they overlap, and 0 for
     * two points, which have no axes. */
    double separation;
    int nearest;                        /* that axis */
    double separations[2 * AXIS_LANES]; /* on each axis that exists */
    /* Cyrus-Beck clipping: the fractions of b's translation between which every separation is below
     * the given offset. The interval is empty if `enter` is the greater. */
    double enter, leave;
    int entered; /* the axis that gives `enter` */
} cld__axes;

void cld__scan_axes(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec by, double offset,
                    cld__axes *axes);
/* The same without AVX2, on any processor. It gives the same bytes. */
void cld__scan_axes_portable(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec by,
                             double offset, cld__axes *axes);

/* One face of the difference, with its two ends. */
typedef struct cld__axis_face {
    cld__face face;
    cld_vec start, end;
    cld_vec end_on_a; /* the vertex of a at `end` */
} cld__axis_face;

void cld__face_of_axis(const cld__posed_shape *a, const cld__posed_shape *b, int axis,
                       cld__axis_face *face);

/* Whether a vertex of the difference is extreme along a unit direction, to within convex_error. */
bool cld__is_support(const cld__posed_shape *a, const cld__posed_shape *b, cld_vec vertex,
                     cld_vec direction);

#endif
