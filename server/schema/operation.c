/* The operation table as JSON. */
#include "server/schema/operation.h"

#include <assert.h>

#include "server/json/write.h"

const named_type *op_table_type(const op_table *table, const char *name, size_t length) {
    for (const named_type *type = table->types; type->name != NULL; type++) {
        if (strncmp(type->name, name, length) == 0 && type->name[length] == '\0') {
            return type;
        }
    }
    return NULL;
}

static void write_parameters(buffer *out, const parameter *parameters) {
    json_open(out, "positional", '[');
    for (const parameter *known = parameters; known->about != NULL; known++) {
        if ((known->flags & POSITIONAL) != 0) {
            json_next(out);
            json_write_string(out, FIELD_SPECS[known->which].key);
        }
    }
    buffer_add_byte(out, ']');
    json_open(out, "fields", '[');
    for (const parameter *known = parameters; known->about != NULL; known++) {
        json_next(out);
        buffer_add_byte(out, '{');
        json_put_string(out, "name", FIELD_SPECS[known->which].key);
        json_put_string(out, "type", field_kind_name(known->which));
        json_put_bool(out, "required", (known->flags & REQUIRED) != 0);
        json_put_string(out, "about", known->about);
        json_put_string(out, "schema", field_type(known->which));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

/* The keys of a type and its bases, as in "hits (name, part), truncated". Keys need no escaping. */
static void write_keys(buffer *out, const op_table *table, const named_type *type, bool nested) {
    const char *separator = "";
    if (type->base != NULL) {
        write_keys(out, table, op_table_type(table, type->base, strlen(type->base)), nested);
        separator = ", ";
    }
    for (const type_member *member = type->members; member->key != NULL; member++) {
        buffer_printf(out, "%s%s", separator, member->key);
        separator = ", ";
        const char *bracket = strrchr(member->type, '<');
        const named_type *item =
            bracket != NULL ? op_table_type(table, bracket + 1, strcspn(bracket + 1, ">")) : NULL;
        if (!nested && item != NULL && item->members != NULL) {
            buffer_add_text(out, " (");
            write_keys(out, table, item, true);
            buffer_add_byte(out, ')');
        }
    }
}

static void write_reply_summary(buffer *out, const op_table *table, const operation *op) {
    const named_type *reply = op_table_type(table, op->reply, strlen(op->reply));
    assert(reply != NULL);
    json_open(out, "reply", '"');
    if (reply->members->key == NULL) {
        buffer_add_text(out, "nothing more");
    }
    write_keys(out, table, reply, false);
    buffer_add_byte(out, '"');
}

void operation_describe(buffer *out, const op_table *table, const operation *op, bool in_full) {
    json_next(out);
    buffer_add_byte(out, '{');
    json_put_string(out, "name", op->name);
    json_put_string(out, "summary", op->summary);
    if (in_full) {
        json_put_bool(out, "writes", operation_writes(op));
        json_put_bool(out, "needs_world", operation_needs_world(op));
        write_parameters(out, op->parameters);
        write_reply_summary(out, table, op);
        json_put_string(out, "schema", op->reply);
        json_put_string(out, "example", op->example);
    }
    buffer_add_byte(out, '}');
}

static void write_member(buffer *out, const type_member *member) {
    json_next(out);
    buffer_add_byte(out, '{');
    json_put_string(out, "name", member->key);
    json_put_string(out, "schema", member->type);
    json_put_bool(out, "required", (member->flags & REQUIRED) != 0);
    json_put_string(out, "about", member->about);
    json_put_flag(out, "answer", (member->flags & ANSWER) == ANSWER);
    json_put_flag(out, "nullable", (member->flags & NULLABLE) != 0);
    json_put_flag(out, "one_or_list", (member->flags & ONE_OR_LIST) != 0);
    buffer_add_byte(out, '}');
}

static void write_type(buffer *out, const named_type *type) {
    json_next(out);
    buffer_add_byte(out, '{');
    json_put_string(out, "name", type->name);
    json_put_string(out, "about", type->about);
    json_put_label(out, "base", type->base);
    json_put_label(out, "shorthand", type->shorthand);
    if (type->values != NULL) {
        json_open(out, "values", '[');
        for (const char *const *value = type->values; *value != NULL; value++) {
            json_next(out);
            json_write_string(out, *value);
        }
    } else {
        json_open(out, "members", '[');
        for (const type_member *member = type->members; member->key != NULL; member++) {
            write_member(out, member);
        }
    }
    buffer_add_text(out, "]}");
}

void op_table_describe(buffer *out, const op_table *table) {
    buffer_add_text(out, "{\"operations\":[");
    for (size_t i = 0; i < table->count; i++) {
        operation_describe(out, table, &table->operations[i], true);
    }
    buffer_add_text(out, "],\"types\":[");
    for (const named_type *type = table->types; type->name != NULL; type++) {
        write_type(out, type);
    }
    buffer_add_text(out, "]}");
}
