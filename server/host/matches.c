#include "server/host/matches.h"

enum { WATCH_MS = 60000 };

bool match_start_recording(hosted_world *world, const world_plan *plan) {
    match_info info = {.world = world->name,
                       .base = plan->base != NULL ? plan->base->name : NULL,
                       .history = plan->history,
                       .ttl = plan->ttl,
                       .y_down = world->files.y_down};
    world->recording = recording_start(world->host->recorder, &info, world->live);
    return world->recording != NULL;
}

void match_watch(hosted_world *world) {
    world->watched_until = uv_now(world->host->loop) + WATCH_MS;
}

bool match_keeps_shots(const hosted_world *world) {
    return world->recording != NULL || world->watched_until > uv_now(world->host->loop);
}

void match_note_shot(hosted_world *world, buffer *shot) {
    recent_shots_add(&world->shots, (byte_span){shot->bytes, shot->length});
    if (world->recording != NULL) {
        recording_add_shot(world->recording, shot);
    }
}

bool match_ticks(const hosted_world *world, int64_t *oldest, int64_t *newest) {
    if (world->replayed == NULL) {
        return cld_world_ticks(world->live, oldest, newest);
    }
    *oldest = world->replayed->end.first_tick;
    *newest = world->replayed->end.tick;
    return world->replayed->end.round > 0;
}
