/* What a match costs the daemon, how many matches one core holds at 60 Hz, and what recording them
 * adds. */
#include <math.h>
#include <signal.h>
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
    COMPARED_MATCHES = 500, /* enough that each frame finds the caches cold */
    RECORDED_MATCHES = 100,
    ROUND_TICKS = 16,
    CAPACITY_TRIALS = 4,
};
/* Capacity is the number of matches that use this fraction of a core. */
static const double FULL_LOAD = 0.75;
/* A frame that is this many seconds late is given up. */
static const double HOPELESS = 0.25;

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
    double bytes_each; /* resident, for a match with a full history */
    bool recorded;
    bool checking;     /* false while the first shots reach back before the first tick */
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
    if (all->latencies) {
        all->latencies[all->latency_count++] = wall_seconds() - game->due;
    }
    if (all->pinging || !all->checking) {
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

static void connect_match(league *all, size_t index) {
    match *game = &all->matches[index];
    game->socket = connect_to(&all->daemon);
    memset(game->replies, 0, sizeof game->replies);
    char *use = text_of("{\"op\":\"use\",\"world\":\"m%zu\"}\n", index);
    send_all(game->socket, use, strlen(use));
    must(read(game->socket, game->replies, sizeof game->replies - 1) > 0 &&
             strcmp(game->replies, "{\"ok\":true}\n") == 0,
         use);
    struct epoll_event interest = {.events = EPOLLIN, .data.ptr = game};
    must(epoll_ctl(all->events, EPOLL_CTL_ADD, game->socket, &interest) == 0, "epoll_ctl");
    free(use);
}

static void add_match(league *all) {
    char *name = text_of("m%zu", all->count);
    must_succeed(collide_call(
        all->daemon.control,
        all->recorded ? "{'op':'world-create','world':%s,'base':'default','record':true}"
                      : "{'op':'world-create','world':%s,'base':'default'}",
        name));
    put_players(&all->daemon, name);
    all->matches[all->count].tick = FIRST_TICK + (int)(all->count * 7 % FRAMES);
    connect_match(all, all->count++);
    free(name);
}

/* Plays ticks as fast as the daemon answers. Returns its CPU seconds for each frame. */
static double play_unpaced(league *all, size_t first, size_t end, int ticks) {
    double cpu = cpu_seconds(all->daemon.pid);
    for (int tick = 0; tick < ticks; tick++) {
        for (size_t i = first; i < end; i++) {
            send_frame(all, &all->matches[i], 0);
        }
        drain(all);
    }
    return (cpu_seconds(all->daemon.pid) - cpu) / (double)(end - first) / ticks;
}

static void grow_league(league *all, size_t count) {
    size_t first = all->count;
    if (count <= first) {
        return;
    }
    double before = resident_bytes(all->daemon.pid);
    while (all->count < count) {
        add_match(all);
    }
    all->checking = false;
    play_unpaced(all, first, count, WARM_UP);
    all->checking = true;
    all->bytes_each = (resident_bytes(all->daemon.pid) - before) / (double)(count - first);
}

static league *open_league(const options *run, size_t count) {
    league *all = allocate(1, sizeof *all);
    all->daemon = start_level(run, LEVEL_SIZE);
    all->recorded = run->storage != NULL;
    all->matches = allocate(MOST_MATCHES, sizeof(match));
    all->events = epoll_create1(EPOLL_CLOEXEC);
    must(all->events >= 0, "epoll_create1");
    rng random = {run->seed};
    for (int i = 0; i < FRAMES; i++) {
        frame_make(&all->frames[i], i, &random);
    }
    grow_league(all, count);
    return all;
}

static void close_league(league *all) {
    for (int i = 0; i < FRAMES; i++) {
        free(all->frames[i].text);
    }
    for (size_t i = 0; i < all->count; i++) {
        close(all->matches[i].socket);
    }
    close(all->events);
    stop_server(&all->daemon);
    free(all->matches);
    free(all);
}

/* Frames are due at even intervals, match after match. One that cannot be sent in time, because
 * its match still waits or this process is late, is timed from when it was due all the same.
 * Returns how many were not given up. */
static size_t play_paced(league *all, size_t count, size_t frames) {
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

typedef struct trial {
    double busy, p50, p99;
} trial;

static trial run_trial(league *all, size_t count, double seconds) {
    grow_league(all, count);
    size_t frames = (size_t)((double)count * RATE * seconds);
    all->latencies = allocate(frames, sizeof(double));
    all->latency_count = 0;
    double cpu = cpu_seconds(all->daemon.pid);
    size_t played = play_paced(all, count, frames);
    cpu = cpu_seconds(all->daemon.pid) - cpu;
    trial result = {cpu / (double)played * (double)count * RATE,
                    percentile(all->latencies, frames, 0.5),
                    percentile(all->latencies, frames, 0.99)};
    free(all->latencies);
    all->latencies = NULL;
    return result;
}

/* A frame costs less on a busier daemon, which sleeps less, so the estimate is refined in trials.
 */
static void print_capacity(const options *run, league *all, const char *label, double frame_cost) {
    double seconds = run->quick ? 0.5 : 2, estimate = FULL_LOAD / (frame_cost * RATE);
    size_t count = 0;
    trial frames = {0};
    for (int i = 1; i <= CAPACITY_TRIALS; i++) {
        count = (size_t)fmin(fmax(estimate, 1), MOST_MATCHES);
        frames = run_trial(all, count, i < CAPACITY_TRIALS ? seconds / 2 : seconds);
        estimate = (double)count * FULL_LOAD / frames.busy;
    }
    all->pinging = true;
    trial pings = run_trial(all, count, seconds);
    all->pinging = false;
    printf("| %s | %zu | %.0f%% | %s | %s | %s | %s |\n", label, count, 100 * frames.busy,
           time_cell(frames.p50).text, time_cell(frames.p99).text, time_cell(pings.p50).text,
           time_cell(pings.p99).text);
}

void bench_matches(const options *run) {
    size_t count = run->quick ? COMPARED_MATCHES / 5 : COMPARED_MATCHES, sides = run->base ? 2 : 1;
    league *leagues[] = {open_league(run, count), run->base ? open_league(run->base, count) : NULL};
    static const char *const labels[] = {"collided", "the base"};
    series costs[FIRST_PEER] = {0};
    for (int round = 0; round < run->rounds; round++) {
        for (size_t side = 0; side < sides; side++) {
            series_add(&costs[side], play_unpaced(leagues[side], 0, count, ROUND_TICKS));
        }
    }
    char *title = text_of("A frame of 64 poses and ten `validate-hit`s, in %zu matches", count);
    print_table(title, "daemon | CPU for a frame | vs base | memory for a match");
    for (size_t side = 0; side < sides; side++) {
        printf("| %s | %s | %s | %.0f KiB |\n", labels[side],
               time_cell(series_median(&costs[side])).text,
               side == OURS ? speedup_cell(&costs[OURS], &costs[BASE]).text : "",
               leagues[side]->bytes_each / 1024);
    }
    print_table("The matches that fill 75% of a core at 60 Hz",
                "daemon | matches | busy | p50 | p99 | p50 of pings | p99 of pings");
    for (size_t side = 0; side < sides; side++) {
        print_capacity(run, leagues[side], labels[side], series_median(&costs[side]));
        close_league(leagues[side]);
    }
    free(title);
}

/* The CPU time of the daemon's first thread, which runs the event loop. */
static double loop_seconds(pid_t daemon) {
    char *path = text_of("/proc/%d/task/%d/schedstat", daemon, daemon), line[128];
    FILE *file = fopen(path, "r");
    must(file != NULL && fgets(line, sizeof line, file) != NULL && fclose(file) == 0, path);
    free(path);
    return strtod(line, NULL) / 1e9;
}

/* Waits for the daemon to write what it has, which it does within a second. */
static double recorded_bytes(const league *all) {
    sleep(1);
    collide_value *stats = collide_call(all->daemon.control, "{'op':'stats'}");
    double bytes = collide_number(collide_get(collide_get(stats, "recordings"), "bytes"));
    must_succeed(stats);
    return bytes;
}

/* Plays a second at 60 Hz, since the pace decides how much is compressed at once. Returns the
 * number of frames. */
static double play_a_second(league *all, series *loop, series *process) {
    double loop_before = loop_seconds(all->daemon.pid), before = cpu_seconds(all->daemon.pid);
    all->latencies = allocate(all->count * RATE, sizeof(double));
    all->latency_count = 0;
    double played = (double)play_paced(all, all->count, all->count * RATE);
    free(all->latencies);
    all->latencies = NULL;
    sleep(1); /* for the last writes */
    series_add(loop, (loop_seconds(all->daemon.pid) - loop_before) / played);
    series_add(process, (cpu_seconds(all->daemon.pid) - before) / played);
    return played;
}

/* From SIGTERM until every match has had its next frame answered, with the hits that it had. */
static double restart_league(const options *run, league *all) {
    double start = wall_seconds();
    collide_close(all->daemon.control);
    must(kill(all->daemon.pid, SIGTERM) == 0 && exits_cleanly(all->daemon.pid, NULL), "stopping");
    all->daemon = start_collided(run, NULL);
    for (size_t i = 0; i < all->count; i++) {
        close(all->matches[i].socket);
        connect_match(all, i);
    }
    play_unpaced(all, 0, all->count, 1);
    return wall_seconds() - start;
}

static void print_cost(const char *label, const series costs[2], double goal) {
    double ratio = series_ratio(&costs[1], &costs[0]);
    printf("| %s | %s | %s | %.2fx |", label, time_cell(series_median(&costs[0])).text,
           time_cell(series_median(&costs[1])).text, ratio);
    printf(goal > 0 ? " under %gx, %s |\n" : " |\n", goal, goal_mark(ratio < goal));
}

void bench_recording(const options *run) {
    options recording = *run;
    recording.storage = text_of("%s/storage", run->folder);
    league *plain = open_league(run, RECORDED_MATCHES);
    league *recorded = open_league(&recording, RECORDED_MATCHES);
    series loop[2] = {0}, process[2] = {0}, pauses = {0};
    double bytes = -recorded_bytes(recorded), frames = 0, request_bytes = 0;
    for (int round = 0; round < run->rounds; round++) {
        play_a_second(plain, &loop[0], &process[0]);
        frames += play_a_second(recorded, &loop[1], &process[1]);
    }
    bytes = (bytes + recorded_bytes(recorded)) / frames;
    for (int i = 0; i < FRAMES; i++) {
        request_bytes += (double)recorded->frames[i].length / FRAMES;
    }
    close_league(plain);
    for (int round = 0; round < run->rounds; round++) {
        series_add(&pauses, restart_league(&recording, recorded));
        play_unpaced(recorded, 0, recorded->count, RATE); /* to vary the distance to a keyframe */
    }
    close_league(recorded);
    print_table("Recording 100 matches", "measure | without | with | ratio | goal");
    print_cost("the event loop's CPU for a frame", loop, 1.15);
    print_cost("all threads' CPU for a frame", process, 0);
    printf("| bytes for a frame: of its requests, and on disk | %.0f | %.0f | %.2fx | under 0.5x, "
           "%s |\n",
           request_bytes, bytes, bytes / request_bytes, goal_mark(bytes < request_bytes / 2));
    printf("| the pause of a restart | | %s | | |\n", time_cell(series_median(&pauses)).text);
}
