/* Stands between the store and the system. It fails calls on request, and traces the others for
 * power_cut.h. Syncs are traced but not made. It also keeps the log, and can move the clock. */
#ifndef TESTS_STORE_FAKE_DISK_H
#define TESTS_STORE_FAKE_DISK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum disk_call {
    CALL_OPEN = 1 << 0,
    CALL_READ = 1 << 1,
    CALL_WRITE = 1 << 2,
    CALL_CUT = 1 << 3,
    CALL_SYNC = 1 << 4,
    CALL_SYNC_FOLDER = 1 << 5,
    CALL_RENAME = 1 << 6,
    CALL_REMOVE = 1 << 7,
    CALL_ANY = (1 << 8) - 1,
} disk_call;

/* The `nth` call of those kinds, counted from 1, fails; so do all later ones if `lasting`. The
 * first write to fail gets half of its bytes out. */
void disk_break(unsigned calls, long nth, bool lasting);
/* Calls succeed again. Returns whether one failed. */
bool disk_mend(void);

typedef struct disk_event {
    disk_call call;        /* CALL_OPEN is a creation */
    bool failed;           /* only syncs are traced when they fail */
    int file;              /* numbered in order of creation */
    const char *name, *to; /* of the directory entries that it changes */
    size_t offset, length;
    char *bytes;
} disk_event;

enum { MOST_EVENTS = 1024, MOST_FILES = 32 };

/* Forgets the last trace. The store's folder must be empty. */
void trace_begin(void);
void trace_end(void);
size_t trace_length(void);
const disk_event *trace_event(size_t index);

/* What was logged since the last call; valid until the next line is. */
const char *log_take(void);

/* Makes a wait before a retry pass at once. */
void clock_skip(uint64_t milliseconds);

#endif
