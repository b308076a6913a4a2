/* What the searches have in common: a moment, a filter, and the best hits so far. */
#ifndef CORE_QUERY_COLLECTOR_H
#define CORE_QUERY_COLLECTOR_H

#include "core/query/filter.h"
#include "core/world/rewind.h"

/* Ties, as always, go by name. */
typedef enum cld__ranking { CLD__BY_NAME, CLD__BY_T, CLD__BY_DISTANCE } cld__ranking;

typedef struct cld__hunt {
    cld__moment moment;
    cld__sieve sieve;
    const char *self;
    cld_work *work;
    cld_hits *hits;
    cld__ranking ranking;
    size_t limit;
    size_t wanted; /* one more than `limit`, where the caller is told that there are more */
    bool full;     /* the first `wanted` hits are sorted, and only better ones matter */
} cld__hunt;

/* Call cld__hunt_end whatever the status. */
cld_status cld__hunt_begin(cld__hunt *hunt, const cld_search *search, cld__ranking ranking,
                           bool tell_of_more, cld_hits *hits);
/* Sorts and cuts the hits, or frees them after a failure. Gives the status of the whole. */
cld_status cld__hunt_end(cld__hunt *hunt, cld_status status);

/* Whether the collider passes the filter and is not `self`. */
cld_status cld__hunt_admits(const cld__hunt *hunt, const cld__place *place, bool *admitted);

/* The name is a record's. Never holds more than twice the hits that are wanted. */
cld_status cld__hunt_add(cld__hunt *hunt, const cld_hit *hit);

/* A hit that ranks after this one doesn't matter. NULL while all do. */
static inline const cld_hit *cld__hunt_cutoff(const cld__hunt *hunt) {
    return hunt->full ? &hunt->hits->items[hunt->wanted - 1] : NULL;
}

static inline bool cld__vec_valid(cld_vec vec) {
    return cld__in_range(vec.x) && cld__in_range(vec.y);
}

static inline cld_vec cld__vec_flushed(cld_vec vec) {
    return (cld_vec){cld__flush_tiny(vec.x), cld__flush_tiny(vec.y)};
}

static inline bool cld__length_valid(double length) {
    return length >= 0 && length <= CLD_MAX_NUMBER;
}

static inline bool cld__body_valid(const cld_body *body) {
    return body->shape != NULL && cld__pose_valid(body->pose);
}

#endif
