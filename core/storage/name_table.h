/* From a name to its id. Linear hashing (Litwin, 1980): the table grows by splitting one small
 * bucket at a time, so it never pauses to rehash. */
#ifndef CORE_STORAGE_NAME_TABLE_H
#define CORE_STORAGE_NAME_TABLE_H

#include "core/storage/slots.h"

/* The most names that cld__name_table_find_many takes: about as many misses as a core keeps going.
 */
enum { CLD__BATCH = 32 };

typedef struct cld__name_table {
    cld__cow_array buckets;
    uint32_t bucket_count, count;
    uint64_t seed[2];
} cld__name_table;

/* The place of that name, or NULL. Its place in `later`, unless that is NULL, is fetched too. */
const cld__slot *cld__name_table_find(const cld__name_table *table, const cld__slots *slots,
                                      const cld__slots *later, const char *name, uint32_t *id);

/* Finds the names side by side, with CLD__NO_ID for one that is missing, and starts to fetch their
 * shapes. */
void cld__name_table_find_many(const cld__name_table *table, const cld__slots *slots,
                               const char *const *names, size_t count, uint32_t *ids);

/* The same without waiting to compare the names, so an id may be that of another with its hash.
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
