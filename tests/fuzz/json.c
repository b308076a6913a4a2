/* Differential fuzzing of the fast paths against cJSON, strtod and printf. */
#include <math.h>
#include <stdlib.h>

#include "server/base/number.h"
#include "server/json/parse.h"
#include "server/json/parse_fast.h"
#include "server/json/validate.h"
#include "tests/fuzz/fuzz.h"

static bool same_double(double a, double b) {
    return a == b && signbit(a) == signbit(b);
}

static bool same_text(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static void require_same(const cJSON *ours, const cJSON *theirs) {
    for (; ours != NULL && theirs != NULL; ours = ours->next, theirs = theirs->next) {
        REQUIRE(ours->type == theirs->type);
        REQUIRE(same_text(ours->string, theirs->string));
        const char *digits = json_long_integer(ours);
        REQUIRE(digits != NULL ? strtod(digits, NULL) == theirs->valuedouble
                               : same_text(ours->valuestring, theirs->valuestring));
        REQUIRE(same_double(ours->valuedouble, theirs->valuedouble));
        require_same(ours->child, theirs->child);
    }
    REQUIRE(ours == theirs);
}

static void compare_trees(const char *text, size_t length) {
    arena memory = {0};
    error_info err;
    cJSON *theirs = cJSON_ParseWithLengthOpts(text, length + 1, NULL, true);
    if (memchr(text, '\n', length) == NULL) {
        bool valid = json_check_syntax(text, length, JSON_MAX_DEPTH, &err);
        REQUIRE(valid || json_parse_plain(text, length, &memory) == NULL);
        const cJSON *line = json_parse_line(text, length, &memory, &err);
        REQUIRE((line != NULL) == valid);
        require_same(line, valid ? theirs : NULL);
    }
    const cJSON *document = json_parse_document(text, length, &memory, &err);
    require_same(document, document != NULL ? theirs : NULL);
    cJSON_Delete(theirs);
    arena_free(&memory);
}

static void check_format(double value) {
    if (!isfinite(value)) {
        return;
    }
    char text[NUMBER_MAX_LENGTH + 1];
    size_t length = number_format(value, text);
    text[length] = '\0';
    double back;
    REQUIRE(number_scan(text, &back) == text + length);
    REQUIRE(back == value && strtod(text, NULL) == value);
}

static void check_scan(const char *text) {
    double value;
    const char *end = number_scan(text, &value);
    if (end != NULL) {
        char *number = fuzz_copy((byte_span){text, (size_t)(end - text)});
        char *rest;
        REQUIRE(same_double(strtod(number, &rest), value) && *rest == '\0');
        free(number);
        check_format(value);
    }
}

void fuzz_json(byte_span input) {
    char *text = fuzz_copy(input);
    compare_trees(text, input.length);
    for (size_t i = 0; i < input.length; i++) {
        if (i == 0 || text[i - 1] < '0' || text[i - 1] > '9') {
            check_scan(text + i);
        }
    }
    double any = 0;
    memcpy(&any, text, input.length < sizeof any ? input.length : sizeof any);
    check_format(any);
    free(text);
}
