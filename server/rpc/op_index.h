/* The operation table as bit sets, so that a key or a name is found with about one comparison. */
#ifndef SERVER_RPC_OP_INDEX_H
#define SERVER_RPC_OP_INDEX_H

#include "server/ops/op_table.h"

enum { OP_INDEX_INITIALS = 32 };

_Static_assert(OPERATION_COUNT <= 64, "a set has one bit for each operation");

typedef struct op_index {
    uint64_t operations_by_initial[OP_INDEX_INITIALS], fields_by_initial[OP_INDEX_INITIALS];
    uint64_t allowed[OPERATION_COUNT], required[OPERATION_COUNT];
} op_index;

void op_index_build(op_index *words);

static inline size_t initial_of(const char *word) {
    return (unsigned char)word[0] % OP_INDEX_INITIALS;
}

/* Fails with unknown-op and a suggestion. Always NULL. */
const operation *op_index_refuse_operation(const char *name, error_info *err);

static inline const operation *op_index_operation(const op_index *words, const char *name,
                                                  error_info *err) {
    for (uint64_t rest = words->operations_by_initial[initial_of(name)]; rest != 0;
         rest &= rest - 1) {
        const operation *op = &OPERATIONS[__builtin_ctzll(rest)];
        if (same_key(op->name, name)) {
            return op;
        }
    }
    return op_index_refuse_operation(name, err);
}

/* The one of the `allowed` fields that has this key, or FIELD_COUNT. */
static inline field op_index_field(const op_index *words, uint64_t allowed, const char *key) {
    for (uint64_t rest = allowed & words->fields_by_initial[initial_of(key)]; rest != 0;
         rest &= rest - 1) {
        field which = (field)__builtin_ctzll(rest);
        if (same_key(FIELD_SPECS[which].key, key)) {
            return which;
        }
    }
    return FIELD_COUNT;
}

#endif
