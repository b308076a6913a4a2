#include "server/json/parse.h"
#include "server/json/read.h"
#include "server/json/write.h"
#include "tests/support/suite.h"

static arena memory;

static const struct {
    const char *text;
    error_code code;
    const char *cause;
} REFUSED[] = {
    {"{\"a\":1,}", ERROR_BAD_JSON, "column 7: a trailing comma"},
    {"[1, // one\n2]", ERROR_BAD_JSON, "column 5: JSON has no comments"},
    {"{'a':1}", ERROR_BAD_JSON, "double quotes"},
    {"{\"a\":1,", ERROR_BAD_JSON, "ends before"},
    {"[\"a", ERROR_BAD_JSON, "ends before"},
    {"[01]", ERROR_BAD_JSON, "not a JSON number"},
    {"[1.]", ERROR_BAD_JSON, "not a JSON number"},
    {"[NaN]", ERROR_BAD_JSON, "no NaN"},
    {"{} x", ERROR_BAD_JSON, "more text"},
    {"\xEF\xBB\xBF{}", ERROR_BAD_JSON, "byte-order mark"},
    {"[\"é\xE9\"]", ERROR_BAD_JSON, "column 4: the text is not UTF-8"},
    {"[\"\t\"]", ERROR_BAD_JSON, "control character"},
    {"[\"\\uZZZZ\"]", ERROR_BAD_JSON, "not an escape"},
    {"[\"\\ud83e\"]", ERROR_BAD_JSON, "surrogate"},
    {"[\"\\udda2\"]", ERROR_BAD_JSON, "surrogate"},
    {"[\"a\\u0000\"]", ERROR_BAD_REQUEST, "\\u0000"},
    {"[1000000000000000000000000000000000000000000000000000000000000000]", ERROR_TOO_LARGE, "63"},
};

START_TEST(what_cjson_lets_through_is_refused_with_a_cause) {
    error_info err;
    const char *text = REFUSED[_i].text;
    ck_assert_ptr_null(json_parse_line(text, strlen(text), &memory, &err));
    ck_assert_int_eq(err.code, REFUSED[_i].code);
    ck_assert_msg(strstr(err.message, REFUSED[_i].cause) != NULL, "%s", err.message);
}
END_TEST

static bool parses_nested(size_t depth, error_info *err) {
    char text[128] = {0};
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return json_parse_line(text, 2 * depth, &memory, err) != NULL;
}

START_TEST(nesting_stops_at_the_limit) {
    error_info err;
    ck_assert(parses_nested(JSON_MAX_DEPTH, &err));
    ck_assert(!parses_nested(JSON_MAX_DEPTH + 1, &err));
    ck_assert_int_eq(err.code, ERROR_TOO_LARGE);
}
END_TEST

static void assert_rewritten_as(const cJSON *tree, const char *expected) {
    buffer out = {0};
    ck_assert_ptr_nonnull(tree);
    json_write_tree(&out, tree);
    ck_assert(strcmp(buffer_text(&out), expected) == 0);
    buffer_free(&out);
}

START_TEST(both_paths_build_one_tree) {
    static const char PLAIN[] = " { \"é\" : [1.5, -0.0, true, false, null, {}, []] }\r";
    static const char ESCAPED[] = "{\"\\u00e9\":[15e-1,-0.0,true,false,null,{},[]]}";
    static const char EXPECTED[] = "{\"é\":[1.5,-0.0,true,false,null,{},[]]}";
    error_info err;
    assert_rewritten_as(json_parse_line(PLAIN, strlen(PLAIN), &memory, &err), EXPECTED);
    assert_rewritten_as(json_parse_line(ESCAPED, strlen(ESCAPED), &memory, &err), EXPECTED);
}
END_TEST

START_TEST(a_large_document_is_whole_and_knows_its_lines) {
    enum { COUNT = 3000 };
    buffer text = {0};
    buffer compact = {0};
    buffer_add_text(&text, "\n{\"list\" : [");
    buffer_add_text(&compact, "{\"list\":[");
    for (int i = 0; i < COUNT; i++) {
        buffer_printf(&text, "\n {\"]\\\"\": [%d, \"}\\\\\"] },", i);
        buffer_printf(&compact, "{\"]\\\"\":[%d,\"}\\\\\"]},", i);
    }
    buffer_add_text(&text, "7 ],\n\"last\":\n{}}");
    buffer_add_text(&compact, "7],\"last\":{}}");
    error_info err;
    const cJSON *root = json_parse_document(buffer_text(&text), text.length, &memory, &err);
    assert_rewritten_as(root, buffer_text(&compact));
    ck_assert_int_eq(json_line(root), 2);
    ck_assert_int_eq(json_line(find_member(root, "list")->child->next), 4);
    ck_assert_int_eq(json_line(find_member(root, "last")), COUNT + 3);
    buffer_free(&text);
    buffer_free(&compact);
}
END_TEST

START_TEST(any_bytes_are_written_as_valid_json) {
    buffer out = {0};
    json_write_string(&out, "a\"\\\n\x01\x7F\xC2\x85é\xFF");
    ck_assert_str_eq(buffer_text(&out), "\"a\\\"\\\\\\n\\u0001\\u007f\\u0085é\xEF\xBF\xBD\"");
    buffer_free(&out);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, what_cjson_lets_through_is_refused_with_a_cause, 0,
                        sizeof REFUSED / sizeof *REFUSED);
    tcase_add_test(tests, nesting_stops_at_the_limit);
    tcase_add_test(tests, both_paths_build_one_tree);
    tcase_add_test(tests, a_large_document_is_whole_and_knows_its_lines);
    tcase_add_test(tests, any_bytes_are_written_as_valid_json);
}
