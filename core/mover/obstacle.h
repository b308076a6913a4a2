/* Configuration-space obstacles. An obstacle is the Minkowski difference of one convex piece of a
 * blocker and one of the mover: the positions at which the two overlap. Among obstacles the mover
 * is a point. Those of neighbouring tiles overlap by the mover's width, so no seam is open. */
#ifndef CORE_MOVER_OBSTACLE_H
#define CORE_MOVER_OBSTACLE_H

#include "core/narrowphase/minkowski.h"

/* Normals whose dot product is above this belong to one surface. */
#define SAME_NORMAL (1 - 1e-8)
/* A one-way surface is solid where its normal is within 60 degrees of the solid side. */
#define ONE_WAY_COSINE 0.499

enum { FAN_SIZE = 3 };

typedef struct cld__obstacle {
    struct cld__obstacle *next;
    cld__minkowski shape;
    cld_bounds bounds; /* grown by the slop */
    double tolerance;  /* half the skin: a smaller gap or overlap is touching */
    const char *name;  /* of its collider; all obstacles of one collider share the pointer */
    const cld_part *part;
    const struct cld__mover_piece *piece; /* of the mover */

    bool one_way;
    cld_vec side; /* the unit direction that the solid side faces */
    /* The most clockwise and counter-clockwise normals of that side, and the side itself. */
    cld_vec fan[FAN_SIZE];
    /* How far this piece of the mover may have sunk along each, with all of the mover still on the
     * solid side. It is negative for a piece that has others below it. */
    double leeway[FAN_SIZE];

    /* Set by cld__obstacle_probe. */
    bool solid;          /* false for a one-way obstacle that lets the mover through */
    double distance;     /* negative inside; INFINITY outside `bounds` or when not solid */
    size_t normal_count; /* two at a sharp vertex */
    cld_vec normals[2];
    size_t faces[2]; /* that they belong to; for a round obstacle, the nearest face */

    bool barrier; /* depenetration must not cross it */
} cld__obstacle;

static inline bool obstacle_is_round(const cld__obstacle *obstacle) {
    return obstacle->shape.radius > 0;
}

static inline bool obstacle_touches(const cld__obstacle *obstacle) {
    return obstacle->distance <= obstacle->tolerance;
}

/* Exact for an axis-aligned line, so that a mover lands on a floor at just its height. */
static inline cld_vec project_on_line(cld_vec point, cld_vec on_line, cld_vec normal) {
    point = vec_mul_add(point, normal, vec_dot(normal, vec_sub(on_line, point)));
    return (cld_vec){normal.y == 0 ? on_line.x : point.x, normal.x == 0 ? on_line.y : point.y};
}

/* Makes it one-way. `side` is a unit vector. The caller then sets `leeway`. */
void cld__obstacle_set_one_way(cld__obstacle *obstacle, cld_vec side);

/* Finds how a mover at `point` stands to the obstacle. */
void cld__obstacle_probe(cld__obstacle *obstacle, cld_vec point);

/* Whether the point is inside by more than the tolerance. */
bool cld__obstacle_contains(const cld__obstacle *obstacle, cld_vec point);

/* Whether a mover that touches the obstacle at the probed `point` can move `by` without entering.
 */
bool cld__obstacle_allows(const cld__obstacle *obstacle, cld_vec point, cld_vec by);

/* Whether a path that starts less than `depth` inside goes deeper than that. */
bool cld__obstacle_pierced(const cld__obstacle *obstacle, cld_vec from, cld_vec by, double depth);

typedef struct cld__entry_point {
    double t;      /* the fraction of the path, or INFINITY if it stays outside */
    cld_vec point; /* on the surface */
} cld__entry_point;

/* Where a path from outside enters. One that only grazes, within the tolerance, does not. */
cld__entry_point cld__obstacle_raycast(const cld__obstacle *obstacle, cld_vec from, cld_vec by);

/* Where the blocker is touched, along normal `which`, by a mover at the probed `point`. */
cld_vec cld__obstacle_contact(const cld__obstacle *obstacle, cld_vec point, size_t which);

/* The support function: the greatest dot product of a point in it with a unit direction. */
double cld__obstacle_extent(const cld__obstacle *obstacle, cld_vec direction);

#endif
