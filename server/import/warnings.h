/* What a designer is told about one file. Long runs of like notes are summed up. */
#ifndef SERVER_IMPORT_WARNINGS_H
#define SERVER_IMPORT_WARNINGS_H

#include "server/import/level.h"

enum {
    NOTE_MAX_LENGTH = 800, /* two of the longest names, and a sentence */
    NOTE_MAX_TOPICS = 24,  /* more than any one importer has formats */
};

/* The notes made from one format. */
typedef struct note_topic {
    const char *format;
    level_note_kind kind;
    size_t count;
    char first_withheld[NOTE_MAX_LENGTH];
} note_topic;

typedef struct notes {
    const char *path;
    const level_options *options;
    note_topic topics[NOTE_MAX_TOPICS];
    size_t topic_count;
} notes;

/* `line` is 0 where there is none. */
void note_warning(notes *log, int line, const char *format, ...) PRINTF_LIKE(3);
void note_loaded(notes *log, const char *format, ...) PRINTF_LIKE(2);

/* Says how many notes of each topic were withheld. */
void notes_sum_up(notes *log);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
