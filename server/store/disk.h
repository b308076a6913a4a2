/* The state folder, and the system calls on its files. Any thread may make them. */
#ifndef SERVER_STORE_DISK_H
#define SERVER_STORE_DISK_H

#include "server/store/format.h"

#define SNAPSHOT "snapshot"
#define JOURNAL "journal"
#define OLD_JOURNAL "journal.old" /* complete and synced, and about to join the snapshot */
#define NEW_JOURNAL "journal.new" /* follows a journal that may not be synced yet */
#define UNFINISHED "unfinished"   /* a file being written, which counts once it is renamed */
#define BACKUP_LOCK "backup.lock"

typedef struct disk_folder {
    int fd;
    char *path;
} disk_folder;

/* Creates it if need be, and locks it against other daemons until it is closed. Messages call
 * it by `flag`, the name of the option that gave it, without dashes. */
bool disk_open_folder(disk_folder *folder, const char *path, const char *flag, error_info *err);
void disk_close_folder(disk_folder *folder);

/* "cannot VERB FOLDER/NAME", with the reason in errno. Always false. */
bool disk_fail(const disk_folder *folder, const char *verb, const char *name, error_info *err);

/* A descriptor for reading and writing, or -1. A new file is for its owner only. */
int disk_open(const disk_folder *folder, const char *name, int flags, error_info *err);

/* Closes the descriptor, unless it is -1, and makes it -1. */
void disk_close(int *fd);

/* These move every byte, or fail with errno set. */
bool disk_read(int fd, char *bytes, size_t length, uint64_t offset);
bool disk_write(int fd, const char *bytes, size_t length, uint64_t offset);

/* A whole file, for the caller to free. One that doesn't exist is no failure: `*bytes` is NULL. */
bool disk_load(const disk_folder *folder, const char *name, char **bytes, size_t *length,
               error_info *err);

bool disk_rename(const disk_folder *folder, const char *from, const char *to, error_info *err);

/* Succeeds if the file doesn't exist. */
bool disk_remove(const disk_folder *folder, const char *name, error_info *err);

/* Makes creations, renames and removals last. */
bool disk_sync_folder(const disk_folder *folder, error_info *err);

#endif
