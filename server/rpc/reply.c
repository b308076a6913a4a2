#include "server/rpc/reply.h"

#include "server/host/matches.h"

void reply_begin(buffer *out, const cJSON *id) {
    buffer_add_byte(out, '{');
    if (id == NULL) {
        return;
    }
    buffer_add_text(out, "\"id\":");
    if (id->type == cJSON_String) {
        json_write_string(out, id->valuestring);
    } else {
        json_write_number(out, id->valuedouble);
    }
    buffer_add_byte(out, ',');
}

void reply_end_failed(service *daemon, buffer *out, const error_info *err,
                      const hosted_world *world) {
    daemon->counts.errors[err->code]++;
    buffer_add_text(out, "\"ok\":false,\"error\":{");
    json_put_string(out, "code", error_code_name(err->code));
    json_put_string(out, "message", err->message);
    int64_t oldest = 0;
    int64_t newest = 0;
    if (world != NULL && match_ticks(world, &oldest, &newest)) {
        json_put_number(out, "oldest", (double)oldest);
        json_put_number(out, "newest", (double)newest);
    }
    buffer_add_text(out, "}" REPLY_END);
}

unsigned reply_resolve_data(const request *call, const cld_view *view, cld_hit *hit) {
    if (!flag_of(call, FIELD_DATA)) {
        return 0;
    }
    cld_collider collider;
    if (hit->data == NULL && cld_view_get(view, hit->name, &collider)) {
        hit->data = collider.data;
    }
    return HIT_DATA;
}

void reply_open_hit(buffer *out, const cld_hit *hit, unsigned details) {
    buffer_add_text(out, "{\"name\":");
    json_write_string(out, hit->name);
    json_put_label(out, "part", hit->part);
    if ((details & HIT_IMPACT) != 0) {
        json_put_number(out, "t", hit->t);
        json_put_point(out, "point", hit->point);
        json_put_point(out, "normal", hit->normal);
        json_put_flag(out, "inside", hit->inside);
    }
    if ((details & HIT_NORMAL) != 0) {
        json_put_point(out, "normal", hit->normal);
    }
    if ((details & HIT_DISTANCE) != 0) {
        json_put_number(out, "distance", hit->distance);
        json_put_point(out, "point", hit->point);
    }
    if ((details & HIT_VISIBLE) != 0) {
        json_put_bool(out, "visible", hit->visible);
    }
    if ((details & HIT_DATA) != 0) {
        data_write(out, hit->data);
    }
    json_put_flag(out, "gone", hit->gone);
}

void reply_write_hit(buffer *out, const cld_hit *hit, unsigned details) {
    reply_open_hit(out, hit, details);
    buffer_add_byte(out, '}');
}

bool reply_put_unknown_tags(request *call, cld_names tags) {
    bool any = false;
    for (size_t i = 0; i < tags.count; i++) {
        bool known = true;
        if (cld_world_has_tag(call->world->live, tags.items[i], &call->work, &known) != CLD_OK) {
            if (call->provisional) {
                return succeeded(CLD_TOO_COSTLY, &call->err);
            }
            break;
        }
        if (!known) {
            if (!any) {
                json_open(call->out, "unknown_tags", '[');
            }
            any = true;
            json_next(call->out);
            json_write_string(call->out, tags.items[i]);
        }
    }
    if (any) {
        buffer_add_byte(call->out, ']');
    }
    return true;
}

cld_names reply_reason_names(void) {
    static const char *const NAMES[] = {
        [CLD_TOO_OLD] = "too-old",
        [CLD_NO_SHOOTER] = "no-shooter",
        [CLD_NO_TARGET] = "no-target",
        [CLD_BAD_ORIGIN] = "bad-origin",
        [CLD_MISS] = "miss",
        [CLD_OUT_OF_RANGE] = "out-of-range",
        [CLD_BLOCKED] = "blocked",
        [CLD_HIT] = "hit",
        [CLD_BAD_TARGET] = "bad-target",
    };
    return NAMES_OF(NAMES);
}
