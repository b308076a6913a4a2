#include "server/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *error_code_name(error_code code) {
    static const char *const NAMES[ERROR_CODE_COUNT] = {
        [ERROR_BAD_JSON] = "bad-json",
        [ERROR_BAD_REQUEST] = "bad-request",
        [ERROR_UNKNOWN_OP] = "unknown-op",
        [ERROR_UNKNOWN_COLLIDER] = "unknown-collider",
        [ERROR_UNKNOWN_WORLD] = "unknown-world",
        [ERROR_BAD_SHAPE] = "bad-shape",
        [ERROR_BAD_FILE] = "bad-file",
        [ERROR_EXISTS] = "exists",
        [ERROR_STALE_TICK] = "stale-tick",
        [ERROR_OUT_OF_HISTORY] = "out-of-history",
        [ERROR_TOO_LARGE] = "too-large",
        [ERROR_TOO_COSTLY] = "too-costly",
        [ERROR_UNAUTHORIZED] = "unauthorized",
        [ERROR_READ_ONLY] = "read-only",
        [ERROR_BUSY] = "busy",
        [ERROR_OUT_OF_MEMORY] = "out-of-memory",
        [ERROR_STORAGE] = "storage",
    };
    return NAMES[code];
}

void error_format(error_info *err, error_code code, const char *format, ...) {
    /* Formatted into a temporary, since the old message may be one of the arguments. */
    char message[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(message, sizeof message, format, arguments) < 0) {
        message[0] = '\0';
    }
    va_end(arguments);
    err->code = code;
    err->line = 0;
    memcpy(err->message, message, strlen(message) + 1);
}

void error_prefix(error_info *err, const char *format, ...) {
    char prefix[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    if (length > 0) {
        int line = err->line;
        error_format(err, err->code, "%s%s", prefix, err->message);
        err->line = line;
    }
}

void error_from_status(error_info *err, cld_status status) {
    switch (status) {
    case CLD_NO_MEMORY:
        error_format(err, ERROR_OUT_OF_MEMORY,
                     "out of memory; delete colliders, drop worlds, or raise --max-memory or "
                     "--max-world-memory");
        break;
    case CLD_TOO_COSTLY:
        error_format(err, ERROR_TOO_COSTLY,
                     "this needs more work than one request may do; ask for less at once, or raise "
                     "--max-work");
        break;
    default:
        error_format(err, ERROR_BAD_REQUEST, "%s", cld_status_text(status));
    }
}
