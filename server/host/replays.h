/* Serving the recordings of --replay, each round as a read-only world. Such a world's `live` is
 * its final state with no history; a request about another moment gets a stand-in. */
#ifndef SERVER_HOST_REPLAYS_H
#define SERVER_HOST_REPLAYS_H

#include "server/host/registry.h"

bool replays_open(registry *host, error_info *err);

/* A stand-in for the round's world, as of where its replay was last sought to. It lasts until the
 * next call. NULL without memory. */
hosted_world *replays_moment(const hosted_world *world);

/* Call after their worlds have been removed. */
void replays_close(registry *host);

#endif
