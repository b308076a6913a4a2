/* The daemon's operation table, as it was when this program was built. */
#ifndef CLIENT_CLI_TABLE_H
#define CLIENT_CLI_TABLE_H

#include <collide/client.h>

#define FOR_EACH(item, container)                                                                  \
    for (const collide_value *(item) = collide_first(container); (item) != NULL;                   \
         (item) = collide_next(item))

/* An object with the lists "operations" and "types"; NULL when out of memory. The caller frees it.
 */
collide_value *table_load(void);

/* A string member, or "". */
const char *text_of(const collide_value *object, const char *key);
bool text_is(const collide_value *object, const char *key, const char *text);

/* The entry of a list of operations or fields with this name, or NULL; '-' and '_' are alike. */
const collide_value *table_find(const collide_value *list, const char *name);
const collide_value *table_field(const collide_value *operation, const char *name);

/* The name in the list that `name` is probably a typo for, or NULL. */
const char *table_suggest(const collide_value *list, const char *name);

enum { OPTION_SIZE = 64 };

/* Spells a field as an option: "max_rewind" gives "--max-rewind". */
const char *option_for(const char *field, char option[OPTION_SIZE]);

#endif
