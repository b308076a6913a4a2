/* Applies stored records to the worlds at start-up, after the level files are loaded. */
#ifndef SERVER_HOST_RESTORE_H
#define SERVER_HOST_RESTORE_H

#include "server/host/registry.h"

/* Ignores the memory limits, so that no stored change is lost. */
bool restore_record(registry *host, const record *change, error_info *err);

#endif
