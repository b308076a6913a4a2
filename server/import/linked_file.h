/* Files that a level file refers to: Tiled's tilesets and templates, and LDtk's level files. */
#ifndef SERVER_IMPORT_LINKED_FILE_H
#define SERVER_IMPORT_LINKED_FILE_H

#include "server/import/document.h"

/* Returns what it made of the file, or NULL with the error set. */
typedef void *link_reader(void *user, const char *path, const cJSON *root);

/* Calls `read` on the file that the string `reference` names, relative to the file at `from`. Each
 * file is read once, and later references return the first result. Refuses a file of another
 * `kind`, and one that includes itself. Errors and warnings name the linked file. */
void *import_follow_link(import_context *ctx, const char *from, const cJSON *reference,
                         document_kind kind, link_reader *read, void *user);

/* After import_follow_link has failed: a copy of its error, if the cause is that a file named by
 * the level file itself doesn't exist. Otherwise NULL, and the load must fail. */
const error_info *import_defer_missing_link(import_context *ctx, const char *from,
                                            const cJSON *reference);

#endif
