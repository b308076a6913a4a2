#include "tests/systemd/tools.h"

#include <netinet/in.h>

static const char *keep(buffer *text) {
    const char *kept = scratch_text("%s", buffer_text(text));
    buffer_free(text);
    return kept;
}

const char *output_of(const char *const *command) {
    test_daemon child = daemon_spawn(command, NULL);
    buffer log;
    int status = daemon_wait(&child, &log);
    ck_assert_msg(status == 0, "%s gave %d: %.3000s", command[0], status, log.bytes);
    return keep(&log);
}

const char *replaced(const char *text, const char *old, const char *replacement) {
    assert_has(text, old);
    buffer result = {0};
    for (const char *at = NULL; (at = strstr(text, old)) != NULL; text = at + strlen(old)) {
        buffer_printf(&result, "%.*s%s", (int)(at - text), text, replacement);
    }
    buffer_add_text(&result, text);
    return keep(&result);
}

const char *line_after(const char *text, const char *label) {
    assert_has(text, label);
    const char *start = strstr(text, label) + strlen(label);
    return scratch_text("%.*s", (int)strcspn(start, "\n"), start);
}

int listening_socket(uint32_t host, int *port) {
    struct sockaddr_in where = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(host)};
    socklen_t size = sizeof where;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    /* Bind to the loopback device where the kernel allows it, so that no other machine can connect.
     */
    (void)setsockopt(listener, SOL_SOCKET, SO_BINDTODEVICE, "lo", sizeof "lo");
    ck_assert(bind(listener, (struct sockaddr *)&where, size) == 0 &&
              listen(listener, SOMAXCONN) == 0 &&
              getsockname(listener, (struct sockaddr *)&where, &size) == 0);
    *port = ntohs(where.sin_port);
    return listener;
}
