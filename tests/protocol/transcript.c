#include "tests/protocol/transcript.h"

#include <check.h>
#include <math.h>
#include <unistd.h>

#include "server/json/read.h"
#include "tests/protocol/schema.h"
#include "tests/support/scratch.h"

enum { MAX_ARGUMENTS = 16 };

static bool holds(const cJSON *got, const cJSON *want) {
    if (got == NULL || got->type != want->type) {
        return got == NULL && cJSON_IsNull(want);
    }
    if (cJSON_IsNumber(want)) {
        return fabs(got->valuedouble - want->valuedouble) <=
               1e-9 * fmax(1, fabs(want->valuedouble));
    }
    if (cJSON_IsString(want)) {
        return strcmp(got->valuestring, want->valuestring) == 0;
    }
    bool list = cJSON_IsArray(want);
    const cJSON *item = got->child;
    for (const cJSON *part = want->child; part != NULL; part = part->next) {
        if (!holds(list ? item : find_member(got, part->string), part)) {
            return false;
        }
        item = item != NULL ? item->next : NULL;
    }
    return !list || count_children(got) == count_children(want);
}

static bool reply_holds(const char *reply, const char *expected) {
    arena memory = {0};
    error_info err;
    const cJSON *got = json_parse_line(reply, strlen(reply), &memory, &err);
    const cJSON *want = json_parse_line(expected, strlen(expected), &memory, &err);
    bool held = got != NULL && want != NULL && holds(got, want) &&
                cJSON_IsTrue(find_member(got, "ok")) == (find_member(want, "error") == NULL);
    arena_free(&memory);
    return held;
}

void transcript_finish(transcript *script) {
    if (script->running) {
        peer_close(&script->client);
        daemon_stop(&script->server);
    }
    script->running = false;
}

static void restart(transcript *script, char *words) {
    const char *arguments[MAX_ARGUMENTS + 1] = {NULL};
    for (size_t i = 0; words != NULL && *words != '\0'; i++) {
        ck_assert_uint_lt(i, MAX_ARGUMENTS);
        arguments[i] = strsep(&words, " ");
    }
    transcript_finish(script);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    script->server = daemon_start(arguments);
    script->client = peer_connect(script->server.port);
    script->running = true;
}

static void change_file(char *text) {
    const char *name = strsep(&text, " ");
    if (text != NULL) {
        scratch_write(name, text);
    } else {
        ck_assert_int_eq(unlink(scratch_path(name)), 0);
    }
}

static void expect(const transcript *script, char sign, const char *text) {
    const char *reply = script->reply != NULL ? script->reply : "";
    bool met = sign == '<'   ? reply_holds(reply, text)
               : sign == '=' ? strcmp(reply, text) == 0
                             : strstr(reply, text) != NULL;
    ck_assert_msg(met, "%s:%d:\n  want %.1000s\n  got  %.1000s", script->path, script->line, text,
                  reply);
}

void transcript_play(transcript *script, const char *line) {
    char sign = line[0];
    if (sign == '\0' || (line[1] != ' ' && line[1] != '\0')) {
        return;
    }
    char *text = strdupa(line[1] == ' ' ? line + 2 : line + 1);
    if (sign == '@') {
        change_file(text);
    } else if (sign == '$' || (sign == '>' && !script->running)) {
        restart(script, sign == '$' ? text : NULL);
    }
    if (sign == '>') {
        script->reply = peer_ask(&script->client, text);
        const char *problem = script->reply != NULL ? schema_mismatch(text, script->reply) : NULL;
        ck_assert_msg(problem == NULL, "%s:%d: by server/ops/types.c, %s: %.1000s", script->path,
                      script->line, problem, script->reply);
    } else if (sign == '<' || sign == '=' || sign == '~') {
        expect(script, sign, text);
    }
}
