/* A path with no width, and how pieces lie against it. */
#ifndef CORE_NARROWPHASE_THIN_PATH_H
#define CORE_NARROWPHASE_THIN_PATH_H

#include "core/narrowphase/tolerance.h"

/* The leading point of a piece that has no width across its path. */
typedef struct needle {
    cld_vec tip, ahead;
    double length; /* of the path */
    cld__tolerance tolerance;
    double leeway;
    bool has_tail; /* it is an edge, so even with its tip on a line it has a side */
} needle;

enum { SIDE_LEFT = 1, SIDE_RIGHT = 2, SIDE_BOTH = 3 };

/* How a piece lies against a needle's path. */
typedef struct brush {
    int sides;
    double first, last; /* the stretch of the path where its vertices or their discs touch it */
    size_t vertex;      /* at `first` */
} brush;

static inline brush brush_against(const needle *path, const cld__piece *piece) {
    brush found = {.first = INFINITY, .last = -INFINITY};
    double skin = path->tolerance.skin;
    for (size_t i = 0; i < piece->count; i++) {
        cld_vec offset = vec_sub(piece->points[i], path->tip);
        double across = vec_cross(path->ahead, offset);
        double along = vec_dot(path->ahead, offset);
        found.sides |= (across + piece->radius > skin ? SIDE_LEFT : 0) |
                       (across - piece->radius < -skin ? SIDE_RIGHT : 0);
        if (fabs(across) - piece->radius <= skin) {
            found.vertex = along < found.first ? i : found.vertex;
            found.first = lesser(found.first, along);
            found.last = greater(found.last, along);
        }
    }
    return found;
}

static inline bool is_bare_edge(const cld__piece *piece) {
    return piece->count <= 2 && piece->radius == 0 && !figure_has_fill(piece->figure);
}

/* Whether the contact is on the way, rather than only at its start or end. Rounding may have left
 * the needle a little way into something solid, but not past a bare edge. */
static inline bool is_on_the_way(const needle *path, const cld__piece *piece, brush contact) {
    bool bare = is_bare_edge(piece);
    double start = bare ? path->leeway : path->tolerance.skin;
    return contact.sides != SIDE_BOTH &&
           contact.last > (path->has_tail ? -path->tolerance.skin : start) &&
           contact.first < path->length - (bare ? path->leeway : path->tolerance.skin / 2);
}

#endif
