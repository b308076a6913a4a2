#include "tests/record/match.h"

#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/base/log.h"
#include "tests/support/random.h"

enum { PLAYERS = 40, WALLS = 300 };

static char logged[16384];
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;

void keep_log(log_level level, const char *format, ...) __asm__("__wrap_log_line") PRINTF_LIKE(2);

void keep_log(log_level level, const char *format, ...) {
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&log_lock);
    size_t length = strlen(logged);
    (void)vsnprintf(logged + length, sizeof logged - length, format, arguments);
    pthread_mutex_unlock(&log_lock);
    va_end(arguments);
}

const char *take_log(void) {
    pthread_mutex_lock(&log_lock);
    const char *text = scratch_text("%s", logged);
    logged[0] = '\0';
    pthread_mutex_unlock(&log_lock);
    return text;
}

const char *match_level(void) {
    buffer text = {0};
    rng random = {1};
    buffer_add_text(&text, "{\"colliders\":{\"door\":{\"width\":1,\"height\":9,\"x\":20},"
                           "\"zone\":{\"radius\":25,\"sensor\":true,\"senses\":[\"player\"]}");
    for (int i = 0; i < WALLS; i++) {
        double x = rng_real(&random, -200, 200), y = rng_real(&random, -200, 200);
        buffer_printf(&text,
                      ",\"w%d\":{\"type\":\"box\",\"width\":6,\"height\":1,\"x\":%.17g,\"y\":%.17g,"
                      "\"angle\":%d,\"tags\":[\"wall\"]}",
                      i, x, y, i);
    }
    buffer_add_text(&text, "}}");
    const char *path = scratch_write("level.json", buffer_text(&text));
    buffer_free(&text);
    return path;
}

int match_tick(int frame) {
    return frame + 3 * (frame / 97) + 40 * (frame / 450);
}

static cld_vec position_of(int player, double frame) {
    double angle = frame / 30 + player;
    return (cld_vec){player * 2 - 40 + 12 * cos(angle), 12 * sin(angle * 1.3)};
}

static void add_player(buffer *out, int player) {
    buffer_printf(
        out,
        "{\"op\":\"put\",\"world\":\"m\",\"name\":\"p%d\",\"collider\":{\"type\":\"compound\","
        "\"tags\":[\"player\"],\"parts\":[{\"type\":\"box\",\"width\":1,\"height\":2,"
        "\"label\":\"body\"},{\"radius\":0.4,\"y\":1,\"label\":\"head\"}]}}\n",
        player);
}

/* Numbers come as games send them: rounded decimals, floats, and doubles in full. */
static void add_tick(buffer *out, int frame, rng *random) {
    buffer_printf(out,
                  "{\"op\":\"tick\",\"world\":\"m\",\"tick\":%d,\"skip_missing\":true,"
                  "\"teleports\":[\"p%d\"],\"poses\":{\"ghost\":[0,0]",
                  match_tick(frame), rng_int(random, 0, 3 * PLAYERS));
    for (int player = 2; player < PLAYERS; player++) {
        cld_vec at = position_of(player, frame);
        if (player % 3 == 0) {
            buffer_printf(out, ",\"p%d\":[%.3f,%.2f,%.3f]", player, at.x, at.y, frame / 50.0);
        } else {
            at = player % 3 == 1 ? at : (cld_vec){(float)at.x, (float)at.y};
            buffer_printf(out, ",\"p%d\":[%.17g,%.17g]", player, at.x, at.y);
        }
    }
    buffer_add_text(out, "}}\n");
}

static void add_change(buffer *out, int frame, rng *random) {
    int player = rng_int(random, 2, PLAYERS - 1), wall = rng_int(random, 0, 9);
    switch (rng_int(random, 0, 12)) {
    case 0:
        buffer_printf(out, "{\"op\":\"delete\",\"world\":\"m\",\"name\":\"p%d\"}\n", player);
        break;
    case 1:
    case 2:
    case 3:
        add_player(out, player);
        break;
    case 4:
        buffer_printf(out, "{\"op\":\"move\",\"world\":\"m\",\"name\":\"door\",\"angle\":%d}\n",
                      frame);
        break;
    case 5:
        buffer_printf(out, "{\"op\":\"delete\",\"world\":\"m\",\"name\":\"w%d\"}\n", wall);
        break;
    case 6:
        buffer_printf(out, "{\"op\":\"revert\",\"world\":\"m\",\"name\":\"w%d\"}\n", wall);
        break;
    case 7:
        buffer_printf(out,
                      "{\"op\":\"update\",\"world\":\"m\",\"name\":\"p%d\",\"data\":{\"hp\":%d},"
                      "\"shape\":{\"radius\":1.5}}\n",
                      player, frame);
        break;
    default:
        buffer_printf(out,
                      "{\"op\":\"slide\",\"world\":\"m\",\"moves\":{\"p0\":[%.3f,%.3f],"
                      "\"p1\":{\"to\":[20,1],\"max\":0.7}}}\n",
                      3 * cos(frame / 20.0), sin(frame / 9.0));
    }
}

static void add_shot(buffer *out, int frame, rng *random) {
    int shooter = rng_int(random, 2, PLAYERS - 1), target = rng_int(random, 0, PLAYERS - 1);
    double lag = fmin(rng_int(random, 0, 4 * (MATCH_HISTORY - 2)) / 4.0, frame - 1);
    cld_vec from = position_of(shooter, frame), aim = position_of(target, frame - lag);
    buffer_printf(out,
                  "{\"world\":\"m\",\"shooter\":\"p%d\",\"from\":[%.3f,%.3f],\"to\":[%.3f,%.3f],"
                  "\"at\":%g,\"reach\":2,\"max_rewind\":12,",
                  shooter, from.x, from.y, aim.x, aim.y, match_tick(frame) - lag);
    if (rng_int(random, 0, 2) > 0) {
        buffer_printf(out, "\"op\":\"validate-hit\",\"target\":\"p%d\"}\n", target);
    } else {
        buffer_printf(out, "\"op\":\"shoot\",\"pierce\":2,\"data\":true,\"until\":%g}\n",
                      match_tick(frame) - lag / 2);
    }
}

buffer match_frame(int frame, bool record) {
    buffer out = {0};
    rng random = {(uint64_t)frame * 7919};
    if (frame == 0) {
        buffer_printf(&out,
                      "{\"op\":\"world-create\",\"world\":\"m\",\"base\":\"default\","
                      "\"history\":%d,\"record\":%s}\n",
                      MATCH_HISTORY, record ? "true" : "false");
        for (int player = 0; player < PLAYERS; player++) {
            add_player(&out, player);
        }
    } else {
        add_tick(&out, frame, &random);
        for (int i = 0; i < SHOTS_A_FRAME; i++) {
            add_change(&out, frame, &random);
            add_shot(&out, frame, &random);
        }
    }
    ck_assert_ptr_nonnull(buffer_text(&out));
    out.bytes[--out.length] = '\0';
    return out;
}

const settings *match_settings(bool record) {
    static world_source source = {DEFAULT_WORLD};
    static settings configs[2];
    source.path = match_level();
    configs[record] = settings_default();
    configs[record].sources = &source;
    configs[record].source_count = 1;
    configs[record].record = record ? scratch_path("recordings") : NULL;
    return &configs[record];
}

void must_open(local_service *local, const settings *config) {
    error_info err;
    ck_assert_msg(local_open(local, config, &err), "%s", err.message);
}

void play_frames(local_service *local, int first, int last, bool record) {
    for (int frame = first; frame <= last; frame++) {
        buffer lines = match_frame(frame, record);
        for (char *rest = lines.bytes; rest != NULL;) {
            local_ask(local, strsep(&rest, "\n"));
        }
        buffer_free(&lines);
    }
}

const char *record_match(int last_frame) {
    local_service local;
    must_open(&local, match_settings(true));
    play_frames(&local, 0, last_frame, true);
    local_close(&local);
    return find_recording("*-m.rec.open");
}

const char *find_recording(const char *pattern) {
    glob_t found = {0};
    bool any =
        glob(scratch_text("%s/%s", scratch_path("recordings"), pattern), 0, NULL, &found) == 0;
    ck_assert(!any || found.gl_pathc == 1);
    const char *path = any ? scratch_text("%s", found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

const char *ask(local_service *local, const char *format, ...) {
    char *line = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    ck_assert_int_gt(length, 0);
    const char *reply = scratch_text("%s", local_ask(local, line));
    free(line);
    return reply;
}

const char *describe_world(local_service *local, const char *world, double at) {
    const char *reply = ask(local, "{\"op\":\"changes\",\"world\":\"%s\"%s}", world,
                            isnan(at) ? "" : scratch_text(",\"at\":%.17g", at));
    assert_has(reply, REPLY_OK);
    ck_assert_ptr_null(strstr(reply, "\"more\""));
    return strstr(reply, "\"tick\"");
}
