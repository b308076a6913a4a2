/* `tick`: parses the poses, and writes the sensor events. */
#include <inttypes.h>

#include "server/host/mutations.h"
#include "server/ops/handlers.h"
#include "server/rpc/resolve.h"

static bool read_placement(const value_reader *values, const cJSON *json, cld_placement *place) {
    static const char *const KEYS[] = {"x", "y", "angle"};
    const cJSON *found[3] = {NULL, NULL, NULL};
    const cJSON *surplus = json->type == cJSON_Array ? json->child : NULL;
    for (size_t i = 0; i < 3 && surplus != NULL; i++, surplus = surplus->next) {
        found[i] = surplus;
    }
    if (json->type == cJSON_Object && !read_members(values, json, "poses", NAMES_OF(KEYS), found)) {
        return false;
    }
    if (found[0] == NULL || found[1] == NULL || surplus != NULL) {
        return REFUSE(values, json, "each of \"poses\" must be [x,y] or [x,y,angle]");
    }
    *place = (cld_placement){.name = json->string, .keep_angle = found[2] == NULL};
    return read_number(values, found[0], "x", &place->pose.x) &&
           read_number(values, found[1], "y", &place->pose.y) &&
           read_optional_number(values, found[2], "angle", &place->pose.angle);
}

static bool read_poses(request *call, cld_tick *tick) {
    const cJSON *json = call->args[FIELD_POSES].json;
    if (!check_name_map(&call->values, json, "poses")) {
        return false;
    }
    cld_placement *poses = arena_array(call->values.memory, count_children(json), sizeof *poses);
    if (poses == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    tick->poses = poses;
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        if (!read_placement(&call->values, member, &poses[tick->pose_count++])) {
            error_prefix(&call->err, "the pose of \"%s\": ", member->string);
            return false;
        }
    }
    return true;
}

static bool refuse_tick(request *call, cld_status status, const cld_tick_report *report) {
    int64_t oldest = 0;
    int64_t newest = 0;
    if (status == CLD_STALE_TICK && cld_world_ticks(call->world->live, &oldest, &newest)) {
        call->report_tick_range = true;
        return FAIL(&call->err, ERROR_STALE_TICK,
                    "\"tick\" must be above the last, %" PRId64 "; \"reset\":true starts over",
                    newest);
    }
    if (status == CLD_NOT_FOUND && report->missing_count > 0) {
        return refuse_collider(call, &call->view, report->missing[0]);
    }
    if (status == CLD_INVALID && report->missing_count > 0) {
        return FAIL(&call->err, ERROR_BAD_REQUEST, "\"poses\" has \"%s\" twice; keep one",
                    report->missing[0]);
    }
    bool fits = buffer_check(call->out, &call->err);
    if (status == CLD_TOO_COSTLY && report->busiest_sensor != NULL) {
        return FAIL(&call->err, fits ? ERROR_TOO_COSTLY : ERROR_TOO_LARGE,
                    "sensor \"%s\" raises too many events for one tick; give it \"senses\", the "
                    "tags of the colliders that it should notice",
                    report->busiest_sensor);
    }
    return fits && succeeded(status, &call->err);
}

/* The reply is written before the world changes, so that one too large changes nothing. */
static cld_status write_report(void *user, const cld_tick_report *report) {
    static const char *const EVENT_NAMES[] = {
        [CLD_ENTER] = "enter", [CLD_EXIT] = "exit", [CLD_CROSS] = "cross"};
    request *call = user;
    buffer *out = call->out;
    json_open(out, "events", '[');
    for (size_t i = 0; i < report->event_count && out->state == BUFFER_OK; i++) {
        json_next(out);
        buffer_add_byte(out, '{');
        json_put_string(out, "event", EVENT_NAMES[report->events[i].type]);
        json_put_string(out, "sensor", report->events[i].sensor);
        json_put_string(out, "name", report->events[i].name);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
    if (flag_of(call, FIELD_SKIP_MISSING)) {
        json_key(out, "missing");
        json_write_names(out, (cld_names){report->missing, report->missing_count});
    }
    return request_reply_status(call);
}

bool op_tick(request *call) {
    cld_tick tick = {.number = (int64_t)call->args[FIELD_TICK].number,
                     .teleports = names_of(call, FIELD_TELEPORTS),
                     .skip_missing = flag_of(call, FIELD_SKIP_MISSING),
                     .reset = flag_of(call, FIELD_RESET),
                     .approve = write_report,
                     .user = call};
    if (has(call, FIELD_POSES) && !read_poses(call, &tick)) {
        return false;
    }
    cld_tick_report report;
    cld_status status = change_tick(call->world, tick, &call->work, &report);
    bool ticked = status == CLD_OK || refuse_tick(call, status, &report);
    cld_tick_report_free(&report);
    return ticked;
}
