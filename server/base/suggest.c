#include "server/base/suggest.h"

#include <ctype.h>
#include <string.h>

/* A short word is close to too much else for more than one edit to mean anything. */
enum { SHORT_WORD = 4 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Whether at most `edits` insertions, deletions, replacements and swaps turn `a` into `b`. */
static bool within(const char *a, const char *b, size_t edits) {
    for (; *a != '\0' && same_letter(*a, *b); a++) {
        b++;
    }
    if (*a == '\0' || *b == '\0') {
        return strnlen(*a == '\0' ? b : a, edits + 1) <= edits;
    }
    if (edits == 0) {
        return false;
    }
    bool swapped = same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
    return (swapped && within(a + 2, b + 2, edits - 1)) || within(a + 1, b + 1, edits - 1) ||
           within(a + 1, b, edits - 1) || within(a, b + 1, edits - 1);
}

void suggestion_offer(suggestion *guess, const char *candidate) {
    size_t length = strnlen(guess->typed, SHORT_WORD + 1);
    size_t too_many = guess->best != NULL ? guess->edits : length > SHORT_WORD ? 3 : 2;
    for (size_t edits = 0; edits < too_many && edits < length; edits++) {
        if (within(guess->typed, candidate, edits)) {
            guess->best = candidate;
            guess->edits = edits;
            return;
        }
    }
}

void suggestion_finish(const suggestion *guess, const char *remedy, error_info *err) {
    int line = err->line;
    if (guess->best != NULL) {
        error_format(err, err->code, "%s; did you mean \"%s\"?", err->message, guess->best);
    } else {
        error_format(err, err->code, "%s; %s", err->message, remedy);
    }
    err->line = line;
}
