/* A filter, made ready so that long lists cost a binary search for each collider. */
#ifndef CORE_QUERY_FILTER_H
#define CORE_QUERY_FILTER_H

#include "core/base/sort.h"
#include "core/storage/collider_def.h"
#include <collide/search.h>

typedef struct cld__name_set {
    cld_names names;
    cld__ranked *sorted; /* NULL for a list short enough to scan */
} cld__name_set;

typedef struct cld__sieve {
    cld__name_set tags, without, ignore;
    bool open; /* there is no condition */
    cld_work *work;
} cld__sieve;

/* Close it whatever the status. */
cld_status cld__sieve_open(cld__sieve *sieve, const cld_filter *filter, cld_work *work);
void cld__sieve_close(cld__sieve *sieve);

cld_status cld__sieve_examine(const cld__sieve *sieve, const cld__record *record, bool *passes);

static inline cld_status cld__sieve_test(const cld__sieve *sieve, const cld__record *record,
                                         bool *passes) {
    *passes = true;
    return sieve->open ? CLD_OK : cld__sieve_examine(sieve, record, passes);
}

#endif
