#include "tests/import/loading.h"

#include <collide/hull.h>
#include <collide/query.h>
#include <math.h>

#include "core/base/vec.h"
#include "server/json/collider_json.h"
#include "tests/support/files.h"

level loaded;
level_options load_options;
error_info load_error;
static buffer notes;

enum { MAX_SELECTORS = 8 };
static level_selector selectors[MAX_SELECTORS];
static bool selector_matched[MAX_SELECTORS];

static const char *with_quotes(const char *text) {
    char *copy = (char *)scratch_text("%s", text);
    for (char *at = strchr(copy, '\''); at != NULL; at = strchr(at, '\'')) {
        *at = '"';
    }
    return copy;
}

const char *write_text(const char *name, const char *text) {
    return scratch_write(name, with_quotes(text));
}

const char *write_bytes(const char *name, const void *bytes, size_t length) {
    const char *path = scratch_write(name, "");
    files_write(scratch_path("."), name, bytes, length);
    return path;
}

static void take_note(void *user, level_note_kind kind, const char *text) {
    buffer_printf(user, "%s: %s\n", kind == LEVEL_WARNING ? "warning" : "loaded", text);
}

void select_as(level_role role, const char *selector) {
    ck_assert_uint_lt(load_options.selectors.count, MAX_SELECTORS);
    selectors[load_options.selectors.count++] = (level_selector){role, selector};
    load_options.selectors.items = selectors;
}

void unload(void) {
    cld_world_destroy(loaded.world);
    loaded = (level){0};
}

bool try_load(const char *path) {
    unload();
    buffer_rewind(&notes, 0);
    load_options.note = take_note;
    load_options.user = &notes;
    cld_world_options options = {.allocator = load_options.allocator, .history = 8};
    load_options.selector_matched = memset(selector_matched, 0, sizeof selector_matched);
    if (!succeeded(cld_world_create(&options, &loaded.world), &load_error) ||
        !level_load(path, &load_options, &loaded, &load_error)) {
        return false;
    }
    level_warn_of_selectors(&load_options);
    return true;
}

void load(const char *path) {
    bool done = try_load(path);
    ck_assert_msg(done, "%s", load_error.message);
}

void load_text(const char *name, const char *text) {
    load(write_text(name, text));
}

void expect_refusal(const char *path, const char *cause) {
    ck_assert_msg(!try_load(path), "it loaded, but should give: %s", cause);
    const char *message = load_error.message;
    ck_assert_msg(load_error.code == ERROR_BAD_FILE && strstr(message, path) == message &&
                      strstr(message, with_quotes(cause)) != NULL,
                  "expected: %s\ngot: %s", cause, message);
}

const char *all_notes(void) {
    return buffer_text(&notes);
}

void expect_note(level_note_kind kind, const char *text) {
    const char *found = strstr(all_notes(), with_quotes(text));
    ck_assert_msg(found != NULL, "no note says: %s\n%.1500s", text, all_notes());
    while (found > notes.bytes && found[-1] != '\n') {
        found--;
    }
    ck_assert_int_eq(*found, kind == LEVEL_WARNING ? 'w' : 'l');
}

void expect_no_warning(void) {
    ck_assert_msg(strstr(all_notes(), "warning: ") == NULL, "%.1500s", all_notes());
}

size_t count_warnings(void) {
    size_t count = 0;
    for (const char *at = all_notes(); (at = strstr(at, "warning: ")) != NULL; at++) {
        count++;
    }
    return count;
}

cld_collider collider_named(const char *name) {
    cld_view view = cld_world_now(loaded.world);
    cld_collider collider = {0};
    ck_assert_msg(cld_view_get(&view, name, &collider), "no %s among: %s", name, all_names());
    return collider;
}

cld_shape_def shape_of(const char *name) {
    return cld_shape_describe(collider_named(name).shape);
}

static cld_body body_named(const char *name) {
    cld_collider collider = collider_named(name);
    return cld_body_make(collider.shape, collider.pose, collider.fit);
}

bool holds_point(const char *name, double x, double y) {
    cld_body body = body_named(name);
    bool inside = false;
    ck_assert_int_eq(cld_point_in(&body, (cld_vec){x, y}, 0, NULL, &inside), CLD_OK);
    return inside;
}

cld_part part_at(const char *name, double x, double y) {
    cld_body body = body_named(name);
    cld_shape_def def = shape_of(name);
    cld_vec point = vec_inv_rotate((cld_vec){x - body.pose.x, y - body.pose.y}, body.turn);
    for (const cld_part *part = def.parts; part < def.parts + def.part_count; part++) {
        cld_body piece = cld_body_make(part->shape, part->pose, CLD_FIT_EXACT);
        bool inside = false;
        ck_assert_int_eq(cld_point_in(&piece, point, 0, NULL, &inside), CLD_OK);
        if (inside) {
            return *part;
        }
    }
    ck_abort_msg("no part of %s holds (%g, %g)", name, x, y);
}

void expect_bounds(const char *name, double left, double top, double right, double bottom) {
    cld_body body = body_named(name);
    cld_outline outline;
    ck_assert_int_eq(cld_outline_of(&body, 1, NULL, &outline), CLD_OK);
    cld_bounds got = outline.bounds;
    cld_outline_free(&outline);
    ck_assert_msg(fabs(got.min.x - left) + fabs(got.min.y - top) + fabs(got.max.x - right) +
                          fabs(got.max.y - bottom) <
                      1e-9,
                  "%s spans (%g, %g) to (%g, %g), not (%g, %g) to (%g, %g)", name, got.min.x,
                  got.min.y, got.max.x, got.max.y, left, top, right, bottom);
}

static bool add_name(void *user, const cld_collider *collider) {
    buffer *text = user;
    buffer_printf(text, "%s%s", text->length > 0 ? " " : "", collider->name);
    return true;
}

static bool add_whole(void *user, const cld_collider *collider) {
    add_name(user, collider);
    collider_write(user, collider);
    return true;
}

static const char *describe_each(cld_collider_visitor *describe) {
    buffer text = {0};
    cld_view view = cld_world_now(loaded.world);
    ck_assert_int_eq(cld_view_each(&view, "", NULL, describe, &text), CLD_OK);
    const char *kept = scratch_text("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

const char *all_names(void) {
    return describe_each(add_name);
}

const char *world_text(void) {
    return describe_each(add_whole);
}

const char *role_of(const char *name) {
    cld_collider collider = collider_named(name);
    return collider.sensor ? "sensor" : collider.marker ? "marker" : "solid";
}

const char *tags_of(const char *name) {
    cld_names tags = collider_named(name).tags;
    const char *text = "";
    for (size_t i = 0; i < tags.count; i++) {
        text = scratch_text("%s%s%s", text, i > 0 ? " " : "", tags.items[i]);
    }
    return text;
}

void expect_data(const char *name, const char *data) {
    ck_assert_pstr_eq(collider_named(name).data, data != NULL ? with_quotes(data) : NULL);
}
