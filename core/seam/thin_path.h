/* The path of a zero-width mover, and which side of it a grazed piece lies on. */
#ifndef CORE_SEAM_THIN_PATH_H
#define CORE_SEAM_THIN_PATH_H

#include "core/narrowphase/tolerance.h"
#include <collide/query.h>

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

/* A solid that the path touches at a vertex, and then follows almost exactly along an edge, is on
 * one side of it there. This gives the sides that it spreads to by more than a tiny angle. */
static inline int sides_near_vertex(const thin_path *path, const cld__convex_piece *piece,
                                    size_t vertex) {
    int sides = 0;
    for (size_t i = 0; i < piece->count; i++) {
        cld_vec offset = vec_sub(piece->points[i], piece->points[vertex]);
        double across = vec_cross(path->ahead, offset);
        double slack = 0x1p-16 * vec_norm1(offset);
        sides |= (across > slack ? SIDE_LEFT : 0) | (across < -slack ? SIDE_RIGHT : 0);
    }
    return sides;
}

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
    if (found.sides == SIDE_BOTH && found.first < INFINITY && piece->count > 2) {
        found.sides = sides_near_vertex(path, piece, found.vertex);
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

/* Sets the path's tip to the piece's leading point. False if the piece is too wide for a seam,
 * whose sides each give by a skin. */
static inline bool find_tip(const cld__convex_piece *piece, thin_path *path) {
    path->tip = piece->points[0];
    for (size_t i = 0; i < piece->count; i++) {
        cld_vec offset = vec_sub(piece->points[i], path->tip);
        if (fabs(vec_cross(path->ahead, offset)) + piece->radius > 4 * path->tolerance.skin) {
            return false;
        }
        path->has_tail = path->has_tail || vec_norm1(offset) > 4 * path->tolerance.skin;
        path->tip = vec_dot(path->ahead, offset) > 0 ? piece->points[i] : path->tip;
    }
    return true;
}

/* Where a point that moves by `by` first enters a seam or a joint between the bodies. It stops two
 * skins short, and the normal opposes `by`. `size` is that of the mover whose point it is. */
cld_status cld__find_seam(const cld_body *bodies, size_t count, cld_vec from, cld_vec by,
                          double size, cld_work *work, cld_impact *impact);

#endif
