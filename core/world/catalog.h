/* Which colliders a world has, with their name indexes, and the poses and BVHs of all but the
 * movers (movers.h). It is a small value whose parts are copied on write, so a copy takes constant
 * time. A change that fails leaves the same colliders. */
#ifndef CORE_WORLD_CATALOG_H
#define CORE_WORLD_CATALOG_H

#include "core/broadphase/bvh.h"
#include "core/broadphase/move_buffer.h"
#include "core/geometry/posed_shape.h"
#include "core/storage/cow_vector.h"
#include "core/storage/name_index.h"
#include "core/storage/name_table.h"

typedef struct cld__catalog {
    cld__slots slots;
    cld_vec origin; /* of the BVHs' coordinates */
    cld__bvh trees[CLD__LAYERS];
    cld__cow_node *move_buffer; /* a cld__move_buffer, or NULL */
    cld__name_table table;
    cld__name_index order;
    /* A vector from mover index to id. An index is stale once that slot no longer refers to it:
     * putting, moving or deleting a mover here makes it an ordinary collider, or nothing. */
    cld__cow_vector mover_ids;
    uint32_t mover_count, stale_movers; /* the first includes the second */
    uint32_t sensor_count;
    uint8_t active; /* the layer for solids that are put or moved */
} cld__catalog;

/* The counted references that a catalog holds. Any may be NULL. */
enum { CLD__CATALOG_ROOTS = 4 + CLD__VECTOR_ROOTS + CLD__LAYERS };
void cld__catalog_roots(const cld__catalog *catalog, cld__cow_node *roots[CLD__CATALOG_ROOTS]);

/* Call when the catalog is about to be shared for long. Later changes then avoid the larger solid
 * layer and the existing pages of slots, so that little is copied. */
void cld__catalog_settle(cld__catalog *catalog);

static inline const cld__slot *cld__catalog_find(const cld__catalog *catalog, const char *name,
                                                 uint32_t *id) {
    return cld__name_table_find(&catalog->table, &catalog->slots, name, id);
}

/* A new collider's entry in a BVH. */
typedef struct cld__entry {
    cld__aabbf box;
    uint32_t id, layer;
} cld__entry;

/* Adds or replaces a valid collider. With `deferred`, inserting a new name in its BVH is left to
 * the caller; its id is CLD__NO_ID if there is nothing to insert. */
cld_status cld__catalog_put(cld__catalog *catalog, const cld_collider *collider,
                            cld_allocator *allocator, cld__entry *deferred);
/* `from` is its current pose. After a small step it gets a fat AABB, with room for a few more. */
cld_status cld__catalog_move(cld__catalog *catalog, uint32_t id, cld_pose from, cld_pose to,
                             cld_work *work, cld_allocator *allocator);
cld_status cld__catalog_delete(cld__catalog *catalog, uint32_t id, cld_allocator *allocator);

/* Removes a collider that is not a mover from its BVH, so that it can become one. */
cld_status cld__catalog_unindex(cld__catalog *catalog, uint32_t id, cld_work *work,
                                cld_allocator *allocator);

/* The body at a pose that has the collider's current angle. */
static inline cld_body cld__slot_body(const cld__slot *slot, const cld_pose *pose) {
    cld_vec rotation = slot->mover && slot->rotates ? cld__rotation(pose->angle) : slot->rotation;
    return (cld_body){slot->shape, {pose->x, pose->y, pose->angle}, rotation, slot->fit};
}

/* The collider in a slot. Its text points into the slot's definition. */
cld_collider cld__slot_collider(const cld__slot *slot, cld_pose pose);

static inline bool cld__pose_valid(cld_pose pose) {
    return cld__in_range(pose.x) && cld__in_range(pose.y) && cld__in_range(pose.angle);
}

static inline cld_pose cld__pose_flushed(cld_pose pose) {
    return (cld_pose){cld__flush_tiny(pose.x), cld__flush_tiny(pose.y),
                      cld__flush_tiny(pose.angle)};
}

static inline bool cld__same_pose(cld_pose a, cld_pose b) {
    return a.x == b.x && a.y == b.y && a.angle == b.angle;
}

#endif
