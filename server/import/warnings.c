#include "server/import/warnings.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

/* A screenful of one warning, and a line for each layer of any real map. */
enum { WARNINGS_PER_TOPIC = 20, LOADED_PER_TOPIC = 200 };

static size_t topic_limit(level_note_kind kind) {
    return kind == LEVEL_WARNING ? WARNINGS_PER_TOPIC : LOADED_PER_TOPIC;
}

static void tell(const notes *log, level_note_kind kind, const char *lead, const char *text) {
    char whole[PATH_MAX + 2 * NOTE_MAX_LENGTH];
    (void)snprintf(whole, sizeof whole, "%s: %s%s", log->path, lead, text);
    log->options->note(log->options->user, kind, whole);
}

static note_topic *find_topic(notes *log, level_note_kind kind, const char *format) {
    for (size_t i = 0; i < log->topic_count; i++) {
        if (log->topics[i].format == format) {
            return &log->topics[i];
        }
    }
    if (log->topic_count == NOTE_MAX_TOPICS) {
        return &log->topics[NOTE_MAX_TOPICS - 1];
    }
    note_topic *topic = &log->topics[log->topic_count++];
    *topic = (note_topic){.format = format, .kind = kind};
    return topic;
}

__attribute__((format(printf, 4, 0))) static void add(notes *log, level_note_kind kind, int line,
                                                      const char *format, va_list arguments) {
    if (log->options->note == NULL) {
        return;
    }
    note_topic *topic = find_topic(log, kind, format);
    size_t earlier = topic->count++;
    if (earlier > topic_limit(topic->kind)) {
        return;
    }
    char *text = topic->first_withheld;
    (void)vsnprintf(text, NOTE_MAX_LENGTH, format, arguments);
    if (earlier < topic_limit(topic->kind)) {
        char lead[32] = "";
        if (line > 0) {
            (void)snprintf(lead, sizeof lead, "line %d: ", line);
        }
        tell(log, kind, lead, text);
    }
}

void note_warning(notes *log, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(log, LEVEL_WARNING, line, format, arguments);
    va_end(arguments);
}

void note_loaded(notes *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(log, LEVEL_LOADED, 0, format, arguments);
    va_end(arguments);
}

void notes_sum_up(notes *log) {
    for (size_t i = 0; i < log->topic_count; i++) {
        const note_topic *topic = &log->topics[i];
        if (topic->count > topic_limit(topic->kind)) {
            char lead[64];
            (void)snprintf(lead, sizeof lead,
                           "and %zu more like this: ", topic->count - topic_limit(topic->kind));
            tell(log, topic->kind, lead, topic->first_withheld);
        }
    }
    log->topic_count = 0;
}
