#include "client/cli/complete.h"

#include "client/cli/operand.h"
#include "client/cli/table.h"

#include <string.h>

static void offer(completion *found, const char *word) {
    if (strncmp(word, found->prefix, strlen(found->prefix)) == 0) {
        collide__add(&found->matches, word, strlen(word) + 1);
        found->count++;
    }
}

static void offer_names(completion *found, const collide_value *list) {
    FOR_EACH (item, list) {
        offer(found, collide_type_of(item) == COLLIDE_STRING ? collide_string(item)
                                                             : text_of(item, "name"));
    }
}

static void offer_options(completion *found, const collide_value *operation) {
    char option[OPTION_SIZE];
    FOR_EACH (field, collide_get(operation, "fields")) {
        offer(found, option_for(text_of(field, "name"), option));
    }
    for (const member_option *member = member_options; member->name != NULL; member++) {
        if (table_field(operation, member->field) != NULL) {
            offer(found, option_for(member->name, option));
        }
    }
    if (table_field(operation, "world") == NULL) {
        offer(found, "--world");
    }
    if (text_is(operation, "name", "stats")) {
        offer(found, "--prometheus");
    }
    offer(found, "--json");
    offer(found, "--help");
}

static void offer_from_daemon(completion *found, collide_client *client, bool worlds) {
    collide_value *reply = NULL;
    if (worlds) {
        reply = collide_call(client, "{'op':'worlds','world':'default'}");
    } else if (*found->prefix == '\0') {
        reply = collide_call(client, "{'op':'list'}");
    } else {
        reply = collide_call(client, "{'op':'list','prefix':%s}", found->prefix);
    }
    offer_names(found, collide_get(reply, worlds ? "worlds" : "names"));
    /* A truncated list may have a longer common prefix than the full one, so don't extend to it. */
    if (collide_true(collide_get(reply, "truncated"))) {
        offer(found, found->prefix);
    }
    collide_free(reply);
}

completion complete(const collide_value *operations, collide_client *client, char *const *before,
                    size_t count, const char *prefix) {
    completion found = {.prefix = prefix};
    const collide_value *operation = count > 0 ? table_find(operations, before[0]) : NULL;
    if (count == 0 || (count == 1 && strcmp(before[0], "help") == 0)) {
        offer_names(&found, operations);
    } else if (operation != NULL && *prefix == '-') {
        offer_options(&found, operation);
    } else if (operation != NULL && client != NULL) {
        const char *last = before[count - 1];
        bool worlds = strcmp(last, "--world") == 0 || table_field(operation, "world") != NULL;
        offer_from_daemon(&found, client, worlds);
    }
    if (found.matches.failed) {
        found.count = found.matches.length = 0;
    }
    return found;
}

const char *completion_next(const completion *found, const char *match) {
    size_t at = match != NULL ? (size_t)(match - found->matches.data) + strlen(match) + 1 : 0;
    return at < found->matches.length ? found->matches.data + at : NULL;
}
