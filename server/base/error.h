/* Why something failed: a stable code for programs, and a message for people. */
#ifndef SERVER_BASE_ERROR_H
#define SERVER_BASE_ERROR_H

#include <collide/base.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef enum error_code {
    ERROR_BAD_JSON,
    ERROR_BAD_REQUEST,
    ERROR_UNKNOWN_OP,
    ERROR_UNKNOWN_COLLIDER,
    ERROR_UNKNOWN_WORLD,
    ERROR_BAD_SHAPE,
    ERROR_BAD_FILE,
    ERROR_EXISTS,
    ERROR_STALE_TICK,
    ERROR_OUT_OF_HISTORY,
    ERROR_TOO_LARGE,
    ERROR_TOO_COSTLY,
    ERROR_UNAUTHORIZED,
    ERROR_READ_ONLY,
    ERROR_BUSY,
    ERROR_OUT_OF_MEMORY,
    ERROR_STORAGE,
    ERROR_CODE_COUNT
} error_code;

typedef struct error_info {
    error_code code;
    int line;           /* of the offending JSON value, if lines were recorded; else 0 */
    char message[1024]; /* may hold any bytes: replies and the log escape it */
} error_info;

/* The code as it is written on the wire. */
const char *error_code_name(error_code code);

/* Cold, so that the compiler moves every path that fails out of the way. */
__attribute__((cold)) void error_format(error_info *err, error_code code, const char *format, ...)
    PRINTF_LIKE(3);

/* These are all false, so that a failing function can end in `return FAIL(...)`. */
#define FAIL(err, code, ...) (error_format(err, code, __VA_ARGS__), false)
#define FAIL_MEMORY(err) (error_from_status(err, CLD_NO_MEMORY), false)

/* Puts context before the message. */
void error_prefix(error_info *err, const char *format, ...) PRINTF_LIKE(2);

__attribute__((cold)) void error_from_status(error_info *err, cld_status status);

/* True for CLD_OK; any other status sets the error. */
static inline bool succeeded(cld_status status, error_info *err) {
    if (status == CLD_OK) {
        return true;
    }
    error_from_status(err, status);
    return false;
}

/* Charges the work, which may be NULL. CLD_TOO_COSTLY if that is more than it has left. */
static inline cld_status spend_steps(cld_work *work, size_t steps) {
    if (work != NULL && (work->steps -= (int64_t)steps) < 0 && work->refill != NULL) {
        work->refill(work);
    }
    return work == NULL || work->steps >= 0 ? CLD_OK : CLD_TOO_COSTLY;
}

static inline bool afford(cld_work *work, size_t steps, error_info *err) {
    return succeeded(spend_steps(work, steps), err);
}

#endif
