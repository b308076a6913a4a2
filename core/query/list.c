/* Listing names and colliding pairs. Both iterate in name order, so they can stop at the limit. */
#include "core/query/collector.h"
#include "core/world/interpolate.h"
#include <string.h>

enum { SEEK_STEPS = 40, NAME_STEPS = 4, PAIR_STEPS = 25 };

static cld_status list_names(cld__collector *collector, const char *prefix, const char *after) {
    size_t prefix_size = strlen(prefix);
    CLD_TRY(cld__spend(collector->work, SEEK_STEPS));
    cld__cursor cursor;
    cld__slice_seek(&collector->slice, strcmp(after, prefix) > 0 ? after : prefix, &cursor);
    for (cld__candidate found;
         !collector->full && cld__slice_next(&collector->slice, &cursor, &found);) {
        CLD_TRY(cld__spend(collector->work, NAME_STEPS));
        const char *name = cld__candidate_name(&found);
        if (strncmp(name, prefix, prefix_size) != 0) {
            break;
        }
        bool admitted = false;
        CLD_TRY(cld__collector_admits(collector, &found, &admitted));
        if (admitted && strcmp(name, after) != 0) {
            CLD_TRY(cld__collector_add(collector, NULL, &(cld_hit){.name = name}));
        }
    }
    return CLD_OK;
}

cld_status cld_search_names(const cld_search *search, const char *prefix, const char *after,
                            cld_hits *hits) {
    cld__collector collector;
    cld_status status = cld__collector_begin(&collector, search, CLD__BY_NAME, true, hits);
    if (status == CLD_OK) {
        status = list_names(&collector, prefix != NULL ? prefix : "", after != NULL ? after : "");
    }
    return cld__collector_end(&collector, status);
}

/* The search for everything that collides with one collider. */
typedef struct partner_search {
    cld__collector *collector;
    const char *name;
    cld_body body;
} partner_search;

static cld_status try_partner(void *user, const cld__candidate *found) {
    const partner_search *first = user;
    cld__collector *collector = first->collector;
    const char *other = cld__candidate_name(found);
    const cld_hit *cutoff = cld__collector_cutoff(collector);
    if (other == first->name || strcmp(first->name, other) > 0 ||
        (cutoff != NULL && strcmp(other, cutoff->other) > 0)) {
        return CLD_OK;
    }
    bool admitted = false, collide = false;
    CLD_TRY(cld__collector_admits(collector, found, &admitted));
    if (admitted) {
        cld_body body = cld__slice_body(&collector->slice, found);
        CLD_TRY(cld_collide(&first->body, &body, 0, collector->work, &collide));
    }
    return collide ? cld__collector_add(collector, NULL,
                                        &(cld_hit){.name = first->name, .other = other})
                   : CLD_OK;
}

static cld_status list_pairs(cld__collector *collector) {
    cld__cursor cursor;
    cld__slice_seek(&collector->slice, "", &cursor);
    for (cld__candidate found;
         !collector->full && cld__slice_next(&collector->slice, &cursor, &found);) {
        CLD_TRY(cld__spend(collector->work, NAME_STEPS));
        bool admitted = false;
        CLD_TRY(cld__collector_admits(collector, &found, &admitted));
        if (admitted && cld__candidate_is_solid(&found)) {
            CLD_TRY(cld__spend(collector->work, PAIR_STEPS));
            partner_search first = {collector, cld__candidate_name(&found),
                                    cld__slice_body(&collector->slice, &found)};
            cld__bvh_query_input query =
                cld__aabb_query(cld__bounds_of(&first.body), cld__slice_origin(&collector->slice));
            CLD_TRY(cld__slice_query(&collector->slice, CLD__SOLIDS, &query, collector->work,
                                     try_partner, &first));
        }
    }
    return CLD_OK;
}

cld_status cld_search_pairs(const cld_search *search, cld_hits *hits) {
    cld__collector collector;
    cld_status status = cld__collector_begin(&collector, search, CLD__BY_NAME, true, hits);
    return cld__collector_end(&collector, status == CLD_OK ? list_pairs(&collector) : status);
}
