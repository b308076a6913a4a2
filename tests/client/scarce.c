#include "tests/client/scarce.h"

#include <stddef.h>

static int seen, failing;
static bool keeps_failing;

void scarce_begin(int nth, bool lasting) {
    seen = 0;
    failing = nth;
    keeps_failing = lasting;
}

bool scarce_end(void) {
    bool failed = seen >= failing;
    failing = 0;
    return failed;
}

static bool refused(void) {
    return failing > 0 && (++seen == failing || (keeps_failing && seen > failing));
}

#define WRAP(type, name, parameters, arguments)                                                    \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters {                                                                  \
        return refused() ? NULL : real_##name arguments;                                           \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *block, size_t size), (block, size))
WRAP(char *, strdup, (const char *text), (text))
