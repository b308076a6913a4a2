/* Stored records back into worlds, after the files have been read. */
#ifndef SERVER_HOST_RESTORE_H
#define SERVER_HOST_RESTORE_H

#include "server/host/registry.h"

/* No memory limit applies: what was stored opens whole. */
bool restore_record(registry *host, const record *change, error_info *err);

#endif
