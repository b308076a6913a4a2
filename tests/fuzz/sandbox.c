/* Linker wrappers of libc calls: they confine file names from the fuzzer to the sandbox folder,
 * and skip syncs. */
#include <errno.h>
#include <sys/stat.h>

#include "tests/fuzz/fuzz.h"

int real_open(const char *path, int flags, ...) __asm__("__real_open");
int real_stat(const char *path, struct stat *about) __asm__("__real_stat");
char *real_realpath(const char *path, char *resolved) __asm__("__real_realpath");
int confined_open(const char *path, int flags, ...) __asm__("__wrap_open");
int confined_stat(const char *path, struct stat *about) __asm__("__wrap_stat");
char *confined_realpath(const char *path, char *resolved) __asm__("__wrap_realpath");
int skipped_fsync(int fd) __asm__("__wrap_fsync");
int skipped_fdatasync(int fd) __asm__("__wrap_fdatasync");

bool confined;

static bool allowed(const char *path) {
    size_t length = strlen(sandbox.text);
    if (confined && (strncmp(path, sandbox.text, length) != 0 || path[length] != '/' ||
                     strstr(path + length, "..") != NULL)) {
        errno = ENOENT;
        return false;
    }
    return true;
}

/* Nothing in the program creates a file with open, so there is no mode to pass on. */
int confined_open(const char *path, int flags, ...) {
    return allowed(path) ? real_open(path, flags) : -1;
}

int confined_stat(const char *path, struct stat *about) {
    return allowed(path) ? real_stat(path, about) : -1;
}

char *confined_realpath(const char *path, char *resolved) {
    return allowed(path) ? real_realpath(path, resolved) : NULL;
}

int skipped_fsync(int fd) {
    (void)fd;
    return 0;
}

int skipped_fdatasync(int fd) {
    return skipped_fsync(fd);
}
