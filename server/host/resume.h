/* Restoring the recorded matches that the last run of the daemon left open. */
#ifndef SERVER_HOST_RESUME_H
#define SERVER_HOST_RESUME_H

#include "server/host/registry.h"

/* With --record: opens the folder, restores its matches and starts the recorder. Call it once the
 * levels are loaded, so that the matches share them. A damaged recording is logged and set aside.
 */
bool resume_matches(registry *host, error_info *err);

#endif
