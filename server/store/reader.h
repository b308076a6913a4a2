/* One of the store's files in memory: checking it, and folding its records. Errors name the file,
 * the byte and the remedy. */
#ifndef SERVER_STORE_READER_H
#define SERVER_STORE_READER_H

#include "server/store/disk.h"
#include "server/store/merge.h"

typedef struct image {
    const disk_folder *folder;
    const char *name;
    char *bytes; /* NULL if there is no such file */
    size_t length;
    verdict header_verdict;
    file_header header;
    size_t whole; /* where the last whole commit ends, once folded */
} image;

/* Fails if the file can't be read or is of a later version. Free it in either case. */
bool image_load(image *file, const disk_folder *folder, const char *name, error_info *err);
void image_free(image *file);

/* Fails unless the file exists and has a sound header. */
bool image_require(const image *file, error_info *err);

/* Each of these requires the file, and adds its records to `sum`, which then points into it. */
bool image_fold_snapshot(image *file, fold *sum, error_info *err);
bool image_fold_journal(image *file, uint64_t generation, bool may_be_torn, fold *sum,
                        error_info *err);

/* Fails unless the journal is exactly as long as the header of the next one says. */
bool image_check_extent(const image *file, uint64_t extent, error_info *err);

#endif
