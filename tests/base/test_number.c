#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/base/number.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

static const char *formatted(double value) {
    static char text[NUMBER_MAX_LENGTH + 1];
    text[number_format(value, text)] = '\0';
    return text;
}

START_TEST(known_numbers) {
    static const char *const TEXTS[] = {
        "0",        "-1",    "0.1",   "0.30000000000000004", "5000000000000001",   "-4.4",
        "0.000001", "1e-07", "1e+21", "9007199254740991",    "2.9999999999999996", "0.5"};
    for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++) {
        ck_assert_str_eq(formatted(strtod(TEXTS[i], NULL)), TEXTS[i]);
    }
    ck_assert_str_eq(formatted(-0.0), "0");
}
END_TEST

static int significant_digits(const char *text) {
    int count = 0;
    for (text += strspn(text, "-0."); *text != '\0'; text++) {
        count += *text != '.';
    }
    return count;
}

static void check_both_ways(double value) {
    const char *text = formatted(value);
    double scanned = 0;
    const char *end = number_scan(text, &scanned);
    if (strtod(text, NULL) != value || end == NULL || *end != '\0' || scanned != value) {
        ck_abort_msg("%a was written as %s and read as %a", value, text, scanned);
    }
    int digits = significant_digits(text);
    char shorter[64];
    if (strchr(text, 'e') == NULL && strchr(text, '.') != NULL && digits > 1 &&
        snprintf(shorter, sizeof shorter, "%.*g", digits - 1, value) > 0 &&
        strtod(shorter, NULL) == value) {
        ck_abort_msg("%s could have been %s", text, shorter);
    }
}

START_TEST(every_double_reads_back_and_is_shortest) {
    rng random = {1};
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        double power = ldexp(1, exponent);
        check_both_ways(power);
        check_both_ways(nextafter(power, 0));
        check_both_ways(-nextafter(power, INFINITY));
    }
    for (int i = 0; i < 100000; i++) {
        check_both_ways(ldexp(rng_real(&random, -2, 2), rng_int(&random, -24, 56)));
        check_both_ways(rng_int(&random, -999999, 999999) / pow(10, rng_int(&random, 0, 9)));
    }
}
END_TEST

static void check_scan(const char *text) {
    double value = 0;
    if (number_scan(text, &value) != text + strlen(text) || value != strtod(text, NULL)) {
        ck_abort_msg("%s was read as %a", text, value);
    }
}

START_TEST(scanning_rounds_as_strtod_does) {
    check_scan("9007199254740993");
    check_scan("9007199254740993.001");
    check_scan("4503599627370496.5");
    check_scan("18446744073709551616");
    check_scan("1e999");
    rng random = {2};
    for (int i = 0; i < 200000; i++) {
        char text[32] = {0};
        int length = rng_int(&random, 3, 23);
        for (int place = 0; place < length; place++) {
            text[place] = (char)('0' + rng_int(&random, 0, 9));
        }
        text[text[0] == '0' ? 1 : rng_int(&random, 1, length - 2)] = '.';
        check_scan(text);
    }
}
END_TEST

START_TEST(only_json_numbers_are_scanned) {
    static const char *const TEXTS[] = {"01", "1.", ".5", "+1", "-", "1e", "1e+", "-.5", "nan", ""};
    for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++) {
        double value = 0;
        ck_assert_msg(number_scan(TEXTS[i], &value) == NULL, "%s was accepted", TEXTS[i]);
    }
}
END_TEST

static bool check_short_scan(const char *text) {
    double quick = 0, general = 0;
    const char *end = number_scan_short(text, &quick);
    if (end != NULL && (end != number_scan(text, &general) || quick != general ||
                        signbit(quick) != signbit(general))) {
        ck_abort_msg("%s was read as %a", text, quick);
    }
    return end != NULL;
}

START_TEST(the_short_scan_agrees_or_declines) {
    static const char TAKEN[][NUMBER_SCAN_PADDING] = {"0",        "-0,",      "1234567]",
                                                      "0.000001", "-123.456", "-9999.999}"};
    for (size_t i = 0; i < sizeof TAKEN / sizeof *TAKEN; i++) {
        ck_assert_msg(check_short_scan(TAKEN[i]), "%s was declined", TAKEN[i]);
    }
    static const char BYTES[] = "00112345678899...--eE,/:\xB5\xFF";
    rng random = {3};
    for (int i = 0; i < 300000; i++) {
        char text[NUMBER_SCAN_PADDING] = {0};
        for (int place = rng_int(&random, 0, 11); place >= 0; place--) {
            text[place] = BYTES[rng_int(&random, 0, sizeof BYTES - 2)];
        }
        check_short_scan(text);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_short_scan_agrees_or_declines);
    tcase_add_test(tests, known_numbers);
    tcase_add_test(tests, every_double_reads_back_and_is_shortest);
    tcase_add_test(tests, scanning_rounds_as_strtod_does);
    tcase_add_test(tests, only_json_numbers_are_scanned);
}
