/* A journal that is open for appending. Failures leave their reason in errno. */
#ifndef SERVER_STORE_JOURNAL_H
#define SERVER_STORE_JOURNAL_H

#include "server/store/disk.h"

typedef struct journal {
    int fd; /* or -1 */
    uint64_t generation;
    uint64_t length;     /* the end of the last valid commit */
    uint64_t synced;     /* this much is known to be on disk */
    bool needs_truncate; /* stale bytes follow `length`, and truncating them has failed so far */
} journal;

/* Creates NEW_JOURNAL, to follow `last`. Nothing is synced. */
bool journal_create(journal *next, const journal *last, const disk_folder *folder, error_info *err);

/* Seals the commit and writes it, all or none. */
bool journal_append(journal *file, buffer *commit);

/* Truncates to an earlier length. On failure `needs_truncate` is set, and the next append tries
 * again. */
bool journal_truncate(journal *file, uint64_t length);

/* Writes again what is not known to be on disk. After a failed sync the kernel may keep pages that
 * it never wrote and call them clean, so that a second sync alone would succeed and mean nothing.
 * Fails with EBADMSG if those pages are gone already. */
bool journal_rewrite(const journal *file);

#endif
