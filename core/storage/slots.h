/* The persistent array of colliders. Every index refers to a collider by its id, which is its
 * position in this array. */
#ifndef CORE_STORAGE_SLOTS_H
#define CORE_STORAGE_SLOTS_H

#include "core/base/aabbf.h"
#include "core/storage/collider_def.h"
#include "core/storage/cow_array.h"

#define CLD__NO_ID UINT32_MAX

/* A collider can have entries in several BVHs, of which one is current. The two bits above the id
 * say which kind an entry is; they are 0 in the catalog's own trees. */
#define CLD__SWEPT (1U << 30)    /* its path from one tick to the next */
#define CLD__BUFFERED (2U << 30) /* in the move buffer */
#define CLD__MOVER (3U << 30)    /* in the movers' BVH */
#define CLD__ID_MASK (CLD__SWEPT - 1)

/* Which of the catalog's BVHs holds a collider. Solids have two, so that a match's own colliders
 * stay out of the tree that it shares with its level. */
enum { CLD__SENSOR_LAYER = 2, CLD__LAYERS = 3 };

typedef struct cld__slot {
    cld__cow_node *def;     /* a cld__collider_def; NULL while the id is free */
    const cld_shape *shape; /* the definition's, repeated so that both are prefetched at once */
    union {
        cld_pose pose;        /* unless it is a mover */
        uint32_t mover_index; /* of its pose, if it is: see world/movers.h */
    };
    cld_vec rotation; /* cosine and sine; not kept for a mover that `rotates` */
    union {
        cld__aabbf box;    /* its fat AABB in the BVH or the move buffer, unless it is a mover */
        cld__aabbf extent; /* a mover's AABB, relative to its position */
        uint32_t next_free;
    };
    uint32_t generation;     /* counts the bodies that have had this id */
    uint16_t teleport_count; /* rises at most once per tick, so it can't wrap within a history */
    uint8_t fit;
    uint8_t layer : 2;
    uint8_t compound : 1;
    uint8_t marker : 1; /* it shares the solids' BVHs, so that toggling it moves nothing */
    uint8_t mover : 1;
    uint8_t rotates : 1;      /* a move has changed its angle */
    uint8_t swept_parity : 1; /* flips at a tick if the path there needs a CLD__SWEPT entry */
} cld__slot;

typedef struct cld__page {
    cld__cow_node block;
    cld__slot slots[CLD__PAGE_LINKS];
} cld__page;

typedef struct cld__slots {
    cld__cow_array pages;
    uint32_t count; /* of ids ever used */
    uint32_t free_count;
    /* Each is an id plus one, or 0: the head of the free list, and where in that list the ids
     * inherited from a base begin. */
    uint32_t first_free, first_inherited;
} cld__slots;

static inline const cld__slot *cld__slot_at(const cld__slots *slots, uint32_t id) {
    const cld__page *page =
        (const cld__page *)*cld__cow_array_link(&slots->pages, id / CLD__PAGE_LINKS);
    return &page->slots[id % CLD__PAGE_LINKS];
}

/* As cld__slot_at, but an id that was never used gives a free slot. */
static inline const cld__slot *cld__slot_or_free(const cld__slots *slots, uint32_t id) {
    static const cld__slot never_used = {.def = NULL};
    return id < slots->count ? cld__slot_at(slots, id) : &never_used;
}

/* Looks up many ids, and skips the radix tree while they stay in one page. */
typedef struct cld__slot_reader {
    const cld__slots *slots;
    const cld__slot *page;
    uint32_t page_number;
} cld__slot_reader;

static inline cld__slot_reader cld__slot_reader_of(const cld__slots *slots) {
    return (cld__slot_reader){slots, NULL, UINT32_MAX};
}

static inline const cld__slot *cld__slot_read(cld__slot_reader *reader, uint32_t id) {
    if (id / CLD__PAGE_LINKS != reader->page_number) {
        reader->page_number = id / CLD__PAGE_LINKS;
        reader->page = cld__slot_at(reader->slots, id - id % CLD__PAGE_LINKS);
    }
    return &reader->page[id % CLD__PAGE_LINKS];
}

/* For prefetching the page's reference count, which a write must read. */
static inline const cld__page *cld__page_of(const cld__slot *slot, uint32_t id) {
    return (const cld__page *)((const char *)(slot - id % CLD__PAGE_LINKS) -
                               offsetof(cld__page, slots));
}

/* As cld__slot_at, and prefetches the slot. */
static inline const cld__slot *cld__slot_fetch(const cld__slots *slots, uint32_t id) {
    const cld__slot *slot = cld__slot_at(slots, id);
    cld__prefetch(slot, sizeof *slot);
    return slot;
}

static inline const cld__collider_def *cld__slot_def(const cld__slot *slot) {
    return (const cld__collider_def *)slot->def;
}

static inline const char *cld__slot_name(const cld__slot *slot) {
    return cld__slot_def(slot)->name;
}

/* Prefetches the name, of which strcmp reads a whole vector, and a small polygon's shape. */
static inline void cld__slot_fetch_parts(const cld__slot *slot) {
    enum { NAME_SPAN = 32, SHAPE_SPAN = 176 };
    cld__prefetch(cld__slot_name(slot), NAME_SPAN);
    cld__prefetch(slot->shape, SHAPE_SPAN);
}

static inline bool cld__slot_is_sensor(const cld__slot *slot) {
    return slot->layer == CLD__SENSOR_LAYER;
}

/* Of one id at two times: whether both are the same live body. */
static inline bool cld__same_body(const cld__slot *earlier, const cld__slot *later) {
    return earlier->def != NULL && later->def != NULL && earlier->generation == later->generation;
}

/* The same body, and not teleported. */
static inline bool cld__continuous(const cld__slot *earlier, const cld__slot *later) {
    return cld__same_body(earlier, later) && earlier->teleport_count == later->teleport_count;
}

/* Makes the slot writable. The pointer is valid until the array is next shared. */
cld_status cld__slot_own(cld__slots *slots, uint32_t id, cld_allocator *allocator,
                         cld__slot **slot);

/* Allocates an id, with its slot owned and a new `generation`. */
cld_status cld__slot_claim(cld__slots *slots, cld_allocator *allocator, uint32_t *id,
                           cld__slot **slot);
/* Frees an owned slot, and releases its definition. */
void cld__slot_vacate(cld__slots *slots, uint32_t id, cld__slot *slot);

#endif
