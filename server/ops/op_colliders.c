/* Colliders by name: put, update, move, get, delete and revert. */
#include "server/host/mutations.h"
#include "server/json/shape_json.h"
#include "server/ops/handlers.h"
#include "server/rpc/resolve.h"

/* Reading a collider out of its tree, beside making its shape. */
enum { STEPS_PER_COLLIDER = 30 };

/* Builds shapes in the world's memory. */
static collider_reader world_reader(request *call) {
    return (collider_reader){.memory = call->values.memory,
                             .allocator = &call->world->memory->allocator,
                             .work = &call->work,
                             .err = &call->err};
}

static bool read_named(request *call, const char *name, const cJSON *json, cld_collider *collider) {
    collider_reader reader = world_reader(call);
    call->work.steps -= STEPS_PER_COLLIDER;
    collider->name = name;
    if (!collider_read(&reader, json, collider)) {
        error_prefix(&call->err, "collider \"%s\": ", name);
        return false;
    }
    cld_body live;
    if (flag_of(call, FIELD_KEEP_POSE) && cld_view_body(&call->view, name, &live)) {
        collider->pose = live.pose;
    }
    return true;
}

/* A match's players are alike, and one shape for all of them also stays in the cache. */
static void share_shape(cld_collider *colliders, size_t newest) {
    enum { LOOK_BACK = 4 };
    cld_shape **own = &colliders[newest].shape;
    for (size_t back = 1; back <= LOOK_BACK && back <= newest; back++) {
        cld_shape *earlier = colliders[newest - back].shape;
        if (cld_shape_equal(earlier, *own)) {
            cld_shape_release(*own);
            *own = cld_shape_retain(earlier);
            return;
        }
    }
}

/* Even after a failure, `count` colliders have shapes to release. */
static bool read_colliders(request *call, cld_collider **colliders, size_t *count) {
    bool many = has(call, FIELD_COLLIDERS);
    const cJSON *json = call->args[many ? FIELD_COLLIDERS : FIELD_COLLIDER].json;
    if (many && (!check_name_map(&call->values, json, "colliders") ||
                 !check_distinct_keys(&call->values, json, "colliders", &call->work))) {
        return false;
    }
    *colliders =
        arena_array(call->values.memory, many ? count_children(json) : 1, sizeof **colliders);
    if (*colliders == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    if (!many) {
        *count = read_named(call, text_of(call, FIELD_NAME), json, *colliders);
        return *count == 1;
    }
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        if (!read_named(call, member->string, member, *colliders + *count)) {
            return false;
        }
        share_shape(*colliders, (*count)++);
    }
    return true;
}

bool op_put(request *call) {
    if (!request_has_either(call, FIELD_NAME, FIELD_COLLIDERS) ||
        !request_has_either(call, FIELD_COLLIDER, FIELD_COLLIDERS)) {
        return false;
    }
    cld_collider *colliders = NULL;
    size_t count = 0;
    bool put = read_colliders(call, &colliders, &count) &&
               (count == 0 || change_put(call->world, colliders, count, &call->work, &call->err));
    for (size_t i = 0; i < count; i++) {
        cld_shape_release(colliders[i].shape);
    }
    json_put_number(call->out, "count", (double)count);
    return put;
}

static bool resolve_collider(request *call, const char *name, cld_collider *collider) {
    return cld_view_get(&call->view, name, collider) || refuse_collider(call, &call->view, name);
}

/* The caller releases the shape. */
static bool read_new_shape(request *call, const cJSON *json, cld_shape **shape) {
    if (json->type == cJSON_String) {
        const char *name = NULL;
        cld_collider source;
        if (!read_name(&call->values, json, "shape", &name) ||
            !resolve_collider(call, name, &source)) {
            return false;
        }
        *shape = cld_shape_retain(source.shape);
        return true;
    }
    collider_reader reader = world_reader(call);
    shape_object object;
    cld_pose ignored;
    if (!shape_open(&reader, json, 0, &object) || !shape_read(&reader, &object, shape, &ignored)) {
        error_prefix(&call->err, "in \"shape\": ");
        return false;
    }
    return true;
}

static bool update_fields(request *call, cld_collider *collider) {
    if (collider->sensor && flag_of(call, FIELD_SOLID)) {
        return FAIL(&call->err, ERROR_BAD_REQUEST,
                    "\"%s\" is a sensor, which is never solid; \"put\" can replace it",
                    collider->name);
    }
    if (has(call, FIELD_SOLID)) {
        collider->marker = !flag_of(call, FIELD_SOLID) && !collider->sensor;
    }
    if (has(call, FIELD_TAGS)) {
        collider->tags = names_of(call, FIELD_TAGS);
    }
    collider_reader reader = world_reader(call);
    return !has(call, FIELD_NEW_DATA) ||
           collider_read_data_at(&reader, call->args[FIELD_NEW_DATA].json, COLLIDER_DEPTH,
                                 &collider->data);
}

bool op_update(request *call) {
    const char *name = text_of(call, FIELD_NAME);
    cld_collider collider;
    cld_shape *shape = NULL;
    if (!resolve_collider(call, name, &collider) || !update_fields(call, &collider) ||
        (has(call, FIELD_SHAPE) && !read_new_shape(call, call->args[FIELD_SHAPE].json, &shape))) {
        return false;
    }
    /* The stored name is freed by the change. */
    collider.name = name;
    collider.shape = shape != NULL ? shape : collider.shape;
    bool updated = change_put(call->world, &collider, 1, &call->work, &call->err);
    cld_shape_release(shape);
    return updated;
}

bool op_move(request *call) {
    const char *name = text_of(call, FIELD_NAME);
    cld_body body;
    if (!resolve_body(call, &call->view, name, &body)) {
        return false;
    }
    cld_pose pose = {number_or(call, FIELD_X, body.pose.x), number_or(call, FIELD_Y, body.pose.y),
                     number_or(call, FIELD_ANGLE, body.pose.angle)};
    return change_move(call->world, name, pose, &call->err);
}

bool op_get(request *call) {
    cld_collider collider;
    if (!resolve_collider(call, text_of(call, FIELD_NAME), &collider)) {
        return false;
    }
    json_key(call->out, "collider");
    collider_write(call->out, &collider);
    return true;
}

bool op_delete(request *call) {
    const char *name = text_of(call, FIELD_NAME);
    cld_body body;
    return resolve_body(call, &call->view, name, &body) &&
           change_delete(call->world, name, &call->err);
}

bool op_revert(request *call) {
    return change_revert(call->world, text_of(call, FIELD_NAME), &call->work, &call->err);
}
