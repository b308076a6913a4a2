#include "server/store/snapshot.h"

#include <fcntl.h>
#include <unistd.h>

/* Large enough for few system calls, and small beside the merged records. */
enum { COMMIT_TARGET_SIZE = 256 * 1024 };

typedef struct writer {
    const disk_folder *folder;
    int fd;
    uint64_t length;
    buffer commit;
} writer;

static bool flush(writer *out, error_info *err) {
    if (out->commit.length == 0) {
        return true;
    }
    commit_seal(&out->commit, out->length);
    if (!buffer_check(&out->commit, err)) {
        return false;
    }
    if (!disk_write(out->fd, out->commit.bytes, out->commit.length, out->length)) {
        return disk_fail(out->folder, "write", UNFINISHED, err);
    }
    out->length += out->commit.length;
    buffer_rewind(&out->commit, 0);
    return true;
}

static bool write_record(void *user, const record *change, error_info *err) {
    writer *out = user;
    commit_add(&out->commit, change);
    return buffer_check(&out->commit, err) &&
           (out->commit.length < COMMIT_TARGET_SIZE || flush(out, err));
}

static bool finish(writer *out, uint64_t generation, error_info *err) {
    char header[FILE_HEADER_SIZE];
    header_encode(header, generation, out->length);
    return (disk_write(out->fd, header, sizeof header, 0) && fdatasync(out->fd) == 0) ||
           disk_fail(out->folder, "write", UNFINISHED, err);
}

bool snapshot_write(const disk_folder *folder, const char *name, uint64_t generation,
                    const merged_records *merged, uint64_t *size, error_info *err) {
    writer out = {.folder = folder, .length = FILE_HEADER_SIZE};
    out.fd = disk_open(folder, UNFINISHED, O_CREAT | O_TRUNC, err);
    bool ok = out.fd >= 0 && merge_visit(merged, write_record, &out, err) && flush(&out, err) &&
              finish(&out, generation, err) && disk_rename(folder, UNFINISHED, name, err);
    disk_close(&out.fd);
    buffer_free(&out.commit);
    if (ok) {
        *size = out.length;
    } else {
        error_info ignored; /* frees disk space; the next attempt replaces the file anyway */
        disk_remove(folder, UNFINISHED, &ignored);
    }
    return ok;
}

bool snapshot_upgrade(const store_file *file, error_info *err) {
    const disk_folder *folder = file->folder;
    writer out = {.folder = folder, .length = file->length};
    out.fd = disk_open(folder, UNFINISHED, O_CREAT | O_TRUNC, err);
    bool ok = out.fd >= 0 &&
              (disk_write(out.fd, file->bytes, file->length, 0) ||
               disk_fail(folder, "write", UNFINISHED, err)) &&
              finish(&out, file->header.generation, err) &&
              disk_rename(folder, UNFINISHED, file->name, err) && disk_sync_folder(folder, err);
    disk_close(&out.fd);
    return ok;
}
