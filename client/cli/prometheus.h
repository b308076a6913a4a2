/* A `stats` reply in Prometheus's text exposition format. */
#ifndef CLIENT_CLI_PROMETHEUS_H
#define CLIENT_CLI_PROMETHEUS_H

#include <collide/client.h>

void show_prometheus(const collide_value *stats);

#endif
