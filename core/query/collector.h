/* The top-k hit collector that every search uses, with the search's time slice and filter. */
#ifndef CORE_QUERY_COLLECTOR_H
#define CORE_QUERY_COLLECTOR_H

#include "core/query/filter.h"
#include "core/world/rewind.h"

/* Ties are broken by name. */
typedef enum cld__ranking { CLD__BY_NAME, CLD__BY_T, CLD__BY_DISTANCE } cld__ranking;

typedef struct cld__collector {
    cld__time_slice slice;
    const cld_world *rewound; /* NULL in a view of the present */
    cld__filter filter;
    const char *self;
    cld_work *work;
    cld_hits *hits;
    cld__ranking ranking;
    size_t limit;
    size_t wanted; /* `limit`, plus one if the search reports `truncated` */
    bool full;     /* the first `wanted` hits are sorted, and only better ones matter */
} cld__collector;

/* Call cld__collector_end whatever the status. */
cld_status cld__collector_begin(cld__collector *collector, const cld_search *search,
                                cld__ranking ranking, bool report_truncation, cld_hits *hits);

/* Replaces the search's limit, before any hit is added. */
static inline void cld__collector_limit(cld__collector *collector, size_t limit,
                                        bool report_truncation) {
    collector->limit = limit;
    collector->wanted = limit + (report_truncation && limit < SIZE_MAX);
}

/* Sorts and truncates the hits, or frees them after a failure. Returns the search's status. */
cld_status cld__collector_end(cld__collector *collector, cld_status status);

/* Whether the collider passes the filter and is not `self`. */
cld_status cld__collector_admits(const cld__collector *collector, const cld__candidate *found,
                                 bool *admitted);

/* The hit's name must point into a cld__collider_def. At most 2 * `wanted` hits are held. Unless
 * `found` is NULL, the hit's `gone` is set from it. */
cld_status cld__collector_add(cld__collector *collector, const cld__candidate *found,
                              const cld_hit *hit);

/* Drops all but the best `wanted` hits. */
cld_status cld__collector_trim(cld__collector *collector);

/* The worst hit worth keeping, or NULL until the collector is full. */
static inline const cld_hit *cld__collector_cutoff(const cld__collector *collector) {
    return collector->full ? &collector->hits->items[collector->wanted - 1] : NULL;
}

static inline cld_hit cld__hit_of(const char *name, const cld_impact *impact) {
    return (cld_hit){.name = name,
                     .part = impact->part,
                     .data = impact->data,
                     .t = impact->t,
                     .point = impact->point,
                     .normal = impact->normal,
                     .inside = impact->inside};
}

/* Whether a collider of the past has since been deleted or teleported. */
static inline bool cld__is_gone(const cld__time_slice *now, const cld__candidate *then) {
    cld__candidate found;
    return !cld__slice_follow(now, then, &found) || !cld__candidate_continues(then, &found);
}

static inline bool cld__length_valid(double length) {
    return length >= 0 && length <= CLD_MAX_NUMBER;
}

static inline bool cld__body_valid(const cld_body *body) {
    return body->shape != NULL && cld__pose_valid(body->pose);
}

#endif
