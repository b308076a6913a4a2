#include "server/rpc/request.h"

#include "server/host/recount.h"
#include "server/rpc/reply.h"

static bool refuse_unknown(request *call, const op_entry *entry, const cJSON *member) {
    const char *keys[FIELD_COUNT];
    size_t count = 0;
    for (field which = 0; which < FIELD_COUNT; which++) {
        if (which != FIELD_OP && op_entry_field(entry, FIELD_SPECS[which].key) == which) {
            keys[count++] = FIELD_SPECS[which].key;
        }
    }
    return pass_unknown(&call->values, member, call->op->name, (cld_names){keys, count});
}

static bool check_required(request *call, const op_entry *entry) {
    for (const parameter *known = call->op->parameters; known < entry->required_end; known++) {
        if ((known->flags & REQUIRED) != 0 && !has(call, known->which)) {
            return FAIL(&call->err, ERROR_BAD_REQUEST, "\"%s\" needs \"%s\": %s", call->op->name,
                        FIELD_SPECS[known->which].key, known->about);
        }
    }
    return true;
}

bool request_read_arguments(request *call, const op_entry *entry, const cJSON *json) {
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        field which = op_entry_field(entry, member->string);
        if (which == FIELD_COUNT) {
            return refuse_unknown(call, entry, member);
        }
        if (call->presence[which] != ARGUMENT_ABSENT) {
            return FAIL(&call->err, ERROR_BAD_REQUEST, "\"%s\" is given twice; keep one",
                        member->string);
        }
        if (which == FIELD_OP ||
            (member->type == cJSON_NULL && FIELD_SPECS[which].kind >= KIND_ID)) {
            call->presence[which] = ARGUMENT_IGNORED;
            continue;
        }
        if (!field_read(&call->values, which, member, &call->args[which])) {
            return false;
        }
        call->presence[which] = ARGUMENT_GIVEN;
    }
    return check_required(call, entry);
}

bool request_refuse_either(request *call, field one, field other) {
    return FAIL(&call->err, ERROR_BAD_REQUEST, "\"%s\" needs either \"%s\" or \"%s\"%s",
                call->op->name, FIELD_SPECS[one].key, FIELD_SPECS[other].key,
                has(call, one) ? ", not both" : "");
}

bool request_read_object(request *call, field which, cld_names keys, size_t required,
                         const cJSON **found) {
    const char *key = FIELD_SPECS[which].key;
    if (!read_members(&call->values, call->args[which].json, key, keys, found)) {
        return false;
    }
    for (size_t i = 0; i < required; i++) {
        if (found[i] == NULL) {
            return FAIL(&call->err, ERROR_BAD_REQUEST, "\"%s\" needs \"%s\"", key, keys.items[i]);
        }
    }
    return true;
}

bool request_awaits_freeing(request *call) {
    return call->err.code == ERROR_OUT_OF_MEMORY && operation_writes(call->op) &&
           registry_of(call)->freer.busy.held &&
           call->client->waits_for_freeing++ < LAZY_FREE_BATCHES;
}

bool request_may_be_overcharged(const request *call) {
    return call->err.code == ERROR_OUT_OF_MEMORY && call->op->scope == SCOPE_CHANGES_WORLD &&
           world_may_be_overcharged(call->world);
}

cld_status request_reply_status(request *call) {
    (void)buffer_reserve(call->out, sizeof REPLY_END); /* a failure is sticky */
    return buffer_check(call->out, &call->err)    ? CLD_OK
           : call->out->state == BUFFER_NO_MEMORY ? CLD_NO_MEMORY
                                                  : CLD_TOO_COSTLY;
}
