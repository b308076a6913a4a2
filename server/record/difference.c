#include "server/record/difference.h"

match_change difference_as_change(const cld_collider *before, const cld_collider *after,
                                  cld_placement *placement) {
    if (after == NULL) {
        return (match_change){.kind = CHANGE_DELETE, .name = before->name};
    }
    cld_collider moved = before != NULL ? *before : *after;
    moved.pose = after->pose;
    if (before == NULL || !cld_collider_equal(&moved, after)) {
        return (match_change){.kind = CHANGE_PUT, .colliders = after, .collider_count = 1};
    }
    *placement = (cld_placement){.name = after->name, .pose = after->pose};
    return (match_change){.kind = CHANGE_MOVE, .tick = {.poses = placement, .pose_count = 1}};
}

cld_status change_apply(cld_world *world, const match_change *change) {
    cld_status status = CLD_OK;
    cld_tick_report report;
    switch (change->kind) {
    case CHANGE_PUT:
        return cld_world_put(world, change->colliders, change->collider_count, NULL);
    case CHANGE_DELETE:
        return cld_world_delete(world, change->name);
    case CHANGE_MOVE:
        for (size_t i = 0; status == CLD_OK && i < change->tick.pose_count; i++) {
            status = cld_world_move(world, change->tick.poses[i].name, change->tick.poses[i].pose);
        }
        break;
    case CHANGE_TICK:
        status = cld_world_tick(world, &change->tick, NULL, &report);
        cld_tick_report_free(&report);
        break;
    }
    return status;
}

typedef struct patch {
    cld_world *world;
    cld_status status;
} patch;

static bool apply_difference(void *user, const cld_collider *before, const cld_collider *after) {
    patch *job = user;
    cld_placement placement;
    match_change change = difference_as_change(before, after, &placement);
    job->status = change_apply(job->world, &change);
    return job->status == CLD_OK;
}

cld_status world_from_view(const cld_world_options *options, const cld_view *view,
                           cld_world **world) {
    cld_view base = cld_world_now(options->base);
    cld_status status = cld_world_create(options, world);
    if (status != CLD_OK) {
        return status;
    }
    patch job = {*world, CLD_OK};
    status = cld_view_diff(&base, view, NULL, apply_difference, &job);
    status = status == CLD_OK ? job.status : status;
    if (status != CLD_OK) {
        cld_world_destroy(*world);
        *world = NULL;
    }
    return status;
}
