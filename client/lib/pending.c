#include "client/lib/pending.h"

#include "client/lib/format.h"
#include "client/lib/value.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static collide__ticket *nth(const collide__pending *tickets, size_t index) {
    return &tickets->ring[(tickets->first + index) & (tickets->capacity - 1)];
}

bool collide__pending_reserve(collide__pending *tickets) {
    if (tickets->count < tickets->capacity) {
        return true;
    }
    size_t capacity = tickets->capacity > 0 ? 2 * tickets->capacity : FIRST_CAPACITY;
    collide__ticket *ring = calloc(capacity, sizeof *ring);
    if (ring == NULL) {
        return false;
    }
    for (size_t i = 0; i < tickets->count; i++) {
        ring[i] = *nth(tickets, i);
    }
    free(tickets->ring);
    tickets->ring = ring;
    tickets->capacity = capacity;
    tickets->first = 0;
    return true;
}

void collide__pending_push(collide__pending *tickets, collide__ticket ticket) {
    *nth(tickets, tickets->count++) = ticket;
}

collide__ticket *collide__pending_waiting(collide__pending *tickets) {
    for (; tickets->answered < tickets->count; tickets->answered++) {
        collide__ticket *ticket = nth(tickets, tickets->answered);
        if (ticket->reply == NULL) {
            return ticket;
        }
    }
    return NULL;
}

static collide_value *take(collide__pending *tickets, size_t index) {
    if (tickets->count == 0 || nth(tickets, index)->reply == NULL) {
        return NULL;
    }
    collide__ticket *ticket = nth(tickets, index);
    collide_free(ticket->request);
    tickets->count--;
    tickets->answered -= index < tickets->answered;
    return ticket->reply;
}

collide_value *collide__pending_take_oldest(collide__pending *tickets) {
    collide_value *reply = take(tickets, 0);
    tickets->first += reply != NULL;
    return reply;
}

collide_value *collide__pending_take_newest(collide__pending *tickets) {
    return take(tickets, tickets->count - 1);
}

void collide__pending_release(collide__pending *tickets) {
    for (size_t i = 0; i < tickets->count; i++) {
        collide_free(nth(tickets, i)->request);
        collide_free(nth(tickets, i)->reply);
    }
    free(tickets->ring);
}

collide_value *collide__failure(const collide_value *request, const char *code,
                                const char *message) {
    collide__draft draft = {0};
    const collide_value *id = collide_get(request, "id");
    collide__format(&draft, "{");
    if (id != NULL) {
        collide__format(&draft, "'id':");
        collide__add(&draft.text, id->json, id->json_length);
        collide__format(&draft, ",");
    }
    collide__format(&draft, "'ok':false,'error':{'code':%s,'message':%s}}", code, message);
    collide_value *reply =
        draft.text.failed ? NULL : collide__parse(draft.text.data, draft.text.length, NULL);
    collide__release(&draft.text);
    return reply != NULL ? reply : collide__no_memory();
}
