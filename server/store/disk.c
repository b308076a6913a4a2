#include "server/store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

/* A new folder lasts only once its parent is synced. */
static bool sync_parent(const char *path) {
    int child = openat(AT_FDCWD, path, FOLDER_FLAGS);
    int parent = child < 0 ? -1 : openat(child, "..", FOLDER_FLAGS);
    bool ok = parent >= 0 && fsync(parent) == 0;
    disk_close(&parent);
    disk_close(&child);
    return ok;
}

static bool make_folder(const char *path) {
    if (access(path, F_OK) == 0) {
        return true;
    }
    return mkdir(path, S_IRWXU) == 0 ? sync_parent(path) : errno == EEXIST;
}

static bool make_folders(char *path) {
    for (char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool ok = slash == path || make_folder(path);
        *slash = '/';
        if (!ok) {
            return false;
        }
    }
    return make_folder(path);
}

bool disk_open_folder(disk_folder *folder, const char *path, const char *flag, error_info *err) {
    size_t size = strlen(path) + 1;
    *folder = (disk_folder){.fd = -1, .path = malloc(size)};
    if (folder->path == NULL) {
        return FAIL_MEMORY(err);
    }
    memcpy(folder->path, path, size);
    folder->fd = make_folders(folder->path) ? openat(AT_FDCWD, path, FOLDER_FLAGS) : -1;
    if (folder->fd < 0) {
        return FAIL(err, ERROR_STORAGE,
                    "cannot open the %s folder %s: %s; give --%s a folder that this user "
                    "may write to",
                    flag, path, strerror(errno), flag);
    }
    if (flock(folder->fd, LOCK_EX | LOCK_NB) == 0) {
        return true;
    }
    if (errno != EWOULDBLOCK) {
        return disk_fail(folder, "lock", "", err);
    }
    return FAIL(err, ERROR_STORAGE,
                "the %s folder %s is locked: it is in use by another collided; stop that one, "
                "or give each its own --%s",
                flag, path, flag);
}

void disk_close_folder(disk_folder *folder) {
    disk_close(&folder->fd);
    free(folder->path);
    folder->path = NULL;
}

bool disk_fail(const disk_folder *folder, const char *verb, const char *name, error_info *err) {
    return FAIL(err, ERROR_STORAGE, "cannot %s %s/%s: %s", verb, folder->path, name,
                strerror(errno));
}

int disk_open(const disk_folder *folder, const char *name, int flags, error_info *err) {
    int fd = openat(folder->fd, name, flags | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        disk_fail(folder, "open", name, err);
    }
    return fd;
}

void disk_close(int *fd) {
    int earlier_error = errno;
    if (*fd >= 0) {
        close(*fd); /* its result adds nothing: what must last is synced before it is closed */
    }
    *fd = -1;
    errno = earlier_error;
}

/* Adds the result of a read or write to `done`; false if there is no point in going on. */
static bool advance(ssize_t moved, size_t *done) {
    if (moved > 0) {
        *done += (size_t)moved;
    } else if (moved == 0) {
        errno = EIO;
    }
    return moved > 0 || errno == EINTR;
}

bool disk_read(int fd, char *bytes, size_t length, uint64_t offset) {
    for (size_t done = 0; done < length;) {
        if (!advance(pread(fd, bytes + done, length - done, (off_t)(offset + done)), &done)) {
            return false;
        }
    }
    return true;
}

bool disk_write(int fd, const char *bytes, size_t length, uint64_t offset) {
    for (size_t done = 0; done < length;) {
        if (!advance(pwrite(fd, bytes + done, length - done, (off_t)(offset + done)), &done)) {
            return false;
        }
    }
    return true;
}

bool disk_load(const disk_folder *folder, const char *name, char **bytes, size_t *length,
               error_info *err) {
    *bytes = NULL;
    *length = 0;
    int fd = openat(folder->fd, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        return errno == ENOENT || disk_fail(folder, "open", name, err);
    }
    struct stat about;
    bool ok = fstat(fd, &about) == 0 || disk_fail(folder, "read", name, err);
    if (ok) {
        *length = (size_t)about.st_size;
        *bytes = malloc(*length + 1);
        ok = (*bytes != NULL || FAIL_MEMORY(err)) &&
             (disk_read(fd, *bytes, *length, 0) || disk_fail(folder, "read", name, err));
    }
    disk_close(&fd);
    if (!ok) {
        free(*bytes);
        *bytes = NULL;
    }
    return ok;
}

bool disk_rename(const disk_folder *folder, const char *from, const char *to, error_info *err) {
    return renameat(folder->fd, from, folder->fd, to) == 0 ||
           disk_fail(folder, "rename", from, err);
}

bool disk_remove(const disk_folder *folder, const char *name, error_info *err) {
    return unlinkat(folder->fd, name, 0) == 0 || errno == ENOENT ||
           disk_fail(folder, "remove", name, err);
}

bool disk_sync_folder(const disk_folder *folder, error_info *err) {
    return fsync(folder->fd) == 0 || disk_fail(folder, "sync", "", err);
}
