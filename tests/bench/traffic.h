/* What a game server sends. */
#ifndef TESTS_BENCH_TRAFFIC_H
#define TESTS_BENCH_TRAFFIC_H

#include "tests/bench/server.h"

enum {
    PLAYERS = 64,
    SHOTS = 10,
    FRAMES = 240,         /* a match repeats after this many ticks */
    FIRST_TICK = 1200000, /* long, so that every tick number has the same width */
};

/* One write: a tick, and the other requests that belong to it. */
typedef struct frame {
    char *text;
    size_t length;
    long tick_offsets[1 + SHOTS]; /* where a tick number goes, */
    int ticks_ago[1 + SHOTS];     /* and how far back it is */
    int hits;                     /* as first seen; -1 before that */
    cld_vec places[PLAYERS];      /* after it */
} frame;

/* The tick's remainder by FRAMES must be the frame's place in the loop. */
void frame_set_tick(frame *next, int tick);

typedef struct workload {
    /* Starts a daemon whose default world is the level, and writes the frames. */
    server (*start)(const options *run, frame frames[FRAMES]);
    const char *player; /* the parts of its compound, as JSON */
    int lines;          /* in a frame */
    const char *hit;    /* the text in a reply that means a player was hit */
} workload;

/* A `tick` with poses, and `validate-hit`s, among 2,000 walls. */
extern const workload SHOOTER;
/* `slide`, `tick`, `shoot`s and `visible`, on a Tiled map of caves. */
extern const workload WHOLE_GAME;

/* A daemon whose default world is a level of `size` colliders. */
server start_level(const options *run, size_t size);
void shooter_places(int tick, cld_vec places[PLAYERS]);
void put_players(const server *daemon, const char *world, const char *parts,
                 const cld_vec places[PLAYERS]);

#endif
