#include "server/rpc/match_requests.h"

#include <inttypes.h>
#include <math.h>

#include "server/base/log.h"
#include "server/host/locks.h"
#include "server/host/matches.h"
#include "server/host/replays.h"
#include "server/rpc/execute.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

/* The world that numbers the shot, or NULL. */
static hosted_world *match_of(const request *call) {
    hosted_world *world = flag_of(call, FIELD_DRY_RUN) ? NULL : world_original(call->world);
    return world != NULL && world->replayed == NULL ? world : NULL;
}

bool request_keeps_shot(const request *call) {
    const hosted_world *world = match_of(call);
    return world != NULL && match_keeps_shots(world);
}

void request_encode_shot(const request *call, byte_span reply, buffer *encoded) {
    recorded_shot shot = {call->world->position,
                          {call->line.text, call->line.length},
                          {reply.bytes, reply.length - strlen(REPLY_END)}};
    buffer text = {0};
    if (shot.request.bytes == NULL) {
        json_write_tree(&text, call->json);
        shot.request = (byte_span){text.bytes, text.length};
    }
    if (text.state == BUFFER_OK) {
        shot_encode(encoded, &shot);
    }
    if (encoded->state != BUFFER_OK) {
        buffer_free(encoded);
    }
    buffer_free(&text);
}

void request_note_shot(const request *call, buffer *encoded) {
    hosted_world *world = match_of(call);
    if (world != NULL) {
        match_note_shot(world, encoded);
    }
}

static bool seek_verdict(request *call, const replay_round *round) {
    shot_reader *shots = &round->owner->shots;
    double number = call->args[FIELD_VERDICT].number;
    const recorded_shot *shot = NULL;
    if (number < 1 || number > (double)shots_last(shots)) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "there is no such \"verdict\": the recording has %" PRIu64
                    " shots, numbered from 1",
                    shots_last(shots));
    }
    return shots_get(shots, (uint64_t)number, &shot, &call->err) &&
           replay_seek(round->owner, &shot->judged_at, &call->err);
}

static bool is_in_round(const replay_round *round, double tick) {
    const match_position *end = &round->end;
    return end->round > 0 && tick >= (double)end->first_tick && tick <= (double)end->tick;
}

static bool seek_now(request *call, const replay_round *round) {
    double now = call->args[FIELD_NOW].number;
    call->report_tick_range = !is_in_round(round, now);
    return call->report_tick_range
               ? FAIL(&call->err, ERROR_OUT_OF_HISTORY, "\"now\" must be a tick of world \"%s\"",
                      call->world->name)
               : replay_seek_now(round, now, &call->err);
}

/* A verdict depends on when it was asked for, as well as on `at`. So a request that the recording
 * has is judged when that one was, and any other as if it had arrived with no lag. */
static bool seek_at(request *call, const replay_round *round) {
    double *at = &call->args[FIELD_AT].number;
    const recorded_shot *shot = NULL;
    if (call->op->is_shot && !replay_find_shot(round, call->json, *at, &shot, &call->err)) {
        return false;
    }
    if (shot != NULL) {
        return replay_seek(round->owner, &shot->judged_at, &call->err);
    }
    double now = fmax(*at, number_or(call, FIELD_UNTIL, *at));
    return is_in_round(round, *at) ? replay_seek_at(round, now, at, &call->err)
                                   : refuse_out_of_history(call);
}

static bool adopt_moment(request *call, bool own_history) {
    hosted_world *moment = replays_moment(call->world);
    if (moment == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    moment->replayed = own_history ? NULL : moment->replayed;
    call->world = moment;
    return true;
}

bool request_enter_replay(request *call) {
    const replay_round *round = call->world->replayed;
    if (has(call, FIELD_VERDICT) || has(call, FIELD_NOW)) {
        return request_has_either(call, FIELD_VERDICT, FIELD_NOW) &&
               (has(call, FIELD_NOW) ? seek_now(call, round) : seek_verdict(call, round)) &&
               adopt_moment(call, true);
    }
    return !has(call, FIELD_AT) || (seek_at(call, round) && adopt_moment(call, false));
}

bool request_refuse_moment(request *call) {
    return FAIL(&call->err, ERROR_BAD_REQUEST,
                "\"%s\" is for a world that --replay serves; leave it out",
                has(call, FIELD_NOW) ? "now" : "verdict");
}

/* Writes the reply that the shot gets now, as a recording would hold it. */
static bool judge_again(session *client, hosted_world *world, const recorded_shot *shot,
                        error_info *err) {
    request call;
    request_init(&call, client, &client->daemon->memory);
    call.world = world;
    call.out = client->out;
    call.work = (cld_work){.steps = client->daemon->host.config->max_work};
    if (!replay_seek(world->replayed->owner, &shot->judged_at, err) ||
        !(adopt_moment(&call, true) || FAIL_MEMORY(err))) {
        return false;
    }
    call.view = cld_world_now(call.world->live);
    buffer_rewind(call.out, 0);
    if (!request_parse(&call, (request_line){shot->request.bytes, shot->request.length}, NULL) ||
        !(call.op->is_shot || FAIL(&call.err, ERROR_BAD_REQUEST, "it is not a shot")) ||
        !request_execute(&call, MAX_REPLY)) {
        buffer_rewind(call.out, 0);
        json_put_bool(call.out, "ok", false);
        json_put_string(call.out, "error", call.err.message);
    }
    arena_reset(&client->daemon->memory);
    return buffer_text(call.out) != NULL || FAIL_MEMORY(err);
}

static bool check_replay(session *client, replay *source, uint64_t *differing, error_info *err) {
    hosted_world *world = registry_find(&client->daemon->host, source->reader.info.world);
    uint64_t count = shots_last(&source->shots), before = *differing;
    for (uint64_t number = 1; number <= count; number++) {
        const recorded_shot *shot = NULL;
        if (!shots_get(&source->shots, number, &shot, err) ||
            !judge_again(client, world, shot, err)) {
            return false;
        }
        if (strcmp(client->out->bytes, shot->reply.bytes) != 0) {
            ++*differing;
            log_line(LOG_LEVEL_REPORT, "shot %" PRIu64 " at tick %" PRId64 " differs: %s", number,
                     shot->judged_at.tick, shot->request.bytes);
            log_line(LOG_LEVEL_REPORT, "  recorded: {%s}", shot->reply.bytes);
            log_line(LOG_LEVEL_REPORT, "  now:      {%s}", client->out->bytes);
        }
    }
    log_line(LOG_LEVEL_REPORT, "%s: %" PRIu64 " shots judged again, %" PRIu64 " differ",
             source->reader.path, count, *differing - before);
    return true;
}

bool replays_check(service *daemon, error_info *err) {
    buffer reply = {0};
    session client = {.daemon = daemon, .out = &reply, .access = ACCESS_READ};
    uint64_t differing = 0;
    bool judged = true;
    for (replay *each = daemon->host.replays; judged && each != NULL; each = each->next) {
        judged = check_replay(&client, each, &differing, err);
    }
    buffer_free(&reply);
    return judged &&
           (differing == 0 || FAIL(err, ERROR_BAD_FILE,
                                   "%" PRIu64 " of the recorded verdicts differ now", differing));
}
