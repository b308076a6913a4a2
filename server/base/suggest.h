/* "Did you mean": the candidate that is closest to a mistyped word. */
#ifndef SERVER_BASE_SUGGEST_H
#define SERVER_BASE_SUGGEST_H

#include "server/base/error.h"

/* Start with `{.typed = word}`. */
typedef struct suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    size_t edits;
} suggestion;

/* Among equally close candidates the first wins. */
void suggestion_offer(suggestion *guess, const char *candidate);

/* Ends the message with the best candidate, or else with `remedy`. */
void suggestion_finish(const suggestion *guess, const char *remedy, error_info *err);

#endif
