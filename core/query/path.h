/* The narrow phase of a shot: a ray or a ball against one body. It differs from a ray cast in two
 * ways. It is half a skin wider on each side, so it can't pass through a crack, in one body or
 * between several. And it isn't stopped by a surface that it starts on and leaves. */
#ifndef CORE_QUERY_PATH_H
#define CORE_QUERY_PATH_H

#include "core/narrowphase/tolerance.h"
#include <collide/query.h>

/* The points x with dot(normal, x - point) <= 0. */
typedef struct cld__half_plane {
    cld_vec point, normal;
} cld__half_plane;

typedef struct cld__path {
    cld_vec from, to;
    double radius;
    /* The direction in which the shot came to `from`, reversed, or zero. A start on a surface may
     * be left only on that side, which matters where the surface has no thickness. */
    cld_vec back;
    bool open_end; /* a surface that it only arrives at doesn't stop it either */
    /* A ball ignores what lies wholly in one of these: the surfaces that it starts in. */
    const cld__half_plane *leaving;
    size_t leaving_count;
} cld__path;

typedef struct cld__path_hit {
    cld_impact impact;
    double earliest; /* when the widened path first touches: a little before `impact.t` */
    bool grazing;    /* only the widened path touches */
} cld__path_hit;

/* A bound on how much a path is widened, for the broad phase. */
static inline double cld__path_padding(const cld__path *path) {
    return path->radius + THICKEST_SKIN +
           4 * NOISE_FRACTION * (vec_norm1(path->from) + path->radius);
}

/* The first hit, if its `earliest` is at most `max_t`. */
cld_status cld__path_cast(const cld__path *path, const cld_body *body, double max_t, cld_work *work,
                          cld__path_hit *hit);

/* As cld_distance, between a segment (a) and a body (b). */
cld_status cld__segment_distance(cld_vec from, cld_vec to, const cld_body *body, cld_work *work,
                                 cld_gap *gap);

#endif
