#include "server/store/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#define USE_BACKUP "no file was changed: restore the folder from a backup"

static byte_span content(const store_file *file) {
    return (byte_span){file->bytes, file->length};
}

static bool damaged(const store_file *file, size_t offset, const char *what, error_info *err) {
    return FAIL(err, ERROR_STORAGE, "%s/%s is damaged at byte %zu: %s; " USE_BACKUP,
                file->folder->path, file->name, offset, what);
}

/* Truncation is a remedy only for the last journal. */
static bool damaged_commit(const store_file *file, const char *what, bool may_be_cut,
                           error_info *err) {
    if (!may_be_cut) {
        return damaged(file, file->whole, what, err);
    }
    const char *path = file->folder->path;
    return FAIL(err, ERROR_STORAGE,
                "%s/%s is damaged at byte %zu: %s; " USE_BACKUP
                ", or give up every change from there on with: truncate -s %zu %s/%s",
                path, file->name, file->whole, what, file->whole, path, file->name);
}

bool store_file_load(store_file *file, const disk_folder *folder, const char *name,
                     error_info *err) {
    *file = (store_file){.folder = folder, .name = name};
    if (!disk_load(folder, name, &file->bytes, &file->length, err)) {
        return false;
    }
    file->header_result = header_decode(content(file), &file->header);
    return file->header_result != DECODE_NEWER ||
           FAIL(err, ERROR_STORAGE,
                "%s/%s has format version %" PRIu32 ", newer than the version %d that this "
                "collided reads; " USE_BACKUP ", or run the newer collided that wrote it",
                folder->path, name, file->header.version, STORE_VERSION);
}

void store_file_free(store_file *file) {
    free(file->bytes);
    file->bytes = NULL;
}

bool store_file_require(const store_file *file, error_info *err) {
    if (file->bytes == NULL) {
        return FAIL(err, ERROR_STORAGE,
                    "%s/%s is missing; " USE_BACKUP ", or empty it to start with no stored changes",
                    file->folder->path, file->name);
    }
    return file->header_result == DECODE_OK ||
           damaged(file, 0, "it does not begin with a collided header", err);
}

static bool merge_commits(store_file *file, bool may_be_torn, merged_records *merged,
                          error_info *err) {
    for (file->whole = FILE_HEADER_SIZE; file->whole < file->length;) {
        size_t next = file->whole;
        byte_span records;
        decode_result found = commit_decode(content(file), &next, &records);
        if (found != DECODE_OK) {
            return (found == DECODE_TORN && may_be_torn) ||
                   damaged_commit(file, "the commit there fails its checksum", may_be_torn, err);
        }
        while (records.length > 0) {
            record change;
            if (!record_decode(&records, &change)) {
                return damaged_commit(file, "the commit there is malformed", may_be_torn, err);
            }
            if (!merge_add(merged, &change)) {
                return FAIL_MEMORY(err);
            }
        }
        file->whole = next;
    }
    return true;
}

bool store_file_check_extent(const store_file *file, uint64_t extent, error_info *err) {
    if (file->length < extent) {
        return damaged(file, file->length, "its end is missing", err);
    }
    return file->length == extent || damaged(file, (size_t)extent, "it should end there", err);
}

bool store_file_merge_snapshot(store_file *file, merged_records *merged, error_info *err) {
    return store_file_require(file, err) &&
           store_file_check_extent(file, file->header.extent, err) &&
           merge_commits(file, false, merged, err);
}

bool store_file_merge_journal(store_file *file, uint64_t generation, bool may_be_torn,
                              merged_records *merged, error_info *err) {
    if (!store_file_require(file, err)) {
        return false;
    }
    if (file->header.generation != generation) {
        return FAIL(err, ERROR_STORAGE,
                    "%s/%s is of generation %" PRIu64 " where %" PRIu64
                    " should follow, so a file is missing or comes from another time; " USE_BACKUP,
                    file->folder->path, file->name, file->header.generation, generation);
    }
    return merge_commits(file, may_be_torn, merged, err);
}
