/* BVH traversal: AABB, cast and nearest queries. */
#ifndef CORE_BROADPHASE_BVH_QUERY_H
#define CORE_BROADPHASE_BVH_QUERY_H

#include "core/base/slabs.h"
#include "core/broadphase/bvh.h"
#include <collide/query.h>

/* The most ids that a visitor is given at once. */
enum { CLD__QUERY_BATCH = 48 };

typedef struct cld__visitor {
    void (*prefetch)(void *user, const uint32_t *ids, size_t count); /* likely to be visited soon */
    cld_status (*visit)(void *user, const uint32_t *ids, size_t count);
    void *user;
    bool cold; /* what it reads is unlikely to be in the cache, however small the trees are */
} cld__visitor;

typedef enum cld__query_kind {
    CLD__QUERY_AABB,    /* all that meets `box`, in no order */
    CLD__QUERY_CAST,    /* what `box` meets as it moves, roughly the earliest first */
    CLD__QUERY_NEAREST, /* roughly the nearest to `box` first */
} cld__query_kind;

typedef struct cld__bvh_query_input {
    cld__query_kind kind;
    cld__aabbf box;
    float limit;            /* on the fraction of a cast, or on the squared distance */
    cld__slabs slabs;       /* of a cast */
    bool coned, reflex;     /* it is limited to a cone; one wider than a half turn */
    cld_vec apex, sides[2]; /* the cone's tip, and its edges' inward normals */
    cld_vec axis;
    /* Optional culling in a nearest query: asked about each subtree and each entry when its
     * turn comes, with its box relative to the origin. True skips it. */
    bool (*skip)(void *user, cld__aabbf box);
    void *skip_user;
} cld__bvh_query_input;

cld__bvh_query_input cld__aabb_query(cld_bounds bounds, cld_vec origin);
cld__bvh_query_input cld__cast_query(cld_bounds bounds, cld_vec by, cld_vec origin);
cld__bvh_query_input cld__nearest_query(cld_vec point, const cld_cone *cone, cld_vec origin);

/* Covers the few float roundings between a box and the fraction or distance computed from it. */
#define CLD__LIMIT_SLACK (1 + 0x1p-19)

/* As cld__cast_query, in place. Copying one just after its fields were written stalls. */
static inline void cld__set_cast_query(cld__bvh_query_input *query, cld_bounds bounds, cld_vec by,
                                       cld_vec origin) {
    query->kind = CLD__QUERY_CAST;
    query->box = cld__aabbf_around(bounds, origin);
    query->limit = (float)CLD__LIMIT_SLACK;
    query->slabs = slabs_make(query->box, by);
}

/* Culls what is certainly beyond that fraction of the cast, or that distance. A visitor may call it
 * during the traversal. */
void cld__query_limit(cld__bvh_query_input *query, double limit);

/* False if the box is certainly outside the query, or beyond its limit. */
static inline bool cld__query_may_reach(const cld__bvh_query_input *query, cld__aabbf box) {
    if (query->kind == CLD__QUERY_CAST) {
        return slabs_reach(&query->slabs, box, query->limit);
    }
    float left = box.min_x - query->box.max_x, right = query->box.min_x - box.max_x;
    float below = box.min_y - query->box.max_y, above = query->box.min_y - box.max_y;
    float x = left > right ? left : right, y = below > above ? below : above;
    x = x > 0 ? x : 0;
    y = y > 0 ? y : 0;
    return x * x + y * y <= query->limit;
}

/* The trees to search as one. */
typedef struct cld__roots {
    const cld__bvh_node *nodes[8];
    size_t count;
} cld__roots;

/* Stops at the first status other than CLD_OK, and returns it. Ids keep the bits for their kind. */
cld_status cld__bvh_query(const cld__roots *roots, const cld__bvh_query_input *query,
                          cld_work *work, const cld__visitor *visitor);

#endif
