#include "server/json/parse.h"
#include "server/json/read.h"
#include "server/json/write.h"
#include "tests/support/suite.h"

static arena memory;

static const struct {
    const char *text;
    fault_code code;
    const char *cause;
} REFUSED[] = {
    {"{\"a\":1,}", FAULT_BAD_JSON, "column 7: a trailing comma"},
    {"[1, // one\n2]", FAULT_BAD_JSON, "column 5: JSON has no comments"},
    {"{'a':1}", FAULT_BAD_JSON, "double quotes"},
    {"{\"a\":1,", FAULT_BAD_JSON, "ends before"},
    {"[\"a", FAULT_BAD_JSON, "ends before"},
    {"[01]", FAULT_BAD_JSON, "not a JSON number"},
    {"[1.]", FAULT_BAD_JSON, "not a JSON number"},
    {"[NaN]", FAULT_BAD_JSON, "no NaN"},
    {"{} x", FAULT_BAD_JSON, "more text"},
    {"\xEF\xBB\xBF{}", FAULT_BAD_JSON, "byte-order mark"},
    {"[\"é\xE9\"]", FAULT_BAD_JSON, "column 4: the text is not UTF-8"},
    {"[\"\t\"]", FAULT_BAD_JSON, "control character"},
    {"[\"\\uZZZZ\"]", FAULT_BAD_JSON, "not an escape"},
    {"[\"\\ud83e\"]", FAULT_BAD_JSON, "surrogate"},
    {"[\"\\udda2\"]", FAULT_BAD_JSON, "surrogate"},
    {"[\"a\\u0000\"]", FAULT_BAD_REQUEST, "\\u0000"},
    {"[1000000000000000000000000000000000000000000000000000000000000000]", FAULT_TOO_LARGE, "63"},
};

START_TEST(what_cjson_lets_through_is_refused_with_a_cause) {
    fault why;
    const char *text = REFUSED[_i].text;
    ck_assert_ptr_null(json_parse_line(text, strlen(text), &memory, &why));
    ck_assert_int_eq(why.code, REFUSED[_i].code);
    ck_assert_msg(strstr(why.message, REFUSED[_i].cause) != NULL, "%s", why.message);
}
END_TEST

static bool parses_nested(size_t depth, fault *why) {
    char text[128] = {0};
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return json_parse_line(text, 2 * depth, &memory, why) != NULL;
}

START_TEST(nesting_stops_at_the_limit) {
    fault why;
    ck_assert(parses_nested(JSON_MAX_DEPTH, &why));
    ck_assert(!parses_nested(JSON_MAX_DEPTH + 1, &why));
    ck_assert_int_eq(why.code, FAULT_TOO_LARGE);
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
    fault why;
    assert_rewritten_as(json_parse_line(PLAIN, strlen(PLAIN), &memory, &why), EXPECTED);
    assert_rewritten_as(json_parse_line(ESCAPED, strlen(ESCAPED), &memory, &why), EXPECTED);
}
END_TEST

START_TEST(a_large_document_is_whole_and_knows_its_lines) {
    enum { COUNT = 3000 };
    buffer text = {0};
    buffer compact = {0};
    buffer_add_text(&text, "\n{\"list\" : [");
    buffer_add_text(&compact, "{\"list\":[");
    for (int i = 0; i < COUNT; i++) {
        buffer_printf(&text, "\n {\"]\\\"\": [%d, \"}\"] },", i);
        buffer_printf(&compact, "{\"]\\\"\":[%d,\"}\"]},", i);
    }
    buffer_add_text(&text, "7 ],\n\"last\":\n{}}");
    buffer_add_text(&compact, "7],\"last\":{}}");
    fault why;
    const cJSON *root = json_parse_document(buffer_text(&text), text.length, &memory, &why);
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
