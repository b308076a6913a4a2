/* Why something failed: a stable code for programs, and a message for people. */
#ifndef SERVER_BASE_ERROR_H
#define SERVER_BASE_ERROR_H

#include <collide/base.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef enum fault_code {
    FAULT_BAD_JSON,
    FAULT_BAD_REQUEST,
    FAULT_UNKNOWN_OP,
    FAULT_UNKNOWN_COLLIDER,
    FAULT_UNKNOWN_WORLD,
    FAULT_BAD_SHAPE,
    FAULT_BAD_FILE,
    FAULT_EXISTS,
    FAULT_STALE_TICK,
    FAULT_OUT_OF_HISTORY,
    FAULT_TOO_LARGE,
    FAULT_TOO_COSTLY,
    FAULT_UNAUTHORIZED,
    FAULT_READ_ONLY,
    FAULT_BUSY,
    FAULT_OUT_OF_MEMORY,
    FAULT_STORAGE,
    FAULT_CODE_COUNT
} fault_code;

typedef struct fault {
    fault_code code;
    int line;           /* of the JSON value at fault, where lines were marked; else 0 */
    char message[1024]; /* may hold any bytes: replies and the log escape it */
} fault;

/* The code as it is written on the wire. */
const char *fault_code_name(fault_code code);

/* Cold, so that the compiler moves every path that fails out of the way. */
__attribute__((cold)) void fault_format(fault *why, fault_code code, const char *format, ...)
    PRINTF_LIKE(3);

/* These are all false, so that a failing function can end in `return FAIL(...)`. */
#define FAIL(why, code, ...) (fault_format(why, code, __VA_ARGS__), false)
#define FAIL_MEMORY(why) (fault_from_status(why, CLD_NO_MEMORY), false)

/* Puts context before the message. */
void fault_prefix(fault *why, const char *format, ...) PRINTF_LIKE(2);

__attribute__((cold)) void fault_from_status(fault *why, cld_status status);

/* True for CLD_OK; any other status becomes the fault. */
static inline bool succeeded(cld_status status, fault *why) {
    if (status == CLD_OK) {
        return true;
    }
    fault_from_status(why, status);
    return false;
}

/* Charges the work, which may be NULL. CLD_TOO_COSTLY if that is more than it has left. */
static inline cld_status spend_steps(cld_work *work, size_t steps) {
    return work == NULL || (work->steps -= (int64_t)steps) >= 0 ? CLD_OK : CLD_TOO_COSTLY;
}

static inline bool afford(cld_work *work, size_t steps, fault *why) {
    return succeeded(spend_steps(work, steps), why);
}

#endif
