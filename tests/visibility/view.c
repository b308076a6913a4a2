#include "tests/visibility/view.h"

#include <stdio.h>
#include <string.h>

cld_world *empty_world(void) {
    cld_world *world = NULL;
    ck_assert_int_eq(cld_world_create(&(cld_world_options){.history = 4}, &world), CLD_OK);
    return world;
}

void add_body(cld_world *world, const char *name, const char *tag, cld_body body) {
    cld_collider collider = {.name = name,
                             .shape = (cld_shape *)body.shape,
                             .pose = body.pose,
                             .fit = body.fit,
                             .tags = {&tag, 1}};
    ck_assert_int_eq(cld_world_put(world, &collider, 1, NULL), CLD_OK);
}

cld_visibility asking(const cld_viewer *viewer) {
    static const char *const players[] = {"player"};
    cld_visibility query = cld_visibility_make(viewer, 1, (cld_names){players, 1});
    query.exposure = true;
    return query;
}

static cld_status keep(void *user, size_t viewer, const cld_sighting *seen, size_t count) {
    seen_list *list = user;
    ck_assert(viewer == 0 && count <= MOST_SEEN);
    for (list->count = 0; list->count < count; list->count++) {
        size_t length = strlen(list->names);
        (void)snprintf(list->names + length, sizeof list->names - length, "%s%s",
                       length > 0 ? " " : "", seen[list->count].name);
        list->items[list->count] = seen[list->count];
    }
    return CLD_OK;
}

seen_list seen_by(const cld_world *world, cld_visibility query) {
    seen_list list = {0};
    cld_view now = cld_world_now(world);
    ck_assert_int_eq(cld_visible(&now, &query, NULL, keep, &list), CLD_OK);
    return list;
}

double exposure_of(const seen_list *seen, const char *name) {
    for (size_t i = 0; i < seen->count; i++) {
        if (strcmp(seen->items[i].name, name) == 0) {
            return seen->items[i].exposure;
        }
    }
    return -1;
}
