#include <sys/resource.h>

#include "server/machine.h"
#include "server/options.h"
#include "tests/net/fixture.h"
#include "tests/support/macros.h"

static options parse(const char *const *arguments) {
    int count = 0;
    while (arguments[count] != NULL) {
        count++;
    }
    options chosen;
    error_info err;
    ck_assert_msg(options_parse(count, arguments, &chosen, &err), "%s", err.message);
    return chosen;
}

START_TEST(defaults_are_those_of_the_protocol) {
    options chosen = parse(ARGS("collided"));
    ck_assert_uint_eq(chosen.config.max_line, 4 << 20);
    ck_assert_uint_eq(chosen.config.max_worlds, 100000);
    ck_assert_uint_eq(chosen.config.max_connections, 10000);
    ck_assert_uint_eq(chosen.config.max_memory, machine_memory("") / 2);
    ck_assert(chosen.config.listen.count == 0 && !chosen.config.fsync_always && !chosen.check);
}
END_TEST

START_TEST(lists_keep_their_order) {
    options chosen =
        parse(ARGS("collided", "a.json", "--world", "w=x=y", "--solid=s1", "b", "--worlds", "d",
                   "--listen=[::1]:0", "--listen", "unix:/s", "--marker", "s2", "--read-only", "w",
                   "c", "--solid", "s3", "--", "--check"));
    const world_source expected[] = {{"default", "a.json"},
                                     {"w", "x=y"},
                                     {"default", "b"},
                                     {"default", "c"},
                                     {"default", "--check"}};
    const settings *config = &chosen.config;
    ck_assert_uint_eq(config->source_count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++) {
        ck_assert_str_eq(config->sources[i].world, expected[i].world);
        ck_assert_str_eq(config->sources[i].path, expected[i].path);
    }
    ck_assert_uint_eq(config->selectors.count, 3);
    for (size_t i = 0; i < 3; i++) {
        ck_assert_int_eq(config->selectors.items[i].role, i == 1 ? ROLE_MARKER : ROLE_SOLID);
        ck_assert_str_eq(config->selectors.items[i].text, scratch_text("s%zu", i + 1));
    }
    ck_assert_str_eq(config->listen.items[1], "unix:/s");
    ck_assert_str_eq(config->world_folders.items[0], "d");
    ck_assert_str_eq(config->read_only.items[0], "w");
    ck_assert(!chosen.check);
    arena_free(&chosen.memory);
}
END_TEST

START_TEST(values_take_suffixes_and_the_last_one_wins) {
    options chosen =
        parse(ARGS("collided", "--max-line=1", "--max-line=3k", "--max-memory", "3G",
                   "--max-world-memory=5M", "--max-work=2M", "--max-worlds=7K",
                   "--max-connections=09", "--max-buffers=77", "--state=s", "--fsync=always"));
    ck_assert_uint_eq(chosen.config.max_line, 3072);
    ck_assert_uint_eq(chosen.config.max_memory, (size_t)3 << 30);
    ck_assert_uint_eq(chosen.config.max_world_memory, 5 << 20);
    ck_assert_int_eq(chosen.config.max_work, 2000000);
    ck_assert_uint_eq(chosen.config.max_worlds, 7000);
    ck_assert_uint_eq(chosen.config.max_connections, 9);
    ck_assert_uint_eq(chosen.max_buffers, 77);
    ck_assert_str_eq(chosen.config.state, "s");
    ck_assert(chosen.config.fsync_always);
}
END_TEST

static const struct {
    const char *arguments[3];
    const char *message;
} MISTAKES[] = {
    {{"--max"}, "unknown option --max"},
    {{"-x"}, "unknown option -x"},
    {{"--state"}, "--state needs a value"},
    {{"--state="}, "--state needs a value"},
    {{"--state", "--check"}, "--state needs a value"},
    {{"--check=no"}, "--check takes no value"},
    {{"--fsync=never"}, "second or always"},
    {{"--fsync=always"}, "--state"},
    {{"--record-max=1G"}, "--record DIR"},
    {{"--record=d", "--state=d"}, "such as d/recordings"},
    {{"--world", "level.json"}, "NAME=PATH"},
    {{"--world", "a="}, "NAME=PATH"},
    {{"--world", "=a"}, "1 to 255 bytes"},
    {{"--read-only", "a\nb"}, "1 to 255 bytes"},
    {{"--max-line", "0"}, "above 0"},
    {{"--max-line", "-1"}, "above 0"},
    {{"--max-line", "1.5M"}, "whole number"},
    {{"--max-line", "1MB"}, "K, M or G"},
    {{"--max-line", "1 "}, "K, M or G"},
    {{"--max-line", "K"}, "whole number"},
    {{"--max-work", "99999999999999999999"}, "the most is"},
    {{"--max-memory", "17179869185G"}, "the most is"},
    {{"--listen", "7421"}, "HOST:PORT"},
    {{"--listen", ":7421"}, "HOST:PORT"},
    {{"--listen", "::1:7421"}, "[V6]:PORT"},
    {{"--listen", "[::1:7421"}, "[V6]:PORT"},
    {{"--listen", "127.0.0.1:"}, "0 to 65535"},
    {{"--listen", "127.0.0.1:65536"}, "0 to 65535"},
    {{"--listen", "127.0.0.1:http"}, "0 to 65535"},
    {{"--listen", "unix:"}, "1 to 107 bytes"},
};

START_TEST(a_mistake_is_explained_and_exits_with_2) {
    expect_exit(MISTAKES[_i].arguments, 2, MISTAKES[_i].message);
}
END_TEST

START_TEST(information_exits_with_0) {
    expect_exit(ARGS("--version"), 0, "collided " CLD_VERSION "\n");
    expect_exit(ARGS("--help"), 0, "the longest request (4M)\n");
    expect_exit(ARGS("-h"), 0, "connections at once (10K)\n");
    expect_exit(ARGS("--operations"), 0, "\"validate-hit\"");
    expect_exit(ARGS("--operations"), 0, "}\n");
}
END_TEST

START_TEST(a_bad_file_fails_a_check_and_a_start) {
    const char *good = scratch_write("good.json", JSON({"type" : "circle", "radius" : 1}));
    const char *bad = scratch_write("bad.json", "{");
    expect_exit(ARGS("--check", good), 0, "good.json");
    expect_exit(ARGS("--check", good, bad), 1, "bad.json");
    expect_exit(ARGS("--listen", "127.0.0.1:0", bad), 1, "bad.json");
}
END_TEST

START_TEST(the_man_page_has_every_option) {
    const char *page = scratch_read("docs/man/collided.8");
    buffer help = {0};
    options_write_help(&help);
    int count = 0;
    for (const char *at = buffer_text(&help); (at = strstr(at, "\n  --")) != NULL; count++) {
        const char *entry = "\n.TP\n\\fB";
        for (at += strlen("\n  "); *at != ' '; at++) {
            entry = scratch_text("%s%s%c", entry, *at == '-' ? "\\" : "", *at);
        }
        assert_has(page, scratch_text("%s\\fR", entry));
    }
    for (const char *at = page; (at = strstr(at, "\n.TP\n\\fB\\-\\-")) != NULL; at++) {
        count--;
    }
    ck_assert_msg(count == 0, "the man page has an option that --help doesn't");
    buffer_free(&help);
}
END_TEST

START_TEST(memory_is_the_least_limit_on_the_way_up) {
    const char *root = scratch_path("");
    size_t physical = machine_memory(root);
    ck_assert(physical > 9000000 && physical != SIZE_MAX);

    scratch_write("proc/self/cgroup", "0::/slice/unit\n");
    scratch_write("sys/fs/cgroup/slice/unit/memory.max", "max\n");
    ck_assert_uint_eq(machine_memory(root), physical);
    scratch_write("sys/fs/cgroup/slice/memory.max", "9000000\n");
    ck_assert_uint_eq(machine_memory(root), 9000000);

    scratch_write("proc/self/cgroup", "5:cpu:/\n4:memory:/unseen/from/inside\n0::/\n");
    scratch_write("sys/fs/cgroup/memory/memory.limit_in_bytes", "8000000\n");
    ck_assert_uint_eq(machine_memory(root), 8000000);
}
END_TEST

START_TEST(the_descriptor_limit_is_raised_as_far_as_it_goes) {
    struct rlimit limit = {.rlim_cur = 64, .rlim_max = 500};
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &limit), 0);
    ck_assert_uint_eq(machine_fit_connections(200), 200);
    ck_assert(getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur > 200);
    size_t fitted = machine_fit_connections(10000);
    ck_assert(fitted > 250 && fitted < 480);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, defaults_are_those_of_the_protocol);
    tcase_add_test(tests, lists_keep_their_order);
    tcase_add_test(tests, values_take_suffixes_and_the_last_one_wins);
    tcase_add_loop_test(tests, a_mistake_is_explained_and_exits_with_2, 0, COUNT(MISTAKES));
    tcase_add_test(tests, information_exits_with_0);
    tcase_add_test(tests, a_bad_file_fails_a_check_and_a_start);
    tcase_add_test(tests, the_man_page_has_every_option);
    tcase_add_test(tests, memory_is_the_least_limit_on_the_way_up);
    tcase_add_test(tests, the_descriptor_limit_is_raised_as_far_as_it_goes);
}
