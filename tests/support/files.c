#include "tests/support/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { READ_SIZE = 65536 };

static void require(bool ok, const char *path) {
    if (!ok) {
        perror(path);
        abort();
    }
}

file_path path_join(const char *folder, const char *name) {
    file_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    require(length < (int)sizeof path.text, name);
    return path;
}

void files_remove(const char *folder, const char *name) {
    require(remove(path_join(folder, name).text) == 0 || errno == ENOENT, name);
}

void files_write(const char *folder, const char *name, const void *bytes, size_t length) {
    file_path path = path_join(folder, name);
    files_remove(folder, name); /* some file systems sync a file that is written over */
    FILE *file = fopen(path.text, "wb");
    require(file != NULL && (length == 0 || fwrite(bytes, length, 1, file) == 1), path.text);
    require(fclose(file) == 0, path.text);
}

void files_write_text(const char *folder, const char *name, const char *text) {
    files_write(folder, name, text, strlen(text));
}

buffer files_read(const char *folder, const char *name) {
    file_path path = path_join(folder, name);
    FILE *file = fopen(path.text, "rb");
    require(file != NULL, path.text);
    buffer content = {0};
    while (!feof(file)) {
        char *room = buffer_reserve(&content, READ_SIZE);
        require(room != NULL && !ferror(file), path.text);
        content.length += fread(room, 1, READ_SIZE, file);
    }
    require(fclose(file) == 0 && buffer_text(&content) != NULL, path.text);
    return content;
}

typedef void file_visitor(void *user, const char *name, const buffer *content);

static void each_file(const char *folder, file_visitor *visit, void *user) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    require(count >= 0, folder);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') {
            buffer content = files_read(folder, entries[i]->d_name);
            visit(user, entries[i]->d_name, &content);
            buffer_free(&content);
        }
        free(entries[i]);
    }
    free(entries);
}

static void add_content(void *user, const char *name, const buffer *content) {
    buffer_printf(user, "%s %zu\n", name, content->length);
    buffer_add(user, content->bytes, content->length);
}

buffer files_contents(const char *folder) {
    buffer all = {0};
    each_file(folder, add_content, &all);
    require(buffer_text(&all) != NULL, folder);
    return all;
}

static void copy_into(void *user, const char *name, const buffer *content) {
    files_write(user, name, content->bytes, content->length);
}

void files_copy(const char *from, const char *to) {
    each_file(from, copy_into, (void *)to);
}

static void remove_from(void *user, const char *name, const buffer *content) {
    (void)content;
    files_remove(user, name);
}

file_path files_empty_folder(const char *folder) {
    require(mkdir(folder, S_IRWXU) == 0 || errno == EEXIST, folder);
    each_file(folder, remove_from, (void *)folder);
    file_path path;
    require(snprintf(path.text, sizeof path.text, "%s", folder) < (int)sizeof path.text, folder);
    return path;
}
