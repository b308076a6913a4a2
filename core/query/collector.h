/* What the searches have in common: a moment, a filter, and the best hits so far. */
#ifndef CORE_QUERY_COLLECTOR_H
#define CORE_QUERY_COLLECTOR_H

#include "core/query/filter.h"
#include "core/world/rewind.h"

/* Ties, as always, go by name. */
typedef enum cld__ranking { CLD__BY_NAME, CLD__BY_T, CLD__BY_DISTANCE } cld__ranking;

typedef struct cld__collector {
    cld__time_slice slice;
    cld__filter sieve;
    const char *self;
    cld_work *work;
    cld_hits *hits;
    cld__ranking ranking;
    size_t limit;
    size_t wanted; /* one more than `limit`, where the caller is told that there are more */
    bool full;     /* the first `wanted` hits are sorted, and only better ones matter */
} cld__collector;

/* Call cld__collector_end whatever the status. */
cld_status cld__collector_begin(cld__collector *collector, const cld_search *search,
                                cld__ranking ranking, bool tell_of_more, cld_hits *hits);
/* Sorts and cuts the hits, or frees them after a failure. Gives the status of the whole. */
cld_status cld__collector_end(cld__collector *collector, cld_status status);

/* Whether the collider passes the filter and is not `self`. */
cld_status cld__collector_admits(const cld__collector *collector, const cld__slot *slot,
                                 bool *admitted);

/* The name is a record's. Never holds more than twice the hits that are wanted. */
cld_status cld__collector_add(cld__collector *collector, const cld_hit *hit);

/* A hit that ranks after this one doesn't matter. NULL while all do. */
static inline const cld_hit *cld__collector_cutoff(const cld__collector *collector) {
    return collector->full ? &collector->hits->items[collector->wanted - 1] : NULL;
}

static inline bool cld__length_valid(double length) {
    return length >= 0 && length <= CLD_MAX_NUMBER;
}

static inline bool cld__body_valid(const cld_body *body) {
    return body->shape != NULL && cld__pose_valid(body->pose);
}

#endif
