#include <math.h>

#include "server/ops/handlers.h"
#include "server/render/svg.h"

static bool read_shot(request *call, svg_shot *shot) {
    static const char *const KEYS[] = {"from", "to", "radius", "shooter"};
    const cJSON *found[4];
    const value_reader *values = &call->values;
    *shot = (svg_shot){.filter = filter_of(call)};
    return request_read_object(call, FIELD_SHOT, NAMES_OF(KEYS), 2, found) &&
           read_point(values, found[0], KEYS[0], &shot->from) &&
           read_point(values, found[1], KEYS[1], &shot->to) &&
           (found[2] == NULL || read_length(values, found[2], KEYS[2], &shot->radius)) &&
           (!is_given(found[3]) || read_name(values, found[3], KEYS[3], &shot->shooter));
}

static bool read_frame(request *call, cld_bounds *frame) {
    static const char *const KEYS[] = {"width", "height", "x", "y", "type"};
    static const char *const TYPES[] = {"rect"};
    const cJSON *found[5];
    const value_reader *values = &call->values;
    cld_vec size = {0, 0};
    cld_vec corner = {0, 0};
    size_t type = 0;
    if (!request_read_object(call, FIELD_VIEW, NAMES_OF(KEYS), 2, found) ||
        !read_number(values, found[0], KEYS[0], &size.x) ||
        !read_number(values, found[1], KEYS[1], &size.y) ||
        !read_optional_number(values, found[2], KEYS[2], &corner.x) ||
        !read_optional_number(values, found[3], KEYS[3], &corner.y) ||
        (is_given(found[4]) && !read_word(values, found[4], KEYS[4], NAMES_OF(TYPES), &type))) {
        return false;
    }
    *frame = (cld_bounds){{corner.x + fmin(size.x, 0), corner.y + fmin(size.y, 0)},
                          {corner.x + fmax(size.x, 0), corner.y + fmax(size.y, 0)}};
    return (frame->min.x < frame->max.x && frame->min.y < frame->max.y) ||
           FAIL(&call->err, ERROR_BAD_REQUEST, "\"view\" has no area; give a width and a height");
}

static bool read_extras(request *call, unsigned *show) {
    static const char *const WORDS[] = {"hull", "rect", "circle", "names"};
    static const svg_extra EXTRAS[] = {SVG_SHOW_HULL, SVG_SHOW_RECT, SVG_SHOW_CIRCLE,
                                       SVG_SHOW_NAMES};
    cld_names asked = names_of(call, FIELD_SHOW);
    *show = has(call, FIELD_SHOW) ? 0 : SVG_SHOW_NAMES;
    for (size_t i = 0; i < asked.count; i++) {
        size_t place = 0;
        if (!match_word(&call->values, asked.items[i], "show", NAMES_OF(WORDS), &place)) {
            return false;
        }
        *show |= EXTRAS[place];
    }
    return true;
}

bool op_render(request *call) {
    svg_shot shot;
    cld_bounds frame;
    svg_scene scene = {.view = call->view,
                       .y_down = call->world->files.y_down,
                       .frame = has(call, FIELD_VIEW) ? &frame : NULL,
                       .shot = has(call, FIELD_SHOT) ? &shot : NULL};
    if ((scene.shot != NULL && !read_shot(call, &shot)) ||
        (scene.frame != NULL && !read_frame(call, &frame)) || !read_extras(call, &scene.show)) {
        return false;
    }
    buffer picture = {.limit = call->out->limit};
    bool drawn = svg_render(&scene, &call->work, &picture, &call->err) &&
                 (buffer_text(&picture) != NULL || FAIL_MEMORY(&call->err));
    if (drawn) {
        json_put_string(call->out, "svg", picture.bytes);
    }
    buffer_free(&picture);
    return drawn;
}
