#include "tests/bench/traffic.h"

#include <math.h>

enum { PLAYERS = 64, TICK_DIGITS = 7 };

/* Players circle at about 0.15 units a tick, in pairs that are some 25 units apart. */
static cld_pose pose_of(int player, double tick) {
    rng random = {(uint64_t)player / 2};
    double x = rng_real(&random, -190, 190) + 25 * (player % 2), y = rng_real(&random, -190, 190);
    double angle = remainder(2 * M_PI * tick / FRAMES + player, 2 * M_PI);
    return (cld_pose){x + 6 * sin(angle), y - 6 * cos(angle), angle};
}

static void mark_tick(frame *made, FILE *out, int line, int ago) {
    made->tick_offsets[line] = ftell(out);
    made->ticks_ago[line] = ago;
    emit(out, "%d", FIRST_TICK);
}

void frame_make(frame *made, int number, rng *random) {
    FILE *out = open_memstream(&made->text, &made->length);
    emit(out, "{\"op\":\"tick\",\"tick\":");
    mark_tick(made, out, 0, 0);
    for (int player = 0; player < PLAYERS; player++) {
        cld_pose pose = pose_of(player, number);
        emit(out, "%s\"p%d\":[%.3f,%.3f,%.3f]", player ? "," : ",\"poses\":{", player, pose.x,
             pose.y, pose.angle);
    }
    emit(out, "}}\n");
    for (int line = 1; line < LINES; line++) {
        int shooter = rng_int(random, 0, PLAYERS - 1), ago = rng_int(random, 2, 12);
        double fraction = rng_int(random, 1, 7) / 8.0;
        cld_pose from = pose_of(shooter, number),
                 aim = pose_of(shooter ^ 1, number - ago + fraction);
        emit(out, "{\"op\":\"validate-hit\",\"at\":");
        mark_tick(made, out, line, ago);
        emit(out,
             ".%.0f,\"shooter\":\"p%d\",\"target\":\"p%d\",\"from\":[%.3f,%.3f],\"to\":[%.3f,%.3f],"
             "\"reach\":1,\"range\":100,\"max_rewind\":15}\n",
             fraction * 1000, shooter, shooter ^ 1, from.x, from.y, 2 * aim.x - from.x,
             2 * aim.y - from.y + rng_real(random, -1.5, 1.5));
    }
    must(fclose(out) == 0, "frame");
    made->hits = -1;
}

void frame_set_tick(frame *next, int tick) {
    for (int line = 0; line < LINES; line++) {
        int number = tick - next->ticks_ago[line];
        for (int digit = TICK_DIGITS - 1; digit >= 0; digit--, number /= 10) {
            next->text[next->tick_offsets[line] + digit] = (char)('0' + number % 10);
        }
    }
}

void put_players(const server *daemon, const char *world) {
    collide_append(daemon->control, "{'op':'put','world':%s,'colliders':{", world);
    for (int player = 0; player < PLAYERS; player++) {
        cld_pose pose = pose_of(player, 0);
        collide_append(daemon->control, player ? ",'p%d':{'x':%g,'y':%g," : "'p%d':{'x':%g,'y':%g,",
                       player, pose.x, pose.y);
        collide_append(daemon->control, "'type':'compound','tags':['player'],'parts':["
                                        "{'type':'box','width':0.6,'height':1.2,'label':'body'},"
                                        "{'type':'circle','x':0.3,'radius':0.25,'label':'head'}]}");
    }
    must_succeed(collide_call(daemon->control, "}}"));
}

server start_level(const options *run, size_t size) {
    server daemon = start_collided(run, NULL);
    scene level = scene_make(UNIFORM, size, run->seed);
    put_scene(&daemon, &level, "default");
    scene_free(&level);
    return daemon;
}
