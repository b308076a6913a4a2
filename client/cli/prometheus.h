/* A `stats` reply in Prometheus's text exposition format. */
#ifndef CLIENT_CLI_PROMETHEUS_H
#define CLIENT_CLI_PROMETHEUS_H

#include <collide/client.h>
#include <stdio.h>

void prometheus_write(FILE *out, const collide_value *stats);

#endif
