#include "server/rpc/execute.h"

#include "server/rpc/nul_escape.h"
#include "server/rpc/reply.h"
#include "server/rpc/world_scan.h"

static bool check_access(request *call) {
    access_level access = call->client->access;
    if (access == ACCESS_NONE && (call->op == NULL || call->op->scope != SCOPE_OPEN)) {
        return FAIL(&call->err, ERROR_UNAUTHORIZED,
                    "a token is required; first send {\"op\":\"auth\",\"token\":\"...\"}");
    }
    if (access == ACCESS_READ && call->op != NULL && operation_writes(call->op)) {
        return FAIL(&call->err, ERROR_UNAUTHORIZED,
                    "the read token doesn't allow \"%s\"; send \"auth\" with the full token",
                    call->op->name);
    }
    return call->op != NULL;
}

static op_entry *find_operation(const service *daemon, const cJSON *json, error_info *err) {
    const cJSON *name = find_member(json, "op");
    if (name == NULL || name->type != cJSON_String) {
        error_format(
            err, ERROR_BAD_REQUEST,
            "a request is an object whose \"op\" names an operation; try {\"op\":\"help\"}");
        return NULL;
    }
    return op_index_find(&daemon->ops, name->valuestring, err);
}

bool request_parse(request *call, request_line line, const cJSON *json) {
    if (json == NULL) {
        json = json_parse_line(line.text, line.length, call->values.memory, &call->err);
    }
    const cJSON *id = json != NULL ? find_member(json, "id") : NULL;
    if (json == NULL && call->err.code == ERROR_BAD_REQUEST) {
        id = nul_explain(line, call->values.memory, &call->err);
    }
    call->id = id != NULL && field_is_id(id) ? id : NULL;
    if (json == NULL) {
        return false;
    }
    call->line = line;
    call->json = json;
    op_entry *entry = find_operation(call->client->daemon, json, &call->err);
    call->op = entry != NULL ? entry->op : NULL;
    if (!check_access(call)) {
        return false;
    }
    call->entry = entry;
    return request_read_arguments(call, entry, json);
}

bool request_execute(request *call, size_t max_reply) {
    buffer *out = call->out;
    if (buffer_reserve(out, SHORT_REPLY) == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    if (!request_is_paused(call)) {
        buffer_add_text(out, REPLY_OK);
    }
    out->limit = out->length + max_reply;
    bool ran = call->op->run(call) && (operation_writes(call->op) || buffer_check(out, &call->err));
    out->limit = 0;
    while (call->held_count > 0) {
        cld_shape_release(call->held[--call->held_count]);
    }
    return ran;
}

void request_write_failure(request *call, size_t body_start) {
    buffer_rewind(call->out, body_start);
    reply_end_failed(call->client->daemon, call->out, &call->err,
                     call->report_tick_range ? call->world : NULL);
}
