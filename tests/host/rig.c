#include "tests/host/rig.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/base/log.h"

const char *quoted(const char *format, ...) {
    char *text = NULL;
    va_list rest;
    va_start(rest, format);
    ck_assert_int_ge(vasprintf(&text, format, rest), 0);
    va_end(rest);
    for (char *mark = strchr(text, '\''); mark != NULL; mark = strchr(mark, '\'')) {
        *mark = '"';
    }
    const char *kept = scratch_text("%s", text);
    free(text);
    return kept;
}

static const char *end_object(buffer *text) {
    const char *whole = quoted("%s}", buffer_text(text));
    buffer_free(text);
    return whole;
}

const char *members(int count, const char *value) {
    buffer text = {0};
    for (int i = 0; i < count; i++) {
        buffer_printf(&text, "%c'c%d':%s", i > 0 ? ',' : '{', i, value);
    }
    return end_object(&text);
}

const char *boxes(int first, int count, double width) {
    buffer text = {0};
    for (int i = first; i < first + count; i++) {
        buffer_printf(&text, "%c'c%d':{'x':%d,'y':%d,'width':%.9g,'height':1,'tags':['box']}",
                      i > first ? ',' : '{', i, i % 200 * 3, i / 200 * 3, width);
    }
    return end_object(&text);
}

void use_level(settings *config, const char *colliders) {
    static world_source source = {DEFAULT_WORLD};
    source.path = scratch_write("level.json", quoted("{'colliders':%s}", colliders));
    config->sources = &source;
    config->source_count = 1;
}

void open_service(local_service *daemon, const settings *config) {
    error_info err;
    ck_assert_msg(local_open(daemon, config, &err), "%s", err.message);
}

long memory_used(local_service *daemon) {
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    return number_after(ASK(daemon, "{'op':'stats'}"), "\"used\":");
}

void quiet_log(log_level level, const char *format, ...) __asm__("__wrap_log_line");

void quiet_log(log_level level, const char *format, ...) {
    (void)level, (void)format;
}

struct slow_disk slow_disk;

ssize_t real_pwrite(int fd, const void *bytes, size_t length, off_t at) __asm__("__real_pwrite");
ssize_t slow_pwrite(int fd, const void *bytes, size_t length, off_t at) __asm__("__wrap_pwrite");

ssize_t slow_pwrite(int fd, const void *bytes, size_t length, off_t at) {
    if (slow_disk.enabled) {
        slow_disk.writes++;
        slow_disk.writes_on_loop += gettid() == getpid();
        usleep(20000);
    }
    return real_pwrite(fd, bytes, length, at);
}
