#include "core/storage/collider_def.h"

#include <stdalign.h>
#include <string.h>

_Static_assert(offsetof(cld__collider_def, shape) == sizeof(cld__cow_node), "CLD__RECORD's layout");

static size_t user_data_size(const cld_collider *collider) {
    size_t size = sizeof(cld__user_data) + collider->tags.count * sizeof(char *);
    for (size_t i = 0; i < collider->tags.count; i++) {
        size += strlen(collider->tags.items[i]) + 1;
    }
    return size + (collider->data != NULL ? strlen(collider->data) + 1 : 0);
}

static const char *append_text(char **end, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = memcpy(*end, text, size);
    *end += size;
    return copy;
}

static void write_user_data(cld__user_data *user_data, const cld_collider *collider) {
    char *end = (char *)&user_data->tags[collider->tags.count];
    user_data->tag_count = collider->tags.count;
    for (size_t i = 0; i < collider->tags.count; i++) {
        user_data->tags[i] = append_text(&end, collider->tags.items[i]);
    }
    user_data->data = collider->data != NULL ? append_text(&end, collider->data) : NULL;
}

cld__collider_def *cld__def_create(const cld_collider *collider, cld_allocator *allocator) {
    size_t name_size = strlen(collider->name) + 1;
    size_t head = offsetof(cld__collider_def, name) +
                  (name_size > sizeof(uint64_t) ? name_size : sizeof(uint64_t));
    head += -head % alignof(cld__user_data);
    bool noted = collider->tags.count > 0 || collider->data != NULL;
    cld__collider_def *def = cld__cow_create(allocator, CLD__COLLIDER_DEF,
                                             head + (noted ? user_data_size(collider) : 0));
    if (def == NULL) {
        return NULL;
    }
    def->shape = cld_shape_retain(collider->shape);
    memcpy(def->name, collider->name, name_size);
    if (noted) {
        def->user_data_offset = (uint16_t)head;
        write_user_data((cld__user_data *)((char *)def + head), collider);
    }
    return def;
}

bool cld__def_matches(const cld__collider_def *def, const cld_collider *collider) {
    const cld__user_data *user_data = cld__def_user_data(def);
    if (user_data->tag_count != collider->tags.count ||
        (user_data->data == NULL) != (collider->data == NULL)) {
        return false;
    }
    for (size_t i = 0; i < user_data->tag_count; i++) {
        if (strcmp(user_data->tags[i], collider->tags.items[i]) != 0) {
            return false;
        }
    }
    return (user_data->data == NULL || strcmp(user_data->data, collider->data) == 0) &&
           (def->shape == collider->shape || cld_shape_equal(def->shape, collider->shape));
}
