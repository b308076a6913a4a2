/* A prepared tag and name filter. Long lists are sorted, and cost a binary search per collider. */
#ifndef CORE_QUERY_FILTER_H
#define CORE_QUERY_FILTER_H

#include "core/base/sort.h"
#include "core/storage/collider_def.h"
#include <collide/search.h>

typedef struct cld__name_set {
    cld_names names;
    cld__sort_item *sorted; /* NULL for a list short enough to scan */
} cld__name_set;

typedef struct cld__filter {
    cld__name_set tags, without, ignore;
    bool passes_all; /* it has no condition */
    cld_work *work;
} cld__filter;

/* Close it whatever the status. */
cld_status cld__filter_open(cld__filter *prepared, const cld_filter *filter, cld_work *work);
void cld__filter_close(cld__filter *prepared);

cld_status cld__filter_examine(const cld__filter *prepared, const cld__collider_def *def,
                               bool *passes);

static inline cld_status cld__filter_test(const cld__filter *prepared, const cld__collider_def *def,
                                          bool *passes) {
    *passes = true;
    return prepared->passes_all ? CLD_OK : cld__filter_examine(prepared, def, passes);
}

#endif
