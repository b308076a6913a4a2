/* A hash table from name to id. It uses linear hashing (Litwin, 1980): it grows by splitting one
 * small bucket at a time, so it never pauses to rehash. */
#ifndef CORE_STORAGE_NAME_TABLE_H
#define CORE_STORAGE_NAME_TABLE_H

#include "core/storage/slots.h"

/* The most names in a batched lookup: about as many cache misses as a core can overlap. */
enum { CLD__BATCH = 32 };

typedef struct cld__name_table {
    cld__cow_array buckets;
    uint32_t bucket_count, count;
    uint64_t seed[2];
} cld__name_table;

/* The slot of that name, or NULL. */
const cld__slot *cld__name_table_find(const cld__name_table *table, const cld__slots *slots,
                                      const char *name, uint32_t *id);

/* A batched lookup, with CLD__NO_ID for a missing name. It prefetches the shapes too. */
void cld__name_table_find_many(const cld__name_table *table, const cld__slots *slots,
                               const char *const *names, size_t count, uint32_t *ids);

/* The same without comparing the names, so an id may belong to another name with the same hash.
 * `ids` may be NULL. */
void cld__name_table_guess_many(const cld__name_table *table, const cld__slots *slots,
                                const char *const *names, size_t count, uint32_t *ids);

cld_status cld__name_table_insert(cld__name_table *table, const char *name, uint32_t id,
                                  cld_allocator *allocator);
/* After this, or after inserting it, removing that name cannot fail until the table is shared. */
cld_status cld__name_table_own(cld__name_table *table, const char *name, cld_allocator *allocator);
cld_status cld__name_table_remove(cld__name_table *table, const char *name, uint32_t id,
                                  cld_allocator *allocator);

#endif
