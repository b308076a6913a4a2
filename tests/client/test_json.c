/* Formats in, and trees out. */
#include "client/lib/format.h"
#include "client/lib/value.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <cjson/cJSON.h>
#include <float.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT_FORMAT(expected, ...)                                                               \
    do {                                                                                           \
        collide__json_builder builder = {0};                                                       \
        collide__format(&builder, __VA_ARGS__);                                                    \
        expect_draft(&builder, expected);                                                          \
    } while (0)

/* NULL expects a refusal. */
static void expect_draft(collide__json_builder *builder, const char *expected) {
    collide__add_byte(&builder->text, '\0');
    ck_assert_pstr_eq(builder->error == NULL ? builder->text.data : NULL, expected);
    collide__release(&builder->text);
}

static collide_value *parse(const char *text) {
    return collide__parse(text, strlen(text), NULL);
}

START_TEST(formats_convert) {
    EXPECT_FORMAT("{\"a\":\"it's\",\"b\":\"\\\"'\"}", "{'a':\"it's\",'b':'\"\\''}");
    EXPECT_FORMAT("[-2147483648,7,-9223372036854775808,18446744073709551615,3]",
                  "[%d,%u,%lld,%llu,%zu]", INT_MIN, 7U, LLONG_MIN, ULLONG_MAX, (size_t)3);
    EXPECT_FORMAT("[0.1,-0,1000000,0.000001,0.30000000000000004,1000000000000]",
                  "[%g,%g,%f,%g,%g,%g]", 0.1, -0.0, 1e6, 1e-6, 0.1 + 0.2, 1e12);
    EXPECT_FORMAT("[\"ab\",\"player-7 100%\"]", "[%.*s,'player-%d 100%%']", 2, "abc", 7);
}
END_TEST

START_TEST(text_stays_text) {
    const char *text = "\",\"op\":'%s\\\n";
    EXPECT_FORMAT("\"\\\",\\\"op\\\":'%s\\\\\\u000a\"", "%s", text);
    EXPECT_FORMAT("\"<\\\",\\\"op\\\":'%s\\\\\\u000a>\"", "'<%s>'", text);
    EXPECT_FORMAT(NULL, "'\\%s'", text);
    EXPECT_FORMAT(NULL, "%.*s", 3, "a\0b");
}
END_TEST

START_TEST(what_cannot_be_sent_is_refused) {
    EXPECT_FORMAT(NULL, "%g", (double)NAN);
    EXPECT_FORMAT(NULL, "%f", -(double)INFINITY);
    EXPECT_FORMAT(NULL, "%.2f", 1.0);
    EXPECT_FORMAT(NULL, "%x", 1U);
}
END_TEST

static void expect_round_trip(double number) {
    collide__json_builder builder = {0};
    collide__format(&builder, "%g", number);
    collide_value *value = collide__parse(builder.text.data, builder.text.length, NULL);
    double back = collide_number(value);
    if (back != number || !signbit(back) != !signbit(number)) {
        ck_abort_msg("%a came back as %a", number, back);
    }
    collide_free(value);
    collide__release(&builder.text);
}

START_TEST(numbers_round_trip_where_the_decimal_mark_is_a_comma) {
    char text[PATH_MAX];
    (void)snprintf(text, sizeof text, "%s/locale", getenv("COLLIDE_BUILD"));
    setenv("LOCPATH", text, 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));

    expect_round_trip(DBL_MAX);
    expect_round_trip(-DBL_TRUE_MIN);
    rng random = {1};
    for (int i = 0; i < 20000; i++) {
        expect_round_trip(ldexp(rng_real(&random, -1, 1), rng_int(&random, -100, 100)));
        double decimal = rng_int(&random, -999999999, 999999999) / pow(10, rng_int(&random, 0, 8));
        expect_round_trip(decimal);
        expect_round_trip(nextafter(decimal, 0));
    }
    (void)snprintf(text, sizeof text, "%g", 1.5);
    ck_assert_str_eq(text, "1,5");
}
END_TEST

START_TEST(replies_are_read) {
    collide_value *reply = parse(" {\"ok\":true, \"hits\":[{\"name\":\"\\u00e9\\ud83d\\ude00\\n\","
                                 "\"at\":[1,-2.5e1]},{}],\"none\":null}\r\n");
    const collide_value *hit = collide_first(collide_get(reply, "hits"));
    ck_assert(collide_ok(reply));
    ck_assert_str_eq(collide_error_code(reply), "");
    ck_assert_uint_eq(collide_count(collide_get(reply, "hits")), 2);
    ck_assert_str_eq(collide_string(collide_get(hit, "name")), "é😀\n");
    ck_assert_double_eq(collide_number(collide_at(collide_get(hit, "at"), 1)), -25);
    ck_assert_str_eq(collide_key(collide_next(collide_first(hit))), "at");
    ck_assert_ptr_null(collide_first(collide_next(hit)));
    ck_assert_ptr_null(collide_at(collide_get(reply, "hits"), 2));
    ck_assert_int_eq(collide_type_of(collide_get(reply, "none")), COLLIDE_NULL);

    const collide_value *missing = collide_at(collide_get(collide_get(reply, "no"), "such"), 3);
    ck_assert_int_eq(collide_type_of(missing), COLLIDE_MISSING);
    ck_assert(!collide_true(missing) && isnan(collide_number(missing)));
    ck_assert_str_eq(collide_string(missing), "");
    collide_free(reply);
}
END_TEST

START_TEST(bad_syntax_is_refused) {
    static const char *const bad[] = {
        "",    "{",     "[1,]",    "{\"a\"}",     "{\"a\":1,}",  "01",          "1.",     "-",
        "1e",  "nan",   "tru",     "{} x",        "\"a",         "\"\\",        "\"\t\"", "[1 2]",
        "{1}", "{'a'}", "\"\\x\"", "\"\\u0000\"", "\"\\ud800\"", "\"\\udc00\"", "\"\\u12"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        ck_assert_msg(parse(bad[i]) == NULL, "accepted %s", bad[i]);
    }
    ck_assert_ptr_null(collide__parse("{}\0x", 4, NULL));
    static char deep[1 << 20];
    memset(deep, '[', sizeof deep);
    ck_assert_ptr_null(collide__parse(deep, sizeof deep, NULL));
}
END_TEST

static bool agree(const collide_value *ours, const cJSON *theirs) {
    const collide_value *item = collide_first(ours);
    for (const cJSON *other = theirs->child; other != NULL; other = other->next) {
        if (item == NULL || !agree(item, other) ||
            strcmp(collide_key(item), other->string != NULL ? other->string : "") != 0) {
            return false;
        }
        item = collide_next(item);
    }
    return item == NULL && collide_true(ours) == cJSON_IsTrue(theirs) &&
           (!cJSON_IsNumber(theirs) || collide_number(ours) == theirs->valuedouble) &&
           (!cJSON_IsString(theirs) || strcmp(collide_string(ours), theirs->valuestring) == 0);
}

START_TEST(damaged_text_is_refused_or_read_as_cjson_reads_it) {
    static const char letters[] = "{}[],:\"\\u0189de-.E tn";
    rng random = {2};
    int accepted = 0;
    for (int i = 0; i < 50000; i++) {
        char text[] = "{\"a\":[1.5,-20e1,true,[],{}],\"b\\u20ac\":\"\\ud83d\\ude00\\t\",\"\":null}";
        for (int edits = rng_int(&random, 1, 3); edits > 0; edits--) {
            text[rng_int(&random, 0, sizeof text - 2)] =
                letters[rng_int(&random, 0, sizeof letters - 1)];
        }
        collide_value *ours = parse(text);
        cJSON *theirs = cJSON_ParseWithOpts(text, NULL, true);
        if (ours != NULL && (theirs == NULL || !agree(ours, theirs))) {
            ck_abort_msg("misread %s", text);
        }
        accepted += ours != NULL;
        cJSON_Delete(theirs);
        collide_free(ours);
    }
    ck_assert_int_gt(accepted, 1000);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, formats_convert);
    tcase_add_test(tests, text_stays_text);
    tcase_add_test(tests, what_cannot_be_sent_is_refused);
    tcase_add_test(tests, numbers_round_trip_where_the_decimal_mark_is_a_comma);
    tcase_add_test(tests, replies_are_read);
    tcase_add_test(tests, bad_syntax_is_refused);
    tcase_add_test(tests, damaged_text_is_refused_or_read_as_cjson_reads_it);
}
