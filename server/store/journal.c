#include "server/store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool journal_create(journal *next, const journal *last, const disk_folder *folder,
                    error_info *err) {
    *next = (journal){.generation = last->generation + 1, .length = FILE_HEADER_SIZE};
    next->fd = disk_open(folder, NEW_JOURNAL, O_CREAT | O_TRUNC, err);
    if (next->fd < 0) {
        return false;
    }
    char header[FILE_HEADER_SIZE];
    header_encode(header, next->generation, last->length);
    if (disk_write(next->fd, header, sizeof header, 0)) {
        return true;
    }
    disk_fail(folder, "write", NEW_JOURNAL, err);
    disk_close(&next->fd);
    error_info ignored; /* a start discards a new journal that has no header */
    disk_remove(folder, NEW_JOURNAL, &ignored);
    return false;
}

bool journal_append(journal *file, buffer *commit) {
    if (file->needs_truncate && !journal_truncate(file, file->length)) {
        return false;
    }
    commit_seal(commit, file->length);
    if (commit->state != BUFFER_OK) {
        errno = ENOMEM;
        return false;
    }
    if (disk_write(file->fd, commit->bytes, commit->length, file->length)) {
        file->length += commit->length;
        return true;
    }
    int reason = errno;
    journal_truncate(file, file->length);
    errno = reason;
    return false;
}

bool journal_truncate(journal *file, uint64_t length) {
    file->needs_truncate = ftruncate(file->fd, (off_t)length) != 0;
    if (file->needs_truncate && length < file->length) {
        /* A commit without its end mark reads as torn, so a start won't bring it back. */
        int reason = errno;
        disk_write(file->fd, "", 1, file->length - 1);
        errno = reason;
    }
    file->length = length;
    return !file->needs_truncate;
}

static bool is_intact(byte_span file) {
    file_header header;
    bool whole = header_decode(file, &header) == DECODE_OK;
    for (size_t offset = FILE_HEADER_SIZE; whole && offset < file.length;) {
        byte_span records;
        whole = commit_decode(file, &offset, &records) == DECODE_OK;
    }
    return whole;
}

bool journal_rewrite(const journal *file) {
    if (file->synced >= file->length) {
        return true;
    }
    size_t length = (size_t)file->length;
    char *bytes = malloc(length);
    bool ok = bytes != NULL && disk_read(file->fd, bytes, length, 0);
    if (ok && !is_intact((byte_span){bytes, length})) {
        errno = EBADMSG;
        ok = false;
    }
    ok = ok && disk_write(file->fd, bytes + file->synced, length - file->synced, file->synced);
    free(bytes);
    return ok;
}
