#include "server/store/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#define USE_BACKUP "no file was changed: restore the folder from a backup"

static byte_span content(const image *file) {
    return (byte_span){file->bytes, file->length};
}

static bool damaged(const image *file, size_t offset, const char *what, error_info *err) {
    return FAIL(err, ERROR_STORAGE, "%s/%s is damaged at byte %zu: %s; " USE_BACKUP,
                file->folder->path, file->name, offset, what);
}

/* Cutting helps only in a journal whose end is allowed to be missing. */
static bool damaged_commit(const image *file, const char *what, bool may_be_cut, error_info *err) {
    if (!may_be_cut) {
        return damaged(file, file->whole, what, err);
    }
    const char *path = file->folder->path;
    return FAIL(err, ERROR_STORAGE,
                "%s/%s is damaged at byte %zu: %s; " USE_BACKUP
                ", or give up every change from there on with: truncate -s %zu %s/%s",
                path, file->name, file->whole, what, file->whole, path, file->name);
}

bool image_load(image *file, const disk_folder *folder, const char *name, error_info *err) {
    *file = (image){.folder = folder, .name = name};
    if (!disk_load(folder, name, &file->bytes, &file->length, err)) {
        return false;
    }
    file->header_verdict = header_decode(content(file), &file->header);
    return file->header_verdict != VERDICT_NEWER ||
           FAIL(err, ERROR_STORAGE,
                "%s/%s has format version %" PRIu32 ", newer than the version %d that this "
                "collided reads; " USE_BACKUP ", or run the newer collided that wrote it",
                folder->path, name, file->header.version, STORE_VERSION);
}

void image_free(image *file) {
    free(file->bytes);
    file->bytes = NULL;
}

bool image_require(const image *file, error_info *err) {
    if (file->bytes == NULL) {
        return FAIL(err, ERROR_STORAGE,
                    "%s/%s is missing; " USE_BACKUP ", or empty it to start with no stored changes",
                    file->folder->path, file->name);
    }
    return file->header_verdict == VERDICT_WHOLE ||
           damaged(file, 0, "it does not begin with a collided header", err);
}

static bool fold_commits(image *file, bool may_be_torn, fold *sum, error_info *err) {
    for (file->whole = FILE_HEADER_SIZE; file->whole < file->length;) {
        size_t next = file->whole;
        byte_span records;
        verdict found = commit_decode(content(file), &next, &records);
        if (found != VERDICT_WHOLE) {
            return (found == VERDICT_TORN && may_be_torn) ||
                   damaged_commit(file, "the commit there fails its checksum", may_be_torn, err);
        }
        while (records.length > 0) {
            record change;
            if (!record_decode(&records, &change)) {
                return damaged_commit(file, "the commit there is malformed", may_be_torn, err);
            }
            if (!fold_add(sum, &change)) {
                return FAIL_MEMORY(err);
            }
        }
        file->whole = next;
    }
    return true;
}

bool image_check_extent(const image *file, uint64_t extent, error_info *err) {
    if (file->length < extent) {
        return damaged(file, file->length, "its end is missing", err);
    }
    return file->length == extent || damaged(file, (size_t)extent, "it should end there", err);
}

bool image_fold_snapshot(image *file, fold *sum, error_info *err) {
    return image_require(file, err) && image_check_extent(file, file->header.extent, err) &&
           fold_commits(file, false, sum, err);
}

bool image_fold_journal(image *file, uint64_t generation, bool may_be_torn, fold *sum,
                        error_info *err) {
    if (!image_require(file, err)) {
        return false;
    }
    if (file->header.generation != generation) {
        return FAIL(err, ERROR_STORAGE,
                    "%s/%s is of generation %" PRIu64 " where %" PRIu64
                    " should follow, so a file is missing or comes from another time; " USE_BACKUP,
                    file->folder->path, file->name, file->header.generation, generation);
    }
    return fold_commits(file, may_be_torn, sum, err);
}
