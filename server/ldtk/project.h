/* Projects from the LDtk editor, version 0.9 on. */
#ifndef SERVER_LDTK_PROJECT_H
#define SERVER_LDTK_PROJECT_H

#include "server/import/context.h"

/* `wanted` is the identifier or iid of the one level or world to load, or NULL for all. */
bool ldtk_import(import_context *ctx, const cJSON *root, const char *wanted);

#endif
