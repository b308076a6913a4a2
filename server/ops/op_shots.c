/* validate-hit and shoot. */
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

static bool read_shot(request *call, cld_shot *shot) {
    *shot = cld_shot_make(text_of(call, FIELD_TARGET), call->args[FIELD_FROM].point,
                          has(call, FIELD_TO) ? call->args[FIELD_TO].point : (cld_vec){0, 0});
    shot->rewind = has(call, FIELD_AT);
    shot->at = number_or(call, FIELD_AT, shot->at);
    shot->max_rewind = number_or(call, FIELD_MAX_REWIND, shot->max_rewind);
    shot->shooter = text_of(call, FIELD_SHOOTER);
    shot->reach = number_or(call, FIELD_REACH, shot->reach);
    shot->range = number_or(call, FIELD_RANGE, shot->range);
    shot->radius = number_or(call, FIELD_RADIUS, shot->radius);
    shot->margin = number_or(call, FIELD_MARGIN, shot->margin);
    shot->filter = filter_of(call);
    shot->targets = names_of(call, FIELD_TARGETS);
    shot->eye = has(call, FIELD_EYE) ? &call->args[FIELD_EYE].point : NULL;
    if (shot->shooter == NULL && (has(call, FIELD_REACH) || shot->eye != NULL)) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "\"%s\" is measured from the shooter; give \"shooter\" too",
                    has(call, FIELD_REACH) ? "reach" : "eye");
    }
    return true;
}

static bool judged(request *call, cld_status status) {
    return status == CLD_OUT_OF_HISTORY ? refuse_out_of_history(call)
                                        : succeeded(status, &call->err);
}

/* Counting comes last, since a request that fails may be run again. */
static bool finish(request *call, const cld_shot *shot, cld_reason reason) {
    if (!reply_put_unknown_tags(call, shot->filter.tags)) {
        return false;
    }
    if (!flag_of(call, FIELD_DRY_RUN)) {
        call->client->daemon->counts.verdicts[reason]++;
    }
    return true;
}

static void put_hit(buffer *out, const char *key, const cld_hit *hit) {
    if (hit->name != NULL) {
        json_key(out, key);
        reply_write_hit(out, hit, HIT_IMPACT);
    }
}

static void write_verdict(buffer *out, const cld_verdict *verdict) {
    json_put_bool(out, "valid", verdict->reason == CLD_HIT);
    json_put_string(out, "reason", reply_reason_name(verdict->reason));
    if (verdict->reason == CLD_MISS) {
        json_put_number(out, "distance", verdict->distance);
    }
    put_hit(out, verdict->reason == CLD_HIT ? "hit" : "blocker", &verdict->hit);
    if (verdict->reason >= CLD_MISS && verdict->reason <= CLD_HIT) {
        json_open(out, "pose", '{');
        pose_write(out, verdict->pose);
        buffer_add_byte(out, '}');
    }
    json_put_flag(out, "gone", verdict->gone);
}

bool op_validate_hit(request *call) {
    cld_shot shot;
    cld_verdict verdict;
    if (!read_shot(call, &shot) ||
        !judged(call, cld_validate_hit(call->world->live, &shot, &call->work, &verdict))) {
        return false;
    }
    write_verdict(call->out, &verdict);
    return finish(call, &shot, verdict.reason);
}

static bool read_options(request *call, const cld_shot *shot, cld_shoot_options *options) {
    *options = (cld_shoot_options){.pierce = (size_t)number_or(call, FIELD_PIERCE, 0),
                                   .flies = has(call, FIELD_UNTIL),
                                   .until = number_or(call, FIELD_UNTIL, 0)};
    if (has(call, FIELD_PELLETS)) {
        options->pellets = call->args[FIELD_PELLETS].points.items;
        options->pellet_count = call->args[FIELD_PELLETS].points.count;
    }
    if (options->flies && !(shot->rewind && options->until >= shot->at)) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "\"until\" is when the projectile arrives; give an \"at\" that is no later");
    }
    return request_has_either(call, FIELD_TO, FIELD_PELLETS);
}

static void write_shots(request *call, const cld_shots *shots, size_t pellets) {
    buffer *out = call->out;
    unsigned details = HIT_IMPACT | (flag_of(call, FIELD_DATA) ? HIT_DATA : 0);
    json_open(out, "shots", '[');
    for (size_t pellet = 0, i = 0; pellet < pellets; pellet++) {
        json_next(out);
        buffer_add_byte(out, '[');
        for (; i < shots->count && shots->items[i].pellet == pellet; i++) {
            json_next(out);
            reply_open_hit(out, &shots->items[i].hit, details);
            if (shots->items[i].passed) {
                json_put_point(out, "exit", shots->items[i].exit);
            }
            buffer_add_byte(out, '}');
        }
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(out, ']');
}

bool op_shoot(request *call) {
    cld_shot shot;
    cld_shoot_options options;
    cld_shots shots;
    if (!read_shot(call, &shot) || !read_options(call, &shot, &options) ||
        !judged(call, cld_shoot(call->world->live, &shot, &options, &call->work, &shots))) {
        return false;
    }
    bool valid = shots.reason == CLD_HIT;
    cld_reason counted = valid && shots.count == 0 ? CLD_MISS : shots.reason;
    json_put_bool(call->out, "valid", valid);
    if (valid) {
        write_shots(call, &shots, has(call, FIELD_PELLETS) ? options.pellet_count : 1);
    } else {
        json_put_string(call->out, "reason", reply_reason_name(shots.reason));
        put_hit(call->out, "blocker", &shots.blocker);
    }
    cld_shots_free(&shots);
    return finish(call, &shot, counted);
}
