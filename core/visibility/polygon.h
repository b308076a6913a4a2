/* A visibility polygon: the nearest blocker in each direction from an eye, which is the lower
 * envelope of their features in polar form. Blockers may overlap, and come in any order. */
#ifndef CORE_VISIBILITY_POLYGON_H
#define CORE_VISIBILITY_POLYGON_H

#include "core/visibility/feature.h"

typedef struct cld__arcs {
    cld__arc *items; /* none passes +x */
    size_t count, capacity;
} cld__arcs;

/* Appends an arc that doesn't pass +x, or extends the last one if that ends where it begins. */
cld_status cld__arcs_add(cld__arcs *arcs, cld__arc arc, cld_work *work);
/* The measure of their union, in radians. Reorders them. */
double cld__arcs_radians(cld__arcs *arcs);
void cld__arcs_free(cld__arcs *arcs, cld_work *work);

/* The directions from `from` up to the next span's, in which one feature is the nearest. */
typedef struct cld__span {
    double from;
    double far_squared; /* the squared distance of its farther end */
    uint32_t feature;
} cld__span;

/* Starts as zeroes but for `work`. Its memory is reused from one eye to the next. */
typedef struct cld__visibility_polygon {
    cld__span *spans; /* in order, and one more that starts at FULL_TURN */
    size_t span_count, span_capacity;
    cld__feature *features;
    size_t feature_count, feature_capacity;
    cld__arcs scratch;
    cld_work *work;
} cld__visibility_polygon;

/* Makes it the sector of this radius over the arc, which may pass +x. */
cld_status cld__polygon_reset(cld__visibility_polygon *polygon, cld__arc arc, double radius);
cld_status cld__polygon_add_blocker(cld__visibility_polygon *polygon, const cld__feature *blocker);
void cld__polygon_free(cld__visibility_polygon *polygon);

/* The index of the span that holds a direction. */
size_t cld__polygon_span_at(const cld__visibility_polygon *polygon, double angle);

/* Adds the directions in which a target's feature is inside the polygon, by more than `clearance`
 * from any blocker. A negative clearance lets it be that far behind one. */
cld_status cld__polygon_clip(const cld__visibility_polygon *polygon, const cld__feature *target,
                             double clearance, cld__arcs *open);

/* The window at the start of a span: the edge of a shadow, from the corner that casts it to what it
 * falls on, no farther than `range`. Both ends are clear of blockers. False where there is none. */
bool cld__polygon_window(const cld__visibility_polygon *polygon, size_t span, double range,
                         cld_vec ends[2]);

#endif
