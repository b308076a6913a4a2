/* A journal that is open for appending. Failures leave their reason in errno. */
#ifndef SERVER_STORE_JOURNAL_H
#define SERVER_STORE_JOURNAL_H

#include "server/store/disk.h"

typedef struct journal {
    int fd; /* or -1 */
    uint64_t generation;
    uint64_t length; /* where the last commit that counts ends */
    uint64_t synced; /* this much is known to be on disk */
    bool overlong;   /* bytes that don't count follow, and could not be cut off yet */
} journal;

/* Creates NEW_JOURNAL, to follow `last`. Nothing is synced. */
bool journal_create(journal *next, const journal *last, const disk_folder *folder, error_info *err);

/* Seals the commit and writes it, all or none. */
bool journal_append(journal *file, buffer *commit);

/* Goes back to an earlier length. On failure it is overlong, and the next append tries again. */
bool journal_cut(journal *file, uint64_t length);

/* Writes again what is not known to be on disk. After a failed sync the kernel may keep pages that
 * it never wrote and call them clean, so that a second sync alone would succeed and mean nothing.
 * Fails with EBADMSG if those pages are gone already. */
bool journal_rewrite(const journal *file);

#endif
