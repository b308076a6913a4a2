/* The inspector's HTTP routes. Each browser connection has a thread and a client of its own. */
#ifndef CLIENT_WEB_SITE_H
#define CLIENT_WEB_SITE_H

#include "client/web/guard.h"

#include <collide/client.h>

typedef struct site {
    collide_options daemon;
    guard access;
} site;

/* Serves on a listening socket, which it takes over. `served` must outlive it. NULL on failure. */
struct MHD_Daemon *site_start(site *served, int listener);

#endif
