/* The service: all of the daemon but its sockets. It owns the worlds, the store and the counters.
 */
#ifndef SERVER_RPC_SERVICE_H
#define SERVER_RPC_SERVICE_H

#include <uv.h>

#include "server/base/settings.h"
#include "server/schema/operation.h"

typedef struct service service;

/* Reads the files, then the stored state. NULL on failure. `table` and `config` must outlive it. */
service *service_open(const op_table *table, const settings *config, uv_loop_t *loop,
                      error_info *err);

/* Call after closing every session. It frees itself once the loop has finished its work. */
void service_close(service *daemon);

/* Reads the files again, off the loop, and logs the outcome. `done` may be NULL. */
void service_reload(service *daemon, void (*done)(void *user), void *user);

/* Loads the files and reports on standard output what each gave. Judges the shots of replays again.
 */
bool service_check(const op_table *table, const settings *config, error_info *err);

/* Adds and counts an error reply that no request led to: a line too long, too many connections. */
void service_refuse(service *daemon, buffer *out, const error_info *err);

#endif
