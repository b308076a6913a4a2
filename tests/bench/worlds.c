/* What it costs to start matches from a level, by the level's size. */
#include <stdlib.h>

#include "tests/bench/traffic.h"

enum { CREATED_WORLDS = 1000 };

static void create_worlds(const options *run, size_t level_size) {
    server daemon = start_level(run, level_size);
    double before = resident_bytes(daemon.pid), cpu = cpu_seconds(daemon.pid);
    for (int i = 0; i < CREATED_WORLDS; i++) {
        must(
            collide_send(daemon.control, "{'op':'world-create','world':'m%d','base':'default'}", i),
            "collide_send");
    }
    while (collide_pending(daemon.control) > 0) {
        must_succeed(collide_receive(daemon.control));
    }
    double creating = cpu_seconds(daemon.pid) - cpu, empty = resident_bytes(daemon.pid) - before;
    for (int i = 0; i < CREATED_WORLDS; i++) {
        char *name = text_of("m%d", i);
        put_players(&daemon, name);
        must_succeed(collide_call(daemon.control, "{'op':'tick','world':%s,'tick':1}", name));
        free(name);
    }
    double starting = cpu_seconds(daemon.pid) - cpu - creating;
    double started = resident_bytes(daemon.pid) - before;
    printf("| %s | %s | %.1f MiB | %s | %.1f MiB | 100 MiB, %s |\n", count_cell(level_size).text,
           time_cell(creating / CREATED_WORLDS).text, empty / MIB,
           time_cell(starting / CREATED_WORLDS).text, started / MIB,
           goal_mark(started < 100 * MIB));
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
