/* Keeping track of a match: its changes go to its recording, and its shots there and to the list
 * that `verdicts` reads. */
#ifndef SERVER_HOST_MATCHES_H
#define SERVER_HOST_MATCHES_H

#include "server/host/registry.h"

/* Starts to record a world that has just been created. False when out of memory. */
bool match_start_recording(hosted_world *world, const world_plan *plan);

/* Call after each successful change, on the thread that made it. */
static inline void match_note_change(hosted_world *world, const match_change *change) {
    position_advance(&world->position, change);
    if (world->recording != NULL) {
        recording_add_change(world->recording, change, world->live);
    }
}

/* The rest is for the loop. */

/* Has the world keep its recent shots for the next minute, as a recorded one always does. */
void match_watch(hosted_world *world);
bool match_keeps_shots(const hosted_world *world);

/* Gives an encoded shot the next number; an empty one is only counted. It may take the buffer's
 * memory. */
void match_note_shot(hosted_world *world, buffer *shot);

/* The range of `at`: the history, or all of a replay. False before the first tick. */
bool match_ticks(const hosted_world *world, int64_t *oldest, int64_t *newest);

#endif
