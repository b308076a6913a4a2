#include "server/rpc/op_index.h"

#include "server/base/suggest.h"

void op_index_build(op_index *words) {
    *words = (op_index){0};
    for (field which = 0; which < FIELD_COUNT; which++) {
        words->fields_by_initial[initial_of(FIELD_SPECS[which].key)] |= FIELD_BIT(which);
    }
    for (size_t i = 0; i < OPERATION_COUNT; i++) {
        words->operations_by_initial[initial_of(OPERATIONS[i].name)] |= UINT64_C(1) << i;
        words->allowed[i] = FIELD_BIT(FIELD_OP) | FIELD_BIT(FIELD_ID) | FIELD_BIT(FIELD_WORLD);
        for (const parameter *known = OPERATIONS[i].parameters; known->about != NULL; known++) {
            words->allowed[i] |= FIELD_BIT(known->which);
            words->required[i] |= (known->flags & REQUIRED) != 0 ? FIELD_BIT(known->which) : 0;
        }
    }
}

const operation *op_index_refuse_operation(const char *name, error_info *err) {
    suggestion guess = {.typed = name};
    for (size_t i = 0; i < OPERATION_COUNT; i++) {
        suggestion_offer(&guess, OPERATIONS[i].name);
    }
    error_format(err, ERROR_UNKNOWN_OP, "no operation " QUOTED, name);
    suggestion_finish(&guess, "{\"op\":\"help\"} lists them", err);
    return NULL;
}
