/* Loads one of the store's files, verifies it and merges its records. Errors name the file, the
 * byte offset and the remedy. */
#ifndef SERVER_STORE_READER_H
#define SERVER_STORE_READER_H

#include "server/store/disk.h"
#include "server/store/merge.h"

typedef struct store_file {
    const disk_folder *folder;
    const char *name;
    char *bytes; /* NULL if there is no such file */
    size_t length;
    decode_result header_result;
    file_header header;
    size_t whole; /* where the last whole commit ends, once merged */
} store_file;

/* Fails if the file can't be read or is of a later version. Free it in either case. */
bool store_file_load(store_file *file, const disk_folder *folder, const char *name,
                     error_info *err);
void store_file_free(store_file *file);

/* Fails unless the file exists and has a valid header. */
bool store_file_require(const store_file *file, error_info *err);

/* Each of these requires the file, and adds its records to `merged`, which then points into it. */
bool store_file_merge_snapshot(store_file *file, merged_records *merged, error_info *err);
bool store_file_merge_journal(store_file *file, uint64_t generation, bool may_be_torn,
                              merged_records *merged, error_info *err);

/* Fails unless the journal is exactly as long as the header of the next one says. */
bool store_file_check_extent(const store_file *file, uint64_t extent, error_info *err);

#endif
