/* Log compaction in memory: reduces a sequence of records to the CREATE of each world, if any, and
 * one record per collider name. */
#ifndef SERVER_STORE_MERGE_H
#define SERVER_STORE_MERGE_H

#include "server/base/arena.h"
#include "server/base/name_set.h"
#include "server/store/record.h"

/* All zeros is empty. */
typedef struct merged_records {
    name_set worlds;
    arena memory;
} merged_records;

/* The record's strings are not copied, and must outlive the result. False when out of memory. */
bool merge_add(merged_records *merged, const record *change);

/* Visits the records by world, then name, until one visit fails. */
bool merge_visit(const merged_records *merged, record_visitor *visit, void *user, error_info *err);

void merge_free(merged_records *merged);

#endif
