/* Searches through a world. */
#include <math.h>

#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

static cld_search search_of(request *call) {
    return (cld_search){.view = call->view,
                        .filter = filter_of(call),
                        .limit = (size_t)number_or(call, FIELD_LIMIT, DEFAULT_LIMIT),
                        .work = &call->work};
}

typedef void item_writer(buffer *out, const cld_hit *hit, unsigned details);

/* Writes what a search gave, and frees it. */
static bool write_list(request *call, cld_status status, cld_hits *hits, const char *key,
                       item_writer *write, unsigned details) {
    json_open(call->out, key, '[');
    for (size_t i = 0; i < hits->count; i++) {
        json_next(call->out);
        cld_hit *hit = &hits->items[i];
        write(call->out, hit, details | reply_resolve_data(call, &call->view, hit));
    }
    buffer_add_byte(call->out, ']');
    json_put_flag(call->out, "truncated", hits->truncated);
    cld_hits_free(hits);
    return succeeded(status, &call->err);
}

static bool write_hits(request *call, cld_status status, cld_hits *hits, unsigned details) {
    return write_list(call, status, hits, "hits", reply_write_hit, details);
}

static void write_name(buffer *out, const cld_hit *hit, unsigned details) {
    (void)details;
    json_write_string(out, hit->name);
}

static void write_pair(buffer *out, const cld_hit *hit, unsigned details) {
    (void)details;
    json_write_names(out, (cld_names){(const char *[]){hit->name, hit->other}, 2});
}

bool op_list(request *call) {
    cld_search search = search_of(call);
    cld_hits hits = {0};
    cld_status status =
        cld_search_names(&search, text_of(call, FIELD_PREFIX), text_of(call, FIELD_AFTER), &hits);
    return write_list(call, status, &hits, "names", write_name, HIT_NAME_ONLY);
}

bool op_pairs(request *call) {
    cld_search search = search_of(call);
    cld_hits hits = {0};
    return write_list(call, cld_search_pairs(&search, &hits), &hits, "pairs", write_pair,
                      HIT_NAME_ONLY);
}

static bool resolve_region(request *call, cld_body *body, const char **self) {
    if (has(call, FIELD_SHAPE)) {
        return resolve_shape(call, FIELD_SHAPE, body, self);
    }
    cld_vec point = call->args[FIELD_POINT].point;
    return resolve_temporary(call, &(cld_shape_def){.type = CLD_POINT},
                             (cld_pose){point.x, point.y, 0}, body);
}

bool op_overlap(request *call) {
    cld_search search = search_of(call);
    cld_body body;
    if (!request_has_either(call, FIELD_SHAPE, FIELD_POINT) ||
        !resolve_region(call, &body, &search.self)) {
        return false;
    }
    cld_hits hits = {0};
    cld_status status = cld_search_overlap(&search, &body, number_or(call, FIELD_MARGIN, 0), &hits);
    return write_hits(call, status, &hits, HIT_NAME_ONLY);
}

bool op_raycast(request *call) {
    cld_search search = search_of(call);
    cld_hits hits = {0};
    cld_status status = cld_search_ray(&search, call->args[FIELD_FROM].point,
                                       call->args[FIELD_TO].point, flag_of(call, FIELD_ALL), &hits);
    return write_hits(call, status, &hits, HIT_IMPACT);
}

bool op_sweep(request *call) {
    cld_search search = search_of(call);
    cld_body mover;
    if (!resolve_shape(call, FIELD_SHAPE, &mover, &search.self)) {
        return false;
    }
    cld_hits hits = {0};
    cld_status status = cld_search_sweep(&search, &mover, call->args[FIELD_BY].point,
                                         flag_of(call, FIELD_ALL), &hits);
    return write_hits(call, status, &hits, HIT_IMPACT);
}

static bool read_cone(request *call, cld_cone *cone) {
    static const char *const KEYS[] = {"angle", "spread"};
    const cJSON *found[2];
    return request_read_object(call, FIELD_CONE, NAMES_OF(KEYS), 2, found) &&
           read_number(&call->values, found[0], KEYS[0], &cone->angle) &&
           read_length(&call->values, found[1], KEYS[1], &cone->spread);
}

bool op_nearest(request *call) {
    cld_cone cone;
    if (has(call, FIELD_CONE) && !read_cone(call, &cone)) {
        return false;
    }
    cld_search search = search_of(call);
    search.limit = (size_t)number_or(call, FIELD_LIMIT, 1);
    cld_nearby nearby = {.point = call->args[FIELD_POINT].point,
                         .within = number_or(call, FIELD_WITHIN, INFINITY),
                         .cone = has(call, FIELD_CONE) ? &cone : NULL,
                         .blockers = names_of(call, FIELD_BLOCKERS)};
    cld_hits hits = {0};
    return write_hits(call, cld_search_nearest(&search, &nearby, &hits), &hits,
                      HIT_DISTANCE | (has(call, FIELD_BLOCKERS) ? HIT_VISIBLE : 0));
}
