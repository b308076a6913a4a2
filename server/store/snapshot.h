/* Writes a snapshot atomically: to a temporary file, then fsync and rename. */
#ifndef SERVER_STORE_SNAPSHOT_H
#define SERVER_STORE_SNAPSHOT_H

#include "server/store/reader.h"

/* Writes the records, syncs it and renames it to `name`; the caller syncs the folder. */
bool snapshot_write(const disk_folder *folder, const char *name, uint64_t generation,
                    const merged_records *merged, uint64_t *size, error_info *err);

/* Replaces the file by the same commits under a header of today's version, and syncs the folder. */
bool snapshot_upgrade(const store_file *file, error_info *err);

#endif
