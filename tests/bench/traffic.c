#include "tests/bench/traffic.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TICK_DIGITS = 7, WALLS = 2000, CAVE_SIDE = 256, TILE = 16, TICKS_A_HEADING = 40 };
static const double RUN_SPEED = 0.15 * TILE, SIGHT = 40 * TILE;

static void mark_tick(frame *made, FILE *out, int line, int ago) {
    made->tick_offsets[line] = ftell(out);
    made->ticks_ago[line] = ago;
    emit(out, "%d", FIRST_TICK);
}

void frame_set_tick(frame *next, int tick) {
    for (int line = 0; line <= SHOTS; line++) {
        int number = tick - next->ticks_ago[line];
        for (int digit = TICK_DIGITS - 1; digit >= 0; digit--, number /= 10) {
            next->text[next->tick_offsets[line] + digit] = (char)('0' + number % 10);
        }
    }
}

void put_players(const server *daemon, const char *world, const char *parts,
                 const cld_vec places[PLAYERS]) {
    collide_append(daemon->control, "{'op':'put','world':%s,'colliders':{", world);
    for (int player = 0; player < PLAYERS; player++) {
        collide_append(daemon->control, player ? ",'p%d':{'x':%g,'y':%g," : "'p%d':{'x':%g,'y':%g,",
                       player, places[player].x, places[player].y);
        collide_append(daemon->control, "'type':'compound','tags':['player'],'parts':");
        collide_append_json(daemon->control, parts, strlen(parts));
        collide_append(daemon->control, "}");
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

/* ---- Poses and shots ---- */

/* Players circle at about 0.15 units a tick, in pairs that are some 25 units apart. */
static cld_pose pose_of(int player, double tick) {
    rng random = {(uint64_t)player / 2};
    double x = rng_real(&random, -190, 190) + 25 * (player % 2), y = rng_real(&random, -190, 190);
    double angle = remainder(2 * M_PI * tick / FRAMES + player, 2 * M_PI);
    return (cld_pose){x + 6 * sin(angle), y - 6 * cos(angle), angle};
}

void shooter_places(int tick, cld_vec places[PLAYERS]) {
    for (int player = 0; player < PLAYERS; player++) {
        cld_pose pose = pose_of(player, tick);
        places[player] = (cld_vec){pose.x, pose.y};
    }
}

static void write_shooter_frame(frame *made, int number, rng *random) {
    FILE *out = open_memstream(&made->text, &made->length);
    emit(out, "{\"op\":\"tick\",\"tick\":");
    mark_tick(made, out, 0, 0);
    for (int player = 0; player < PLAYERS; player++) {
        cld_pose pose = pose_of(player, number);
        emit(out, "%s\"p%d\":[%.3f,%.3f,%.3f]", player ? "," : ",\"poses\":{", player, pose.x,
             pose.y, pose.angle);
    }
    emit(out, "}}\n");
    for (int line = 1; line <= SHOTS; line++) {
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
    shooter_places(number, made->places);
}

static server start_shooter(const options *run, frame frames[FRAMES]) {
    rng random = {run->seed};
    for (int i = 0; i < FRAMES; i++) {
        write_shooter_frame(&frames[i], i, &random);
    }
    return start_level(run, WALLS);
}

const workload SHOOTER = {start_shooter,
                          "[{\"type\":\"box\",\"width\":0.6,\"height\":1.2,\"label\":\"body\"},"
                          "{\"type\":\"circle\",\"x\":0.3,\"radius\":0.25,\"label\":\"head\"}]",
                          1 + SHOTS, "\"valid\":true"};

/* ---- A whole game ---- */

static void write_slide(FILE *out, int number) {
    emit(out, "{\"op\":\"slide\",\"moves\":");
    for (int player = 0; player < PLAYERS; player++) {
        rng random = {(uint64_t)(player * FRAMES + (number + player) / TICKS_A_HEADING)};
        double heading = rng_real(&random, -M_PI, M_PI);
        emit(out, "%c\"p%d\":[%.3f,%.3f]", player ? ',' : '{', player, RUN_SPEED * cos(heading),
             RUN_SPEED * sin(heading));
    }
    emit(out, "}}\n");
}

/* Slides the players of a spare world through the loop, to learn where they will shoot from. */
static void find_places(const server *daemon, frame frames[FRAMES]) {
    must_succeed(
        collide_call(daemon->control, "{'op':'world-create','world':'spare','base':'default'}"));
    must_succeed(collide_call(daemon->control, "{'op':'use','world':'spare'}"));
    put_players(daemon, "spare", WHOLE_GAME.player, frames[0].places);
    for (int number = 1; number < FRAMES; number++) {
        char *line = NULL;
        size_t length = 0;
        FILE *out = open_memstream(&line, &length);
        write_slide(out, number);
        must(fclose(out) == 0 && collide_send_json(daemon->control, line, length - 1), "slide");
        collide_value *reply = collide_receive(daemon->control);
        for (int player = 0; player < PLAYERS; player++) {
            char *name = text_of("p%d", player);
            const collide_value *to =
                collide_get(collide_get(collide_get(reply, "moves"), name), "to");
            frames[number].places[player] =
                (cld_vec){collide_number(collide_at(to, 0)), collide_number(collide_at(to, 1))};
            free(name);
        }
        must_succeed(reply);
        free(line);
    }
    must_succeed(collide_call(daemon->control, "{'op':'use','world':'default'}"));
}

/* The loop begins by teleporting everyone back to where they started. */
static void write_respawn(FILE *out, const cld_vec places[PLAYERS]) {
    for (int player = 0; player < PLAYERS; player++) {
        emit(out, "%s\"p%d\":[%.17g,%.17g]", player ? "," : ",\"poses\":{", player,
             places[player].x, places[player].y);
    }
    for (int player = 0; player < PLAYERS; player++) {
        emit(out, "%s\"p%d\"", player ? "," : "},\"teleports\":[", player);
    }
    emit(out, "]");
}

static int nearest_other(const cld_vec places[PLAYERS], int player) {
    int nearest = 0;
    double least = INFINITY;
    for (int other = 0; other < PLAYERS; other++) {
        double apart =
            hypot(places[other].x - places[player].x, places[other].y - places[player].y);
        if (other != player && apart < least) {
            least = apart;
            nearest = other;
        }
    }
    return nearest;
}

static void write_game_frame(frame frames[FRAMES], int number, rng *random) {
    frame *made = &frames[number];
    FILE *out = open_memstream(&made->text, &made->length);
    write_slide(out, number);
    emit(out, "{\"op\":\"tick\",\"tick\":");
    mark_tick(made, out, 0, 0);
    if (number == 0) {
        write_respawn(out, made->places);
    }
    emit(out, "}\n");
    for (int shot = 1; shot <= SHOTS; shot++) {
        int shooter = rng_int(random, 0, PLAYERS - 1), ago = rng_int(random, 2, 12);
        const cld_vec *then = frames[(number + FRAMES - ago) % FRAMES].places;
        cld_vec from = made->places[shooter], aim = then[nearest_other(then, shooter)];
        double heading = atan2(aim.y - from.y, aim.x - from.x) + rng_real(random, -0.05, 0.05);
        emit(out, "{\"op\":\"shoot\",\"at\":");
        mark_tick(made, out, shot, ago);
        emit(out,
             ".5,\"shooter\":\"p%d\",\"from\":[%.3f,%.3f],\"to\":[%.3f,%.3f],\"reach\":%d,\"max_"
             "rewind\":15}\n",
             shooter, from.x, from.y, from.x + SIGHT * cos(heading), from.y + SIGHT * sin(heading),
             TILE);
    }
    emit(out, "{\"op\":\"visible\",\"targets\":[\"player\"],\"within\":%g,\"viewers\":", SIGHT);
    for (int player = 0; player < PLAYERS; player++) {
        emit(out, "%c\"p%d\"", player ? ',' : '[', player);
    }
    emit(out, "]}\n");
    must(fclose(out) == 0, "frame");
    made->hits = -1;
}

static server start_whole_game(const options *run, frame frames[FRAMES]) {
    char *folder = text_of("%s/game", run->folder), *map = text_of("%s/default.tmj", folder);
    must(mkdir(folder, 0700) == 0 || errno == EEXIST, folder);
    write_map(map, CAVE_SIDE, CAVES, run->seed);
    server daemon = start_collided(run, folder);
    scene caves = scene_make(TILES, CAVE_SIDE, run->seed);
    for (int player = 0; player < PLAYERS; player++) {
        cld_vec place = scene_place(&caves);
        frames[0].places[player] = (cld_vec){place.x * TILE, place.y * TILE};
    }
    find_places(&daemon, frames);
    for (int i = 0; i < FRAMES; i++) {
        write_game_frame(frames, i, &caves.random);
    }
    scene_free(&caves);
    free(map);
    free(folder);
    return daemon;
}

const workload WHOLE_GAME = {
    start_whole_game,
    "[{\"type\":\"box\",\"y\":4,\"width\":12,\"height\":20,\"label\":\"body\"},"
    "{\"type\":\"circle\",\"y\":-10,\"radius\":4,\"label\":\"head\"}]",
    3 + SHOTS, "{\"name\":\"p"};
