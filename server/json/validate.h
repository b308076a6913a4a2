/* The strict check that comes before cJSON, which lets much through and names no cause. */
#ifndef SERVER_JSON_VALIDATE_H
#define SERVER_JSON_VALIDATE_H

#include "server/base/error.h"

/* Some builds of cJSON refuse longer numbers. */
enum { JSON_MAX_NUMBER_LENGTH = 63 };

#define BARE_CR_CAUSE "the line ends in a bare CR; end each request with LF or CRLF"

/* `text[length]` is a NUL, or a newline with none before it. */
bool json_check_syntax(const char *text, size_t length, int max_depth, error_info *err);

static inline bool json_is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

#endif
