/* What a game server sends. */
#ifndef TESTS_BENCH_TRAFFIC_H
#define TESTS_BENCH_TRAFFIC_H

#include "tests/bench/server.h"

enum {
    SHOTS = 10,
    LINES = 1 + SHOTS,
    FRAMES = 240,         /* players run in loops of this many ticks */
    FIRST_TICK = 1200000, /* long, so that every tick number has the same width */
};

/* One write: a tick, and the shots that came in during it. */
typedef struct frame {
    char *text;
    size_t length;
    long tick_offsets[LINES]; /* where a tick number goes, */
    int ticks_ago[LINES];     /* and how far back it is */
    int hits;                 /* as first seen; -1 before that */
} frame;

/* `number` is its place in the loop, and so the remainder of any tick that is set. */
void frame_make(frame *made, int number, rng *random);
void frame_set_tick(frame *next, int tick);

/* A daemon whose default world is a level of `size` colliders. */
server start_level(const options *run, size_t size);
/* 64 players, each a body and a head. */
void put_players(const server *daemon, const char *world);

#endif
