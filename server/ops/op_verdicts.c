/* verdicts: a world's shots with their replies, filtered and paged. */
#include <math.h>

#include "server/host/matches.h"
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"

enum { PAGE_SIZE = 4 << 20, STEPS_PER_SHOT = 20, BYTES_PER_STEP = 2 };

typedef struct shot_search {
    request *call;
    shot_reader *shots;
    const char *shooter, *target, *reason; /* each may be NULL */
    arena trees;                           /* of one shot */
    buffer found;                          /* the matches as JSON, each with a NUL after it */
    size_t count;
} shot_search;

static bool member_is(const cJSON *object, const char *key, const char *text) {
    const cJSON *member = find_member(object, key);
    return member != NULL && member->type == cJSON_String && strcmp(member->valuestring, text) == 0;
}

/* Whether a reply of `shoot` has a hit on `name`, or with NULL any hit. */
static bool has_hit(const cJSON *reply, const char *name) {
    const cJSON *pellets = find_member(reply, "shots");
    const cJSON *pellet, *hit;
    cJSON_ArrayForEach (pellet, pellets) {
        cJSON_ArrayForEach (hit, pellet) {
            if (name == NULL || member_is(hit, "name", name)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_reason(const cJSON *reply, const char *reason) {
    if (find_member(reply, "reason") != NULL) {
        return member_is(reply, "reason", reason);
    }
    return strcmp(reason, reply_reason_name(has_hit(reply, NULL) ? CLD_HIT : CLD_MISS)) == 0;
}

static bool passes_filter(const shot_search *search, const cJSON *sent, const cJSON *reply) {
    return (search->shooter == NULL || member_is(sent, "shooter", search->shooter)) &&
           (search->target == NULL || member_is(sent, "target", search->target) ||
            has_hit(reply, search->target)) &&
           (search->reason == NULL || has_reason(reply, search->reason));
}

/* Whether JSON text can hold the string, which is far cheaper to find out than whether it does. */
static bool may_contain(byte_span json, const char *text) {
    return text == NULL || strstr(json.bytes, text) != NULL || strchr(json.bytes, '\\') != NULL;
}

static bool may_pass_filter(const shot_search *search, const recorded_shot *shot) {
    return may_contain(shot->request, search->shooter) &&
           (may_contain(shot->request, search->target) ||
            may_contain(shot->reply, search->target)) &&
           (may_contain(shot->reply, search->reason) || !may_contain(shot->reply, "\"reason\""));
}

static void write_round(buffer *out, const hosted_world *world, uint64_t round) {
    char name[CLD_MAX_NAME + 1];
    if (world->replayed != NULL) {
        replay_round_name(world->replayed->owner, round, name);
    } else {
        match_round_name(world->name, round, world->position.round, name);
    }
    json_put_label(out, "world", strcmp(name, world->name) != 0 ? name : NULL);
}

static bool examine(shot_search *search, uint64_t number) {
    request *call = search->call;
    const recorded_shot *shot = NULL;
    if (!shots_get(search->shots, number, &shot, &call->err)) {
        return false;
    }
    call->work.steps -= STEPS_PER_SHOT;
    bool omitted = search->shots->recent != NULL && shot->request.length == 0;
    if (omitted || !may_pass_filter(search, shot)) {
        return true;
    }
    call->work.steps -= (int64_t)(shot->request.length + shot->reply.length) / BYTES_PER_STEP;
    arena_reset(&search->trees);
    const cJSON *sent = NULL, *reply = NULL;
    if (!shots_parse(search->shots, shot, &search->trees, &sent, &reply, &call->err)) {
        return false;
    }
    if (passes_filter(search, sent, reply)) {
        buffer *out = &search->found;
        buffer_add_byte(out, '{');
        json_put_number(out, "number", (double)number);
        reply_put_tick(out, "tick", shot->judged_at.round > 0, (double)shot->judged_at.tick);
        write_round(out, call->world, shot->judged_at.round);
        json_key(out, "request");
        json_write_tree(out, sent);
        json_open(out, "reply", '{');
        buffer_add(out, shot->reply.bytes, shot->reply.length);
        buffer_add(out, "}}", 3);
        search->count++;
    }
    return buffer_check(&search->found, &call->err);
}

static void write_found(buffer *out, const buffer *found, bool reversed) {
    json_open(out, "verdicts", '[');
    for (size_t done = 0; done < found->length;) {
        const char *end = reversed ? memrchr(found->bytes, '\0', found->length - done - 1) : NULL;
        const char *text = end != NULL ? end + 1 : found->bytes + (reversed ? 0 : done);
        json_next(out);
        buffer_add_text(out, text);
        done += strlen(text) + 1;
    }
    buffer_add_byte(out, ']');
}

static bool search_shots(shot_search *search) {
    request *call = search->call;
    double last = (double)shots_last(search->shots);
    double low =
        fmax((double)shots_first(search->shots), number_or(call, FIELD_AFTER_NUMBER, 0) + 1);
    double high = fmin(last, number_or(call, FIELD_BEFORE, INFINITY) - 1);
    uint64_t left = high >= low ? (uint64_t)(high - low) + 1 : 0;
    bool backwards = has(call, FIELD_BEFORE);
    size_t limit = (size_t)number_or(call, FIELD_LIMIT, DEFAULT_LIMIT);
    uint64_t number = 0;
    for (bool room = true; room && left > 0; left--) {
        number = backwards ? (uint64_t)low + left - 1 : (uint64_t)high - left + 1;
        if (!examine(search, number)) {
            return false;
        }
        room = search->count < limit && search->found.length < PAGE_SIZE && call->work.steps > 0;
    }
    write_found(call->out, &search->found, backwards);
    json_put_number(call->out, "total", last);
    if (left > 0) {
        json_put_bool(call->out, "truncated", true);
        json_put_number(call->out, "next", (double)number);
    }
    return true;
}

static bool read_reason(request *call, const char **reason) {
    cld_names names = reply_reason_names();
    size_t index = 0;
    if (!has(call, FIELD_REASON)) {
        return true;
    }
    bool known = match_word(&call->values, text_of(call, FIELD_REASON), "reason", names, &index);
    *reason = known ? names.items[index] : NULL;
    return known;
}

bool op_verdicts(request *call) {
    hosted_world *world = call->world;
    shot_reader recent = {.recent = &world->shots};
    shot_search search = {.call = call,
                          .shots =
                              world->replayed != NULL ? &world->replayed->owner->shots : &recent,
                          .shooter = text_of(call, FIELD_SHOOTER),
                          .target = text_of(call, FIELD_TARGET)};
    match_watch(world);
    bool found = read_reason(call, &search.reason) && search_shots(&search);
    shots_close(&recent);
    arena_free(&search.trees);
    buffer_free(&search.found);
    return found;
}
