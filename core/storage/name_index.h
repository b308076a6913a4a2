/* Ids in byte order of name: a copy-on-write B+-tree that reads its keys from the slots. */
#ifndef CORE_STORAGE_NAME_INDEX_H
#define CORE_STORAGE_NAME_INDEX_H

#include "core/storage/slots.h"

/* A level is added only after 32 splits of the one below, so this takes 2^60 insertions. */
enum { CLD__NAME_INDEX_LEVELS = 12 };

typedef struct cld__name_index_node {
    cld__cow_node block;
    uint32_t count, height;
    uint32_t ids[CLD__WIDE_LINKS]; /* in a branch, the first id under each child */
} cld__name_index_node;

typedef struct cld__name_index_branch {
    cld__name_index_node node;
    cld__cow_node *children[CLD__WIDE_LINKS];
} cld__name_index_branch;

typedef struct cld__name_index {
    cld__cow_node *root;
} cld__name_index;

/* The id's slot must hold its definition during each of these. */
cld_status cld__name_index_insert(cld__name_index *names, const cld__slots *slots, uint32_t id,
                                  cld_allocator *allocator);
/* Cannot fail for an id that was inserted since the index was last shared. */
cld_status cld__name_index_remove(cld__name_index *names, const cld__slots *slots, uint32_t id,
                                  cld_allocator *allocator);

/* The path from the root, at level 0, down to one entry of a leaf. */
typedef struct cld__cursor {
    cld__name_index_node *nodes[CLD__NAME_INDEX_LEVELS];
    uint32_t indexes[CLD__NAME_INDEX_LEVELS];
    uint32_t levels;
} cld__cursor;

/* Starts at the first name that is not below `from`. */
void cld__name_index_seek(const cld__name_index *names, const cld__slots *slots, const char *from,
                          cld__cursor *cursor);
/* CLD__NO_ID after the last. */
uint32_t cld__cursor_next(cld__cursor *cursor);

#endif
