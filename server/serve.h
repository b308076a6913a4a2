/* The main loop: start-up, signals, systemd notifications and shutdown. */
#ifndef SERVER_SERVE_H
#define SERVER_SERVE_H

#include "server/options.h"

/* Blocks the signals that `serve` handles, until it has installed its handlers. */
void serve_hold_signals(void);

/* Returns true after SIGTERM or SIGINT, and false if the daemon could not start. */
bool serve(const options *chosen, error_info *err);

#endif
