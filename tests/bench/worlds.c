/* What it costs to start matches from a level, by the level's size. */
#include <math.h>
#include <stdlib.h>

#include "tests/bench/traffic.h"

enum { CREATED_WORLDS = 1000, GOAL_LEVEL = 10000, GOAL_MIB = 100 };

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
    for (int i = 0; i < CREATED_WORLDS; i++) {
        char *name = text_of("m%d", i);
        put_players(&daemon, name);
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
