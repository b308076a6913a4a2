/* A live match's latest shots, encoded as in a recording. They are kept in two blocks: when the
 * newer is full the older is dropped. */
#ifndef SERVER_RECORD_RECENT_SHOTS_H
#define SERVER_RECORD_RECENT_SHOTS_H

#include "server/record/events.h"

enum { RECENT_BLOCK_SIZE = 128 << 10, RECENT_BLOCKS = 2 };

/* A larger shot is kept with an empty request and reply, which bounds the memory of a match and the
 * work of listing its shots. */
enum { MAX_RECENT_SHOT = 64 << 10 };

typedef struct shot_block {
    buffer encoded;
    uint64_t before; /* how many shots came before its first */
} shot_block;

/* All zeros is an empty one. */
typedef struct recent_shots {
    shot_block blocks[RECENT_BLOCKS]; /* the older, then the newer */
    uint64_t total;
} recent_shots;

/* False for an empty span, or when out of memory: the shot is then only counted, and the shots so
 * far are forgotten, since a block has no gaps in its numbers. */
bool recent_shots_add(recent_shots *self, byte_span encoded);

/* Frees the blocks, and keeps the count. */
void recent_shots_clear(recent_shots *self);

#endif
