/* The path of a zero-width mover, and which side of it a grazed piece lies on. */
#ifndef CORE_NARROWPHASE_THIN_PATH_H
#define CORE_NARROWPHASE_THIN_PATH_H

#include "core/narrowphase/tolerance.h"

/* `tip` is the mover's leading point, and `ahead` its unit direction. */
typedef struct thin_path {
    cld_vec tip, ahead;
    double length; /* of the path */
    cld__tolerance tolerance;
    double leeway;
    bool has_tail; /* the mover is an edge, so it has a side even with its tip on a line */
} thin_path;

enum { SIDE_LEFT = 1, SIDE_RIGHT = 2, SIDE_BOTH = 3 };

/* How a piece touches a thin path. */
typedef struct side_contact {
    int sides;
    double first, last; /* the distances along the path between which its vertices touch it */
    size_t vertex;      /* at `first` */
} side_contact;

static inline side_contact side_contact_with(const thin_path *path,
                                             const cld__convex_piece *piece) {
    side_contact found = {.first = INFINITY, .last = -INFINITY};
    double skin = path->tolerance.skin;
    for (size_t i = 0; i < piece->count; i++) {
        cld_vec offset = vec_sub(piece->points[i], path->tip);
        double across = vec_cross(path->ahead, offset);
        double along = vec_dot(path->ahead, offset);
        found.sides |= (across + piece->radius > skin ? SIDE_LEFT : 0) |
                       (across - piece->radius < -skin ? SIDE_RIGHT : 0);
        if (fabs(across) - piece->radius <= skin) {
            found.vertex = along < found.first ? i : found.vertex;
            found.first = min_d(found.first, along);
            found.last = max_d(found.last, along);
        }
    }
    return found;
}

static inline bool is_bare_edge(const cld__convex_piece *piece) {
    return piece->count <= 2 && piece->radius == 0 && !posed_has_interior(piece->posed);
}

/* Whether the contact is along the path, not just at its start or end. Rounding may have left the
 * mover slightly inside a solid, but never past a bare edge. */
static inline bool is_along_path(const thin_path *path, const cld__convex_piece *piece,
                                 side_contact contact) {
    bool bare = is_bare_edge(piece);
    double start = bare ? path->leeway : path->tolerance.skin;
    return contact.sides != SIDE_BOTH &&
           contact.last > (path->has_tail ? -path->tolerance.skin : start) &&
           contact.first < path->length - (bare ? path->leeway : path->tolerance.skin / 2);
}

#endif
