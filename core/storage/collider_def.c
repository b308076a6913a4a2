#include "core/storage/collider_def.h"

#include "core/base/vec.h"
#include <stdalign.h>
#include <string.h>

_Static_assert(offsetof(cld__collider_def, shape) == sizeof(cld__cow_node),
               "CLD__COLLIDER_DEF's layout");

static size_t names_size(cld_names names) {
    size_t size = names.count * sizeof(char *);
    for (size_t i = 0; i < names.count; i++) {
        size += strlen(names.items[i]) + 1;
    }
    return size;
}

static size_t user_data_size(const cld_collider *collider) {
    return sizeof(cld__user_data) + names_size(collider->tags) + names_size(collider->senses) +
           (collider->data != NULL ? strlen(collider->data) + 1 : 0);
}

static void write_user_data(cld__user_data *user_data, const cld_collider *collider) {
    cld_names tags = collider->tags, senses = collider->senses;
    char *end = (char *)&user_data->tags[tags.count + senses.count];
    user_data->one_way = vec_flush(collider->one_way);
    user_data->tag_count = (uint32_t)tags.count;
    user_data->sense_count = (uint32_t)senses.count;
    for (size_t i = 0; i < tags.count + senses.count; i++) {
        const char *tag = i < tags.count ? tags.items[i] : senses.items[i - tags.count];
        user_data->tags[i] = cld__append_text(&end, tag);
    }
    user_data->data = collider->data != NULL ? cld__append_text(&end, collider->data) : NULL;
}

cld__collider_def *cld__def_create(const cld_collider *collider, cld_allocator *allocator) {
    size_t name_size = strlen(collider->name) + 1;
    size_t head = offsetof(cld__collider_def, name) +
                  (name_size > sizeof(uint64_t) ? name_size : sizeof(uint64_t));
    head += -head % alignof(cld__user_data);
    bool has_user_data = collider->tags.count > 0 || collider->senses.count > 0 ||
                         collider->data != NULL || !vec_equal(collider->one_way, ORIGIN);
    cld__collider_def *def = cld__cow_create(allocator, CLD__COLLIDER_DEF,
                                             head + (has_user_data ? user_data_size(collider) : 0));
    if (def == NULL) {
        return NULL;
    }
    def->shape = cld_shape_retain(collider->shape);
    memcpy(def->name, collider->name, name_size);
    if (has_user_data) {
        def->user_data_offset = (uint16_t)head;
        write_user_data((cld__user_data *)((char *)def + head), collider);
    }
    return def;
}

static bool names_equal(cld_names a, cld_names b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++) {
        same = strcmp(a.items[i], b.items[i]) == 0;
    }
    return same;
}

bool cld_collider_equal(const cld_collider *a, const cld_collider *b) {
    return a->pose.x == b->pose.x && a->pose.y == b->pose.y && a->pose.angle == b->pose.angle &&
           a->fit == b->fit && a->sensor == b->sensor && (a->sensor || a->marker == b->marker) &&
           vec_equal(a->one_way, b->one_way) && cld__text_equal(a->name, b->name) &&
           cld__text_equal(a->data, b->data) && names_equal(a->tags, b->tags) &&
           names_equal(a->senses, b->senses) && cld_shape_equal(a->shape, b->shape);
}
