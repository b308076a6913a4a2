/* Where each collider is. Every index names a collider by its id, a position in this array, so a
 * move changes one place and an old copy of the array is the past. */
#ifndef CORE_STORAGE_SLOTS_H
#define CORE_STORAGE_SLOTS_H

#include "core/broadphase/aabbf.h"
#include "core/storage/collider_def.h"
#include "core/storage/cow_array.h"

#define CLD__NO_ID UINT32_MAX

/* An index entry that stands in for a collider's usual one has a mark above its id. */
#define CLD__WAITING (1U << 31) /* in the backlog */
#define CLD__STRAY (1U << 30)   /* among a tick's strays */
#define CLD__ID_MASK (CLD__STRAY - 1)

/* Which spatial index holds a collider. Solids have two, so that those that move can keep out of
 * the one that is shared with a level and with the past. */
enum { CLD__SENSOR_LAYER = 2, CLD__LAYERS = 3 };

/* The bytes of a shape that are worth prefetching: for a query, and for its bounds alone. */
enum { CLD__SHAPE_SPAN = 176, CLD__SHAPE_HEAD = 64 };

typedef struct cld__place {
    cld__block *record;     /* a cld__record; NULL while the id is free */
    const cld_shape *shape; /* the record's, here so that both can be fetched at once */
    cld_pose pose;
    cld_vec turn;
    union {
        cld__box box; /* as entered in the index, or in its backlog */
        uint32_t next_free;
    };
    uint32_t life;  /* counts the bodies that have had this id */
    uint16_t jumps; /* counts teleports, at most one a tick, so it can't come round in a history */
    uint8_t fit;
    uint8_t layer : 2;
    uint8_t compound : 1;
    uint8_t strayed : 1; /* on the way here from the tick before, it left the box it had then */
} cld__place;

typedef struct cld__page {
    cld__block block;
    cld__place places[CLD__PAGE_LINKS];
} cld__page;

typedef struct cld__places {
    cld__radix pages;
    uint32_t count; /* of ids ever used */
    uint32_t free_count;
    /* One more than an id, or 0: the head of the list of free ids, and where in that list those
     * that came with a base begin. */
    uint32_t first_free, first_inherited;
} cld__places;

static inline const cld__place *cld__place_at(const cld__places *places, uint32_t id) {
    const cld__page *page =
        (const cld__page *)*cld__radix_link(&places->pages, id / CLD__PAGE_LINKS);
    return &page->places[id % CLD__PAGE_LINKS];
}

/* Its header says whether the place is shared, which a change must know. */
static inline const cld__page *cld__page_of(const cld__place *place, uint32_t id) {
    return (const cld__page *)((const char *)(place - id % CLD__PAGE_LINKS) -
                               offsetof(cld__page, places));
}

/* As cld__place_at, and starts to fetch it, with the id's place in `later` unless that is NULL. */
static inline const cld__place *cld__place_fetch(const cld__places *places,
                                                 const cld__places *later, uint32_t id) {
    const cld__place *place = cld__place_at(places, id);
    cld__prefetch(place, sizeof *place);
    if (later != NULL) {
        cld__prefetch(cld__place_at(later, id), sizeof *place);
    }
    return place;
}

static inline const cld__record *cld__place_record(const cld__place *place) {
    return (const cld__record *)place->record;
}

static inline const char *cld__place_name(const cld__place *place) {
    return cld__place_record(place)->name;
}

/* Starts to fetch the name and the shape. Comparing names reads a whole vector of each. */
static inline void cld__place_fetch_parts(const cld__place *place) {
    enum { NAME_SPAN = 32 };
    cld__prefetch(cld__place_name(place), NAME_SPAN);
    cld__prefetch(place->shape, CLD__SHAPE_SPAN);
}

static inline bool cld__place_is_sensor(const cld__place *place) {
    return place->layer == CLD__SENSOR_LAYER;
}

static inline cld_body cld__place_body(const cld__place *place) {
    return (cld_body){
        .shape = place->shape, .pose = place->pose, .turn = place->turn, .fit = place->fit};
}

/* Of one id at two times: whether both are the same live body. */
static inline bool cld__same_body(const cld__place *earlier, const cld__place *later) {
    return earlier->record != NULL && later->record != NULL && earlier->life == later->life;
}

/* The same body, and not teleported. */
static inline bool cld__continuous(const cld__place *earlier, const cld__place *later) {
    return cld__same_body(earlier, later) && earlier->jumps == later->jumps;
}

static inline bool cld__same_pose(cld_pose a, cld_pose b) {
    return a.x == b.x && a.y == b.y && a.angle == b.angle;
}

/* Whether the body travelled from one place to the other, through the poses between. */
static inline bool cld__travelled(const cld__place *earlier, const cld__place *later) {
    return cld__continuous(earlier, later) && !cld__same_pose(earlier->pose, later->pose);
}

/* Whether the id's two places differ in anything that a query could notice. */
static inline bool cld__place_changed(const cld__place *earlier, const cld__place *later) {
    if (earlier->record == NULL || later->record == NULL) {
        return earlier->record != later->record;
    }
    return earlier->record != later->record || !cld__continuous(earlier, later) ||
           !cld__same_pose(earlier->pose, later->pose);
}

/* As cld__place_at, but an id that was never used gives a free place. */
const cld__place *cld__place_or_free(const cld__places *places, uint32_t id);

/* The place, ready to be changed. It stays where it is until the array is next shared. */
cld_status cld__place_own(cld__places *places, uint32_t id, cld_allocator *allocator,
                          cld__place **place);

/* A free id, with its place owned and a new `life`. */
cld_status cld__place_claim(cld__places *places, cld_allocator *allocator, uint32_t *id,
                            cld__place **place);
/* Frees an owned place, and releases its record. */
void cld__place_vacate(cld__places *places, uint32_t id, cld__place *place);

typedef struct cld__change {
    uint32_t id;
    const cld__place *earlier, *later;
} cld__change;

typedef struct cld__changes {
    cld__change *items; /* in the work's scratch memory */
    size_t count, capacity;
} cld__changes;

/* Adds the ids in `later`'s pages whose place has changed. Pages that are shared cost nothing. */
cld_status cld__places_compare(const cld__places *earlier, const cld__places *later, cld_work *work,
                               cld__changes *changes);

#endif
