#include "server/rpc/resolve.h"

#include <inttypes.h>

#include "server/base/suggest.h"
#include "server/host/matches.h"

/* Games often ask about deleted colliders, so a suggestion must be cheap: in a large world it tries
 * only names that share all but the last IGNORED_SUFFIX bytes. */
enum { MAX_CANDIDATES = 128, IGNORED_SUFFIX = 2 };

static const char *own_world_name(const session *client) {
    return client->world_name != NULL ? client->world_name : DEFAULT_WORLD;
}

hosted_world *find_world(session *client, const char *name) {
    const registry *host = &client->daemon->host;
    if (name == NULL && (client->world == NULL || client->removals != host->removals)) {
        client->world = registry_find(host, own_world_name(client));
        client->removals = host->removals;
    }
    hosted_world *world = name != NULL ? registry_find(host, name) : client->world;
    return world == NULL || world->unmounted ? NULL : world;
}

hosted_world *resolve_world(session *client, const char *name) {
    hosted_world *world = find_world(client, name);
    if (world != NULL) {
        registry_renew(world);
    }
    return world;
}

bool refuse_world(request *call, const char *name) {
    suggestion guess = {.typed = name != NULL ? name : own_world_name(call->client)};
    if (registry_of(call)->worlds.count <= MAX_CANDIDATES) {
        for (hosted_world *other = registry_first(registry_of(call), ""); other != NULL;
             other = registry_next(other)) {
            suggestion_offer(&guess, other->name);
        }
    }
    error_format(&call->err, ERROR_UNKNOWN_WORLD, "no world \"%s\"", guess.typed);
    suggestion_finish(&guess, "\"worlds\" lists them, and \"world-create\" makes one", &call->err);
    return false;
}

typedef struct candidates {
    suggestion guess;
    size_t seen;
} candidates;

static bool offer_collider(void *user, const cld_collider *collider) {
    candidates *search = user;
    suggestion_offer(&search->guess, collider->name);
    return ++search->seen < MAX_CANDIDATES;
}

bool refuse_collider(request *call, const cld_view *view, const char *name) {
    char prefix[CLD_MAX_NAME + 1] = "";
    size_t length = strnlen(name, CLD_MAX_NAME);
    if (cld_world_count(view->world) > MAX_CANDIDATES && length > IGNORED_SUFFIX) {
        memcpy(prefix, name, length - IGNORED_SUFFIX);
    }
    candidates search = {.guess.typed = name};
    if (cld_view_each(view, prefix, &call->work, offer_collider, &search) != CLD_OK) {
        search.guess.best = NULL;
    }
    error_format(&call->err, ERROR_UNKNOWN_COLLIDER, "no collider \"%s\" in world \"%s\"%s", name,
                 call->world->name, view->past ? " at that tick" : "");
    suggestion_finish(&search.guess, "\"list\" gives the names", &call->err);
    return false;
}

bool refuse_out_of_history(request *call) {
    int64_t oldest = 0;
    int64_t newest = 0;
    call->report_tick_range = true;
    if (!match_ticks(call->world, &oldest, &newest)) {
        return FAIL(&call->err, ERROR_OUT_OF_HISTORY,
                    "world \"%s\" has no history yet; send a \"tick\" first, or leave \"at\" out",
                    call->world->name);
    }
    return FAIL(&call->err, ERROR_OUT_OF_HISTORY,
                "%s must be from %" PRId64 " to %" PRId64 ", the history of world \"%s\"",
                has(call, FIELD_UNTIL) ? "\"at\" and \"until\"" : "\"at\"", oldest, newest,
                call->world->name);
}

bool request_rewind(request *call) {
    return !has(call, FIELD_AT) ||
           cld_world_at(call->world->live, call->args[FIELD_AT].number, &call->view) == CLD_OK ||
           refuse_out_of_history(call);
}

bool resolve_body(request *call, const cld_view *view, const char *name, cld_body *body) {
    return cld_view_body(view, name, body) || refuse_collider(call, view, name);
}

/* The collider's present shape, whatever `at` says, at a pose that starts from its own. */
static bool resolve_posed(request *call, const cJSON *json, const char *key, cld_body *body,
                          const char **name) {
    static const char *const KEYS[] = {"name", "x", "y", "angle"};
    const cJSON *found[4];
    value_reader values = call->values;
    values.code = ERROR_BAD_SHAPE;
    cld_view now = cld_world_now(call->world->live);
    if (!read_members(&values, json, key, NAMES_OF(KEYS), found) ||
        !read_name(&values, found[0], "name", name) || !resolve_body(call, &now, *name, body)) {
        return false;
    }
    cld_pose pose = body->pose;
    if (!read_optional_number(&values, found[1], "x", &pose.x) ||
        !read_optional_number(&values, found[2], "y", &pose.y) ||
        !read_optional_number(&values, found[3], "angle", &pose.angle)) {
        return false;
    }
    *body = cld_body_make(body->shape, pose, body->fit);
    return true;
}

static bool resolve_inline(request *call, const cJSON *json, const char *key, cld_body *body) {
    collider_reader reader = {.memory = call->values.memory,
                              .allocator = call->work.scratch,
                              .work = &call->work,
                              .err = &call->err};
    cld_collider collider = {0};
    if (!collider_read(&reader, json, &collider)) {
        error_prefix(&call->err, "in \"%s\": ", key);
        return false;
    }
    call->held[call->held_count++] = collider.shape;
    *body = cld_body_make(collider.shape, collider.pose, collider.fit);
    return true;
}

bool resolve_shape(request *call, field which, cld_body *body, const char **name) {
    const cJSON *json = call->args[which].json;
    const char *key = FIELD_SPECS[which].key;
    const char *unused = NULL;
    name = name != NULL ? name : &unused;
    *name = NULL;
    if (json->type == cJSON_String) {
        return read_name(&call->values, json, key, name) &&
               resolve_body(call, &call->view, *name, body);
    }
    if (json->type != cJSON_Object) {
        return refuse_type(&call->values, json, key, "a collider's name or a shape");
    }
    return find_member(json, "name") != NULL ? resolve_posed(call, json, key, body, name)
                                             : resolve_inline(call, json, key, body);
}

bool resolve_temporary(request *call, const cld_shape_def *def, cld_pose pose, cld_body *body) {
    cld_shape *shape = NULL;
    if (!succeeded(cld_shape_create(def, call->work.scratch, &call->work, &shape), &call->err)) {
        return false;
    }
    call->held[call->held_count++] = shape;
    *body = cld_body_make(shape, pose, CLD_FIT_EXACT);
    return true;
}
