/* Small helpers over libuv. */
#ifndef SERVER_BASE_UV_UTIL_H
#define SERVER_BASE_UV_UTIL_H

#include <uv.h>

/* Closes a handle that came from malloc, and frees it in the close callback. */
void handle_discard(uv_handle_t *handle);

/* Milliseconds since 1970. */
uint64_t wall_clock_ms(void);

#endif
