#include "tests/store/fake_disk.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

#include "server/base/log.h"

/* Declares real_NAME, and fake_NAME for the linker to put in its place. */
#define WRAP(type, name, ...)                                                                      \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                        \
    type fake_##name(__VA_ARGS__) __asm__("__wrap_" #name)

WRAP(int, openat, int folder, const char *name, int flags, ...);
WRAP(ssize_t, pread, int fd, void *bytes, size_t length, off_t offset);
WRAP(ssize_t, pwrite, int fd, const void *bytes, size_t length, off_t offset);
WRAP(int, ftruncate, int fd, off_t length);
WRAP(int, fdatasync, int fd);
WRAP(int, fsync, int fd);
WRAP(int, renameat, int folder, const char *name, int to_folder, const char *to);
WRAP(int, unlinkat, int folder, const char *name, int flags);
WRAP(uint64_t, uv_now, const uv_loop_t *loop);
void fake_log_line(log_level level, const char *format, ...) __asm__("__wrap_log_line")
    PRINTF_LIKE(2);
void *real_malloc(size_t size) __asm__("__real_malloc");

/* Held through each call, so that the trace has the order in which they took effect. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static struct {
    unsigned calls;
    long left;
    bool lasting, failed;
} breakage;

static struct {
    bool on;
    disk_event events[MOST_EVENTS];
    size_t length;
    ino_t inodes[MOST_FILES];
    int file_count;
} trace;

static char logged[1 << 16];
static size_t logged_length;
static uint64_t skipped;

void disk_break(unsigned calls, long nth, bool lasting) {
    pthread_mutex_lock(&mutex);
    breakage.calls = calls;
    breakage.left = nth;
    breakage.lasting = lasting;
    breakage.failed = false;
    pthread_mutex_unlock(&mutex);
}

bool disk_mend(void) {
    pthread_mutex_lock(&mutex);
    breakage.calls = 0;
    bool failed = breakage.failed;
    pthread_mutex_unlock(&mutex);
    return failed;
}

void trace_begin(void) {
    for (size_t i = 0; i < trace.length; i++) {
        free(trace.events[i].bytes);
    }
    trace.length = 0;
    trace.file_count = 0;
    trace.on = true;
}

void trace_end(void) {
    trace.on = false;
}

size_t trace_length(void) {
    pthread_mutex_lock(&mutex);
    size_t length = trace.length;
    pthread_mutex_unlock(&mutex);
    return length;
}

const disk_event *trace_event(size_t index) {
    return &trace.events[index];
}

/* Whether the call goes ahead. It ends with `leave` either way. */
static bool enter(disk_call call) {
    pthread_mutex_lock(&mutex);
    if ((breakage.calls & call) == 0 || --breakage.left > 0 ||
        (breakage.left < 0 && !breakage.lasting)) {
        return true;
    }
    breakage.failed = true;
    errno = call == CALL_WRITE ? ENOSPC : EIO;
    return false;
}

static int leave(int result) {
    pthread_mutex_unlock(&mutex);
    return result;
}

static ino_t inode_at(int folder, const char *name) {
    struct stat about;
    return fstatat(folder, name, &about, AT_EMPTY_PATH) == 0 ? about.st_ino : 0;
}

/* Inode numbers are reused, so the latest file with this one is meant. */
static void note(disk_event event, ino_t inode, const void *bytes) {
    if (!trace.on) {
        return;
    }
    if (trace.length == MOST_EVENTS || trace.file_count == MOST_FILES) {
        abort();
    }
    if (event.call == CALL_OPEN) {
        trace.inodes[trace.file_count++] = inode;
    }
    for (event.file = trace.file_count - 1; event.file >= 0; event.file--) {
        if (trace.inodes[event.file] == inode) {
            break;
        }
    }
    if (bytes != NULL) {
        event.bytes = memcpy(real_malloc(event.length), bytes, event.length);
    }
    trace.events[trace.length++] = event;
}

int fake_openat(int folder, const char *name, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = (flags & O_CREAT) != 0 ? va_arg(rest, int) : 0;
    va_end(rest);
    if (!enter(CALL_OPEN)) {
        return leave(-1);
    }
    bool is_new = inode_at(folder, name) == 0;
    int fd = real_openat(folder, name, flags, mode);
    if (fd >= 0 && (is_new || (flags & O_TRUNC) != 0)) {
        note((disk_event){is_new ? CALL_OPEN : CALL_CUT, .name = name}, inode_at(fd, ""), NULL);
    }
    return leave(fd);
}

ssize_t fake_pread(int fd, void *bytes, size_t length, off_t offset) {
    return leave(enter(CALL_READ) ? (int)real_pread(fd, bytes, length, offset) : -1);
}

ssize_t fake_pwrite(int fd, const void *bytes, size_t length, off_t offset) {
    bool ok = enter(CALL_WRITE);
    size_t wanted = ok ? length : breakage.left == 0 ? length / 2 : 0;
    ssize_t written = wanted > 0 ? real_pwrite(fd, bytes, wanted, offset) : -1;
    if (written > 0) {
        note((disk_event){CALL_WRITE, .offset = (size_t)offset, .length = (size_t)written},
             inode_at(fd, ""), bytes);
    }
    return leave(ok ? (int)written : -1);
}

int fake_ftruncate(int fd, off_t length) {
    if (!enter(CALL_CUT) || real_ftruncate(fd, length) != 0) {
        return leave(-1);
    }
    note((disk_event){CALL_CUT, .offset = (size_t)length}, inode_at(fd, ""), NULL);
    return leave(0);
}

static int trace_sync(disk_call call, int fd) {
    bool ok = enter(call);
    note((disk_event){call, .failed = !ok}, inode_at(fd, ""), NULL);
    return leave(ok ? 0 : -1);
}

int fake_fdatasync(int fd) {
    return trace_sync(CALL_SYNC, fd);
}

int fake_fsync(int fd) {
    return trace_sync(CALL_SYNC_FOLDER, fd);
}

int fake_renameat(int folder, const char *name, int to_folder, const char *to) {
    if (!enter(CALL_RENAME) || real_renameat(folder, name, to_folder, to) != 0) {
        return leave(-1);
    }
    note((disk_event){CALL_RENAME, .name = name, .to = to}, inode_at(to_folder, to), NULL);
    return leave(0);
}

int fake_unlinkat(int folder, const char *name, int flags) {
    if (!enter(CALL_REMOVE) || real_unlinkat(folder, name, flags) != 0) {
        return leave(-1);
    }
    note((disk_event){CALL_REMOVE, .name = name}, 0, NULL);
    return leave(0);
}

void fake_log_line(log_level level, const char *format, ...) {
    (void)level;
    char line[2048];
    va_list rest;
    va_start(rest, format);
    (void)vsnprintf(line, sizeof line, format, rest);
    va_end(rest);
    if (logged_length + sizeof line + 1 > sizeof logged) {
        logged_length = 0;
    }
    logged_length += (size_t)sprintf(logged + logged_length, "%s\n", line);
}

const char *log_take(void) {
    logged[logged_length] = '\0';
    logged_length = 0;
    return logged;
}

void clock_skip(uint64_t milliseconds) {
    skipped += milliseconds;
}

uint64_t fake_uv_now(const uv_loop_t *loop) {
    return real_uv_now(loop) + skipped;
}
