/* The narrow phase of a shot: a ray or a circle against one body. It differs from a ray cast in two
 * ways. It is half a skin wider on each side, so it can't pass through a crack, in one body or
 * between several. And it isn't stopped by a surface that it starts on and leaves. */
#ifndef CORE_QUERY_SHOT_CAST_H
#define CORE_QUERY_SHOT_CAST_H

#include "core/narrowphase/tolerance.h"
#include <collide/query.h>

/* The points x with dot(normal, x - point) <= 0. */
typedef struct cld__half_plane {
    cld_vec point, normal;
} cld__half_plane;

enum { CLD__MAX_TANGENTS = 8 };

typedef struct cld__shot_path {
    cld_vec from, to;
    double radius;
    /* The direction in which the shot came to `from`, reversed, or zero. A start on a surface may
     * be left only on that side, which matters where the surface has no thickness. */
    cld_vec back;
    /* It continues another path, so what it starts in is a hit even if it leaves. */
    bool closed_start;
    bool open_end; /* a surface that it only arrives at doesn't stop it either */
    /* A circle ignores what lies wholly in one of these: the surfaces that it starts in. */
    cld__half_plane *tangents; /* with room for CLD__MAX_TANGENTS */
    size_t tangent_count;
    bool starts_touching; /* set by cld__shot_add_tangents */
} cld__shot_path;

typedef struct cld__shot_impact {
    cld_impact impact;
    double earliest; /* when the widened path first touches: a little before `impact.t` */
    /* Added to `t` to order hits that nearly tie. A graze gives way to a true hit, as the corner of
     * the next tile does to a floor. A wall with no thickness comes before what leans on it. */
    double delay;
    bool at_vertex; /* the line passes one, so the normal may be a buried face's */
    bool beside;    /* the path's centre line only comes near `impact.point` */
    bool bare;      /* what it hit has no thickness */
} cld__shot_impact;

/* Orders hits along a path. */
static inline double cld__impact_rank(const cld__shot_impact *hit) {
    return hit->impact.t + hit->delay;
}

/* A bound on how much a path is widened, for the broad phase. */
static inline double cld__shot_padding(const cld__shot_path *path) {
    return path->radius + THICKEST_SKIN +
           4 * NOISE_FRACTION * (vec_norm1(path->from) + path->radius);
}

/* The first hit, if its `earliest` is at most `max_t`. */
cld_status cld__shot_cast(const cld__shot_path *path, const cld_body *body, double max_t,
                          cld_work *work, cld__shot_impact *hit);

/* Visits each solid interval of the body along the path, in order. `exit_t` is INFINITY for one
 * that the path ends in. */
typedef cld_status cld__interval_visitor(void *user, const cld__shot_impact *entry, double exit_t);
cld_status cld__shot_cast_intervals(const cld__shot_path *path, const cld_body *body,
                                    cld_work *work, cld__interval_visitor *visit, void *user);

/* Adds the tangents of the body's surfaces that a circle starts in and leaves, keeping the nearest.
 * Without them a circle that starts in a floor would hit the corner of the next tile. */
cld_status cld__shot_add_tangents(cld__shot_path *path, const cld_body *body, cld_work *work);

/* The ray from the path at `t` to a contact beside it, which a radius or a margin reaches. */
static inline cld__shot_path cld__side_ray(const cld__shot_path *path, double t, cld_vec to) {
    cld_vec from = vec_mul_add(path->from, vec_sub(path->to, path->from), t);
    return (cld__shot_path){.from = vec_flush(from), .to = vec_flush(to), .closed_start = true};
}

/* As cld_distance, between a segment (a) and a body (b). */
cld_status cld__segment_distance(cld_vec from, cld_vec to, const cld_body *body, cld_work *work,
                                 cld_gap *gap);

#endif
