/* A read-only view of the colliders at one tick or in the present, and what differs between two. */
#ifndef CORE_WORLD_STATE_H
#define CORE_WORLD_STATE_H

#include "core/world/snapshot.h"

/* It holds no references. */
typedef struct cld__state {
    const cld__catalog *catalog;
    const cld__cow_vector *poses; /* of the movers */
} cld__state;

static inline cld__state cld__state_of(const cld__snapshot *snapshot) {
    return (cld__state){&snapshot->catalog, &snapshot->movers.poses};
}

/* One id in one state. The slot may be free. */
typedef struct cld__instance {
    const cld__slot *slot;
    const cld_pose *pose;
} cld__instance;

static inline cld__instance cld__state_at(cld__state state, uint32_t id) {
    const cld__slot *slot = cld__slot_or_free(&state.catalog->slots, id);
    return (cld__instance){slot, cld__pose_in(state.poses, slot)};
}

/* One id in two states. */
typedef struct cld__change {
    uint32_t id;
    cld__instance earlier, later;
} cld__change;

/* Whether the body moved from one pose to the other through the poses in between. */
static inline bool cld__travelled(const cld__change *change) {
    return cld__continuous(change->earlier.slot, change->later.slot) &&
           !cld__same_pose(*change->earlier.pose, *change->later.pose);
}

/* Whether the two differ in anything that a query could observe. */
static inline bool cld__changed(const cld__change *change) {
    const cld__slot *earlier = change->earlier.slot, *later = change->later.slot;
    if (earlier->def == NULL || earlier->def != later->def) {
        return earlier->def != later->def;
    }
    return !cld__continuous(earlier, later) || cld__travelled(change);
}

typedef struct cld__changes {
    cld__change *items; /* in the work's scratch memory */
    size_t count, capacity;
} cld__changes;

void cld__changes_free(cld__changes *changes, cld_work *work);

/* Appends each changed id that `later` has ever used, once. Shared pages cost nothing. */
cld_status cld__compare_states(cld__state earlier, cld__state later, cld_work *work,
                               cld__changes *changes);
/* The same, but may omit movers that only moved. */
cld_status cld__compare_slots(cld__state earlier, cld__state later, cld_work *work,
                              cld__changes *changes);

#endif
