/* Counting an array, and assertions that are cheap enough for inner loops. */
#ifndef TESTS_SUPPORT_MACROS_H
#define TESTS_SUPPORT_MACROS_H

#include <check.h>

#define COUNT(array) (sizeof(array) / sizeof(__typeof__((array)[0])))

/* Check's own assertions write to a file each time they pass. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg(__VA_ARGS__);                                                             \
        }                                                                                          \
    } while (0)

/* For a call that gives a cld_status. */
#define MUST(call) REQUIRE((call) == CLD_OK, "%s failed", #call)

#endif
