/* Large requests and levels, and the service in the test's own process. */
#ifndef TESTS_HOST_RIG_H
#define TESTS_HOST_RIG_H

#include "tests/support/local.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/talk.h"

#define MIB (1L << 20)

/* Formats a request that is written with ' for ". */
const char *quoted(const char *format, ...) PRINTF_LIKE(1);

#define ASK(daemon, ...) local_ask(daemon, quoted(__VA_ARGS__))
#define DO(daemon, ...) assert_has(ASK(daemon, __VA_ARGS__), REPLY_OK)

/* An object whose members, c0 and on, each have that value. */
const char *members(int count, const char *value);
/* An object of boxes on a grid, from c`first` on, with a gap between them if `width` is below 3. */
const char *boxes(int first, int count, double width);

/* The one level file, which the settings then load as the default world. */
void use_level(settings *config, const char *colliders);

void open_service(local_service *daemon, const settings *config);

/* Once all garbage has been freed. */
long memory_used(local_service *daemon);

/* While it is enabled, each pwrite takes 20 ms and is counted. */
extern struct slow_disk {
    _Atomic bool enabled;
    _Atomic int writes, writes_on_loop;
} slow_disk;

#endif
