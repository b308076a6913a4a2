/* The daemon's own files: colliders by name, a list of them, or a single one (a Pygrr model too).
 */
#ifndef SERVER_IMPORT_COLLIDER_FILE_H
#define SERVER_IMPORT_COLLIDER_FILE_H

#include "server/import/context.h"

bool collider_file_import(import_context *ctx, const cJSON *root);

#endif
