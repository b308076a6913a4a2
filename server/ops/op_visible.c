/* `visible`: who can see whom. */
#include <collide/visibility.h>
#include <math.h>
#include <stdlib.h>

#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

enum { STEPS_PER_VIEWER = 20, STEPS_PER_SIGHTING = 10 };

typedef struct named_viewer {
    const char *key; /* in the reply */
    cld_viewer viewer;
    cld_sighting *seen;
    size_t seen_count;
} named_viewer;

typedef struct visible_reply {
    request *call;
    named_viewer *viewers; /* in byte order */
    size_t count;
} visible_reply;

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const named_viewer *)a)->key, ((const named_viewer *)b)->key);
}

/* A viewer that is listed twice looks once. */
static bool sort_viewers(visible_reply *reply) {
    named_viewer *viewers = reply->viewers;
    size_t kept = 0;
    qsort(viewers, reply->count, sizeof *viewers, compare_keys);
    for (size_t i = 0; i < reply->count; i++) {
        if (kept == 0 || compare_keys(&viewers[kept - 1], &viewers[i]) != 0) {
            viewers[kept++] = viewers[i];
        } else if (viewers[kept - 1].viewer.name == NULL || viewers[i].viewer.name == NULL) {
            return FAIL(&reply->call->err, ERROR_BAD_REQUEST,
                        "\"points\" has " QUOTED ", which is already the name of a viewer",
                        viewers[i].key);
        }
    }
    reply->count = kept;
    return true;
}

static bool read_viewers(visible_reply *reply) {
    request *call = reply->call;
    cld_names names = names_of(call, FIELD_VIEWERS);
    const cJSON *points =
        has(call, FIELD_NAMED_POINTS) ? call->args[FIELD_NAMED_POINTS].json : NULL;
    if (points != NULL && !check_name_map(&call->values, points, "points")) {
        return false;
    }
    size_t count = names.count + (points != NULL ? count_children(points) : 0);
    if (!afford(&call->work, count * STEPS_PER_VIEWER, &call->err)) {
        return false;
    }
    reply->viewers = arena_array(call->values.memory, count + 1, sizeof *reply->viewers);
    if (reply->viewers == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    for (size_t i = 0; i < names.count; i++) {
        cld_body body;
        if (!resolve_body(call, &call->view, names.items[i], &body)) {
            return false;
        }
        reply->viewers[reply->count++] = (named_viewer){names.items[i], {.name = names.items[i]}};
    }
    for (const cJSON *point = points != NULL ? points->child : NULL; point; point = point->next) {
        named_viewer *next = &reply->viewers[reply->count++];
        *next = (named_viewer){.key = point->string};
        if (!read_point(&call->values, point, point->string, &next->viewer.point)) {
            error_prefix(&call->err, "in \"points\": ");
            return false;
        }
    }
    return sort_viewers(reply);
}

static cld_status keep_sightings(void *user, size_t index, const cld_sighting *seen, size_t count) {
    visible_reply *reply = user;
    named_viewer *by = &reply->viewers[index];
    if (spend_steps(&reply->call->work, count * STEPS_PER_SIGHTING) != CLD_OK) {
        return CLD_TOO_COSTLY;
    }
    by->seen = arena_array(reply->call->values.memory, count + 1, sizeof *seen);
    if (by->seen == NULL) {
        return CLD_NO_MEMORY;
    }
    memcpy(by->seen, seen, count * sizeof *seen);
    by->seen_count = count;
    return CLD_OK;
}

/* Writes for each viewer a list of names, or with `exposure` a map from name to fraction. */
static void write_sightings(buffer *out, const visible_reply *reply, bool exposure) {
    json_open(out, exposure ? "exposure" : "sees", '{');
    for (const named_viewer *by = reply->viewers; by < reply->viewers + reply->count; by++) {
        json_next(out);
        json_write_string(out, by->key);
        buffer_add_text(out, exposure ? ":{" : ":[");
        for (size_t i = 0; i < by->seen_count; i++) {
            json_next(out);
            json_write_string(out, by->seen[i].name);
            if (exposure) {
                buffer_add_byte(out, ':');
                json_write_number(out, by->seen[i].exposure);
            }
        }
        buffer_add_byte(out, exposure ? '}' : ']');
    }
    buffer_add_byte(out, '}');
}

static cld_visibility visibility_of(request *call, const cld_viewer *viewers, size_t count) {
    cld_visibility query = cld_visibility_make(viewers, count, names_of(call, FIELD_TARGETS));
    query.blockers = names_of(call, FIELD_BLOCKERS);
    query.without = names_of(call, FIELD_WITHOUT);
    query.ignore = names_of(call, FIELD_IGNORE);
    query.eye = has(call, FIELD_EYE) ? &call->args[FIELD_EYE].point : NULL;
    query.within = number_or(call, FIELD_WITHIN, INFINITY);
    query.spread = number_or(call, FIELD_SPREAD, INFINITY);
    query.margin = number_or(call, FIELD_MARGIN, 0);
    query.peek = number_or(call, FIELD_PEEK, 0);
    query.exposure = flag_of(call, FIELD_EXPOSURE);
    return query;
}

bool op_visible(request *call) {
    if (!has(call, FIELD_VIEWERS) && !has(call, FIELD_NAMED_POINTS)) {
        return FAIL(&call->err, ERROR_BAD_REQUEST, "visible needs \"viewers\" or \"points\"");
    }
    if (names_of(call, FIELD_TARGETS).count == 0) {
        return FAIL(&call->err, ERROR_BAD_REQUEST, "\"targets\" must have at least one tag");
    }
    visible_reply reply = {.call = call};
    if (!read_viewers(&reply)) {
        return false;
    }
    cld_viewer *viewers = arena_array(call->values.memory, reply.count + 1, sizeof *viewers);
    if (viewers == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    for (size_t i = 0; i < reply.count; i++) {
        viewers[i] = reply.viewers[i].viewer;
    }
    cld_visibility query = visibility_of(call, viewers, reply.count);
    cld_status status = cld_visible(&call->view, &query, &call->work, keep_sightings, &reply);
    if (!succeeded(status, &call->err)) {
        return false;
    }
    write_sightings(call->out, &reply, false);
    if (query.exposure) {
        write_sightings(call->out, &reply, true);
    }
    reply_put_unknown_tags(call, query.blockers);
    return true;
}
