/* The daemon's life: start, signals, what systemd is told, and a clean stop. */
#ifndef SERVER_SERVE_H
#define SERVER_SERVE_H

#include "server/options.h"

/* Keeps the signals that `serve` handles waiting until it is ready for them. */
void serve_hold_signals(void);

/* Returns true after SIGTERM or SIGINT, and false if the daemon could not start. */
bool serve(const options *chosen, error_info *err);

#endif
