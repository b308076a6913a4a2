#include "tests/support/scratch.h"

#include <check.h>
#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "server/base/arena.h"

/* Not under TMPDIR, which may be too long for the path of a Unix socket. */
static char folder[] = "/tmp/collided-test-XXXXXX";
static bool made;
static arena strings;

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static char *adopt(char *text, ssize_t length) {
    char *copy = length >= 0 ? arena_copy(&strings, text, (size_t)length) : NULL;
    free(text);
    ck_assert_ptr_nonnull(copy);
    return copy;
}

const char *scratch_text(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return adopt(text, length);
}

const char *scratch_path(const char *name) {
    if (!made) {
        made = true;
        ck_assert(mkdtemp(folder) != NULL && atexit(remove_folder) == 0);
    }
    return scratch_text("%s/%s", folder, name);
}

const char *scratch_read(const char *path) {
    FILE *file = fopen(path, "re");
    ck_assert_msg(file != NULL, "%s: %s", path, strerror(errno));
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    ck_assert_int_eq(fclose(file), 0);
    return adopt(text, length);
}

const char *scratch_write(const char *name, const char *text) {
    for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        const char *parent = scratch_path(scratch_text("%.*s", (int)(slash - name), name));
        ck_assert(mkdir(parent, 0700) == 0 || errno == EEXIST);
    }
    const char *draft = scratch_path(".draft");
    const char *path = scratch_path(name);
    FILE *file = fopen(draft, "we");
    ck_assert(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
    ck_assert_int_eq(rename(draft, path), 0);
    return path;
}
