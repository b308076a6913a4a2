/* Finds an operation by its name, and its fields by their keys. Both are chained by first letter,
 * so a lookup takes about one string comparison. */
#ifndef SERVER_RPC_OP_INDEX_H
#define SERVER_RPC_OP_INDEX_H

#include "server/rpc/stats.h"
#include "server/schema/operation.h"

enum { INITIALS = 32 };

/* What the service keeps for each operation. */
typedef struct op_entry {
    const operation *op;
    struct op_entry *next;                                   /* with the same initial */
    uint16_t first_field[INITIALS], next_field[FIELD_COUNT]; /* FIELD_COUNT ends a chain */
    const parameter *required_end; /* just past the last required parameter */
    uint64_t requests;
    latencies times;
} op_entry;

typedef struct op_index {
    const op_table *table;
    op_entry *entries; /* in the table's order */
    op_entry *first[INITIALS];
} op_index;

/* False when out of memory. */
bool op_index_build(op_index *index, const op_table *table);
void op_index_free(op_index *index);

static inline size_t initial_of(const char *word) {
    return (unsigned char)word[0] % INITIALS;
}

/* Sets unknown-op, with a suggestion. */
void op_index_refuse(const op_index *index, const char *name, error_info *err);

/* NULL, with the error set, if there is no such operation. */
static inline op_entry *op_index_find(const op_index *index, const char *name, error_info *err) {
    for (op_entry *entry = index->first[initial_of(name)]; entry != NULL; entry = entry->next) {
        if (same_key(entry->op->name, name)) {
            return entry;
        }
    }
    op_index_refuse(index, name, err);
    return NULL;
}

/* The operation's field with this key, or FIELD_COUNT. */
static inline field op_entry_field(const op_entry *entry, const char *key) {
    field which = entry->first_field[initial_of(key)];
    while (which != FIELD_COUNT && !same_key(FIELD_SPECS[which].key, key)) {
        which = entry->next_field[which];
    }
    return which;
}

#endif
