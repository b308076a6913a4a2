/* What stands in the way of a shot or a line of sight. Sensors and markers never do. */
#ifndef CORE_QUERY_BLOCKERS_H
#define CORE_QUERY_BLOCKERS_H

#include "core/query/collector.h"
#include "core/query/shot_cast.h"
#include <collide/shot.h>

typedef struct cld__blockers {
    const cld__time_slice *slice;
    const cld__filter *filter;
    uint32_t exempt[2]; /* ids, or CLD__NO_ID */
    cld_work *work;
    /* More that don't block: what a piercing shot has gone through. */
    const cld_shot_hit *pierced;
    size_t pierced_count;
} cld__blockers;

/* For a candidate from a query for CLD__SOLIDS. */
static inline cld_status cld__can_block(const cld__blockers *blockers, const cld__candidate *found,
                                        bool *can) {
    *can = false;
    if (found->id == blockers->exempt[0] || found->id == blockers->exempt[1]) {
        return CLD_OK;
    }
    for (size_t i = 0; i < blockers->pierced_count; i++) {
        CLD_TRY(cld__spend(blockers->work, 1));
        if (strcmp(blockers->pierced[i].hit.name, cld__candidate_name(found)) == 0) {
            return CLD_OK;
        }
    }
    return cld__filter_test(blockers->filter, cld__candidate_def(found), can);
}

/* Receives a blocker that a path hits, and may lower `max_t`. Below 0 ends the search. */
typedef cld_status cld__blocker_visitor(void *user, const cld__candidate *found,
                                        const cld__shot_impact *hit, double *max_t);

/* Visits the blockers that the path hits up to `max_t`, roughly nearest first. */
cld_status cld__each_blocker(const cld__blockers *blockers, const cld__shot_path *path,
                             double max_t, cld__blocker_visitor *visit, void *user);

typedef struct cld__blocker {
    cld__candidate found;
    cld_hit hit; /* its name is NULL if there is no blocker */
    double rank;
    bool beside, bare, at_vertex; /* as in cld__shot_impact */
} cld__blocker;

static inline cld__blocker cld__blocker_of(const cld__candidate *found,
                                           const cld__shot_impact *hit) {
    return (cld__blocker){*found,
                          cld__hit_of(cld__candidate_name(found), &hit->impact),
                          cld__impact_rank(hit),
                          hit->beside,
                          hit->bare,
                          hit->at_vertex};
}

/* Replaces `first` if the path hits `found` sooner. Ties go by name. */
void cld__keep_first(cld__blocker *first, const cld__candidate *found, const cld__shot_impact *hit);

cld_status cld__first_blocker(const cld__blockers *blockers, const cld__shot_path *path,
                              cld__blocker *first);

cld_status cld__shot_blocked(const cld__blockers *blockers, const cld__shot_path *path,
                             bool *blocked);

/* Whether a blocker touches the segment. One that it starts on and leaves doesn't count. */
static inline cld_status cld__segment_blocked(const cld__blockers *blockers, cld_vec from,
                                              cld_vec to, bool *blocked) {
    return cld__shot_blocked(blockers, &(cld__shot_path){.from = from, .to = to}, blocked);
}

#endif
