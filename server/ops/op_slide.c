/* `slide`: parses the moves, and writes where each mover ended and what it met. */
#include <math.h>
#include <stdlib.h>

#include "server/host/mutations.h"
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

/* To parse one move and write its result. It also bounds the memory for results. */
enum { STEPS_PER_MOVE = 100 };

static bool read_move_object(const value_reader *values, const cJSON *json, cld_move *move) {
    enum { BY, TO, MAX, DROP, KEY_COUNT };
    static const char *const KEYS[KEY_COUNT] = {"by", "to", "max", "drop"};
    const cJSON *found[KEY_COUNT];
    if (!read_members(values, json, "moves", NAMES_OF(KEYS), found)) {
        return false;
    }
    move->claim = is_given(found[TO]);
    if (move->claim == is_given(found[BY])) {
        return REFUSE(values, json, "give either \"by\" or \"to\"");
    }
    if (found[MAX] != NULL && !move->claim) {
        return REFUSE(values, json, "\"max\" limits the way to \"to\"; it can't go with \"by\"");
    }
    return (move->claim ? read_point(values, found[TO], "to", &move->to)
                        : read_point(values, found[BY], "by", &move->by)) &&
           (found[MAX] == NULL || read_length(values, found[MAX], "max", &move->max)) &&
           (!is_given(found[DROP]) || read_bool(values, found[DROP], "drop", &move->drop));
}

static bool read_move(const value_reader *values, const cJSON *json, cld_move *move) {
    *move = (cld_move){.name = json->string, .max = INFINITY};
    return json->type == cJSON_Object && find_member(json, "x") == NULL
               ? read_move_object(values, json, move)
               : read_point(values, json, "by", &move->by);
}

static int compare_moves(const void *a, const void *b) {
    return strcmp(((const cld_move *)a)->name, ((const cld_move *)b)->name);
}

static bool read_moves(request *call, cld_slide_batch *batch) {
    const cJSON *json = call->args[FIELD_MOVES].json;
    size_t count = count_children(json);
    if (!check_name_map(&call->values, json, "moves") ||
        !afford(&call->work, count * STEPS_PER_MOVE, &call->err)) {
        return false;
    }
    cld_move *moves = arena_array(call->values.memory, count, sizeof *moves);
    cld_slide_result *results = arena_array(call->values.memory, count, sizeof *results);
    if (moves == NULL || results == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    *batch = (cld_slide_batch){.moves = moves, .results = results};
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        if (!read_move(&call->values, member, &moves[batch->count++])) {
            error_prefix(&call->err, "the move of \"%s\": ", member->string);
            return false;
        }
        cld_body body;
        if (!resolve_body(call, &call->view, member->string, &body)) {
            return false;
        }
    }
    qsort(moves, count, sizeof *moves, compare_moves);
    for (size_t i = 1; i < count; i++) {
        if (compare_moves(&moves[i - 1], &moves[i]) == 0) {
            return FAIL(&call->err, ERROR_BAD_REQUEST, "\"moves\" has \"%s\" twice; keep one",
                        moves[i].name);
        }
    }
    return true;
}

/* In the library, 0 stands for the default. */
static double nonzero_if_given(const request *call, field which) {
    return has(call, which) ? fmax(call->args[which].number, CLD_MIN_NUMBER) : 0;
}

static bool read_options(request *call, cld_slide_options *options) {
    *options = (cld_slide_options){.filter = filter_of(call),
                                   .max_push = nonzero_if_given(call, FIELD_MAX_PUSH),
                                   .up = has(call, FIELD_UP) ? call->args[FIELD_UP].point
                                                             : (cld_vec){0, 0},
                                   .max_slope = nonzero_if_given(call, FIELD_MAX_SLOPE),
                                   .step = number_or(call, FIELD_STEP, 0),
                                   .snap = number_or(call, FIELD_SNAP, 0),
                                   .carry = flag_of(call, FIELD_CARRY)};
    bool needs_up = has(call, FIELD_UP) || has(call, FIELD_MAX_SLOPE) || options->step > 0 ||
                    options->snap > 0 || options->carry;
    if (needs_up && fmax(fabs(options->up.x), fabs(options->up.y)) < CLD_MIN_NUMBER) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "\"up\" must be a direction, such as [0,1], or [0,-1] where y points down; "
                    "\"max_slope\", \"step\", \"snap\" and \"carry\" need it");
    }
    return options->max_slope <= M_PI / 2 ||
           FAIL(&call->err, ERROR_BAD_REQUEST, "\"max_slope\" is in radians, and at most pi / 2");
}

static void write_contact(request *call, const cld_slide_contact *contact) {
    cld_hit hit = {.name = contact->name,
                   .part = contact->part,
                   .normal = contact->normal,
                   .data = contact->data};
    json_next(call->out);
    reply_write_hit(call->out, &hit, HIT_NORMAL | reply_resolve_data(call, &call->view, &hit));
}

static void write_result(request *call, const cld_move *move, const cld_slide_result *result) {
    buffer *out = call->out;
    json_next(out);
    json_write_string(out, move->name);
    buffer_add_text(out, ":{");
    json_put_point(out, "to", (cld_vec){result->pose.x, result->pose.y});
    if (move->claim) {
        json_put_number(out, "short", result->shortfall);
    }
    json_put_flag(out, "stuck", result->stuck);
    json_put_label(out, "ground", result->ground.name);
    json_open(out, "contacts", '[');
    for (size_t i = 0; i < result->contact_count; i++) {
        write_contact(call, &result->contacts[i]);
    }
    buffer_add_text(out, "]}");
}

typedef struct slide_reply {
    request *call;
    cld_slide_batch batch;
} slide_reply;

static cld_status write_results(void *user) {
    const slide_reply *reply = user;
    buffer *out = reply->call->out;
    json_open(out, "moves", '{');
    for (size_t i = 0; i < reply->batch.count && out->state == BUFFER_OK; i++) {
        write_result(reply->call, &reply->batch.moves[i], &reply->batch.results[i]);
    }
    buffer_add_byte(out, '}');
    return request_reply_status(reply->call);
}

bool op_slide(request *call) {
    cld_slide_options options;
    slide_reply reply = {call};
    cld_slide_batch *batch = &reply.batch;
    if (!read_options(call, &options) || !read_moves(call, batch) ||
        !reply_put_unknown_tags(call, options.filter.tags)) {
        return false;
    }
    /* A reply that may be too large is written before the commit. One move without data is far
     * within the limit, and is spared the cost of being undoable. */
    if (batch->count > 1 || flag_of(call, FIELD_DATA)) {
        batch->commit = write_results;
        batch->user = &reply;
    }
    if (!change_slide(call->world, *batch, &options, call->values.memory, &call->work,
                      &call->err)) {
        (void)buffer_check(call->out, &call->err); /* the cause, if the reply didn't fit */
        return false;
    }
    if (batch->commit == NULL) {
        (void)write_results(&reply); /* without memory for it, the connection is closed */
    }
    return true;
}
