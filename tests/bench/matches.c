/* How many matches one core holds, with their frames paced at 60 Hz. */
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "tests/bench/traffic.h"

enum {
    RATE = 60,
    LEVEL_SIZE = 2000,
    WARM_UP = 130 /* ticks that fill the history */,
    MOST_MATCHES = 3200,
    MATCH_GOAL = 200,
};
static const double LATENCY_GOAL = 0.002, HOPELESS = 0.25;

typedef struct match {
    int socket, tick;
    bool waiting;
    double due;
    char replies[4096];
    size_t length;
} match;

typedef struct league {
    server daemon;
    frame frames[FRAMES];
    match *matches;
    size_t count;
    int events;
    bool pinging;      /* a ping stands in for each frame, to show the machine's own delays */
    double *latencies; /* of this trial, or NULL */
    size_t latency_count, waiting;
} league;

static void send_frame(league *all, match *game, double due) {
    static const char PING[] = "{\"op\":\"ping\"}\n";
    game->waiting = true;
    game->due = due;
    game->length = 0;
    all->waiting++;
    if (all->pinging) {
        send_all(game->socket, PING, strlen(PING));
        return;
    }
    frame *next = &all->frames[++game->tick % FRAMES];
    frame_set_tick(next, game->tick);
    send_all(game->socket, next->text, next->length);
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void read_replies(league *all, match *game) {
    game->length += receive_some(game->socket, game->replies + game->length,
                                 sizeof game->replies - 1 - game->length);
    game->replies[game->length] = '\0';
    if (occurrences(game->replies, "\n") < (all->pinging ? 1 : LINES)) {
        return;
    }
    game->waiting = false;
    all->waiting--;
    if (!all->latencies) {
        return; /* warming up: the first shots reach back before the first tick */
    }
    all->latencies[all->latency_count++] = wall_seconds() - game->due;
    if (all->pinging) {
        return;
    }
    frame *sent = &all->frames[game->tick % FRAMES];
    int hits = occurrences(game->replies, "\"valid\":true");
    sent->hits = sent->hits < 0 ? hits : sent->hits;
    if (occurrences(game->replies, "\"ok\":true") != LINES || hits != sent->hits) {
        die("a frame that had %d hits before was answered with\n%s", sent->hits, game->replies);
    }
}

static void poll_matches(league *all, int timeout_ms) {
    struct epoll_event ready[16];
    int count = epoll_wait(all->events, ready, COUNT(ready), timeout_ms);
    must(count > 0 || (count == 0 && timeout_ms == 0), "waiting for replies");
    for (int i = 0; i < count; i++) {
        read_replies(all, ready[i].data.ptr);
    }
}

static void drain(league *all) {
    while (all->waiting > 0) {
        poll_matches(all, 30000);
    }
}

static void add_match(league *all) {
    match *game = &all->matches[all->count];
    char *name = text_of("m%zu", all->count);
    must_succeed(collide_call(all->daemon.control,
                              "{'op':'world-create','world':%s,'base':'default'}", name));
    put_players(&all->daemon, name);
    game->tick = FIRST_TICK + (int)(all->count++ * 7 % FRAMES);
    game->socket = connect_to(&all->daemon);
    char *use = text_of("{\"op\":\"use\",\"world\":\"%s\"}\n", name);
    send_all(game->socket, use, strlen(use));
    must(read(game->socket, game->replies, sizeof game->replies - 1) > 0 &&
             strcmp(game->replies, "{\"ok\":true}\n") == 0,
         use);
    struct epoll_event interest = {.events = EPOLLIN, .data.ptr = game};
    must(epoll_ctl(all->events, EPOLL_CTL_ADD, game->socket, &interest) == 0, "epoll_ctl");
    free(use);
    free(name);
}

static void grow_league(league *all, size_t count) {
    size_t first = all->count;
    while (all->count < count) {
        add_match(all);
    }
    for (int tick = 0; tick < WARM_UP; tick++) {
        for (size_t i = first; i < count; i++) {
            send_frame(all, &all->matches[i], 0);
        }
        drain(all);
    }
}

/* Frames are due at even intervals, match after match. One that cannot be sent in time, because
 * its match still waits or this process is late, is timed from when it was due all the same.
 * Returns how many were not given up. */
static size_t play(league *all, size_t count, size_t frames) {
    double start = wall_seconds();
    size_t played = 0;
    for (size_t sent = 0; sent < frames;) {
        double due = start + (double)sent / (double)(RATE * count), late = wall_seconds() - due;
        match *game = &all->matches[sent % count];
        if (late > HOPELESS) {
            all->latencies[all->latency_count++] = late;
            sent++;
        } else if (late >= 0 && !game->waiting) {
            send_frame(all, game, due);
            sent++;
            played++;
        }
        poll_matches(all, 0);
    }
    drain(all);
    return played;
}

static double ping_p99(league *all, size_t count, size_t frames) {
    all->pinging = true;
    all->latency_count = 0;
    play(all, count, frames);
    all->pinging = false;
    return percentile(all->latencies, frames, 0.99);
}

static bool holds(const options *run, league *all, size_t count) {
    grow_league(all, count);
    size_t frames = count * RATE * (run->quick ? 1 : 3);
    all->latencies = allocate(frames, sizeof(double));
    all->latency_count = 0;
    double start = wall_seconds(), cpu = cpu_seconds(all->daemon.pid);
    size_t played = play(all, count, frames);
    cpu = cpu_seconds(all->daemon.pid) - cpu;
    double busy = cpu / (wall_seconds() - start), p99 = percentile(all->latencies, frames, 0.99);
    printf("| %zu | %s | %s | %s | %s | %.0f%% |", count,
           time_cell(percentile(all->latencies, frames, 0.5)).text, time_cell(p99).text,
           time_cell(all->latencies[frames - 1]).text, time_cell(cpu / (double)played).text,
           100 * busy);
    printf(" %s |\n", time_cell(ping_p99(all, count, frames)).text);
    free(all->latencies);
    all->latencies = NULL;
    return p99 < LATENCY_GOAL;
}

/* Doubles, then halves the gap until it is within a tenth. */
static size_t most_matches(const options *run, league *all) {
    size_t held = 0, failed = MATCH_GOAL / 2;
    for (; failed <= MOST_MATCHES && holds(run, all, failed); failed *= 2) {
        held = failed;
    }
    while (failed <= MOST_MATCHES && failed - held > 25 && failed - held > held / 10) {
        size_t middle = (held + failed) / 2;
        *(holds(run, all, middle) ? &held : &failed) = middle;
    }
    return held;
}

void bench_matches(const options *run) {
    print_table("Matches on one core: 64 players, 60 Hz, 10 shots a tick, 2,000 walls",
                "matches | p50 | p99 | worst | server CPU a frame | busy | p99 of pings instead");
    league *all = allocate(1, sizeof *all);
    all->daemon = start_level(run, LEVEL_SIZE);
    all->matches = allocate(MOST_MATCHES, sizeof(match));
    all->events = epoll_create1(EPOLL_CLOEXEC);
    rng random = {run->seed};
    for (int i = 0; i < FRAMES; i++) {
        frame_make(&all->frames[i], i, &random);
    }
    double before = resident_bytes(all->daemon.pid);
    size_t most = most_matches(run, all);
    double each = (resident_bytes(all->daemon.pid) - before) / (double)all->count;
    int hits = 0, shots = 0;
    for (int i = 0; i < FRAMES; i++) {
        hits += all->frames[i].hits > 0 ? all->frames[i].hits : 0;
        shots += all->frames[i].hits >= 0 ? SHOTS : 0;
        free(all->frames[i].text);
    }
    printf("\nMost matches with p99 under 2 ms: **%zu** (goal %d, %s).\n", most, MATCH_GOAL,
           goal_mark(most >= MATCH_GOAL));
    printf("A match with a full history takes %.2f MiB. %.0f%% of the shots hit.\n", each / MIB,
           100.0 * hits / shots);
    stop_server(&all->daemon);
    free(all->matches);
    free(all);
}
