/* An intrusive red-black tree keyed by name. It never allocates, and is O(log n) for any names. */
#ifndef SERVER_BASE_NAME_SET_H
#define SERVER_BASE_NAME_SET_H

#include <bsd/sys/tree.h>
#include <stddef.h>

/* Embed this as the first member of the item. */
typedef struct name_entry {
    RB_ENTRY(name_entry) links;
    const char *name;
} name_entry;

/* All zeros is an empty set. */
typedef struct name_set {
    RB_HEAD(name_tree, name_entry) tree;
    size_t count;
} name_set;

/* Adds the entry and returns NULL, or returns the entry that already has its name. */
name_entry *name_set_add(name_set *set, name_entry *entry);
void name_set_remove(name_set *set, name_entry *entry);
name_entry *name_set_find(const name_set *set, const char *name);

/* The first entry whose name is not below `name`, in byte order, and the one after another. */
name_entry *name_set_from(const name_set *set, const char *name);
name_entry *name_set_next(name_entry *entry);

/* The same from the other end. */
name_entry *name_set_last(const name_set *set);
name_entry *name_set_previous(name_entry *entry);

#endif
