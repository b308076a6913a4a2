#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

static cld_shot shot_of(const request *call) {
    cld_shot shot = cld_shot_make(text_of(call, FIELD_TARGET), call->args[FIELD_FROM].point,
                                  call->args[FIELD_TO].point);
    shot.rewind = has(call, FIELD_AT);
    shot.at = number_or(call, FIELD_AT, shot.at);
    shot.max_rewind = number_or(call, FIELD_MAX_REWIND, shot.max_rewind);
    shot.shooter = text_of(call, FIELD_SHOOTER);
    shot.reach = number_or(call, FIELD_REACH, shot.reach);
    shot.range = number_or(call, FIELD_RANGE, shot.range);
    shot.radius = number_or(call, FIELD_RADIUS, shot.radius);
    shot.margin = number_or(call, FIELD_MARGIN, shot.margin);
    shot.filter = filter_of(call);
    return shot;
}

static void write_verdict(buffer *out, const cld_verdict *verdict) {
    json_put_bool(out, "valid", verdict->reason == CLD_HIT);
    json_put_string(out, "reason", reply_reason_name(verdict->reason));
    if (verdict->reason == CLD_MISS) {
        json_put_number(out, "distance", verdict->distance);
    } else if (verdict->reason == CLD_HIT || verdict->reason == CLD_BLOCKED) {
        json_key(out, verdict->reason == CLD_HIT ? "hit" : "blocker");
        reply_write_hit(out, &verdict->hit, HIT_IMPACT);
    }
    if (verdict->reason >= CLD_MISS) {
        json_open(out, "pose", '{');
        pose_write(out, verdict->pose);
        buffer_add_byte(out, '}');
    }
    reply_put_flag(out, "gone", verdict->gone);
}

bool op_validate_hit(request *call) {
    if (has(call, FIELD_REACH) && !has(call, FIELD_SHOOTER)) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "\"reach\" is measured from the shooter; give \"shooter\" too");
    }
    cld_shot shot = shot_of(call);
    cld_verdict verdict;
    cld_status status = cld_validate_hit(call->world->live, &shot, &call->work, &verdict);
    if (status != CLD_OK) {
        return status == CLD_OUT_OF_HISTORY ? refuse_out_of_history(call)
                                            : succeeded(status, &call->err);
    }
    write_verdict(call->out, &verdict);
    if (!reply_put_unknown_tags(call, shot.filter.tags)) {
        return false;
    }
    call->client->daemon->counts.verdicts[verdict.reason]++;
    return true;
}
