/* Questions about shapes that the request names or brings. */
#include <collide/hull.h>

#include "server/ops/handlers.h"
#include "server/rpc/reply.h"
#include "server/rpc/resolve.h"

static bool resolve_subject(request *call, cld_body *body) {
    return has(call, FIELD_NAME) ? resolve_body(call, &call->view, text_of(call, FIELD_NAME), body)
                                 : resolve_shape(call, FIELD_SHAPE, body, NULL);
}

static void apply_fit(const request *call, cld_body *body) {
    if (has(call, FIELD_FIT)) {
        *body = cld_body_make(body->shape, body->pose, call->args[FIELD_FIT].fit);
    }
}

static bool write_inside(request *call, const cld_body *body, cld_vec point) {
    bool inside = false;
    cld_status status =
        cld_point_in(body, point, number_or(call, FIELD_MARGIN, 0), &call->work, &inside);
    json_write_bool(call->out, inside);
    return succeeded(status, &call->err);
}

bool op_point_in(request *call) {
    cld_body body;
    if (!request_has_either(call, FIELD_NAME, FIELD_SHAPE) ||
        !request_has_either(call, FIELD_POINT, FIELD_POINTS) || !resolve_subject(call, &body)) {
        return false;
    }
    apply_fit(call, &body);
    buffer_add_text(call->out, ",\"inside\":");
    if (has(call, FIELD_POINT)) {
        return write_inside(call, &body, call->args[FIELD_POINT].point);
    }
    point_list points = call->args[FIELD_POINTS].points;
    buffer_add_byte(call->out, '[');
    for (size_t i = 0; i < points.count; i++) {
        json_next(call->out);
        if (!write_inside(call, &body, points.items[i])) {
            return false;
        }
    }
    buffer_add_byte(call->out, ']');
    return true;
}

static void write_parts(buffer *out, const char *part_a, const char *part_b) {
    json_put_label(out, "part_a", part_a);
    json_put_label(out, "part_b", part_b);
}

static bool write_gap(request *call, const cld_body *a, const cld_body *b) {
    cld_gap gap;
    if (!succeeded(cld_distance(a, b, &call->work, &gap), &call->err)) {
        return false;
    }
    json_put_number(call->out, "distance", gap.distance);
    json_key(call->out, "closest");
    json_write_points(call->out, (cld_vec[]){gap.on_a, gap.on_b}, 2);
    write_parts(call->out, gap.part_a, gap.part_b);
    return true;
}

static bool write_detail(request *call, const cld_body *a, const cld_body *b) {
    cld_contact contact;
    cld_status status = cld_penetration(a, b, &call->work, &contact);
    if (status != CLD_OK) {
        return status == CLD_NOT_FOUND ? write_gap(call, a, b) : succeeded(status, &call->err);
    }
    json_put_number(call->out, "depth", contact.depth);
    json_put_point(call->out, "normal", contact.normal);
    json_put_point(call->out, "point", contact.point);
    write_parts(call->out, contact.part_a, contact.part_b);
    return true;
}

bool op_pair_collide(request *call) {
    cld_body a;
    cld_body b;
    if (!resolve_shape(call, FIELD_A, &a, NULL) || !resolve_shape(call, FIELD_B, &b, NULL)) {
        return false;
    }
    apply_fit(call, &a);
    apply_fit(call, &b);
    bool collide = false;
    double margin = number_or(call, FIELD_MARGIN, 0);
    if (!succeeded(cld_collide(&a, &b, margin, &call->work, &collide), &call->err)) {
        return false;
    }
    json_put_bool(call->out, "collide", collide);
    return !flag_of(call, FIELD_DETAIL) || write_detail(call, &a, &b);
}

static void write_outline(buffer *out, const cld_outline *outline) {
    cld_bounds bounds = outline->bounds;
    json_key(out, "hull");
    json_write_points(out, outline->hull, outline->count);
    json_put_number(out, "area", outline->area);
    json_open(out, "bounds", '{');
    json_put_number(out, "x", bounds.min.x);
    json_put_number(out, "y", bounds.min.y);
    json_put_number(out, "width", bounds.max.x - bounds.min.x);
    json_put_number(out, "height", bounds.max.y - bounds.min.y);
    buffer_add_byte(out, '}');
    json_open(out, "circle", '{');
    json_put_number(out, "x", outline->circle.center.x);
    json_put_number(out, "y", outline->circle.center.y);
    json_put_number(out, "radius", outline->circle.radius);
    buffer_add_byte(out, '}');
    json_put_flag(out, "approximate", outline->approximate);
}

/* `bodies` has room for one, and for each of `names`. */
static bool resolve_hull_bodies(request *call, cld_body *bodies) {
    if (has(call, FIELD_POINTS)) {
        point_list points = call->args[FIELD_POINTS].points;
        cld_shape_def def = {.type = CLD_HULL, .points = points.items, .point_count = points.count};
        return points.count > 0 ? resolve_temporary(call, &def, (cld_pose){0}, bodies)
                                : FAIL(&call->err, ERROR_BAD_REQUEST,
                                       "\"points\" is empty; a hull needs at least one");
    }
    if (!has(call, FIELD_NAMES)) {
        return resolve_subject(call, bodies);
    }
    cld_names names = names_of(call, FIELD_NAMES);
    for (size_t i = 0; i < names.count; i++) {
        if (!resolve_body(call, &call->view, names.items[i], &bodies[i])) {
            return false;
        }
    }
    return names.count > 0 ||
           FAIL(&call->err, ERROR_BAD_REQUEST, "\"names\" is empty; a hull needs at least one");
}

bool op_hull_of(request *call) {
    int subjects = has(call, FIELD_NAME) + has(call, FIELD_NAMES) + has(call, FIELD_SHAPE) +
                   has(call, FIELD_POINTS);
    if (subjects != 1) {
        return FAIL(
            &call->err, ERROR_BAD_REQUEST,
            "\"hull-of\" needs exactly one of \"name\", \"names\", \"shape\" and \"points\"");
    }
    size_t count = has(call, FIELD_NAMES) ? names_of(call, FIELD_NAMES).count : 1;
    cld_body *bodies = arena_array(call->values.memory, count, sizeof *bodies);
    cld_outline outline;
    if (bodies == NULL) {
        return FAIL_MEMORY(&call->err);
    }
    if (!resolve_hull_bodies(call, bodies) ||
        !succeeded(cld_outline_of(bodies, count, &call->work, &outline), &call->err)) {
        return false;
    }
    write_outline(call->out, &outline);
    cld_outline_free(&outline);
    return true;
}
