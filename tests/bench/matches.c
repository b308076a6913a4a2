/* What a match costs the daemon, to start, to play and to record, and how many a core holds. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/league.h"

enum {
    ROUND_TICKS = 16,
    CAPACITY_TRIALS = 4,
    MATCH_KIB_GOAL = 256,
    CREATED_WORLDS = 1000,
    GOAL_LEVEL = 10000,
    GOAL_MIB = 100,
    RECORDED_MATCHES = 100,
};
/* Capacity is the number of matches that use this fraction of a core. */
static const double FULL_LOAD = 0.75;
static const double FRAME_GOAL = 3;

/* ---- Playing ---- */

typedef struct contender {
    const char *label;
    league *matches;
    series cost; /* of a frame */
} contender;

/* A busier daemon sleeps less, and so spends less on a frame: trials refine the estimate. */
static void print_capacity(const options *run, const contender *who) {
    league *all = who->matches;
    double seconds = run->quick ? 0.5 : 2,
           estimate = FULL_LOAD / (series_median(&who->cost) * RATE);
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
    printf("| %s | %zu | %.0f%% | %s | %s | %s | %s |\n", who->label, count, 100 * frames.busy,
           time_cell(frames.p50).text, time_cell(frames.p99).text, time_cell(pings.p50).text,
           time_cell(pings.p99).text);
}

static void print_cost(const options *run, const contender *who, const series *base,
                       bool has_goals) {
    double kib = who->matches->bytes_each / 1024;
    printf("| %s | %zu | %s | %s | %.0f KiB", who->label, who->matches->count,
           time_cell(series_median(&who->cost)).text,
           base_cell(run, &who->cost, base, has_goals ? FRAME_GOAL : 0).text, kib);
    printf(has_goals ? " (goal %d, %s) |\n" : " |\n", MATCH_KIB_GOAL,
           goal_mark(kib <= MATCH_KIB_GOAL));
}

/* There are enough matches that each frame finds the caches cold. The base plays only the frame
 * whose operations every commit has. */
void bench_matches(const options *run) {
    size_t count = run->quick ? 100 : 500;
    contender all[] = {
        {"a whole game", open_league(run, &WHOLE_GAME, count / 5)},
        {"poses and shots", open_league(run, &SHOOTER, count)},
        {"the same, on the base", run->base ? open_league(run->base, &SHOOTER, count) : NULL}};
    size_t playing = run->base ? 3 : 2;
    for (int round = 0; round < run->rounds; round++) {
        for (contender *who = all; who < all + playing; who++) {
            series_add(&who->cost, play_unpaced(who->matches, 0, who->matches->count, ROUND_TICKS));
        }
    }
    print_table("A match's frame, in the daemon",
                "frame | matches | CPU for a frame | vs base | memory for a match");
    for (size_t i = 0; i < playing; i++) {
        print_cost(run, &all[i], i == 1 ? &all[2].cost : &(series){0}, i == 1);
    }
    print_table("The matches that fill 75% of a core at 60 Hz",
                "frame | matches | busy | p50 | p99 | p50 of pings | p99 of pings");
    for (size_t i = 0; i < playing; i++) {
        print_capacity(run, &all[i]);
        close_league(all[i].matches);
    }
}

/* ---- Starting ---- */

typedef struct usage {
    double cpu, counted, resident;
} usage;

static usage usage_of(const server *daemon) {
    double cpu = cpu_seconds(daemon->pid);
    collide_value *stats = collide_call(daemon->control, "{'op':'stats'}");
    double counted = collide_number(collide_get(collide_get(stats, "memory"), "used"));
    must_succeed(stats);
    return (usage){cpu, counted, resident_bytes(daemon->pid)};
}

/* Resident memory misses what fits into freed blocks, and the daemon's count misses overheads. */
static double mebibytes_added(usage before, usage after) {
    return fmax(after.counted - before.counted, after.resident - before.resident) / MIB;
}

static void create_worlds(const options *run, size_t level_size) {
    server daemon = start_level(run, level_size);
    usage before = usage_of(&daemon);
    for (int i = 0; i < CREATED_WORLDS; i++) {
        must(
            collide_send(daemon.control, "{'op':'world-create','world':'m%d','base':'default'}", i),
            "collide_send");
    }
    while (collide_pending(daemon.control) > 0) {
        must_succeed(collide_receive(daemon.control));
    }
    usage created = usage_of(&daemon);
    cld_vec places[PLAYERS];
    shooter_places(0, places);
    for (int i = 0; i < CREATED_WORLDS; i++) {
        char *name = text_of("m%d", i);
        put_players(&daemon, name, SHOOTER.player, places);
        must_succeed(collide_call(daemon.control, "{'op':'tick','world':%s,'tick':1}", name));
        free(name);
    }
    usage started = usage_of(&daemon);
    double added = mebibytes_added(before, started);
    printf("| %s | %s | %.1f MiB | %s | %.1f MiB |", count_cell(level_size).text,
           time_cell((created.cpu - before.cpu) / CREATED_WORLDS).text,
           mebibytes_added(before, created),
           time_cell((started.cpu - created.cpu) / CREATED_WORLDS).text, added);
    if (level_size == GOAL_LEVEL) {
        printf(" %d MiB, %s", GOAL_MIB, goal_mark(added < GOAL_MIB));
    }
    printf(" |\n");
    stop_server(&daemon);
}

void bench_worlds(const options *run) {
    print_table("1,000 matches on one level",
                "colliders in the level | CPU to create one | memory added | CPU to put 64 players "
                "and tick | memory added by then | goal");
    for (size_t size = 1000; size <= 100000; size *= 10) {
        create_worlds(run, size);
    }
}

/* ---- Recording and restarting ---- */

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
    double played = run_trial(all, all->count, 1).frames;
    sleep(1); /* for the last writes */
    series_add(loop, (loop_seconds(all->daemon.pid) - loop_before) / played);
    series_add(process, (cpu_seconds(all->daemon.pid) - before) / played);
    return played;
}

/* From SIGTERM until every match has had its next frame answered, with the hits that it had. */
static double restart_league(const options *run, league *all) {
    double start = wall_seconds();
    restart_collided(run, &all->daemon);
    reconnect_league(all);
    play_unpaced(all, 0, all->count, 1);
    return wall_seconds() - start;
}

static void print_overhead(const char *label, const series costs[2], double goal) {
    double ratio = series_ratio(&costs[1], &costs[0]);
    printf("| %s | %s | %s | %.2fx |", label, time_cell(series_median(&costs[0])).text,
           time_cell(series_median(&costs[1])).text, ratio);
    printf(goal > 0 ? " under %gx, %s |\n" : " |\n", goal, goal_mark(ratio < goal));
}

void bench_recording(const options *run) {
    options recording = *run;
    recording.storage = text_of("%s/storage", run->folder);
    league *plain = open_league(run, &SHOOTER, RECORDED_MATCHES);
    league *recorded = open_league(&recording, &SHOOTER, RECORDED_MATCHES);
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
    print_overhead("the event loop's CPU for a frame", loop, 1.15);
    print_overhead("all threads' CPU for a frame", process, 0);
    printf("| bytes for a frame: of its requests, and on disk | %.0f | %.0f | %.2fx | under 0.5x, "
           "%s |\n",
           request_bytes, bytes, bytes / request_bytes, goal_mark(bytes < request_bytes / 2));
    printf("| the pause of a restart | | %s | | |\n", time_cell(series_median(&pauses)).text);
}
