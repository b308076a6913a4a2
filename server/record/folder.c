#include "server/record/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "server/base/log.h"

enum {
    MAX_WORLD_BYTES = 64, /* of a file's name */
    /* Deleting goes this fraction below the limit, so that the folder is seldom scanned. */
    HEADROOM_DIVISOR = 128,
};

/* Other files, a recording that someone has renamed among them, are never counted or deleted. */
#define NAME_PATTERN "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]T[0-9]*Z-*"

recording_name folder_name_for(const char *world, uint64_t time) {
    static const char KEPT[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-";
    char stem[MAX_WORLD_BYTES + 1] = "";
    for (size_t i = 0; i < MAX_WORLD_BYTES && world[i] != '\0'; i++) {
        stem[i] = (char)(strchr(KEPT, world[i]) != NULL ? world[i] : '_');
    }
    recording_name name;
    time_t seconds = (time_t)(time / 1000);
    struct tm utc = {0};
    gmtime_r(&seconds, &utc);
    size_t length = strftime(name.text, sizeof name.text, "%Y%m%dT%H%M%S", &utc);
    (void)snprintf(name.text + length, sizeof name.text - length, ".%03uZ-%s" OPEN_SUFFIX,
                   (unsigned)(time % 1000), stem);
    return name;
}

static bool has_name(const struct dirent *entry, const char *pattern) {
    return strlen(entry->d_name) < sizeof(recording_name) &&
           fnmatch(pattern, entry->d_name, 0) == 0;
}

static int is_open(const struct dirent *entry) {
    return has_name(entry, NAME_PATTERN OPEN_SUFFIX);
}

static int is_recording(const struct dirent *entry) {
    return is_open(entry) || has_name(entry, NAME_PATTERN FINISHED_SUFFIX);
}

static bool list_names(const record_folder *folder, int (*wanted)(const struct dirent *),
                       buffer *names, error_info *err) {
    struct dirent **entries = NULL;
    int count = scandirat(folder->disk.fd, ".", &entries, wanted, alphasort);
    for (int i = 0; i < count; i++) {
        recording_name name = {0};
        memcpy(name.text, entries[i]->d_name, strlen(entries[i]->d_name));
        buffer_add(names, &name, sizeof name);
        free(entries[i]);
    }
    free(entries);
    return (count >= 0 || disk_fail(&folder->disk, "list", "", err)) && buffer_check(names, err);
}

bool folder_list_open(const record_folder *folder, buffer *names, error_info *err) {
    return list_names(folder, is_open, names, err);
}

void folder_finish(record_folder *folder, recording_name *name) {
    recording_name finished = *name;
    *strrchr(finished.text, '.') = '\0';
    error_info err;
    if (disk_rename(&folder->disk, name->text, finished.text, &err)) {
        *name = finished;
        folder->exhausted = false;
    } else {
        log_warning("%s", err.message);
    }
}

bool folder_set_aside(const record_folder *folder, const recording_name *name, error_info *err) {
    char refused[sizeof name->text + sizeof REFUSED_SUFFIX];
    memcpy(stpcpy(refused, name->text), REFUSED_SUFFIX, sizeof REFUSED_SUFFIX);
    return disk_rename(&folder->disk, name->text, refused, err);
}

typedef struct finished_file {
    const char *name;
    uint64_t size;
    struct timespec modified;
} finished_file;

static int compare_age(const void *first, const void *second) {
    const finished_file *a = first, *b = second;
    if (a->modified.tv_sec != b->modified.tv_sec) {
        return a->modified.tv_sec < b->modified.tv_sec ? -1 : 1;
    }
    if (a->modified.tv_nsec != b->modified.tv_nsec) {
        return a->modified.tv_nsec < b->modified.tv_nsec ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

/* Counts the folder's bytes anew, since people move recordings in and out, and lists the finished
 * ones. */
static void measure(record_folder *folder, const buffer *names, buffer *finished) {
    folder->bytes = 0;
    for (size_t at = 0; at < names->length; at += sizeof(recording_name)) {
        const char *name = names->bytes + at;
        struct stat about;
        if (fstatat(folder->disk.fd, name, &about, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(about.st_mode)) {
            continue;
        }
        finished_file file = {name, (uint64_t)about.st_size, about.st_mtim};
        folder->bytes += file.size;
        if (strcmp(strrchr(name, '.'), FINISHED_SUFFIX) == 0) {
            buffer_add(finished, &file, sizeof file);
        }
    }
}

static void delete_oldest(record_folder *folder, finished_file *files, size_t count) {
    qsort(files, count, sizeof *files, compare_age);
    uint64_t goal = folder->limit - folder->limit / HEADROOM_DIVISOR;
    for (size_t i = 0; i < count && folder->bytes > goal; i++) {
        error_info err;
        if (disk_remove(&folder->disk, files[i].name, &err)) {
            log_info("deleted the recording %s/%s, to stay within --record-max", folder->disk.path,
                     files[i].name);
            folder->bytes -= files[i].size;
            folder->deleted++;
        } else {
            log_warning("%s", err.message);
        }
    }
}

void folder_enforce_limit(record_folder *folder) {
    if (folder->scanned && (folder->bytes <= folder->limit || folder->exhausted)) {
        return;
    }
    buffer names = {0};
    buffer finished = {0};
    error_info err;
    if (list_names(folder, is_recording, &names, &err)) {
        measure(folder, &names, &finished);
    } else {
        log_warning("%s", err.message);
    }
    if (folder->bytes > folder->limit && finished.length > 0) {
        delete_oldest(folder, (finished_file *)finished.bytes,
                      finished.length / sizeof(finished_file));
    }
    folder->scanned = true;
    folder->exhausted = folder->bytes > folder->limit;
    if (folder->exhausted) {
        log_warning("the matches being recorded take more than --record-max; they go on, and each "
                    "may be deleted when it ends");
    }
    buffer_free(&names);
    buffer_free(&finished);
}
