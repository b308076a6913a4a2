#include "server/base/name_set.h"

#include <string.h>

static int compare(const name_entry *a, const name_entry *b) {
    return strcmp(a->name, b->name);
}

/* NOLINTBEGIN: this expands to libbsd's code, not ours */
RB_GENERATE_INTERNAL(name_tree, name_entry, links, compare, __attribute__((unused)) static)
/* NOLINTEND */

name_entry *name_set_add(name_set *set, name_entry *entry) {
    name_entry *taken = RB_INSERT(name_tree, &set->tree, entry);
    set->count += taken == NULL;
    return taken;
}

void name_set_remove(name_set *set, name_entry *entry) {
    RB_REMOVE(name_tree, &set->tree, entry);
    set->count--;
}

name_entry *name_set_find(const name_set *set, const char *name) {
    struct name_tree tree = set->tree;
    return RB_FIND(name_tree, &tree, &(name_entry){.name = name});
}

name_entry *name_set_from(const name_set *set, const char *name) {
    struct name_tree tree = set->tree;
    return RB_NFIND(name_tree, &tree, &(name_entry){.name = name});
}

name_entry *name_set_next(name_entry *entry) {
    return RB_NEXT(name_tree, NULL, entry);
}

name_entry *name_set_last(const name_set *set) {
    struct name_tree tree = set->tree;
    return RB_MAX(name_tree, &tree);
}

name_entry *name_set_previous(name_entry *entry) {
    return RB_PREV(name_tree, NULL, entry);
}
