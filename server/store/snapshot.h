/* Writing a file so that it appears whole or not at all. */
#ifndef SERVER_STORE_SNAPSHOT_H
#define SERVER_STORE_SNAPSHOT_H

#include "server/store/disk.h"
#include "server/store/merge.h"

/* Writes the fold, syncs it and renames it to `name`; the caller syncs the folder. */
bool snapshot_write(const disk_folder *folder, const char *name, uint64_t generation,
                    const fold *sum, uint64_t *size, error_info *err);

#endif
