/* The warnings and the --check report for one file. Repeated messages are counted, past a limit. */
#ifndef SERVER_IMPORT_REPORT_H
#define SERVER_IMPORT_REPORT_H

#include "server/import/level.h"

enum {
    NOTE_MAX_LENGTH = 1280, /* four of the longest names, and a sentence */
    NOTE_MAX_TOPICS = 32,   /* more than any one importer has formats */
};

/* The messages that share one format string. */
typedef struct note_topic {
    const char *format;
    level_note_kind kind;
    size_t count;
    char first_omitted[NOTE_MAX_LENGTH];
} note_topic;

typedef struct report {
    const char *path;
    const level_options *options;
    note_topic topics[NOTE_MAX_TOPICS];
    size_t topic_count;
} report;

/* `line` is 0 where there is none. */
void report_warning(report *out, int line, const char *format, ...) PRINTF_LIKE(3);
void report_info(report *out, const char *format, ...) PRINTF_LIKE(2);

/* Says how many messages of each topic were omitted. */
void report_finish(report *out);

typedef struct shell_word {
    char text[4 * CLD_MAX_NAME + 3];
} shell_word;

/* A name as it must be typed in a shell, for the flag that a warning suggests. */
shell_word shell_quote(const char *name);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
