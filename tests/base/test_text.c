#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/base/suggest.h"
#include "server/base/text.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

START_TEST(names_are_utf8_without_controls) {
    static const char *const GOOD[] = {"a", "é\"", "walls/2", "\xF0\x9F\xA6\xA2", "\xC2\xA0"};
    static const char *const BAD[] = {"",         "a\n",          "\x7F",     "\xC2\x85",
                                      "\xC0\x80", "\xED\xA0\x80", "\xE2\x82", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < sizeof GOOD / sizeof *GOOD; i++) {
        ck_assert_msg(text_is_name(GOOD[i]), "good name %zu", i);
    }
    for (size_t i = 0; i < sizeof BAD / sizeof *BAD; i++) {
        ck_assert_msg(!text_is_name(BAD[i]), "bad name %zu", i);
    }
    char longest[257] = {0};
    ck_assert(text_is_name(memset(longest, 'x', 255)));
    ck_assert(!text_is_name(memset(longest, 'x', 256)));
}
END_TEST

static const char *closest(const char *typed) {
    static const char *const WORDS[] = {"at", "margin", "marking", "swan", "x"};
    suggestion guess = {.typed = typed};
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        suggestion_offer(&guess, WORDS[i]);
    }
    return guess.best;
}

START_TEST(suggestions_are_close_or_absent) {
    ck_assert_pstr_eq(closest("swam"), "swan");
    ck_assert_pstr_eq(closest("marign"), "margin");
    ck_assert_pstr_eq(closest("markin"), "margin");
    ck_assert_pstr_eq(closest("AT"), "at");
    ck_assert_pstr_eq(closest("z"), NULL);
    ck_assert_pstr_eq(closest("goose"), NULL);
    ck_assert_pstr_eq(closest(""), NULL);
}
END_TEST

START_TEST(no_text_forges_a_log_line) {
    const char *path = scratch_write("log", "");
    int saved = dup(STDERR_FILENO);
    ck_assert_int_ge(dup2(open(path, O_WRONLY), STDERR_FILENO), 0);
    log_warning("no file \"%s\"", "é\nerror: \x1b[2J\xff");
    ck_assert_int_ge(dup2(saved, STDERR_FILENO), 0);
    ck_assert_str_eq(scratch_read(path), "warning: no file \"é\\x0aerror: \\x1b[2J\\xff\"\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, names_are_utf8_without_controls);
    tcase_add_test(tests, suggestions_are_close_or_absent);
    tcase_add_test(tests, no_text_forges_a_log_line);
}
