#include "server/roles/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) != 0;
}

/* Whether a word starts or ends just before `at`, in snake_case, camelCase or plain text. */
static bool is_word_boundary(const char *name, const char *at) {
    return at == name || !is_letter(at[-1]) || !is_letter(*at) ||
           (isupper((unsigned char)*at) &&
            (islower((unsigned char)at[-1]) || islower((unsigned char)at[1])));
}

static bool is_negated_before(const char *name, const char *word) {
    static const char *const negations[] = {"no", "non", "not", "un", "without"};
    const char *end = word;
    while (end > name && !is_letter(end[-1])) {
        end--;
    }
    for (size_t i = 0; i < sizeof negations / sizeof *negations; i++) {
        size_t length = strlen(negations[i]);
        if ((size_t)(end - name) >= length && is_word_boundary(name, end - length) &&
            strncasecmp(end - length, negations[i], length) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_negated_after(const char *name, const char *rest) {
    static const char *const negations[] = {"less", "free", "off", "disabled"};
    rest += strspn(rest, " -_.");
    for (size_t i = 0; i < sizeof negations / sizeof *negations; i++) {
        size_t length = strlen(negations[i]);
        if (strncasecmp(rest, negations[i], length) == 0 && is_word_boundary(name, rest + length)) {
            return true;
        }
    }
    return false;
}

/* Looks for `word` or its plural. With `whole`, it can't be the start of a longer word. */
static tristate find_word(const char *name, const char *word, bool whole) {
    for (const char *at = strcasestr(name, word); at != NULL; at = strcasestr(at + 1, word)) {
        const char *end = at + strlen(word);
        end += (*end == 's' || *end == 'S') && !is_word_boundary(name, end);
        if (is_negated_before(name, at) || is_negated_after(name, end)) {
            return STATED_FALSE;
        }
        if (!whole || is_word_boundary(name, end)) {
            return STATED_TRUE;
        }
    }
    return UNSTATED;
}

tristate name_says_collision(const char *name) {
    tristate says = find_word(name, "collision", false);
    return says != UNSTATED ? says : find_word(name, "collider", false);
}

tristate name_says_wall(const char *name) {
    tristate says = find_word(name, "wall", true);
    return says != UNSTATED ? says : find_word(name, "solid", true);
}

bool name_says_one_way(const char *name) {
    return find_word(name, "oneway", false) == STATED_TRUE ||
           find_word(name, "one_way", false) == STATED_TRUE;
}

bool name_says_gameplay(const char *name) {
    static const char *const stems[] = {"spawn", "warp",     "teleport", "portal",    "trigger",
                                        "event", "zone",     "region",   "entit",     "enem",
                                        "npc",   "item",     "pickup",   "player",    "camera",
                                        "path",  "waypoint", "exit",     "checkpoint"};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++) {
        const char *at = strcasestr(name, stems[i]);
        if (at != NULL && is_word_boundary(name, at)) {
            return true;
        }
    }
    return false;
}
