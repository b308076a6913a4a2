/* All of a world's colliders at one time. Its parts are copied on write, so a copy takes constant
 * time: that is how a world starts from a base, and how a failed call is rolled back. */
#ifndef CORE_WORLD_SNAPSHOT_H
#define CORE_WORLD_SNAPSHOT_H

#include "core/world/movers.h"

typedef struct cld__snapshot {
    cld__catalog catalog;
    cld__movers movers;
} cld__snapshot;

/* The counted references that a snapshot holds. Any may be NULL. */
enum { CLD__SNAPSHOT_ROOTS = CLD__CATALOG_ROOTS + 2 * CLD__VECTOR_ROOTS + CLD__TREE_KINDS };
void cld__snapshot_roots(const cld__snapshot *snapshot, cld__cow_node *roots[CLD__SNAPSHOT_ROOTS]);

/* A copy that shares everything. Release both. */
cld__snapshot cld__snapshot_share(const cld__snapshot *snapshot);
void cld__snapshot_release(cld__snapshot *snapshot, cld_trash *trash);
/* Releases the snapshot and makes it `other`, whose references it takes over. */
void cld__snapshot_replace(cld__snapshot *snapshot, cld__snapshot other);

#endif
