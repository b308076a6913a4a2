/* The slab test of a moving AABB against all the children of a BVH node. It is conservative,
 * provided that all boxes come from cld__aabbf_around. */
#ifndef CORE_BASE_SLABS_H
#define CORE_BASE_SLABS_H

#include "core/base/aabbf.h"
#include "core/base/rank.h"

/* Covers the rounding of the fractions at which a path enters and leaves a box. */
#define CLD__EXIT_SLACK (1 + 0x1p-19F)

typedef struct cld__slabs {
    struct cld__slab {
        float front, back; /* the box's leading and trailing sides */
        float inverse;     /* 1 over the translation */
        uint32_t near;     /* which of the four arrays has the sides that are met first */
    } x, y;
} cld__slabs;

static inline struct cld__slab slab_make(float min, float max, double travel, uint32_t axis) {
    const double least_travel = 1e-30; /* stands in for 0; boxes are padded by far more */
    float inverse = (float)(1 / (fabs(travel) > least_travel ? travel : least_travel));
    uint32_t backwards = inverse < 0;
    float sides[2] = {min, max};
    return (struct cld__slab){sides[1 - backwards], sides[backwards], inverse,
                              axis + 2 * backwards};
}

static inline cld__slabs slabs_make(cld__aabbf box, cld_vec by) {
    return (cld__slabs){slab_make(box.min_x, box.max_x, by.x, 0),
                        slab_make(box.min_y, box.max_y, by.y, 1)};
}

/* Whether the moving box reaches one box within `limit`. */
static inline bool slabs_reach(const cld__slabs *slabs, cld__aabbf box, float limit) {
    const float sides[] = {box.min_x, box.min_y, box.max_x, box.max_y};
    const struct cld__slab x = slabs->x, y = slabs->y;
    float enter_x = (sides[x.near] - x.front) * x.inverse;
    float enter_y = (sides[y.near] - y.front) * y.inverse;
    float leave_x = (sides[x.near ^ 2] - x.back) * x.inverse;
    float leave_y = (sides[y.near ^ 2] - y.back) * y.inverse;
    float enter = enter_x > enter_y ? enter_x : enter_y;
    float leave = (leave_x < leave_y ? leave_x : leave_y) * CLD__EXIT_SLACK;
    return (enter > 0 ? enter : 0) <= (leave < limit ? leave : limit);
}

/* Ranks the children by the fraction at which the moving box enters them, culling those that it
 * doesn't reach within `limit`, and returns the least rank. `boxes` is four consecutive arrays of
 * `width` floats, which is 8 or 16: min x, min y, max x and max y. */
float cld__slabs_rank_portable(const cld__slabs *slabs, const float *boxes, size_t width,
                               float limit, float *ranks);

#ifdef __x86_64__
float cld__slabs_rank_avx2(const cld__slabs *slabs, const float *boxes, size_t width, float limit,
                           float *ranks);
#define cld__slabs_rank (cld__has_avx2() ? cld__slabs_rank_avx2 : cld__slabs_rank_portable)
#else
#define cld__slabs_rank cld__slabs_rank_portable
#endif

#endif
