#include "server/ops/request.h"

static const field COMMON_FIELDS[] = {FIELD_OP, FIELD_ID, FIELD_WORLD};
enum { COMMON_COUNT = sizeof COMMON_FIELDS / sizeof *COMMON_FIELDS };

/* FIELD_COUNT if the operation has no such field. */
static field find_field(const operation *op, const char *key) {
    for (size_t i = 0; i < COMMON_COUNT; i++) {
        if (same_key(FIELD_SPECS[COMMON_FIELDS[i]].key, key)) {
            return COMMON_FIELDS[i];
        }
    }
    for (const parameter *known = op->parameters; known->about != NULL; known++) {
        if (same_key(FIELD_SPECS[known->which].key, key)) {
            return known->which;
        }
    }
    return FIELD_COUNT;
}

static bool refuse_unknown(request *call, const cJSON *member) {
    const char *keys[FIELD_COUNT];
    size_t count = 0;
    for (field which = FIELD_ID; which < FIELD_COUNT; which++) {
        if (find_field(call->op, FIELD_SPECS[which].key) == which) {
            keys[count++] = FIELD_SPECS[which].key;
        }
    }
    return pass_unknown(&call->values, member, call->op->name, (cld_names){keys, count});
}

static bool check_required(request *call) {
    for (const parameter *known = call->op->parameters; known->about != NULL; known++) {
        if ((known->flags & REQUIRED) != 0 && !has(call, known->which)) {
            return FAIL(&call->why, FAULT_BAD_REQUEST, "\"%s\" needs \"%s\": %s", call->op->name,
                        FIELD_SPECS[known->which].key, known->about);
        }
    }
    return true;
}

bool request_read_arguments(request *call, const cJSON *json) {
    uint64_t seen = 0;
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        field which = find_field(call->op, member->string);
        if (which == FIELD_COUNT) {
            return refuse_unknown(call, member);
        }
        uint64_t bit = UINT64_C(1) << which;
        if ((seen & bit) != 0) {
            return FAIL(&call->why, FAULT_BAD_REQUEST, "\"%s\" is given twice; keep one",
                        member->string);
        }
        seen |= bit;
        if (member->type == cJSON_NULL && FIELD_SPECS[which].kind >= KIND_ID) {
            continue;
        }
        if (!field_read(&call->values, which, member, &call->args[which])) {
            return false;
        }
        call->given |= bit;
    }
    return check_required(call);
}

bool request_has_either(request *call, field one, field other) {
    return has(call, one) != has(call, other) ||
           FAIL(&call->why, FAULT_BAD_REQUEST, "\"%s\" needs either \"%s\" or \"%s\"%s",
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
            return FAIL(&call->why, FAULT_BAD_REQUEST, "\"%s\" needs \"%s\"", key, keys.items[i]);
        }
    }
    return true;
}
