/* Crash recovery: reads the state folder at start-up, whatever stage the last daemon stopped in. */
#ifndef SERVER_STORE_RECOVER_H
#define SERVER_STORE_RECOVER_H

#include "server/store/compact.h"
#include "server/store/journal.h"
#include "server/store/store.h"

typedef struct store_files {
    journal active;
    journal previous; /* open only until it is synced, after a rotation */
    compaction progress;
} store_files;

/* Checks every file and restores the state; only then does it change anything: it fills a new
 * folder, cuts a torn tail, and opens the journals. The caller closes them, on failure too. */
bool recover(const disk_folder *folder, const store_hooks *hooks, store_files *files,
             error_info *err);

#endif
