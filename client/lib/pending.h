/* A ring buffer of the requests whose replies have not been taken, oldest first. */
#ifndef CLIENT_LIB_PENDING_H
#define CLIENT_LIB_PENDING_H

#include <collide/client.h>
#include <stdint.h>

typedef struct collide__slot {
    collide_value *request; /* kept only while something in it is needed, such as its id */
    collide_value *reply;   /* NULL until there is one */
    uint64_t end;           /* where its line ends, among the connection's request bytes */
} collide__slot;

typedef struct collide__pending {
    collide__slot *ring;
    size_t capacity; /* a power of two */
    size_t first, count;
    size_t answered; /* so many of the oldest are known to have replies */
} collide__pending;

/* Makes room for one push. */
bool collide__pending_reserve(collide__pending *pending);
void collide__pending_push(collide__pending *pending, collide__slot slot);

/* The oldest that has no reply, or NULL. */
collide__slot *collide__pending_waiting(collide__pending *pending);

/* Each removes a slot and returns its reply, or returns NULL if it has none yet. */
collide_value *collide__pending_take_oldest(collide__pending *pending);
collide_value *collide__pending_take_newest(collide__pending *pending);

void collide__pending_release(collide__pending *pending);

/* An error reply that the client makes itself; `request` may be NULL. */
collide_value *collide__failure(const collide_value *request, const char *code,
                                const char *message);

#endif
