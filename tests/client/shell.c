#include "tests/client/shell.h"

#include "tests/client/mock.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

void shell_point_at(const char *address) {
    buffer path = {0};
    buffer_printf(&path, "%s:%s", getenv("COLLIDE_BUILD"), getenv("PATH"));
    setenv("PATH", buffer_text(&path), 1);
    buffer_free(&path);
    setenv("COLLIDE_CONNECT", address, 1);
    unsetenv("COLLIDE_TOKEN_FILE");
}

test_daemon shell_start_daemon(const char *const *arguments) {
    test_daemon server = daemon_start(arguments);
    char address[ADDRESS_SIZE];
    (void)snprintf(address, sizeof address, "127.0.0.1:%d", server.port);
    shell_point_at(address);
    if (arguments == NULL) {
        shell_expect("collide put --colliders '{\"ball\":{\"radius\":1},\"wall\":{\"x\":5,"
                     "\"y\":-2,\"width\":2,\"height\":4,\"tags\":[\"solid\"]}}'",
                     0, "count: 2\n");
    }
    return server;
}

test_daemon shell_spawn(const char *script) {
    return daemon_spawn(ARGS("/bin/sh", "-c", script), NULL);
}

static bool matches(const char *pattern, const char *text) {
    size_t plain = strcspn(pattern, "*");
    if (pattern[plain] == '\0') {
        return strcmp(pattern, text) == 0;
    }
    if (strncmp(pattern, text, plain) != 0) {
        return false;
    }
    for (text += plain; !matches(pattern + plain + 1, text); text++) {
        if (*text == '\0') {
            return false;
        }
    }
    return true;
}

void shell_await(test_daemon *shell, int status, const char *pattern) {
    buffer log = {0};
    int actual = daemon_wait(shell, &log);
    const char *output = buffer_text(&log);
    ck_assert_msg(actual == status && matches(pattern, output),
                  "expected status %d and\n%s\nbut got %d and\n%.1500s", status, pattern, actual,
                  output);
    buffer_free(&log);
}

void shell_expect(const char *script, int status, const char *pattern) {
    test_daemon shell = shell_spawn(script);
    shell_await(&shell, status, pattern);
}
