/* Logging: one line per event on standard error, from any thread. Under the journal the level is a
 * syslog prefix. Control characters and invalid UTF-8 are escaped, so no text can forge a line. */
#ifndef SERVER_BASE_LOG_H
#define SERVER_BASE_LOG_H

#include "server/base/error.h"

typedef enum log_level {
    LOG_LEVEL_ERROR,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_INFO,
    LOG_LEVEL_REPORT, /* the output of --check; goes to standard output */
} log_level;

void log_line(log_level level, const char *format, ...) PRINTF_LIKE(2);

#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__)

#endif
