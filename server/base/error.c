#include "server/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *fault_code_name(fault_code code) {
    static const char *const NAMES[FAULT_CODE_COUNT] = {
        [FAULT_BAD_JSON] = "bad-json",
        [FAULT_BAD_REQUEST] = "bad-request",
        [FAULT_UNKNOWN_OP] = "unknown-op",
        [FAULT_UNKNOWN_COLLIDER] = "unknown-collider",
        [FAULT_UNKNOWN_WORLD] = "unknown-world",
        [FAULT_BAD_SHAPE] = "bad-shape",
        [FAULT_BAD_FILE] = "bad-file",
        [FAULT_EXISTS] = "exists",
        [FAULT_STALE_TICK] = "stale-tick",
        [FAULT_OUT_OF_HISTORY] = "out-of-history",
        [FAULT_TOO_LARGE] = "too-large",
        [FAULT_TOO_COSTLY] = "too-costly",
        [FAULT_UNAUTHORIZED] = "unauthorized",
        [FAULT_READ_ONLY] = "read-only",
        [FAULT_BUSY] = "busy",
        [FAULT_OUT_OF_MEMORY] = "out-of-memory",
        [FAULT_STORAGE] = "storage",
    };
    return NAMES[code];
}

void fault_format(fault *why, fault_code code, const char *format, ...) {
    /* Formatted aside, since the old message may be one of the arguments. */
    char message[sizeof why->message];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(message, sizeof message, format, arguments) < 0) {
        message[0] = '\0';
    }
    va_end(arguments);
    why->code = code;
    why->line = 0;
    memcpy(why->message, message, strlen(message) + 1);
}

void fault_prefix(fault *why, const char *format, ...) {
    char prefix[sizeof why->message];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    if (length > 0) {
        int line = why->line;
        fault_format(why, why->code, "%s%s", prefix, why->message);
        why->line = line;
    }
}

void fault_from_status(fault *why, cld_status status) {
    switch (status) {
    case CLD_NO_MEMORY:
        fault_format(why, FAULT_OUT_OF_MEMORY,
                     "out of memory; delete colliders, drop worlds, or raise --max-memory or "
                     "--max-world-memory");
        break;
    case CLD_TOO_COSTLY:
        fault_format(why, FAULT_TOO_COSTLY,
                     "this needs more work than one request may do; ask for less at once, or raise "
                     "--max-work");
        break;
    default:
        fault_format(why, FAULT_BAD_REQUEST, "%s", cld_status_text(status));
    }
}
