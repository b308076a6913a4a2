#include "client/lib/pending.h"

#include "client/lib/format.h"
#include "client/lib/value.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static collide__slot *nth(const collide__pending *pending, size_t index) {
    return &pending->ring[(pending->first + index) & (pending->capacity - 1)];
}

bool collide__pending_reserve(collide__pending *pending) {
    if (pending->count < pending->capacity) {
        return true;
    }
    size_t capacity = pending->capacity > 0 ? 2 * pending->capacity : FIRST_CAPACITY;
    collide__slot *ring = calloc(capacity, sizeof *ring);
    if (ring == NULL) {
        return false;
    }
    for (size_t i = 0; i < pending->count; i++) {
        ring[i] = *nth(pending, i);
    }
    free(pending->ring);
    pending->ring = ring;
    pending->capacity = capacity;
    pending->first = 0;
    return true;
}

void collide__pending_push(collide__pending *pending, collide__slot slot) {
    *nth(pending, pending->count++) = slot;
}

collide__slot *collide__pending_waiting(collide__pending *pending) {
    for (; pending->answered < pending->count; pending->answered++) {
        collide__slot *slot = nth(pending, pending->answered);
        if (slot->reply == NULL) {
            return slot;
        }
    }
    return NULL;
}

static collide_value *take(collide__pending *pending, size_t index) {
    if (pending->count == 0 || nth(pending, index)->reply == NULL) {
        return NULL;
    }
    collide__slot *slot = nth(pending, index);
    collide_free(slot->request);
    pending->count--;
    pending->answered -= index < pending->answered;
    return slot->reply;
}

collide_value *collide__pending_take_oldest(collide__pending *pending) {
    collide_value *reply = take(pending, 0);
    pending->first += reply != NULL;
    return reply;
}

collide_value *collide__pending_take_newest(collide__pending *pending) {
    return take(pending, pending->count - 1);
}

void collide__pending_release(collide__pending *pending) {
    for (size_t i = 0; i < pending->count; i++) {
        collide_free(nth(pending, i)->request);
        collide_free(nth(pending, i)->reply);
    }
    free(pending->ring);
}

collide_value *collide__failure(const collide_value *request, const char *code,
                                const char *message) {
    collide__json_builder builder = {0};
    const collide_value *id = collide_get(request, "id");
    collide__format(&builder, "{");
    if (id != NULL) {
        collide__format(&builder, "'id':");
        collide__add(&builder.text, id->json, id->json_length);
        collide__format(&builder, ",");
    }
    collide__format(&builder, "'ok':false,'error':{'code':%s,'message':%s}}", code, message);
    collide_value *reply =
        builder.text.failed ? NULL : collide__parse(builder.text.data, builder.text.length, NULL);
    collide__release(&builder.text);
    return reply != NULL ? reply : collide__no_memory();
}
