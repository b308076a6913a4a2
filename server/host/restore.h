/* Applies stored records to the worlds at start-up, after the level files are loaded. It ignores
 * the memory limits, so that no stored change is lost, and finds again what worlds and colliders
 * shared, so that they take no more memory than before. */
#ifndef SERVER_HOST_RESTORE_H
#define SERVER_HOST_RESTORE_H

#include "server/host/registry.h"

typedef struct restorer restorer;

/* NULL without memory. */
restorer *restore_begin(registry *host);

/* Takes the records in the store's order: by world, then by name. */
bool restore_record(restorer *self, const record *change, error_info *err);

/* Frees the restorer. Call it after a failure too, with `ok` false. */
bool restore_end(restorer *self, bool ok, error_info *err);

#endif
