/* changes: a world's colliders for a viewer, all of them once and then what differs, in pages. */
#include <assert.h>
#include <math.h>

#include "server/host/matches.h"
#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

enum { PAGE_SIZE = 256 << 10 };

static cld_collider begin_member(buffer *out, const viewer *self, const char *name) {
    cld_collider collider;
    bool exists = cld_view_get(&self->view, name, &collider);
    assert(exists);
    (void)exists;
    json_next(out);
    json_write_string(out, name);
    buffer_add_byte(out, ':');
    return collider;
}

static void write_colliders(buffer *out, viewer *self, size_t page_end) {
    const char *name = viewer_peek(self, &self->put);
    json_put_label(out, "continued", self->slice > 0 ? name : NULL);
    json_open(out, "colliders", '{');
    while (name != NULL && out->length < page_end && out->state == BUFFER_OK) {
        cld_collider collider = begin_member(out, self, name);
        self->slice = collider_write_slice(out, &collider, self->slice);
        if (self->slice > 0) {
            break;
        }
        viewer_pop(&self->put);
        name = viewer_peek(self, &self->put);
    }
    buffer_add_byte(out, '}');
}

static void write_poses(buffer *out, viewer *self, size_t page_end) {
    json_open(out, "poses", '{');
    for (const char *name;
         out->length < page_end && (name = viewer_peek(self, &self->moved)) != NULL;
         viewer_pop(&self->moved)) {
        cld_pose pose = begin_member(out, self, name).pose;
        const double numbers[] = {pose.x, pose.y, pose.angle};
        for (size_t i = 0; i < 3; i++) {
            buffer_add_byte(out, i == 0 ? '[' : ',');
            json_write_number(out, numbers[i]);
        }
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(out, '}');
}

static void write_deleted(buffer *out, viewer *self, size_t page_end) {
    json_open(out, "deleted", '[');
    for (const char *name;
         out->length < page_end && (name = viewer_peek(self, &self->deleted)) != NULL;
         viewer_pop(&self->deleted)) {
        json_next(out);
        json_write_string(out, name);
    }
    buffer_add_byte(out, ']');
}

static bool write_page(request *call, viewer *self, bool full) {
    buffer *out = call->out;
    size_t page_end = out->length + PAGE_SIZE;
    json_put_number(out, "version", (double)self->version);
    reply_put_tick(out, "tick", !isnan(self->tick), self->tick);
    json_put_flag(out, "full", full);
    json_put_flag(out, "y_down", self->y_down);
    write_colliders(out, self, page_end);
    write_poses(out, self, page_end);
    write_deleted(out, self, page_end);
    json_put_flag(out, "more", viewer_is_behind(self));
    return buffer_check(&self->put.names, &call->err) && buffer_check(out, &call->err);
}

static bool advance(request *call, viewer *self, bool *full) {
    int64_t oldest = 0, newest = 0;
    bool ticked = match_ticks(call->world, &oldest, &newest);
    self->tick = number_or(call, FIELD_AT, ticked ? (double)newest : NAN);
    self->y_down = call->world->files.y_down;
    return viewer_advance(self, &call->view, full, &call->err);
}

bool op_changes(request *call) {
    viewer_table *table = &registry_of(call)->viewers;
    double since = number_or(call, FIELD_SINCE, 0);
    viewer self = viewers_take(table, since > 0 ? (uint64_t)since : 0);
    /* While it is being paged, `at` may leave the history. */
    bool paging = viewer_is_behind(&self);
    if (!paging && !request_rewind(call)) {
        if (self.version != 0) {
            viewers_put(table, &self);
        }
        return false;
    }
    self.version = viewers_next_version(table);
    bool full = false;
    if ((paging || advance(call, &self, &full)) && write_page(call, &self, full)) {
        viewers_put(table, &self);
        return true;
    }
    viewer_free(&self);
    return false;
}
