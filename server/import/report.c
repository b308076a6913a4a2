#include "server/import/report.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A screenful of one warning, and a line for each layer of any real project. */
enum { WARNINGS_PER_TOPIC = 20, LOADED_PER_TOPIC = 2000 };

static size_t topic_limit(level_note_kind kind) {
    return kind == LEVEL_WARNING ? WARNINGS_PER_TOPIC : LOADED_PER_TOPIC;
}

static void emit(const report *out, level_note_kind kind, const char *lead, const char *text) {
    char whole[PATH_MAX + 2 * NOTE_MAX_LENGTH];
    (void)snprintf(whole, sizeof whole, "%s: %s%s", out->path, lead, text);
    out->options->note(out->options->user, kind, whole);
}

static note_topic *find_topic(report *out, level_note_kind kind, const char *format) {
    for (size_t i = 0; i < out->topic_count; i++) {
        if (out->topics[i].format == format) {
            return &out->topics[i];
        }
    }
    if (out->topic_count == NOTE_MAX_TOPICS) {
        return &out->topics[NOTE_MAX_TOPICS - 1];
    }
    note_topic *topic = &out->topics[out->topic_count++];
    *topic = (note_topic){.format = format, .kind = kind};
    return topic;
}

__attribute__((format(printf, 4, 0))) static void add(report *out, level_note_kind kind, int line,
                                                      const char *format, va_list arguments) {
    if (out->options->note == NULL) {
        return;
    }
    note_topic *topic = find_topic(out, kind, format);
    size_t earlier = topic->count++;
    if (earlier > topic_limit(topic->kind)) {
        return;
    }
    char *text = topic->first_omitted;
    (void)vsnprintf(text, NOTE_MAX_LENGTH, format, arguments);
    if (earlier < topic_limit(topic->kind)) {
        char lead[32] = "";
        if (line > 0) {
            (void)snprintf(lead, sizeof lead, "line %d: ", line);
        }
        emit(out, kind, lead, text);
    }
}

void report_warning(report *out, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(out, LEVEL_WARNING, line, format, arguments);
    va_end(arguments);
}

void report_info(report *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(out, LEVEL_LOADED, 0, format, arguments);
    va_end(arguments);
}

void report_finish(report *out) {
    for (size_t i = 0; i < out->topic_count; i++) {
        const note_topic *topic = &out->topics[i];
        if (topic->count > topic_limit(topic->kind)) {
            char lead[64];
            (void)snprintf(lead, sizeof lead,
                           "and %zu more like this: ", topic->count - topic_limit(topic->kind));
            emit(out, topic->kind, lead, topic->first_omitted);
        }
    }
    out->topic_count = 0;
}

shell_word shell_quote(const char *name) {
    bool plain = true;
    for (const char *at = name; *at != '\0'; at++) {
        plain &= isalnum((unsigned char)*at) || strchr("_-.:/", *at) != NULL;
    }
    shell_word word;
    char *end = stpcpy(word.text, plain ? "" : "'");
    for (size_t i = 0; i < CLD_MAX_NAME && name[i] != '\0'; i++) {
        end = stpcpy(end, name[i] == '\'' ? "'\\''" : (char[]){name[i], '\0'});
    }
    stpcpy(end, plain ? "" : "'");
    return word;
}
