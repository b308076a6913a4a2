/* libuv handles that have a block of their own, so that their owner need not outlive the close. */
#ifndef SERVER_BASE_UV_UTIL_H
#define SERVER_BASE_UV_UTIL_H

#include <uv.h>

/* Closes a handle that came from malloc, and frees it once the loop has let go of it. */
void handle_discard(uv_handle_t *handle);

#endif
