#include "server/rpc/op_index.h"

#include <assert.h>
#include <stdlib.h>

#include "server/base/suggest.h"

/* Appends, so that the fields which come first in the table are found first. */
static void add_field(op_entry *entry, field which) {
    uint16_t *link = &entry->first_field[initial_of(FIELD_SPECS[which].key)];
    for (; *link != FIELD_COUNT; link = &entry->next_field[*link]) {
        if (*link == which) {
            return;
        }
        assert(!same_key(FIELD_SPECS[*link].key, FIELD_SPECS[which].key));
    }
    *link = (uint16_t)which;
    entry->next_field[which] = FIELD_COUNT;
}

static void index_fields(op_entry *entry) {
    for (size_t i = 0; i < INITIALS; i++) {
        entry->first_field[i] = FIELD_COUNT;
    }
    add_field(entry, FIELD_OP);
    add_field(entry, FIELD_ID);
    add_field(entry, FIELD_WORLD);
    entry->required_end = entry->op->parameters;
    for (const parameter *known = entry->op->parameters; known->about != NULL; known++) {
        add_field(entry, known->which);
        if ((known->flags & REQUIRED) != 0) {
            entry->required_end = known + 1;
        }
    }
}

bool op_index_build(op_index *index, const op_table *table) {
    *index = (op_index){.table = table, .entries = calloc(table->count, sizeof(op_entry))};
    if (index->entries == NULL) {
        return false;
    }
    for (size_t i = table->count; i-- > 0;) {
        op_entry *entry = &index->entries[i];
        entry->op = &table->operations[i];
        index_fields(entry);
        op_entry **first = &index->first[initial_of(entry->op->name)];
        entry->next = *first;
        *first = entry;
    }
    return true;
}

void op_index_free(op_index *index) {
    free(index->entries);
}

void op_index_refuse(const op_index *index, const char *name, error_info *err) {
    suggestion guess = {.typed = name};
    for (size_t i = 0; i < index->table->count; i++) {
        suggestion_offer(&guess, index->table->operations[i].name);
    }
    error_format(err, ERROR_UNKNOWN_OP, "no operation " QUOTED, name);
    suggestion_finish(&guess, "{\"op\":\"help\"} lists them", err);
}
