/* Hits are appended unsorted, then sorted and cut back each time the list doubles. */
#include "core/query/collector.h"

#include <string.h>

enum {
    HIT_STEPS = 3,
    FIRST_CAPACITY = 20, /* unless fewer are wanted */
    FEW_HITS = 32,       /* sorted without scratch memory */
    COUNTED_HITS = 20,   /* sorted faster by comparing every pair */
};

_Static_assert(COUNTED_HITS <= FEW_HITS, "counting has no scratch memory to free");

void cld_hits_free(cld_hits *hits) {
    cld__free(hits->allocator, hits->items, hits->capacity * sizeof *hits->items);
    *hits = (cld_hits){0};
}

cld_status cld__collector_begin(cld__collector *collector, const cld_search *search,
                                cld__ranking ranking, bool report_truncation, cld_hits *hits) {
    *hits = (cld_hits){.allocator = cld__scratch(search->work)};
    collector->rewound = search->view.past ? search->view.world : NULL;
    collector->self = search->self;
    collector->work = search->work;
    collector->hits = hits;
    collector->ranking = ranking;
    cld__collector_limit(collector, search->limit, report_truncation);
    collector->full = false;
    CLD_TRY(cld__filter_open(&collector->filter, &search->filter, search->work));
    if (!cld__slice_of(&search->view, &collector->slice)) {
        return CLD_OUT_OF_HISTORY;
    }
    if (search->view.past) {
        cld__slice_prefetch(&collector->slice);
    }
    return CLD_OK;
}

cld_status cld__collector_admits(const cld__collector *collector, const cld__candidate *found,
                                 bool *admitted) {
    if (collector->self != NULL && strcmp(collector->self, cld__candidate_name(found)) == 0) {
        *admitted = false;
        return CLD_OK;
    }
    return cld__filter_test(&collector->filter, cld__candidate_def(found), admitted);
}

static uint64_t key_of(const cld_hit *hit, cld__ranking ranking) {
    if (ranking == CLD__BY_NAME) {
        return cld__def_name_key(hit->name);
    }
    /* Non-negative doubles sort as their bit patterns do. */
    double measure = fabs(ranking == CLD__BY_T ? hit->t : hit->distance);
    uint64_t bits = 0;
    memcpy(&bits, &measure, sizeof bits);
    return bits;
}

static int compare_hits(const void *a, const void *b) {
    const cld_hit *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order == 0 && first->other != NULL ? strcmp(first->other, second->other) : order;
}

/* Follows each cycle of the permutation, so that every hit is moved once. */
static void rearrange(cld_hit *items, cld__sort_item *ranks, size_t count) {
    for (size_t start = 0; start < count; start++) {
        if (ranks[start].item == &items[start]) {
            continue;
        }
        cld_hit held = items[start];
        for (size_t slot = start;;) {
            size_t from = (size_t)((const cld_hit *)ranks[slot].item - items);
            ranks[slot].item = &items[slot];
            items[slot] = from == start ? held : items[from];
            if (from == start) {
                break;
            }
            slot = from;
        }
    }
}

/* Enumeration sort, which has no branch to mispredict. Fails if two keys are equal. */
static bool sort_by_counting(cld_hit *items, const cld__sort_item *ranks, size_t count) {
    cld_hit sorted[COUNTED_HITS];
    uint32_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t below = 0;
        for (size_t j = 0; j < count; j++) {
            below += ranks[j].key < ranks[i].key;
        }
        sorted[below] = items[i];
        taken |= 1U << below;
    }
    if (taken != (1U << count) - 1) {
        return false;
    }
    memcpy(items, sorted, count * sizeof *items);
    return true;
}

static cld_status sort_hits(const cld__collector *collector) {
    cld_hit *items = collector->hits->items;
    size_t count = collector->hits->count;
    if (count < 2) {
        return CLD_OK;
    }
    cld__sort_item few[FEW_HITS];
    cld__sort_item *ranks = count <= FEW_HITS ? few : cld__sort_item_create(count, collector->work);
    if (ranks == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (cld__sort_item){key_of(&items[i], collector->ranking), &items[i]};
    }
    if (count <= COUNTED_HITS && sort_by_counting(items, ranks, count)) {
        return cld__spend(collector->work, count * cld__halvings(count));
    }
    cld_status status = cld__sort(ranks, count, compare_hits, collector->work);
    if (status == CLD_OK) {
        rearrange(items, ranks, count);
    }
    if (ranks != few) {
        cld__sort_item_free(ranks, count, collector->work);
    }
    return status;
}

cld_status cld__collector_trim(cld__collector *collector) {
    cld_hits *hits = collector->hits;
    if (collector->full && hits->count > collector->wanted) {
        CLD_TRY(sort_hits(collector));
        hits->count = collector->wanted;
    }
    return CLD_OK;
}

/* Not inlined, so that a search of the present doesn't pay for its stack frame. */
__attribute__((noinline)) static bool is_gone_now(const cld_world *world,
                                                  const cld__candidate *found) {
    cld__time_slice now = cld__slice_now(world);
    return cld__is_gone(&now, found);
}

cld_status cld__collector_add(cld__collector *collector, const cld__candidate *found,
                              const cld_hit *hit) {
    cld_hits *hits = collector->hits;
    CLD_TRY(cld__spend(collector->work, HIT_STEPS));
    if (hits->count == hits->capacity) {
        size_t room = hits->count > 0 || collector->wanted < FIRST_CAPACITY ? hits->count + 1
                                                                            : FIRST_CAPACITY;
        cld_hit *items =
            cld__reserve(hits->allocator, hits->items, &hits->capacity, room, sizeof *items);
        if (items == NULL) {
            return CLD_NO_MEMORY;
        }
        hits->items = items;
    }
    hits->items[hits->count++] = *hit;
    if (collector->rewound != NULL && found != NULL) {
        hits->items[hits->count - 1].gone = is_gone_now(collector->rewound, found);
    }
    if (hits->count == (collector->full ? 2 : 1) * collector->wanted) {
        CLD_TRY(sort_hits(collector));
        hits->count = collector->wanted;
        collector->full = true;
    }
    return CLD_OK;
}

cld_status cld__collector_end(cld__collector *collector, cld_status status) {
    cld_hits *hits = collector->hits;
    if (status == CLD_OK && !(collector->full && hits->count == collector->wanted)) {
        status = sort_hits(collector);
    }
    cld__filter_close(&collector->filter);
    if (status != CLD_OK) {
        cld_hits_free(hits);
    } else if (hits->count > collector->limit) {
        hits->truncated = collector->wanted > collector->limit;
        hits->count = collector->limit;
    }
    return status;
}
