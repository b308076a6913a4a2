/* What a run of records comes to: for each world its CREATE, if any, and one record a name. */
#ifndef SERVER_STORE_MERGE_H
#define SERVER_STORE_MERGE_H

#include "server/base/arena.h"
#include "server/base/name_set.h"
#include "server/store/store.h"

/* All zeros is an empty fold. */
typedef struct fold {
    name_set worlds;
    arena memory;
} fold;

/* The record's strings are not copied, and must outlive the fold. False when out of memory. */
bool fold_add(fold *sum, const record *change);

typedef bool record_visitor(void *user, const record *change, error_info *err);

/* Visits the records by world, then name, until one visit fails. */
bool fold_visit(const fold *sum, record_visitor *visit, void *user, error_info *err);

void fold_free(fold *sum);

#endif
