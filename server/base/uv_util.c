#include "server/base/uv_util.h"

#include <stdlib.h>

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

void handle_discard(uv_handle_t *handle) {
    uv_close(handle, free_handle);
}

uint64_t wall_clock_ms(void) {
    uv_timeval64_t now = {0};
    (void)uv_gettimeofday(&now); /* it fails only for a NULL */
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_usec / 1000;
}
