#include "server/rpc/request.h"

static bool refuse_unknown(request *call, uint64_t allowed, const cJSON *member) {
    const char *keys[FIELD_COUNT];
    size_t count = 0;
    for (uint64_t rest = allowed & ~FIELD_BIT(FIELD_OP); rest != 0; rest &= rest - 1) {
        keys[count++] = FIELD_SPECS[__builtin_ctzll(rest)].key;
    }
    return pass_unknown(&call->values, member, call->op->name, (cld_names){keys, count});
}

static bool refuse_missing(request *call) {
    const parameter *known = call->op->parameters;
    while ((known->flags & REQUIRED) == 0 || has(call, known->which)) {
        known++;
    }
    return FAIL(&call->err, ERROR_BAD_REQUEST, "\"%s\" needs \"%s\": %s", call->op->name,
                FIELD_SPECS[known->which].key, known->about);
}

bool request_read_arguments(request *call, const cJSON *json) {
    const op_index *words = &call->client->daemon->words;
    uint64_t allowed = words->allowed[call->op - OPERATIONS];
    uint64_t seen = 0;
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        field which = op_index_field(words, allowed, member->string);
        if (which == FIELD_COUNT) {
            return refuse_unknown(call, allowed, member);
        }
        if ((seen & FIELD_BIT(which)) != 0) {
            return FAIL(&call->err, ERROR_BAD_REQUEST, "\"%s\" is given twice; keep one",
                        member->string);
        }
        seen |= FIELD_BIT(which);
        if (which == FIELD_OP ||
            (member->type == cJSON_NULL && FIELD_SPECS[which].kind >= KIND_ID)) {
            continue;
        }
        if (!field_read(&call->values, which, member, &call->args[which])) {
            return false;
        }
        call->given |= FIELD_BIT(which);
    }
    return (words->required[call->op - OPERATIONS] & ~call->given) == 0 || refuse_missing(call);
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
