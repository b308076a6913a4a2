#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/systemd/tools.h"

static const char *const SERVICES[] = {"collided.service", "collided@.service"};

static const char *unit_text(const char *name) {
    return scratch_read(scratch_text("systemd/%s", name));
}

/* As `make install` would leave it, had it installed the daemon under test. */
static const char *install(const char *name) {
    return scratch_write(name,
                         replaced(unit_text(name), "/usr/local/bin/collided", daemon_program()));
}

START_TEST(the_units_are_valid_and_confined) {
    const char *socket = scratch_write("collided.socket", unit_text("collided.socket"));
    install("collided.service");
    const char *service = install(SERVICES[_i]);
    const char *complaints = output_of(
        ARGS("systemd-analyze", "verify", "--recursive-errors=no", "--man=no", service, socket));
    ck_assert_msg(strstr(complaints, "collided") == NULL, "%s", complaints);
    assert_has(
        output_of(ARGS("systemd-analyze", "security", "--offline=true", "--threshold=15", service)),
        "Overall exposure level");
}
END_TEST

static const char *shared_part(const char *name) {
    const char *text = unit_text(name);
    const char *start = strstr(text, "\nLoadCredential=");
    const char *end = strstr(text, "\n[Install]");
    ck_assert(start != NULL && end > start);
    return scratch_text("%.*s", (int)(end - start), start);
}

START_TEST(both_services_have_the_same_sandbox) {
    ck_assert(strcmp(shared_part(SERVICES[0]), shared_part(SERVICES[1])) == 0);
}
END_TEST

START_TEST(the_commands_work_with_no_levels_and_no_credentials) {
    const char *const folders[] = {"levels", "state", "credentials"};
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(mkdir(scratch_path(folders[i]), 0700), 0);
    }
    const char *unit = scratch_read(install(SERVICES[_i]));
    const char *command =
        replaced(line_after(unit, "\nExecStart="), "/etc/collided", scratch_path("levels"));
    command = _i == 0 ? replaced(command, "$OPTIONS", "--listen 127.0.0.1:0")
                      : replaced(command, "%i", "0");
    const char *script = scratch_text(
        "export STATE_DIRECTORY=%s CREDENTIALS_DIRECTORY=%s %s; exec %s", scratch_path("state"),
        scratch_path("credentials"), line_after(unit, "\nEnvironment="), command);
    test_daemon server = daemon_spawn(ARGS("sh", "-c", script), NULL);
    daemon_await_port(&server);

    scratch_write("levels/ball.json", JSON({"type" : "circle", "radius" : 1}));
    output_of(ARGS("sh", "-c",
                   scratch_text("MAINPID=%d; %s", server.pid, line_after(unit, "\nExecReload="))));
    daemon_await_log(&server, "reloaded");
    test_peer client = peer_connect(server.port);
    assert_ok(&client, JSON({"op" : "get", "name" : "ball"}));
    assert_ok(&client, JSON({"op" : "world-create", "world" : "m", "record" : true}));
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

/* Whether one of a filter's words is the call, or a group that has it. `groups` is systemd's
 * listing: a name at the start of a line, then indented members. */
static bool names_call(const char *words, const char *call, const char *groups) {
    const char *spaces = " \n";
    for (words += strspn(words, spaces); *words != '\0'; words += strspn(words, spaces)) {
        int length = (int)strcspn(words, *words == '#' ? "\n" : spaces);
        if (*words == '@') {
            const char *group = strstr(groups, scratch_text("\n%.*s\n", length, words));
            ck_assert_ptr_nonnull(group);
            group += 1 + length;
            if (names_call(scratch_text("%.*s", (int)(strstr(group, "\n\n") - group), group), call,
                           groups)) {
                return true;
            }
        } else if (strncmp(words, call, (size_t)length) == 0 && call[length] == '\0') {
            return true;
        }
        words += length;
    }
    return false;
}

static bool is_allowed(const char *call, const char *unit, const char *groups) {
    const char *denial = strstr(unit, "\nSystemCallFilter=~");
    ck_assert_ptr_nonnull(denial);
    return names_call(line_after(denial + 1, "\nSystemCallFilter="), call, groups) ||
           (names_call(line_after(unit, "\nSystemCallFilter="), call, groups) &&
            !names_call(line_after(unit, "\nSystemCallFilter=~"), call, groups));
}

static void exercise(test_daemon *tracer, pid_t traced) {
    test_peer client = peer_connect(tracer->port);
    assert_ok(&client, JSON({"op" : "auth", "token" : "token"}));
    const char *put =
        scratch_text("{\"op\":\"put\",\"name\":\"a\",\"collider\":{\"radius\":1,\"data\":\"%*s\"}}",
                     1 << 20, "");
    assert_ok(&client, JSON({"op" : "world-create", "world" : "m", "record" : true}));
    assert_ok(&client, JSON({"op" : "world-drop", "world" : "m"}));
    do {
        assert_ok(&client, put);
    } while (number_after(peer_ask(&client, JSON({"op" : "stats"})), "\"compactions\":") == 0);
    ck_assert_int_eq(kill(traced, SIGHUP), 0);
    daemon_await_log(tracer, "reloaded");
    peer_close(&client);
    ck_assert_int_eq(kill(traced, SIGTERM), 0);
}

static const char *trace_a_run(void) {
    const char *trace = scratch_path("trace");
    /* The leak checker traces the process itself, and so can't share it with strace. */
    ck_assert(setenv("ASAN_OPTIONS", "detect_leaks=0", 1) == 0 &&
              setenv("NOTIFY_SOCKET", scratch_path("nobody"), 1) == 0);
    test_daemon tracer = daemon_spawn(
        ARGS("strace", "-f", "-qq", "-s0", "-o", trace, daemon_program(), "--listen=127.0.0.1:0",
             scratch_text("--listen=unix:%s", scratch_path("socket")), "--state",
             scratch_path("state"), "--fsync=always", "--record", scratch_path("recordings"),
             "--record-max=1", "--token-file", scratch_write("token", "token"),
             "docs/examples/demo.json"),
        NULL);
    daemon_await_port(&tracer);
    exercise(&tracer, (pid_t)number_after(scratch_read(trace), ""));
    ck_assert_int_eq(daemon_wait(&tracer, NULL), 0);
    return scratch_read(trace);
}

START_TEST(the_filter_allows_every_call_that_the_daemon_makes) {
    const char *unit = unit_text(SERVICES[0]);
    const char *groups =
        scratch_text("\n%s\n\n", output_of(ARGS("systemd-analyze", "syscall-filter")));
    ck_assert(!is_allowed("mount", unit, groups) && !is_allowed("setuid", unit, groups));

    const char *trace = trace_a_run();
    const char *seen = " ";
    for (const char *line = trace; *line != '\0'; line = strchr(line, '\n') + 1) {
        line += strspn(line, "0123456789 ");
        int length = (int)strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789_");
        const char *call = scratch_text("%.*s", length, line);
        if (length > 0 && strstr(seen, scratch_text(" %s ", call)) == NULL) {
            ck_assert_msg(is_allowed(call, unit, groups), "the unit forbids %s", call);
            seen = scratch_text("%s%s ", seen, call);
        }
        if (strcmp(call, "socket") == 0) {
            const char *family = line + strlen("socket(");
            assert_has(line_after(unit, "\nRestrictAddressFamilies="),
                       scratch_text("%.*s", (int)strcspn(family, ","), family));
        }
    }
    assert_has(seen, " fdatasync ");
    assert_has(seen, " accept4 ");
    ck_assert_ptr_null(strstr(trace, "PROT_WRITE|PROT_EXEC"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_units_are_valid_and_confined, 0, 2);
    tcase_add_test(tests, both_services_have_the_same_sandbox);
    tcase_add_loop_test(tests, the_commands_work_with_no_levels_and_no_credentials, 0, 2);
    tcase_add_test(tests, the_filter_allows_every_call_that_the_daemon_makes);
}
