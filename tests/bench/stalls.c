/* How long the costliest requests hold up everyone else. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/bench/server.h"

enum { LEVEL_SIZE = 100000, NEAR_MAX_LINE = 4150000, STALL_ROUNDS = 3 };
enum { HUGE_SIZE = 1000000, BUSY_SIZE = 10000, LONG_HISTORY = 256 };
enum { CROWD = 20, MANY_WORLDS = 99000 };
static const double STALL_GOAL = 0.005, PATIENCE = 120;

/* Each filler writes the list or the members that take a request up to the longest line. */
typedef void filler(FILE *out, scene *level);

static void fill_colliders(FILE *out, scene *level) {
    scene_write(level, 0, 18000, out);
}

static void fill_heap(FILE *out, scene *level) {
    for (int i = 0; i < 10000; i++) {
        emit(out, "%c\"h%d\":{\"radius\":9,\"x\":%.3f}", i ? ',' : '{', i,
             rng_real(&level->random, 0, 9));
    }
    emit(out, "}");
}

static void write_ring(FILE *out, rng *random, int count, double roughness) {
    for (int i = 0; i < count; i++) {
        double angle = 2 * M_PI * i / count, radius = 1e6 * (1 - rng_real(random, 0, roughness));
        emit(out, "%c[%.0f,%.0f]", i ? ',' : '[', radius * cos(angle), radius * sin(angle));
    }
    emit(out, "]");
}

static void fill_circle(FILE *out, scene *level) {
    write_ring(out, &level->random, 240000, 0);
}

static void fill_star(FILE *out, scene *level) {
    write_ring(out, &level->random, 240000, 0.5);
}

static void fill_small_star(FILE *out, scene *level) {
    write_ring(out, &level->random, 20000, 0.5);
}

static void fill_mask(FILE *out, scene *level) {
    for (int row = 0; row < 2000; row++) {
        emit(out, row ? "\",\"" : "[\"");
        for (int column = 0; column < 2000; column++) {
            emit(out, rng_int(&level->random, 0, 1) ? "#" : ".");
        }
    }
    emit(out, "\"]");
}

static void write_poses(FILE *out, scene *level, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cld_vec place = scene_place(level);
        emit(out, "%c\"%s\":[%.3f,%.3f]", i ? ',' : '{', level->items[i].name, place.x, place.y);
    }
    emit(out, "}");
}

static void fill_poses(FILE *out, scene *level) {
    write_poses(out, level, level->count);
}

static void fill_some_poses(FILE *out, scene *level) {
    write_poses(out, level, 40000);
}

static void fill_moves(FILE *out, scene *level) {
    for (size_t i = 0; i < 2000; i++) {
        emit(out, "%c\"%s\":[3,4]", i ? ',' : '{', level->items[i].name);
    }
    emit(out, "}");
}

static void fill_viewers(FILE *out, scene *level) {
    write_poses(out, level, 1000);
}

static void fill_crates(FILE *out, scene *level) {
    for (int i = 0; i < 1000; i++) {
        cld_vec place = scene_place(level);
        emit(out, "%c\"crate%d\":{\"radius\":4,\"x\":%.3f,\"y\":%.3f,\"tags\":[\"crate\"]}",
             i ? ',' : '{', i, place.x, place.y);
    }
    emit(out, "}");
}

static void fill_pellets(FILE *out, scene *level) {
    write_ring(out, &level->random, 256, 0);
}

static void fill_line(FILE *out, scene *level) {
    (void)level;
    for (int i = 0; i < 20000; i++) {
        emit(out, "%c[%d,%d]", i ? ',' : '[', i, i);
    }
    emit(out, "]");
}

static void fill_line_names(FILE *out, scene *level) {
    (void)level;
    for (int i = 0; i < 100; i++) {
        emit(out, "%c\"line\"", i ? ',' : '[');
    }
    emit(out, "]");
}

static void fill_zeros(FILE *out, scene *level) {
    (void)level;
    for (int i = 0; i < NEAR_MAX_LINE / 2; i++) {
        emit(out, i ? ",0" : "[0");
    }
    emit(out, "]");
}

typedef void maker(const server *daemon);

static void make_huge_world(const server *daemon) {
    scene huge = scene_make(UNIFORM, HUGE_SIZE, 1);
    must_succeed(collide_call(daemon->control, "{'op':'world-create','world':'huge'}"));
    put_scene(daemon, &huge, "huge");
    scene_free(&huge);
}

static void make_long_history(const server *daemon) {
    scene busy = scene_make(UNIFORM, BUSY_SIZE, 1);
    put_scene(daemon, &busy, "busy");
    for (int number = 1; number <= LONG_HISTORY; number++) {
        char *line = NULL;
        size_t length;
        FILE *out = open_memstream(&line, &length);
        emit(out, "{\"op\":\"tick\",\"world\":\"busy\",\"tick\":%d,\"poses\":", number);
        fill_poses(out, &busy);
        emit(out, "}");
        must(fclose(out) == 0, "tick");
        must_answer(daemon, line);
    }
    scene_free(&busy);
}

static void make_many_worlds(const server *daemon) {
    for (int i = 0; i < MANY_WORLDS; i++) {
        must_answer(daemon, text_of("{\"op\":\"world-create\",\"world\":\"match-%d\"}", i));
    }
}

/* A request's members, with ' for ", and @ where the filler writes. */
typedef struct burden {
    const char *label, *members;
    filler *fill;
    bool in_crowd; /* CROWD connections send it at once */
} burden;

static const burden burdens[] = {
    {"`pairs` among 100k", "'op':'pairs','world':'level','limit':100000", NULL},
    {"`overlap` of all 100k",
     "'op':'overlap','world':'level','shape':{'radius':1e5},'limit':100000", NULL},
    {"`nearest` 100k", "'op':'nearest','world':'level','point':[0,0],'limit':100000", NULL},
    {"`list` of 100k", "'op':'list','world':'level','limit':100000", NULL},
    {"`render` of 100k", "'op':'render','world':'level'", NULL},
    {"`render` of 100k from 20 connections", "'op':'render','world':'level'", NULL, true},
    {"`changes` of 100k, first page", "'op':'changes','world':'level'", NULL},
    {"`shoot` of 256 pellets that pierce",
     "'op':'shoot','world':'level','from':[0,0],'pierce':64,'pellets':@", fill_pellets},
    {"`put` of 1,000 crates in the map", "'op':'put','world':'map','colliders':@", fill_crates},
    {"`visible` of 1,000 crates from 1,000 points",
     "'op':'visible','world':'map','targets':['crate'],'points':@", fill_viewers},
    {"`slide` of 2,000", "'op':'slide','world':'level','moves':@", fill_moves},
    {"`render` of a 1000 x 1000 map", "'op':'render','world':'map'", NULL},
    {"`get` of a 1000 x 1000 tile layer", "'op':'get','world':'map','name':'ground'", NULL},
    {"`hull-of` such a layer", "'op':'hull-of','world':'map','name':'ground'", NULL},
    {"`pair-collide` of a tile layer with itself, in detail",
     "'op':'pair-collide','world':'map','a':'ground','b':{'name':'ground','x':5,'angle':0.1},"
     "'detail':true",
     NULL},
    {"`put` of 10k circles in one heap", "'op':'put','colliders':@", fill_heap},
    {"`pairs` in a heap of 10k", "'op':'pairs','limit':100000", NULL},
    {"`put` of 18k 8-gons (4 MB)", "'op':'put','colliders':@", fill_colliders},
    {"`put` of 4 MB from 20 connections", "'op':'put','colliders':@", fill_colliders, true},
    {"`put` of a polygon of 240k vertices",
     "'op':'put','name':'huge','collider':{'type':'polygon','points':@}", fill_star},
    {"`put` of a 2000 x 2000 mask of noise",
     "'op':'put','name':'mask','collider':{'type':'mask','rows':@}", fill_mask},
    {"`hull-of` 240k points on a circle", "'op':'hull-of','points':@", fill_circle},
    {"`put` of 20k points on a line",
     "'op':'put','name':'line','collider':{'type':'polygon','x':0.7,'points':@}", fill_line},
    {"`hull-of` a line of 20k points, named 100 times", "'op':'hull-of','names':@",
     fill_line_names},
    {"`put` of a star of 20k vertices",
     "'op':'put','name':'star','collider':{'type':'polygon','points':@}", fill_small_star},
    {"`point-in` a star of 20k vertices, of 240k points",
     "'op':'point-in','name':'star','points':@", fill_star},
    {"`sweep` of such a star", "'op':'sweep','shape':{'name':'star','x':3e6},'by':[-3e6,1]", NULL},
    {"a line of two million numbers", "'op':'ping','junk':@", fill_zeros},
    {"`reload` of the 100k and the map", "'op':'reload'", NULL},
    {"`tick` that moves 100k far", "'op':'tick','world':'level','tick':1,'reset':true,'poses':@",
     fill_poses},
    {"`tick` that moves 40k far", "'op':'tick','world':'level','tick':1,'reset':true,'poses':@",
     fill_some_poses},
    {"`reload` after a tick of 40k", "'op':'reload'", NULL},
};

static const burden listings[] = {
    {"`worlds` in detail, of 99k", "'op':'worlds','detail':true", NULL},
    {"`stats` among 99k worlds", "'op':'stats'", NULL},
};

/* Each leaves the daemon much to free, which its maker provides before each try. */
static const struct {
    burden heavy;
    maker *make;
} clearances[] = {
    {{"`world-drop` of 1M colliders", "'op':'world-drop','world':'huge'", NULL}, make_huge_world},
    {{"`tick` that resets 256 ticks of 10k movers",
      "'op':'tick','world':'busy','tick':0,'reset':true", NULL},
     make_long_history},
};

static char *write_request(const burden *heavy, scene *level) {
    char *line = NULL;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    emit(out, "{");
    for (const char *c = heavy->members; *c; c++) {
        if (*c == '@') {
            heavy->fill(out, level);
        } else {
            emit(out, "%c", *c == '\'' ? '"' : *c);
        }
    }
    emit(out, "}\n");
    must(fclose(out) == 0, "request");
    return line;
}

typedef struct exchange {
    int socket;
    const char *unsent;
    size_t left;
    char head[64]; /* of the reply */
    double start;
    bool answered;
} exchange;

static void begin(exchange *talk, const char *line) {
    *talk = (exchange){.socket = talk->socket, .unsent = line, .left = strlen(line)};
    talk->start = wall_seconds();
}

/* Sends and reads a little, without waiting. True once the reply is whole. */
static bool advance(exchange *talk) {
    char bytes[65536];
    if (talk->left > 0) {
        size_t most = talk->left < sizeof bytes ? talk->left : sizeof bytes;
        ssize_t sent = send(talk->socket, talk->unsent, most, MSG_DONTWAIT);
        must(sent >= 0 || errno == EAGAIN, "send");
        talk->unsent += sent > 0 ? sent : 0;
        talk->left -= sent > 0 ? (size_t)sent : 0;
    }
    size_t length = receive_some(talk->socket, bytes, sizeof bytes);
    if (!talk->head[0]) {
        memcpy(talk->head, bytes, length < sizeof talk->head ? length : sizeof talk->head - 1);
    }
    if (wall_seconds() > talk->start + PATIENCE) {
        die("the daemon is silent");
    }
    return length > 0 && bytes[length - 1] == '\n';
}

typedef struct stall_times {
    series own, longest_ping, cpu_in_a_ping;
} stall_times;

/* The CPU time of the daemon's first thread, which runs the event loop. */
static double loop_seconds(int schedstat) {
    char text[128] = "";
    must(pread(schedstat, text, sizeof text - 1, 0) > 0, "schedstat");
    return strtod(text, NULL) / 1e9;
}

/* True once all have their replies. One is served at a time, so that pings are seen promptly. */
static bool advance_any(exchange *heavy, size_t count, size_t *turn) {
    for (size_t tried = 0; tried < count; tried++) {
        exchange *next = &heavy[++*turn % count];
        if (!next->answered) {
            next->answered = advance(next);
            return false;
        }
    }
    return true;
}

/* Pings go on for `linger` seconds after the last reply, to catch any clearing up. */
static void time_stall(int schedstat, exchange *heavy, size_t count, exchange *ping, double linger,
                       stall_times *times) {
    double longest = 0, most_cpu = 0, end = INFINITY, cpu = loop_seconds(schedstat);
    size_t turn = 0;
    while (wall_seconds() < end) {
        begin(ping, "{\"op\":\"ping\"}\n");
        do {
            if (isinf(end) && advance_any(heavy, count, &turn)) {
                series_add(&times->own, wall_seconds() - heavy->start);
                end = wall_seconds() + linger;
            }
        } while (!advance(ping));
        longest = fmax(longest, wall_seconds() - ping->start);
        double before = cpu;
        cpu = loop_seconds(schedstat);
        most_cpu = fmax(most_cpu, cpu - before);
    }
    series_add(&times->longest_ping, longest);
    series_add(&times->cpu_in_a_ping, most_cpu);
}

static void print_row(const char *label, const char *reply, stall_times *times) {
    const char *code = strstr(reply, "\"code\":\"");
    code = code ? code + strlen("\"code\":\"") : "ok";
    double most_cpu = percentile(times->cpu_in_a_ping.seconds, STALL_ROUNDS, 1);
    printf("| %s | %.*s | %s | %s | %s | 5 ms, %s |\n", label, (int)strcspn(code, "\""), code,
           time_cell(series_median(&times->own)).text,
           time_cell(percentile(times->longest_ping.seconds, STALL_ROUNDS, 1)).text,
           time_cell(most_cpu).text, goal_mark(most_cpu <= STALL_GOAL));
}

static void print_stall(const server *daemon, const burden *heavy, maker *make, scene *level) {
    char *path = text_of("/proc/%d/schedstat", daemon->pid);
    int schedstat = open(path, O_RDONLY);
    must(schedstat >= 0, path);
    size_t count = heavy->in_crowd ? CROWD : 1;
    exchange requests[CROWD], ping = {.socket = connect_to(daemon)};
    for (size_t i = 0; i < count; i++) {
        requests[i].socket = connect_to(daemon);
    }
    stall_times times = {0};
    for (int round = 0; round < STALL_ROUNDS; round++) {
        if (make != NULL) {
            make(daemon);
        }
        char *line = write_request(heavy, level);
        for (size_t i = 0; i < count; i++) {
            begin(&requests[i], line);
        }
        time_stall(schedstat, requests, count, &ping, make != NULL ? 1.5 : 0.02, &times);
        free(line);
    }
    print_row(heavy->label, requests[0].head, &times);
    for (size_t i = 0; i < count; i++) {
        close(requests[i].socket);
    }
    close(ping.socket);
    close(schedstat);
    free(path);
}

void bench_stalls(const options *run) {
    print_table(
        "How long one request holds up another connection, at the default limits",
        "request | reply | its own time | longest `ping` beside it | most CPU of the loop in a "
        "`ping` | goal for that");
    char *folder = text_of("%s/worlds", run->folder), *map = text_of("%s/map.tmj", folder);
    char *path = text_of("%s/level.json", folder);
    must(mkdir(folder, 0700) == 0 || errno == EEXIST, folder);
    write_map(map, MAP_SIDE, NOISE, run->seed);
    scene level = scene_make(UNIFORM, LEVEL_SIZE, run->seed);
    FILE *out = fopen(path, "w");
    emit(out, "{\"colliders\":");
    scene_write(&level, 0, level.count, out);
    emit(out, "}\n");
    must(fclose(out) == 0, path);

    server daemon = start_collided(run, folder);
    for (size_t i = 0; i < COUNT(burdens); i++) {
        print_stall(&daemon, &burdens[i], NULL, &level);
    }
    must_answer(&daemon, text_of("{\"op\":\"world-create\",\"world\":\"busy\",\"history\":%d}",
                                 LONG_HISTORY));
    for (size_t i = 0; i < COUNT(clearances); i++) {
        print_stall(&daemon, &clearances[i].heavy, clearances[i].make, &level);
    }
    make_many_worlds(&daemon);
    for (size_t i = 0; i < COUNT(listings); i++) {
        print_stall(&daemon, &listings[i], NULL, &level);
    }
    stop_server(&daemon);
    scene_free(&level);
    free(path);
    free(map);
    free(folder);
}
