/* The store for colliders that move from tick to tick.
 *
 * A mover's pose is in a dense vector, not in its slot, so a tick writes 24 bytes for it and leaves
 * the catalog shared with the tick before. Its sine and cosine are computed when a query needs
 * them.
 *
 * Movers have a packed BVH of their own, which is built at a tick and serves an epoch: all of the
 * ticks until the next rebuild. Within an epoch its AABBs only grow, so each holds every pose that
 * its mover has had, and the paths between them. A move that would grow one too much is refused,
 * and the caller moves that collider in the catalog instead.
 *
 * No answer depends on which colliders are movers. */
#ifndef CORE_WORLD_MOVERS_H
#define CORE_WORLD_MOVERS_H

#include "core/world/catalog.h"
#include <collide/tick.h>

enum { CLD__SOLID_TREE, CLD__SENSOR_TREE, CLD__TREE_KINDS };

typedef struct cld__mover_proxy {
    cld__aabbf region; /* holds its positions in this epoch; its AABB is this plus its extent */
    uint32_t path;     /* to its entry in the BVH */
    float allowance;   /* the area that its AABB may gain before queries slow down */
    uint32_t idle;     /* rebuilds since it last moved */
} cld__mover_proxy;

typedef struct cld__movers {
    cld__cow_vector poses, proxies; /* vectors by mover index */
    cld__cow_node *trees[CLD__TREE_KINDS];
    double growth;     /* the area that this epoch's AABBs have gained, in their allowances */
    size_t slow_moves; /* in this epoch, made in the catalog by colliders that could be movers */
    size_t moves;      /* since the last tick */
} cld__movers;

static inline const cld_pose *cld__pose_in(const cld__cow_vector *poses, const cld__slot *slot) {
    return slot->mover ? cld__vector_at(poses, slot->mover_index, sizeof(cld_pose)) : &slot->pose;
}

static inline uint32_t cld__mover_id(const cld__catalog *catalog, uint32_t index) {
    return *(const uint32_t *)cld__vector_at(&catalog->mover_ids, index, sizeof(uint32_t));
}

/* The slot of the mover with that index, or NULL if the index is stale. */
static inline const cld__slot *cld__mover_slot(const cld__catalog *catalog, uint32_t index) {
    const cld__slot *slot = cld__slot_at(&catalog->slots, cld__mover_id(catalog, index));
    return slot->mover && slot->mover_index == index ? slot : NULL;
}

/* A mover's AABB is padded by this fraction of its position's coordinates, and its extent by this
 * fraction of its own. That is twice the float roundings in their sum, together with the margin
 * that cld__aabbf_around would leave. */
#define CLD__MOVER_PADDING 0x1p-21F

/* The AABB of a mover whose position is anywhere in `region`, which may be rounded to the nearest
 * floats. Both are relative to the origin. */
static inline cld__aabbf cld__mover_aabb(const cld__slot *slot, cld__aabbf region) {
    float pad = CLD__MOVER_PADDING * (fabsf(region.min_x) + fabsf(region.min_y) +
                                      fabsf(region.max_x) + fabsf(region.max_y));
    cld__aabbf extent = slot->extent;
    return (cld__aabbf){region.min_x + extent.min_x - pad, region.min_y + extent.min_y - pad,
                        region.max_x + extent.max_x + pad, region.max_y + extent.max_y + pad};
}

/* The flushed pose that a placement gives a collider which is now at `current`. */
static inline cld_pose cld__placement_pose(const cld_placement *placement,
                                           const cld_pose *current) {
    cld_pose pose = cld__pose_flushed(placement->pose);
    pose.angle = placement->keep_angle ? current->angle : pose.angle;
    return pose;
}

/* Applies the valid placements that are small moves of movers, or no move at all, and sets their
 * ids to CLD__NO_ID. Ids that are CLD__NO_ID already are skipped. `left` counts the others, which
 * the caller must move in the catalog. A failure leaves some of the poses applied. */
cld_status cld__movers_place(cld__movers *movers, const cld__catalog *catalog,
                             const cld_placement *placements, uint32_t *ids, size_t count,
                             cld_allocator *allocator, size_t *left);

/* Whether the collider can be a mover, given whether its next move rotates it. */
bool cld__can_be_mover(const cld__catalog *catalog, const cld__slot *slot, bool rotates);

/* Whether this tick should start a new epoch, if that many more colliders could become movers. */
bool cld__movers_need_rebuild(const cld__movers *movers, const cld__catalog *catalog,
                              size_t adoptable);

/* A failure in these two leaves both structures fit only to be released, so keep a copy.
 * The first makes a collider a mover, unless it is one, and gives it any pose; a rebuild must
 * follow. The second starts an epoch, and returns long-idle movers to the catalog. */
cld_status cld__movers_adopt(cld__movers *movers, cld__catalog *catalog, uint32_t id, cld_pose pose,
                             cld_work *work, cld_allocator *allocator);
cld_status cld__movers_rebuild(cld__movers *movers, cld__catalog *catalog, cld_work *work,
                               cld_allocator *allocator);

#endif
