/* Heap-allocated libuv handles, whose owner need not outlive the asynchronous close. */
#ifndef SERVER_BASE_UV_UTIL_H
#define SERVER_BASE_UV_UTIL_H

#include <uv.h>

/* Closes a handle that came from malloc, and frees it in the close callback. */
void handle_discard(uv_handle_t *handle);

#endif
