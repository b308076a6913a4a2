/* collide against the real daemon. */
#include "tests/client/mock.h"
#include "tests/client/shell.h"
#include "tests/support/suite.h"

#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

START_TEST(answers_show_in_output_and_status) {
    test_daemon server = shell_start_daemon(NULL);
    shell_expect("collide point-in ball -1,0", 0, "yes\n");
    shell_expect("collide point-in ball 0,0 2,0", 1, "yes\nno\n");
    shell_expect("collide point-in ball 0,0 0,1 --json", 0,
                 "{\"ok\":true,\"inside\":[true,true]}\n");
    shell_expect("collide pair-collide ball wall --detail", 1,
                 "no\ndistance: 4\nclosest: 1,0 5,0\n");
    shell_expect("collide hull-of wall", 0,
                 "hull: 5,-2 7,-2 7,2 5,2\narea: 8\nbounds: x=5 y=-2 width=2 height=4\ncircle: *");
    shell_expect("collide raycast 4,0 8,0", 0, "wall\tt=0.25\tpoint=5,0\tnormal=-1,*0\n");
    shell_expect("collide overlap 3,0", 1, "");
    shell_expect("collide list --limit 1", 0, "ball\ncollide: there are more than these*");
    shell_expect("collide validate-hit ball 9,0 0,0", 1, "no\nreason: blocked\n*blocker: wall *");
    shell_expect("collide validate-hit ball 9,0 0,0 --without solid", 0, "yes\nreason: hit\n*");
    shell_expect("collide get bal >/dev/null", 2, "collide: unknown-collider: *\"ball\"?\n");
    shell_expect("collide put copy \"$(collide get wall)\" && collide pairs", 0,
                 "count: 1\ncopy\twall\n");
    shell_expect("collide render --shot -3,0 9,0", 0, "<*</svg>\n");
    shell_expect("collide stats --prometheus", 0,
                 "*\ncollided_colliders 3\n*\ncollided_verdicts_total{reason=\"hit\"} 1\n*");
    daemon_stop(&server);
}
END_TEST

START_TEST(lines_run_in_order) {
    test_daemon server = shell_start_daemon(NULL);
    shell_expect(
        "printf '\\357\\273\\277# a comment\\r\\n\\r\\nuse nowhere\\n"
        "{\"op\":\"list\"}\\r\\nget \"a\\n{\"op\\nget a\\0b\\npoint-in ball 2,0' | collide",
        2,
        "collide: line 3: unknown-world: *\nball\nwall\n"
        "collide: line 5: bad-request: a quote or a bracket is not closed\n"
        "collide: line 6: bad-json: *\ncollide: line 7: bad-request: *NUL*\nno\n");
    shell_expect("printf '# a comment\\rping\\r' | collide", 2,
                 "collide: line 1: bad-request: *bare CR*\n");
    shell_expect("printf 'point-in ball 0,0\\r' | collide", 0, "yes\n");
    shell_expect("seq 5000 | sed 's/^/ping --id /' | collide --json | "
                 "awk -F '[:,]' '$2 == NR {n++} END {print n}'",
                 0, "5000\n");
    shell_expect("collide </dev/null", 0, "");
    daemon_stop(&server);
}
END_TEST

START_TEST(a_token_file_lets_it_in) {
    char path[ADDRESS_SIZE];
    setenv("TOKEN", file_holding("a long enough secret\r\n", path), 1);
    test_daemon server = shell_start_daemon(ARGS("--token-file", path));
    shell_expect("collide ping", 2, "collide: unauthorized: *");
    shell_expect("collide world-create m --token-file $TOKEN", 0, "ok\n");
    shell_expect("COLLIDE_TOKEN_FILE=$TOKEN collide --world m list", 1, "");
    daemon_stop(&server);
}
END_TEST

START_TEST(the_manuals_commands_work) {
    test_daemon server = shell_start_daemon(ARGS("docs/examples/demo.json"));
    shell_expect("sed -n '/^```sh$/,/^```$/{/^```/!p}' docs/clients.md | "
                 "sed 's|> world.svg|>/dev/null|' | sh 2>&1 | grep -e ^collide: -e ^reason:",
                 0, "reason: hit\n");
    daemon_stop(&server);
}
END_TEST

static void await_text(int terminal, const char *text) {
    buffer seen = {0};
    for (char byte = 0; seen.length == 0 || strstr(buffer_text(&seen), text) == NULL;) {
        ck_assert_msg(read(terminal, &byte, 1) == 1, "no \"%s\" in: %s", text, buffer_text(&seen));
        buffer_add(&seen, &byte, byte != 0); /* terminals are sent NULs as padding */
    }
    buffer_free(&seen);
}

/* Waits for the editor to have the terminal, as control keys mean something else before that. */
static void type(int terminal, const char *keys) {
    await_text(terminal, "collide> ");
    for (struct termios modes; tcgetattr(terminal, &modes) == 0 && (modes.c_lflag & ICANON) != 0;) {
        usleep(1000);
    }
    ck_assert_int_eq(write(terminal, keys, strlen(keys)), (ssize_t)strlen(keys));
}

static pid_t start_prompt(int *terminal) {
    pid_t child = forkpty(terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 200});
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        execlp("collide", "collide", (char *)NULL);
        _exit(127);
    }
    return child;
}

static void leave_prompt(int terminal, pid_t child, const char *keys) {
    type(terminal, keys);
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    close(terminal);
}

START_TEST(the_prompt_completes_and_remembers) {
    test_daemon server = shell_start_daemon(NULL);
    char path[ADDRESS_SIZE];
    setenv("COLLIDE_HISTORY", file_holding("", path), 1);
    /* libedit never frees its copy of an added function's name. */
    char leaks[ADDRESS_SIZE], option[2 * ADDRESS_SIZE];
    (void)snprintf(option, sizeof option, "suppressions=%s", file_holding("leak:wcsdup\n", leaks));
    setenv("LSAN_OPTIONS", option, 1);
    setenv("EDITRC", "/dev/null", 1);
    setenv("TERM", "vt100", 1);
    shell_expect("collide put 'é té' '{\"radius\":1,\"x\":-9}'", 0, "count: 1\n");

    int terminal = -1;
    pid_t child = start_prompt(&terminal);
    type(terminal, "get wall\n");
    await_text(terminal, "width");
    type(terminal, "pair-\tba\té\t--det\t\n");
    await_text(terminal, "distance: 7");
    type(terminal, "auth hunter2\n");
    await_text(terminal, "access");
    leave_prompt(terminal, child, "\x04");

    child = start_prompt(&terminal);
    type(terminal, "\x10\n");
    await_text(terminal, "distance: 7");
    type(terminal, "\x12"
                   "wal\n");
    await_text(terminal, "width");
    type(terminal, "point-in ball 0,0 --json\n");
    await_text(terminal, "\"inside\":true");
    leave_prompt(terminal, child, "quit\n");
    shell_expect("grep -c hunter2 $COLLIDE_HISTORY", 1, "0\n");
    daemon_stop(&server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, answers_show_in_output_and_status);
    tcase_add_test(tests, lines_run_in_order);
    tcase_add_test(tests, a_token_file_lets_it_in);
    tcase_add_test(tests, the_manuals_commands_work);
    tcase_add_test(tests, the_prompt_completes_and_remembers);
}
