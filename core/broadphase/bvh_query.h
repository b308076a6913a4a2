/* Searching spatial indexes for the ids whose boxes matter. */
#ifndef CORE_BROADPHASE_BVH_QUERY_H
#define CORE_BROADPHASE_BVH_QUERY_H

#include "core/broadphase/bvh.h"
#include "core/storage/slots.h"
#include <collide/query.h>

/* The most ids that a visitor is given at once, so that it can fetch their places side by side. */
enum { CLD__WALK_BATCH = 48 };

typedef struct cld__visitor {
    cld_status (*visit)(void *user, const uint32_t *ids, size_t count);
    void *user;
    const cld__places *places, *later; /* that it will read, for prefetching; `later` may be NULL */
} cld__visitor;

typedef enum cld__probe_kind {
    CLD__REGION, /* all that meets `box`, in no order */
    CLD__PATH,   /* what `box` meets as it moves, roughly the earliest first */
    CLD__AROUND, /* roughly the nearest to `box` first */
} cld__probe_kind;

typedef struct cld__probe {
    cld__probe_kind kind;
    cld__box box;
    float limit;            /* on the share of a path, or on the squared distance */
    float slow_x, slow_y;   /* of a path: 1 over the distance travelled along each axis */
    bool coned, reflex;     /* it is limited to a cone; one wider than a half turn */
    cld_vec apex, sides[2]; /* the cone's tip, and its edges' inward normals */
    cld_vec axis;
} cld__probe;

cld__probe cld__probe_region(cld_bounds bounds, cld_vec origin);
cld__probe cld__probe_path(cld_bounds bounds, cld_vec by, cld_vec origin);
cld__probe cld__probe_around(cld_vec point, const cld_cone *cone, cld_vec origin);

/* Passes over what is surely beyond that share of the path, or that distance. A visitor may call
 * it during the walk. */
void cld__probe_limit(cld__probe *probe, double limit);

/* The trees to search as one. */
typedef struct cld__roots {
    const cld__tree_node *nodes[2 * CLD__LAYERS];
    size_t count;
} cld__roots;

/* Stops at the first status other than CLD_OK, and returns it. Ids are given with their marks. */
cld_status cld__walk(const cld__roots *roots, const cld__probe *probe, cld_work *work,
                     const cld__visitor *visitor);

#endif
