#include "core/storage/collider_def.h"

#include <stdalign.h>
#include <string.h>

_Static_assert(offsetof(cld__record, shape) == sizeof(cld__block), "CLD__RECORD's layout");

static size_t notes_size(const cld_collider *collider) {
    size_t size = sizeof(cld__notes) + collider->tags.count * sizeof(char *);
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

static void write_notes(cld__notes *notes, const cld_collider *collider) {
    char *end = (char *)&notes->tags[collider->tags.count];
    notes->tag_count = collider->tags.count;
    for (size_t i = 0; i < collider->tags.count; i++) {
        notes->tags[i] = append_text(&end, collider->tags.items[i]);
    }
    notes->data = collider->data != NULL ? append_text(&end, collider->data) : NULL;
}

cld__record *cld__record_create(const cld_collider *collider, cld_allocator *allocator) {
    size_t name_size = strlen(collider->name) + 1;
    size_t head =
        offsetof(cld__record, name) + (name_size > sizeof(uint64_t) ? name_size : sizeof(uint64_t));
    head += -head % alignof(cld__notes);
    bool noted = collider->tags.count > 0 || collider->data != NULL;
    cld__record *record =
        cld__block_create(allocator, CLD__RECORD, head + (noted ? notes_size(collider) : 0));
    if (record == NULL) {
        return NULL;
    }
    record->shape = cld_shape_retain(collider->shape);
    memcpy(record->name, collider->name, name_size);
    if (noted) {
        record->notes_offset = (uint16_t)head;
        write_notes((cld__notes *)((char *)record + head), collider);
    }
    return record;
}

bool cld__record_matches(const cld__record *record, const cld_collider *collider) {
    const cld__notes *notes = cld__record_notes(record);
    if (notes->tag_count != collider->tags.count ||
        (notes->data == NULL) != (collider->data == NULL)) {
        return false;
    }
    for (size_t i = 0; i < notes->tag_count; i++) {
        if (strcmp(notes->tags[i], collider->tags.items[i]) != 0) {
            return false;
        }
    }
    return (notes->data == NULL || strcmp(notes->data, collider->data) == 0) &&
           (record->shape == collider->shape || cld_shape_equal(record->shape, collider->shape));
}
