/* The daemon over TCP, beside Redis and beside a server that does nothing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/engine.h"
#include "tests/bench/load.h"

enum {
    COLLIDERS = 100000,
    CONNECTIONS = 50,
    LONG_SCRIPT = 4 * COLLIDERS,
    SEARCH_SCRIPT = 400 * MAX_DEPTH,
    CHECKED_SEARCHES = 200, /* against every collider */
};

/* Redis gets the colliders' centres, laid out by the equator at 10 m a unit. It keeps a position to
 * within 0.6 m. Each radius is the one that finds ten. */
static const double METRES = 10, DEGREES = 10 / 111226.3, REDIS_ERROR = 0.2;
static const double SEARCH_RADIUS = 17.8, OVERLAP_RADIUS = 16;

typedef struct rivals {
    const options *run;
    scene world;
    server daemon, base_daemon, redis;
    script ours, base, theirs;
    probe *probes;
    size_t count;
} rivals;

static void expect(const script *play, size_t index, bool right) {
    if (!right) {
        const size_t *starts = &play->requests.starts[index];
        die("%.*s was answered wrongly: %.100s", (int)(starts[1] - starts[0]),
            play->requests.bytes + starts[0], script_reply(play, index));
    }
}

static void begin_case(rivals *both, task job, size_t count) {
    both->count = count;
    both->probes = allocate(count, sizeof(probe));
    for (size_t i = 0; i < count; i++) {
        both->probes[i] = scene_probe(&both->world, job);
    }
    script_open(&both->ours, &both->daemon, count);
    script_open(&both->theirs, &both->redis, count);
}

static void record_case(rivals *both) {
    script_record(&both->ours);
    script_record(&both->theirs);
    if (both->run->base) {
        script_record_again(&both->base, &both->ours, &both->base_daemon);
    }
}

static void end_case(rivals *both) {
    script_free(&both->ours);
    script_free(&both->base);
    script_free(&both->theirs);
    free(both->probes);
}

static void print_side(const load_costs *costs) {
    printf(" %.0fk/s, %s, %.0f%% |", 1e-3 / series_median(&costs->wall),
           time_cell(series_median(&costs->server_cpu)).text,
           100 * series_ratio(&costs->server_cpu, &costs->wall));
}

static void race(rivals *both, const char *label, size_t depth, double goal) {
    load_costs ours = {0}, base = {0}, theirs = {0};
    double seconds = both->run->quick ? 0.15 : 0.25;
    for (int round = 0; round < both->run->rounds; round++) {
        load_round(&both->ours, CONNECTIONS, depth, seconds, &ours);
        load_round(&both->theirs, CONNECTIONS, depth, seconds, &theirs);
        if (both->run->base) {
            load_round(&both->base, CONNECTIONS, depth, seconds, &base);
        }
    }
    printf("| %s | %zu |", label, depth);
    print_side(&ours);
    printf(" %s |", speedup_cell(&ours.server_cpu, &base.server_cpu).text);
    print_side(&theirs);
    double ratio = series_ratio(&theirs.wall, &ours.wall);
    printf(" %.2fx | %.2fx | %gx, %s |\n", series_ratio(&theirs.server_cpu, &ours.server_cpu),
           ratio, goal, goal_mark(ratio >= goal));
}

static void fill_redis(rivals *both) {
    script fill;
    script_open(&fill, &both->redis, 2 * both->world.count);
    for (size_t i = 0; i < both->world.count; i++) {
        const item *shape = &both->world.items[i];
        script_add_redis(&fill, "SET %s %03zu", shape->name, i % 1000);
        script_add_redis(&fill, "GEOADD w %.7f %.7f %s", shape->pose.x * DEGREES,
                         shape->pose.y * DEGREES, shape->name);
    }
    script_record(&fill);
    for (size_t i = 0; i < fill.replies.count; i++) {
        expect(&fill, i, script_reply_is(&fill, i, i % 2 ? ":1\r" : "+OK\r"));
    }
    script_free(&fill);
}

static void add_point_in(script *play, const probe *question) {
    emit(script_add(play), "{\"op\":\"point-in\",\"name\":\"%s\",\"point\":[%.3f,%.3f]}\n",
         question->name, question->from.x, question->from.y);
}

static void check_point_in(const script *play, size_t index, const scene *world,
                           const probe *question) {
    bool inside = item_distance(&world->items[question->index], question->from) == 0;
    const char *reply = inside ? CONSTANT_REPLY : "{\"ok\":true,\"inside\":false}\n";
    expect(play, index, script_reply_is(play, index, reply));
}

/* The number in a Redis bulk string. */
static double bulk_number(const char *reply) {
    return *reply == '$' ? strtod(reply + strcspn(reply, "\n"), NULL) : NAN;
}

static void race_point_in(rivals *both) {
    begin_case(both, TASK_POINT, LONG_SCRIPT);
    for (size_t i = 0; i < both->count; i++) {
        add_point_in(&both->ours, &both->probes[i]);
        script_add_redis(&both->theirs, "GET %s", both->probes[i].name);
    }
    record_case(both);
    for (size_t i = 0; i < both->count; i++) {
        check_point_in(&both->ours, i, &both->world, &both->probes[i]);
        expect(&both->theirs, i,
               bulk_number(script_reply(&both->theirs, i)) == both->probes[i].index % 1000);
    }
    race(both, "`point-in`, GET", 1, 1);
    race(both, "`point-in`, GET", 16, 1.4);
    race(both, "`point-in`, GET", 128, 2);
    end_case(both);
}

static void race_pair_collide(rivals *both) {
    begin_case(both, TASK_TOUCH, LONG_SCRIPT);
    for (size_t i = 0; i < both->count; i++) {
        const item *pair = &both->world.items[both->probes[i].index];
        emit(script_add(&both->ours), "{\"op\":\"pair-collide\",\"a\":\"%s\",\"b\":\"%s\"}\n",
             pair[0].name, pair[1].name);
        script_add_redis(&both->theirs, "GEODIST w %s %s", pair[0].name, pair[1].name);
    }
    record_case(both);
    engine_state *judge = chipmunk_engine.build(&both->world, false);
    for (size_t i = 0; i < both->count; i++) {
        const item *pair = &both->world.items[both->probes[i].index];
        bool collide = chipmunk_engine.tasks[TASK_TOUCH](judge, &both->probes[i], false) > 0;
        const char *reply =
            collide ? "{\"ok\":true,\"collide\":true}" : "{\"ok\":true,\"collide\":false}";
        expect(&both->ours, i, script_reply_is(&both->ours, i, reply));
        double apart = hypot(pair[0].pose.x - pair[1].pose.x, pair[0].pose.y - pair[1].pose.y);
        expect(&both->theirs, i,
               fabs(bulk_number(script_reply(&both->theirs, i)) / METRES - apart) < REDIS_ERROR);
    }
    chipmunk_engine.destroy(judge);
    race(both, "`pair-collide`, GEODIST", 128, 2);
    end_case(both);
}

/* Names, and nothing else in either kind of reply, begin with "c". */
static size_t count_names(const script *play, size_t index) {
    size_t count = 0;
    for (const char *c = script_reply(play, index); c < script_reply(play, index + 1); c++) {
        count += *c == 'c';
    }
    return count;
}

static void check_search(const rivals *both, size_t index) {
    cld_vec center = both->probes[index].from;
    size_t touching = 0, surely_near = 0, maybe_near = 0;
    for (const item *shape = both->world.items; shape < both->world.items + COLLIDERS; shape++) {
        if (fabs(shape->pose.x - center.x) < 2 * SEARCH_RADIUS) {
            double apart = hypot(shape->pose.x - center.x, shape->pose.y - center.y);
            touching += item_distance(shape, center) <= OVERLAP_RADIUS;
            surely_near += apart < SEARCH_RADIUS - REDIS_ERROR;
            maybe_near += apart < SEARCH_RADIUS + REDIS_ERROR;
        }
    }
    size_t near = count_names(&both->theirs, index);
    expect(&both->ours, index, count_names(&both->ours, index) == touching);
    expect(&both->theirs, index, surely_near <= near && near <= maybe_near);
}

static void race_overlap(rivals *both) {
    begin_case(both, TASK_REGION, SEARCH_SCRIPT);
    for (size_t i = 0; i < both->count; i++) {
        cld_vec center = both->probes[i].from;
        emit(script_add(&both->ours),
             "{\"op\":\"overlap\",\"shape\":{\"type\":\"circle\",\"x\":%.3f,\"y\":%.3f,"
             "\"radius\":%g}}\n",
             center.x, center.y, OVERLAP_RADIUS);
        script_add_redis(&both->theirs, "GEOSEARCH w FROMLONLAT %.7f %.7f BYRADIUS %g m",
                         center.x * DEGREES, center.y * DEGREES, SEARCH_RADIUS * METRES);
    }
    record_case(both);
    double ours = 0, theirs = 0;
    for (size_t i = 0; i < both->count; i++) {
        expect(&both->ours, i, script_reply_is(&both->ours, i, "{\"ok\":true,\"hits\":["));
        expect(&both->theirs, i, script_reply_is(&both->theirs, i, "*"));
        ours += (double)count_names(&both->ours, i) / SEARCH_SCRIPT;
        theirs += (double)count_names(&both->theirs, i) / SEARCH_SCRIPT;
        if (i < CHECKED_SEARCHES) {
            check_search(both, i);
        }
    }
    char *label = text_of("`overlap` (%.1f hits), GEOSEARCH (%.1f)", ours, theirs);
    race(both, label, 128, 6);
    free(label);
    end_case(both);
}

static void race_move(rivals *both) {
    begin_case(both, TASK_JUMP, LONG_SCRIPT);
    for (size_t i = 0; i < both->count; i++) {
        /* Each name comes four times, in a scattered order, so that no move is ever a repeat. */
        const char *name = both->world.items[i * 61803 % COLLIDERS].name;
        cld_vec to = both->probes[i].to;
        emit(script_add(&both->ours), "{\"op\":\"move\",\"name\":\"%s\",\"x\":%.3f,\"y\":%.3f}\n",
             name, to.x, to.y);
        script_add_redis(&both->theirs, "GEOADD w %.7f %.7f %s", to.x * DEGREES, to.y * DEGREES,
                         name);
    }
    record_case(both);
    for (size_t i = 0; i < both->count; i++) {
        expect(&both->ours, i, script_reply_is(&both->ours, i, "{\"ok\":true}"));
        expect(&both->theirs, i, script_reply_is(&both->theirs, i, ":0\r"));
    }
    race(both, "`move`, GEOADD", 128, 4);
    end_case(both);
}

void bench_tcp(const options *run) {
    print_table("Over TCP beside Redis: 100k colliders, 50 connections",
                "requests | deep | collided: rate, CPU each, busy | vs base, by CPU | "
                "Redis: rate, CPU each, busy | vs Redis, by CPU | by rate | goal");
    rivals both = {.run = run, .daemon = start_collided(run, NULL), .redis = start_redis(run)};
    both.world = scene_make(COUPLES, COLLIDERS, run->seed);
    put_scene(&both.daemon, &both.world, "default");
    if (run->base) {
        both.base_daemon = start_collided(run->base, NULL);
        put_scene(&both.base_daemon, &both.world, "default");
    }
    fill_redis(&both);
    race_point_in(&both);
    race_pair_collide(&both);
    race_overlap(&both);
    race_move(&both);
    stop_server(&both.daemon);
    if (run->base) {
        stop_server(&both.base_daemon);
    }
    stop_server(&both.redis);
    scene_free(&both.world);
}

void bench_round_trip(const options *run) {
    print_table("Round trip on one connection",
                "request | collided | a libuv server that answers a constant | ratio | goal");
    server daemon = start_collided(run, NULL), constant = start_constant(run);
    scene world = scene_make(COUPLES, COLLIDERS, run->seed);
    put_scene(&daemon, &world, "default");
    script ours, theirs;
    script_open(&ours, &daemon, LONG_SCRIPT);
    script_open(&theirs, &constant, 1);
    probe *probes = allocate(LONG_SCRIPT, sizeof *probes);
    for (size_t i = 0; i < LONG_SCRIPT; i++) {
        probes[i] = scene_probe(&world, TASK_POINT);
        add_point_in(&ours, &probes[i]);
    }
    add_point_in(&theirs, probes);
    script_record(&ours);
    script_record(&theirs);
    for (size_t i = 0; i < LONG_SCRIPT; i++) {
        check_point_in(&ours, i, &world, &probes[i]);
    }
    load_costs real = {0}, least = {0};
    for (int round = 0; round < run->rounds; round++) {
        load_round(&ours, 1, 1, 0.3, &real);
        load_round(&theirs, 1, 1, 0.3, &least);
    }
    double ratio = series_ratio(&real.wall, &least.wall);
    printf("| `point-in` among 100k | %s | %s | %.2fx | 1.3x at most, %s |\n",
           time_cell(series_median(&real.wall)).text, time_cell(series_median(&least.wall)).text,
           ratio, goal_mark(ratio <= 1.3));
    free(probes);
    script_free(&ours);
    script_free(&theirs);
    stop_server(&daemon);
    stop_server(&constant);
    scene_free(&world);
}
