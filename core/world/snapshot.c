#include "core/world/snapshot.h"

void cld__snapshot_roots(const cld__snapshot *snapshot, cld__cow_node *roots[CLD__SNAPSHOT_ROOTS]) {
    cld__catalog_roots(&snapshot->catalog, roots);
    roots = cld__vector_roots(&snapshot->movers.poses, roots + CLD__CATALOG_ROOTS);
    roots = cld__vector_roots(&snapshot->movers.proxies, roots);
    *roots++ = snapshot->movers.trees[CLD__SOLID_TREE];
    *roots = snapshot->movers.trees[CLD__SENSOR_TREE];
}

cld__snapshot cld__snapshot_share(const cld__snapshot *snapshot) {
    cld__cow_node *roots[CLD__SNAPSHOT_ROOTS];
    cld__snapshot_roots(snapshot, roots);
    cld__cow_retain_all(roots, CLD__SNAPSHOT_ROOTS);
    return *snapshot;
}

void cld__snapshot_release(cld__snapshot *snapshot, cld_trash *trash) {
    cld__cow_node *roots[CLD__SNAPSHOT_ROOTS];
    cld__snapshot_roots(snapshot, roots);
    cld__cow_discard_all(roots, CLD__SNAPSHOT_ROOTS, trash);
}

void cld__snapshot_replace(cld__snapshot *snapshot, cld__snapshot other) {
    cld__snapshot_release(snapshot, NULL);
    *snapshot = other;
}
