#include "server/base/uv_util.h"

#include <stdlib.h>

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

void handle_discard(uv_handle_t *handle) {
    uv_close(handle, free_handle);
}
