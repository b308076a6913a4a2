#include "server/record/replay.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/base/log.h"
#include "server/json/read.h"

/* A longer time between chunks is a pause in the match, and says nothing of its tick rate. */
enum { MAX_CHUNK_INTERVAL_MS = 3000 };

static size_t round_index(uint64_t round) {
    return round > 0 ? (size_t)round - 1 : 0;
}

static bool list_rounds(replay *self, error_info *err) {
    const recording_reader *reader = &self->reader;
    self->round_count = round_index(reader_last_label(reader).end.round) + 1;
    self->rounds = calloc(self->round_count, sizeof *self->rounds);
    if (self->rounds == NULL) {
        return FAIL_MEMORY(err);
    }
    double ticks = 0, seconds = 0;
    for (size_t i = LEVEL_CHUNK; i < reader->chunk_count; i++) {
        const chunk_label *label = &reader->chunks[i].label, *before = &reader->chunks[i - 1].label;
        if (label->end.round != before->end.round) {
            ticks = seconds = 0;
        } else if (label->time - before->time < MAX_CHUNK_INTERVAL_MS) {
            ticks += (double)(label->end.tick - before->end.tick);
            seconds += (double)(label->time - before->time) / 1000;
        }
        self->rounds[round_index(label->end.round)] =
            (replay_round){self, label->end, seconds >= 1 ? ticks / seconds : 0};
    }
    return true;
}

replay *replay_open(const char *path, const cld_world_options *options, error_info *err) {
    replay *self = calloc(1, sizeof *self);
    if (self == NULL) {
        error_from_status(err, CLD_NO_MEMORY);
        return NULL;
    }
    self->player = (playback){.reader = &self->reader, .options = *options};
    self->shots.file = &self->reader;
    if (!reader_open(&self->reader, path, CHECK_EVERYTHING, err) || !list_rounds(self, err) ||
        !playback_read_level(&self->reader, options, &self->player.options.base, err)) {
        replay_close(self);
        return NULL;
    }
    if (self->reader.torn_size > 0) {
        log_warning("the recording %s has a torn tail; its last %" PRIu64 " bytes are ignored",
                    path, self->reader.torn_size);
    }
    return self;
}

void replay_close(replay *self) {
    if (self != NULL) {
        shots_close(&self->shots);
        playback_close(&self->player);
        cld_world_destroy(self->player.options.base);
        reader_close(&self->reader);
        free(self->rounds);
        free(self);
    }
}

void match_round_name(const char *match, uint64_t round, uint64_t last_round,
                      char name[CLD_MAX_NAME + 1]) {
    char suffix[24] = "";
    if (round_index(round) < round_index(last_round)) {
        (void)snprintf(suffix, sizeof suffix, "#%zu", round_index(round) + 1);
    }
    size_t length = strnlen(match, CLD_MAX_NAME - strlen(suffix));
    while ((match[length] & 0xc0) == 0x80) {
        length--; /* not in the middle of a character */
    }
    memcpy(name, match, length);
    memcpy(name + length, suffix, strlen(suffix) + 1);
}

void replay_round_name(const replay *self, uint64_t round, char name[CLD_MAX_NAME + 1]) {
    match_round_name(self->reader.info.world, round, self->round_count, name);
}

bool replay_seek(replay *self, const match_position *position, error_info *err) {
    return playback_seek(&self->player, position, self->reader.info.history, err);
}

static bool seek_now(const replay_round *round, double now, uint32_t history, error_info *err) {
    const match_position *end = &round->end;
    double tick = fmin(fmax(ceil(now), (double)end->first_tick), (double)end->tick);
    return playback_seek_tick(&round->owner->player, end->round, (int64_t)tick, history, err);
}

bool replay_seek_now(const replay_round *round, double now, error_info *err) {
    return seek_now(round, now, round->owner->reader.info.history, err);
}

bool replay_seek_at(const replay_round *round, double now, double *at, error_info *err) {
    const playback *player = &round->owner->player;
    uint32_t history = round->owner->reader.info.history;
    cld_view view;
    for (history = history > 0 ? history : 1;; history = CLD_MAX_HISTORY) {
        if (!seek_now(round, now, history, err)) {
            return false;
        }
        bool is_longest = history == CLD_MAX_HISTORY;
        if (cld_world_at(player->world, *at, &view) == CLD_OK ||
            (is_longest && *at < (double)player->previous_tick)) {
            return true;
        }
        if (is_longest) {
            *at = (double)player->previous_tick;
            return replay_seek_now(round, *at, err);
        }
    }
}

/* Whether `b` has each of `a`'s members that can affect a verdict. */
static bool has_fields_of(const cJSON *a, const cJSON *b) {
    for (const cJSON *member = a->child; member != NULL; member = member->next) {
        const char *key = member->string;
        bool matters = is_given(member) && !same_key(key, "id") && !same_key(key, "world") &&
                       !same_key(key, "dry_run");
        if (matters && !cJSON_Compare(member, find_member(b, key), true)) {
            return false;
        }
    }
    return true;
}

static uint64_t count_shots_before(const replay_round *round, double at) {
    const recording_reader *reader = &round->owner->reader;
    uint64_t count = 0;
    for (size_t i = 0; i < reader->chunk_count; i++) {
        const match_position *end = &reader->chunks[i].label.end;
        if (end->round < round->end.round ||
            (end->round == round->end.round && (double)end->tick < at)) {
            count = end->shots;
        }
    }
    return count;
}

bool replay_find_shot(const replay_round *round, const cJSON *request, double at,
                      const recorded_shot **found, error_info *err) {
    shot_reader *shots = &round->owner->shots;
    uint32_t history = round->owner->reader.info.history;
    double latest = at + (history > CLD_DEFAULT_HISTORY ? history : CLD_DEFAULT_HISTORY);
    arena memory = {0};
    bool ok = true;
    *found = NULL;
    for (uint64_t number = count_shots_before(round, at) + 1;
         *found == NULL && number <= round->end.shots; number++) {
        const recorded_shot *shot = NULL;
        const cJSON *recorded = NULL;
        ok = shots_get(shots, number, &shot, err) &&
             shots_parse(shots, shot, &memory, &recorded, NULL, err);
        if (!ok ||
            (shot->judged_at.round == round->end.round && (double)shot->judged_at.tick > latest)) {
            break;
        }
        if (shot->judged_at.round == round->end.round && has_fields_of(request, recorded) &&
            has_fields_of(recorded, request)) {
            *found = shot;
        }
        arena_reset(&memory);
    }
    arena_free(&memory);
    return ok;
}
