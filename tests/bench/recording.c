/* What recording adds to the cost of a match, and how long a restart pauses it. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/league.h"

enum { RECORDED_MATCHES = 100 };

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

static void print_cost(const char *label, const series costs[2], double goal) {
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
    print_cost("the event loop's CPU for a frame", loop, 1.15);
    print_cost("all threads' CPU for a frame", process, 0);
    printf("| bytes for a frame: of its requests, and on disk | %.0f | %.0f | %.2fx | under 0.5x, "
           "%s |\n",
           request_bytes, bytes, bytes / request_bytes, goal_mark(bytes < request_bytes / 2));
    printf("| the pause of a restart | | %s | | |\n", time_cell(series_median(&pauses)).text);
}
