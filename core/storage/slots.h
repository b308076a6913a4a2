/* Where each collider is. Every index names a collider by its id, a position in this array, so a
 * move changes one place and an old copy of the array is the past. */
#ifndef CORE_STORAGE_SLOTS_H
#define CORE_STORAGE_SLOTS_H

#include "core/base/aabbf.h"
#include "core/storage/collider_def.h"
#include "core/storage/cow_array.h"

#define CLD__NO_ID UINT32_MAX

/* An index entry that stands in for a collider's usual one has a mark above its id. */
#define CLD__WAITING (1U << 31) /* in the backlog */
#define CLD__SWEPT (1U << 30)   /* among a tick's strays */
#define CLD__ID_MASK (CLD__SWEPT - 1)

/* Which spatial index holds a collider. Solids have two, so that those that move can keep out of
 * the one that is shared with a level and with the past. */
enum { CLD__SENSOR_LAYER = 2, CLD__LAYERS = 3 };

/* The bytes of a shape that are worth prefetching: for a query, and for its bounds alone. */
enum { CLD__SHAPE_SPAN = 176, CLD__SHAPE_HEAD = 64 };

typedef struct cld__slot {
    cld__cow_node *def;     /* a cld__collider_def; NULL while the id is free */
    const cld_shape *shape; /* the record's, here so that both can be fetched at once */
    cld_pose pose;
    cld_vec turn;
    union {
        cld__aabbf box; /* as entered in the index, or in its backlog */
        uint32_t next_free;
    };
    uint32_t generation;     /* counts the bodies that have had this id */
    uint16_t teleport_count; /* counts teleports, at most one a tick, so it can't come round in a
                                history */
    uint8_t fit;
    uint8_t layer : 2;
    uint8_t compound : 1;
    uint8_t marker : 1; /* it shares the solids' BVHs, so that toggling it moves nothing */
    uint8_t
        left_fat_aabb : 1; /* on the way here from the tick before, it left the box it had then */
} cld__slot;

typedef struct cld__page {
    cld__cow_node block;
    cld__slot slots[CLD__PAGE_LINKS];
} cld__page;

typedef struct cld__slots {
    cld__cow_array pages;
    uint32_t count; /* of ids ever used */
    uint32_t free_count;
    /* One more than an id, or 0: the head of the list of free ids, and where in that list those
     * that came with a base begin. */
    uint32_t first_free, first_inherited;
} cld__slots;

static inline const cld__slot *cld__slot_at(const cld__slots *slots, uint32_t id) {
    const cld__page *page =
        (const cld__page *)*cld__cow_array_link(&slots->pages, id / CLD__PAGE_LINKS);
    return &page->slots[id % CLD__PAGE_LINKS];
}

/* Its header says whether the place is shared, which a change must know. */
static inline const cld__page *cld__page_of(const cld__slot *slot, uint32_t id) {
    return (const cld__page *)((const char *)(slot - id % CLD__PAGE_LINKS) -
                               offsetof(cld__page, slots));
}

/* As cld__slot_at, and starts to fetch it, with the id's place in `later` unless that is NULL. */
static inline const cld__slot *cld__slot_fetch(const cld__slots *slots, const cld__slots *later,
                                               uint32_t id) {
    const cld__slot *slot = cld__slot_at(slots, id);
    cld__prefetch(slot, sizeof *slot);
    if (later != NULL) {
        cld__prefetch(cld__slot_at(later, id), sizeof *slot);
    }
    return slot;
}

static inline const cld__collider_def *cld__slot_def(const cld__slot *slot) {
    return (const cld__collider_def *)slot->def;
}

static inline const char *cld__slot_name(const cld__slot *slot) {
    return cld__slot_def(slot)->name;
}

/* Starts to fetch the name and the shape. Comparing names reads a whole vector of each. */
static inline void cld__slot_fetch_parts(const cld__slot *slot) {
    enum { NAME_SPAN = 32 };
    cld__prefetch(cld__slot_name(slot), NAME_SPAN);
    cld__prefetch(slot->shape, CLD__SHAPE_SPAN);
}

static inline bool cld__slot_is_sensor(const cld__slot *slot) {
    return slot->layer == CLD__SENSOR_LAYER;
}

static inline cld_body cld__slot_body(const cld__slot *slot) {
    return (cld_body){
        .shape = slot->shape, .pose = slot->pose, .turn = slot->turn, .fit = slot->fit};
}

/* Of one id at two times: whether both are the same live body. */
static inline bool cld__same_body(const cld__slot *earlier, const cld__slot *later) {
    return earlier->def != NULL && later->def != NULL && earlier->generation == later->generation;
}

/* The same body, and not teleported. */
static inline bool cld__continuous(const cld__slot *earlier, const cld__slot *later) {
    return cld__same_body(earlier, later) && earlier->teleport_count == later->teleport_count;
}

static inline bool cld__same_pose(cld_pose a, cld_pose b) {
    return a.x == b.x && a.y == b.y && a.angle == b.angle;
}

/* Whether the body travelled from one place to the other, through the poses between. */
static inline bool cld__travelled(const cld__slot *earlier, const cld__slot *later) {
    return cld__continuous(earlier, later) && !cld__same_pose(earlier->pose, later->pose);
}

/* Whether the id's two places differ in anything that a query could notice. */
static inline bool cld__slot_changed(const cld__slot *earlier, const cld__slot *later) {
    if (earlier->def == NULL || later->def == NULL) {
        return earlier->def != later->def;
    }
    return earlier->def != later->def || !cld__continuous(earlier, later) ||
           !cld__same_pose(earlier->pose, later->pose);
}

/* As cld__slot_at, but an id that was never used gives a free place. */
const cld__slot *cld__slot_or_free(const cld__slots *slots, uint32_t id);

/* The place, ready to be changed. It stays where it is until the array is next shared. */
cld_status cld__slot_own(cld__slots *slots, uint32_t id, cld_allocator *allocator,
                         cld__slot **slot);

/* A free id, with its place owned and a new `generation`. */
cld_status cld__slot_claim(cld__slots *slots, cld_allocator *allocator, uint32_t *id,
                           cld__slot **slot);
/* Frees an owned place, and releases its record. */
void cld__slot_vacate(cld__slots *slots, uint32_t id, cld__slot *slot);

typedef struct cld__change {
    uint32_t id;
    const cld__slot *earlier, *later;
} cld__change;

typedef struct cld__changes {
    cld__change *items; /* in the work's scratch memory */
    size_t count, capacity;
} cld__changes;

/* Adds the ids in `later`'s pages whose place has changed. Pages that are shared cost nothing. */
cld_status cld__slots_compare(const cld__slots *earlier, const cld__slots *later, cld_work *work,
                              cld__changes *changes);

#endif
