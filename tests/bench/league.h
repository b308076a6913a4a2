/* Many matches on one daemon, each with a world and a connection of its own. */
#ifndef TESTS_BENCH_LEAGUE_H
#define TESTS_BENCH_LEAGUE_H

#include "tests/bench/traffic.h"

enum { RATE = 60, MOST_MATCHES = 3200 };

typedef struct league {
    const workload *load;
    server daemon;
    frame frames[FRAMES];
    struct match *matches;
    size_t count;
    int events;
    double bytes_each; /* resident, for a match with a full history */
    bool recorded;
    bool checking;     /* false while the first shots reach back before the first tick */
    bool pinging;      /* a ping stands in for each frame, to show the machine's own delays */
    double *latencies; /* of this trial, or NULL */
    size_t latency_count, waiting;
} league;

/* Every match starts with a full history. */
league *open_league(const options *run, const workload *load, size_t count);
void close_league(league *all);
/* Connects every match again, to a daemon that was restarted. */
void reconnect_league(league *all);

/* Plays ticks as fast as the daemon answers. Returns its CPU seconds for each frame. */
double play_unpaced(league *all, size_t first, size_t end, int ticks);

typedef struct trial {
    double frames; /* that were played, and not given up */
    double busy;   /* the fraction of a core that all the frames need */
    double p50, p99;
} trial;

/* Plays `count` matches at 60 Hz, first adding any that are missing. */
trial run_trial(league *all, size_t count, double seconds);

#endif
