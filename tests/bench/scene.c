#include "tests/bench/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLUSTER_SIZE = 1000 };
static const double SPACING = 10, CLUSTER_SPREAD = 90, CLUSTER_ROOM = 4, STEP = 0.1;

static double three_decimals(double value) {
    return round(value * 1000) / 1000;
}

static cld_vec towards(cld_vec from, double angle, double distance) {
    return (cld_vec){three_decimals(from.x + distance * cos(angle)),
                     three_decimals(from.y + distance * sin(angle))};
}

static double any_angle(scene *world) {
    return three_decimals(rng_real(&world->random, -M_PI, M_PI));
}

static cld_vec anywhere(rng *random, double side) {
    double x = rng_real(random, -side / 2, side / 2);
    return (cld_vec){three_decimals(x), three_decimals(rng_real(random, -side / 2, side / 2))};
}

static size_t scene_pick(scene *world) {
    return rng_bits(&world->random) % world->count;
}

static cld_vec place_in_caves(scene *world) {
    for (;;) {
        int x = rng_int(&world->random, 2, (int)world->count - 3);
        int y = rng_int(&world->random, 2, (int)world->count - 3);
        if (!cave_is_solid(x, y) && !cave_is_solid(x, y - 1) &&
            (cave_is_solid(x, y + 1) || cave_is_solid(x - 1, y) || cave_is_solid(x + 1, y))) {
            return (cld_vec){three_decimals(x + rng_real(&world->random, 0.41, 0.59)),
                             three_decimals(y + rng_real(&world->random, -0.09, 0.09))};
        }
    }
}

cld_vec scene_place(scene *world) {
    if (world->kind == TILES) {
        return place_in_caves(world);
    }
    if (world->kind != CLUSTERED) {
        return anywhere(&world->random, world->side);
    }
    rng cluster = {scene_pick(world) / CLUSTER_SIZE};
    double normal = sqrt(-2 * log(1 - rng_real(&world->random, 0, 1)));
    return towards(anywhere(&cluster, world->side), any_angle(world), CLUSTER_SPREAD * normal);
}

static double choose_radius(scene *world) {
    if (world->kind != CLUSTERED) {
        return rng_real(&world->random, 1, 3);
    }
    int rarity = rng_int(&world->random, 1, 1000);
    return rng_real(&world->random, 1, 4) * (rarity == 1 ? 25 : rarity <= 100 ? 2 : 0.5);
}

static void make_item(scene *world, size_t index) {
    item *made = &world->items[index];
    (void)snprintf(made->name, sizeof made->name, "c%u", (unsigned)index);
    made->radius = choose_radius(world);
    double squash = rng_real(&world->random, 0.7, 1);
    for (int i = 0; i < CORNERS; i++) {
        double angle = (i + rng_real(&world->random, -0.25, 0.25)) * 2 * M_PI / CORNERS;
        made->corners[i] = (cld_vec){three_decimals(made->radius * cos(angle)),
                                     three_decimals(made->radius * sin(angle) * squash)};
    }
    cld_vec place = scene_place(world);
    if (world->kind == COUPLES && index % 2 == 1) {
        const item *other = made - 1;
        /* They touch at about 0.89 of the sum of their radii. */
        double apart = (made->radius + other->radius) * rng_real(&world->random, 0.59, 1.19);
        place = towards((cld_vec){other->pose.x, other->pose.y}, any_angle(world), apart);
    }
    made->pose = (cld_pose){place.x, place.y, any_angle(world)};
}

scene scene_make(layout kind, size_t count, uint64_t seed) {
    scene world = {.items = allocate(count, sizeof(item)),
                   .count = count,
                   .kind = kind,
                   .side = SPACING * sqrt((double)count) * (kind == CLUSTERED ? CLUSTER_ROOM : 1),
                   .random = {seed}};
    for (size_t i = 0; i < count && kind != TILES; i++) {
        make_item(&world, i);
    }
    return world;
}

void scene_free(scene *world) {
    free(world->items);
}

void item_step(item *shape) {
    cld_vec place = towards((cld_vec){shape->pose.x, shape->pose.y}, shape->pose.angle, STEP);
    shape->pose = (cld_pose){place.x, place.y, shape->pose.angle};
}

double item_distance(const item *shape, cld_vec point) {
    double c = cos(shape->pose.angle), s = sin(shape->pose.angle);
    double dx = point.x - shape->pose.x, dy = point.y - shape->pose.y;
    cld_vec local = {c * dx + s * dy, c * dy - s * dx};
    bool inside = true;
    double least = INFINITY;
    for (int i = 0; i < CORNERS; i++) {
        cld_vec a = shape->corners[i], b = shape->corners[(i + 1) % CORNERS];
        cld_vec edge = {b.x - a.x, b.y - a.y}, p = {local.x - a.x, local.y - a.y};
        inside &= edge.x * p.y >= edge.y * p.x;
        double t = (p.x * edge.x + p.y * edge.y) / (edge.x * edge.x + edge.y * edge.y);
        t = fmin(1, fmax(0, t));
        least = fmin(least, hypot(p.x - t * edge.x, p.y - t * edge.y));
    }
    return inside ? 0 : least;
}

void scene_write(const scene *world, size_t first, size_t count, FILE *out) {
    for (size_t i = first; i < first + count; i++) {
        const item *shape = &world->items[i];
        emit(out, "%c\"%s\":{\"type\":\"polygon\",\"x\":%.3f,\"y\":%.3f,\"angle\":%.3f,\"points\":",
             i == first ? '{' : ',', shape->name, shape->pose.x, shape->pose.y, shape->pose.angle);
        for (int k = 0; k < CORNERS; k++) {
            emit(out, "%c[%.3f,%.3f]", k ? ',' : '[', shape->corners[k].x, shape->corners[k].y);
        }
        emit(out, "]}");
    }
    emit(out, "}");
}

void probe_shorten(probe *question) {
    double heading = atan2(question->to.y - question->from.y, question->to.x - question->from.x);
    question->to = towards(question->from, heading, SHORT_CAST_LENGTH);
}

probe scene_probe(scene *world, task kind) {
    size_t index = scene_pick(world);
    index -= kind == TASK_TOUCH || kind == TASK_DEPTH ? index % 2 : 0;
    item *chosen = &world->items[index];
    cld_vec center = {chosen->pose.x, chosen->pose.y};
    probe made = {
        .index = (uint32_t)index, .from = scene_place(world), .angle = chosen->pose.angle};
    memcpy(made.name, chosen->name, NAME_SIZE);
    double heading = any_angle(world);
    made.to = towards(made.from, heading, RAY_LENGTH);
    if (kind == TASK_POINT) {
        made.from = towards(center, heading, chosen->radius * rng_real(&world->random, 0.5, 1.25));
    } else if (kind == TASK_SHOT) {
        made.from = towards(center, heading, 2 * SPACING);
        made.to = towards(center, heading, -2 * SPACING);
    } else if (task_moves(kind)) {
        if (kind == TASK_STEP) {
            item_step(chosen);
        } else {
            chosen->pose = (cld_pose){made.from.x, made.from.y, made.angle};
        }
        made.from = center;
        made.to = (cld_vec){chosen->pose.x, chosen->pose.y};
    }
    return made;
}

/* Tile 1 is a full cell, and tile 2 a slope. */
void write_map(const char *path, int side, terrain kind, uint64_t seed) {
    rng random = {seed};
    FILE *out = fopen(path, "w");
    emit(out,
         "{\"type\":\"map\",\"orientation\":\"orthogonal\",\"width\":%d,\"height\":%d,"
         "\"tilewidth\":16,\"tileheight\":16,\"tilesets\":[{\"firstgid\":1,\"name\":\"rock\","
         "\"tilewidth\":16,\"tileheight\":16,\"tilecount\":2,\"columns\":2,\"tiles\":[{\"id\":0,"
         "\"properties\":[{\"name\":\"solid\",\"type\":\"bool\",\"value\":true}]},{\"id\":1,"
         "\"objectgroup\":{\"type\":\"objectgroup\",\"objects\":[{\"id\":1,\"x\":0,\"y\":0,"
         "\"polygon\":[{\"x\":0,\"y\":16},{\"x\":16,\"y\":16},{\"x\":16,\"y\":0}]}]}}]}],"
         "\"layers\":[{\"type\":\"tilelayer\",\"id\":1,\"name\":\"ground\",\"width\":%d,"
         "\"height\":%d,\"data\":",
         side, side, side, side);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            int tile =
                kind == CAVES ? cave_is_solid(x, y) : rng_int(&random, 0, kind == SLOPES ? 2 : 1);
            emit(out, "%c%d", x || y ? ',' : '[', tile);
        }
    }
    emit(out, "]}]}\n");
    must(fclose(out) == 0, path);
}
