/* Every exchange that the manual shows, played against the demo world. */
#include <glob.h>

#include "server/ops/op_table.h"
#include "tests/protocol/transcript.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static glob_t pages;

static void serve_demo(transcript *script) {
    scratch_write("demo.json", scratch_read("docs/examples/demo.json"));
    transcript_play(script, "$ demo.json");
}

START_TEST(jsonl_blocks_are_what_the_daemon_says) {
    transcript script = {.path = pages.gl_pathv[_i]};
    char *rest = strdupa(scratch_read(script.path));
    bool in_block = false;
    serve_demo(&script);
    while (rest != NULL) {
        char *line = strsep(&rest, "\n");
        script.line++;
        if (strncmp(line, "```", 3) == 0) {
            in_block = strcmp(line, "```jsonl") == 0;
        } else if (in_block && (line[0] == '>' || line[0] == '<')) {
            transcript_play(&script, line);
        }
    }
    transcript_finish(&script);
}
END_TEST

/* The shell gets the README's port and programs replaced by those under test. */
static void assert_prints(const char *command, int port, const char *expected) {
    const char *script = scratch_text(
        "export COLLIDE_CONNECT=127.0.0.1:%d; "
        "eval \"$(printf %%s \"$1\" | sed 's/7421/%d/; s|build/|\"$COLLIDE_BUILD\"/|')\"",
        port, port);
    test_daemon shell = daemon_spawn(ARGS("sh", "-c", script, "sh", command), NULL);
    buffer output = {0};
    ck_assert_int_le(daemon_wait(&shell, &output), 1);
    ck_assert_str_eq(buffer_text(&output), expected);
    buffer_free(&output);
}

START_TEST(the_readme_s_commands_print_what_it_says) {
    transcript script = {.path = "README.md"};
    char *rest = strstr(strdupa(scratch_read(script.path)), "```console\n$ ");
    ck_assert_ptr_nonnull(rest);
    rest += strlen("```console\n");
    serve_demo(&script);
    while (rest[0] == '$') {
        const char *command = strsep(&rest, "\n") + strlen("$ ");
        int length = (int)strcspn(rest, "$`");
        assert_prints(command, script.server.port, scratch_text("%.*s", length, rest));
        rest += length;
    }
    transcript_finish(&script);
}
END_TEST

START_TEST(each_operation_s_example_works) {
    transcript script = {.path = "the operation table"};
    serve_demo(&script);
    for (size_t i = 0; i < OP_TABLE.count; i++) {
        const operation *op = &OP_TABLE.operations[i];
        transcript_play(&script, scratch_text("> %s", op->example));
        const char *reply = script.reply;
        ck_assert_msg(strstr(reply, "{\"ok\":true") == reply, "%s: %s", op->name, reply);
        ck_assert_ptr_nonnull(strstr(op->example, op->name));
    }
    transcript_finish(&script);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_readme_s_commands_print_what_it_says);
    tcase_add_test(tests, each_operation_s_example_works);
    if (glob("{README,docs/*}.md", GLOB_BRACE, NULL, &pages) == 0) {
        tcase_add_loop_test(tests, jsonl_blocks_are_what_the_daemon_says, 0, (int)pages.gl_pathc);
    }
}
