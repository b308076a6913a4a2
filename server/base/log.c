#include "server/base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/base/text.h"

enum { MAX_EVENT = 2048, MAX_PREFIX = 16, ESCAPE_LENGTH = 4 };

/* JOURNAL_STREAM is inherited even when stderr is redirected, so compare its device and inode. */
static bool writes_to_journal(void) {
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    char own[48];
    return stream != NULL && fstat(STDERR_FILENO, &status) == 0 &&
           snprintf(own, sizeof own, "%ju:%ju", (uintmax_t)status.st_dev,
                    (uintmax_t)status.st_ino) > 0 &&
           strcmp(stream, own) == 0;
}

static char *escape(char *end, const char *text) {
    static const char HEX[] = "0123456789abcdef";
    while (*text != '\0') {
        size_t length = utf8_length(text);
        if (length > 0 && !utf8_is_control(text)) {
            end = mempcpy(end, text, length);
            text += length;
        } else {
            unsigned char byte = (unsigned char)*text++;
            end = mempcpy(end, (char[]){'\\', 'x', HEX[byte >> 4], HEX[byte & 15]}, ESCAPE_LENGTH);
        }
    }
    return end;
}

void log_line(log_level level, const char *format, ...) {
    static const char *const SYSLOG[] = {"<3>", "<4>", "<6>", ""};
    static const char *const PLAIN[] = {"error: ", "warning: ", "", ""};
    char event[MAX_EVENT];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(event, sizeof event, format, arguments);
    va_end(arguments);

    char line[MAX_PREFIX + MAX_EVENT * ESCAPE_LENGTH];
    char *end = stpcpy(line, writes_to_journal() ? SYSLOG[level] : PLAIN[level]);
    end = escape(end, length < 0 ? format : event);
    *end++ = '\n';
    /* One write keeps threads' lines apart. If it fails there is nowhere left to say so. */
    int stream = level == LOG_LEVEL_REPORT ? STDOUT_FILENO : STDERR_FILENO;
    while (write(stream, line, (size_t)(end - line)) < 0 && errno == EINTR) {
    }
}
