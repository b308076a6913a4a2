/* Narrow-phase queries on one body or a pair. Boolean results are exact for the transformed
 * coordinates. Labels in results point into the shape, and are NULL where the part has none. */
#ifndef COLLIDE_QUERY_H
#define COLLIDE_QUERY_H

#include <collide/shape.h>

/* Direct tests. A range's ends, and a rectangle's opposite corners, come in either order. */
CLD_API bool cld_range_contains(double end1, double end2, double value);
CLD_API bool cld_ranges_overlap(double a1, double a2, double b1, double b2);
CLD_API bool cld_rect_contains(cld_vec corner1, cld_vec corner2, cld_vec point);
CLD_API bool cld_rects_overlap(cld_vec a1, cld_vec a2, cld_vec b1, cld_vec b2);
CLD_API bool cld_circle_contains(cld_circle circle, cld_vec point);
CLD_API bool cld_circles_overlap(cld_circle a, cld_circle b);

/* Whether the gap between the body and the point is at most `margin` (0 or more). */
CLD_API cld_status cld_point_in(const cld_body *body, cld_vec point, double margin, cld_work *work,
                                bool *inside);

/* Whether the gap between the bodies is at most `margin` (0 or more). */
CLD_API cld_status cld_collide(const cld_body *a, const cld_body *b, double margin, cld_work *work,
                               bool *collide);

/* The label of the first labelled part of `b` that lies within `margin` of `a`, or NULL. */
CLD_API cld_status cld_touched_part(const cld_body *a, const cld_body *b, double margin,
                                    cld_work *work, const char **part);

typedef struct cld_gap {
    double distance;    /* 0 exactly when they touch or overlap */
    cld_vec on_a, on_b; /* the closest points; one point in both when `distance` is 0 */
    const char *part_a, *part_b;
    const char *data_a, *data_b; /* of those parts, or NULL */
} cld_gap;

CLD_API cld_status cld_distance(const cld_body *a, const cld_body *b, cld_work *work, cld_gap *gap);

typedef struct cld_contact {
    /* For convex bodies, `normal` times `depth` is the minimum translation of b that leaves them
     * just touching. Otherwise they describe the deepest contact: move b, and query again. */
    double depth;
    cld_vec normal;
    cld_vec point; /* in both */
    const char *part_a, *part_b;
} cld_contact;

/* Gives CLD_NOT_FOUND when the bodies are apart. */
CLD_API cld_status cld_penetration(const cld_body *a, const cld_body *b, cld_work *work,
                                   cld_contact *contact);

/* The result of a raycast or shape cast. */
typedef struct cld_impact {
    bool hit;    /* if false, the other fields are meaningless */
    bool inside; /* it started inside the body, and `t` is 0 */
    double t;    /* the time of impact, as a fraction of the path from 0 to 1 */
    cld_vec point;
    cld_vec normal; /* the unit normal of what was hit, facing the mover */
    const char *part;
    const char *data; /* of that part, or NULL */
} cld_impact;

/* A ray that grazes the body hits it. Impacts after `max_t` are ignored. */
CLD_API cld_status cld_raycast(const cld_body *body, cld_vec from, cld_vec to, double max_t,
                               cld_work *work, cld_impact *impact);

typedef enum cld_stop {
    /* Stops only where the mover would enter the body or pass through it. Sliding along it, leaving
     * it, ending in contact, and starting with an overlap within rounding error are not hits. */
    CLD_STOP_AT_ENTRY,
    CLD_STOP_AT_TOUCH, /* at any contact, as a ray does */
} cld_stop;

/* A shape cast: translates `mover` by `by`, without rotation, against `body`. */
CLD_API cld_status cld_sweep(const cld_body *mover, cld_vec by, const cld_body *body, cld_stop stop,
                             double max_t, cld_work *work, cld_impact *impact);

/* Whether the line between two points enters or crosses the body. Touching it doesn't block, but
 * running along a seam inside it does. */
CLD_API cld_status cld_blocks_sight(const cld_body *body, cld_vec from, cld_vec to, cld_work *work,
                                    bool *blocks);

/* Whether the line passes between bodies that touch each other, along a seam or through a joint. It
 * only grazes each body, but together they block it. */
CLD_API cld_status cld_seam_blocks_sight(const cld_body *bodies, size_t count, cld_vec from,
                                         cld_vec to, cld_work *work, bool *blocks);

/* How deep a line of sight can enter the body and still count as only touching it. */
CLD_API double cld_sight_tolerance(const cld_body *body, cld_vec from);

/* The directions within `spread` radians (0 or more) either side of `angle`. */
typedef struct cld_cone {
    double angle, spread;
} cld_cone;

/* The closest point of the body (b) to `point` (a). With a `cone`, which has its apex at `point`
 * and may be NULL, only what lies inside the cone counts, and CLD_NOT_FOUND means nothing does. */
CLD_API cld_status cld_closest_point(const cld_body *body, cld_vec point, const cld_cone *cone,
                                     cld_work *work, cld_gap *gap);

#endif
