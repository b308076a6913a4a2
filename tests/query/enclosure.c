#include "tests/query/enclosure.h"

cld_vec in_frame(cld_pose frame, cld_vec point) {
    double c = cos(frame.angle), s = sin(frame.angle);
    return (cld_vec){frame.x + (c * point.x - s * point.y), frame.y + (s * point.x + c * point.y)};
}

static cld_pose compose(cld_pose frame, cld_pose offset) {
    cld_vec at = in_frame(frame, (cld_vec){offset.x, offset.y});
    return (cld_pose){at.x, at.y, frame.angle + offset.angle};
}

static size_t lay_tiles(double tile, cld_part *parts) {
    size_t count = 0;
    for (int row = -1; row <= SIDE_TILES; row++) {
        for (int column = -1; column <= SIDE_TILES; column++) {
            if (row < 0 || column < 0 || row == SIDE_TILES || column == SIDE_TILES) {
                parts[count++] = (cld_part){rect(tile, tile), {column * tile, row * tile, 0}};
            }
        }
    }
    return count;
}

/* The start of that tile's length of the inner face, going counter-clockwise. */
static cld_pose on_rim(double tile, int index) {
    int side = index / SIDE_TILES % 4;
    double far = SIDE_TILES * tile, step = (index % SIDE_TILES) * tile;
    const cld_vec starts[] = {{step, 0}, {far, step}, {far - step, far}, {0, far - step}};
    return (cld_pose){starts[side].x, starts[side].y, side * M_PI / 2};
}

static size_t lay_segments(double tile, cld_part *parts) {
    for (int i = 0; i < 4 * SIDE_TILES; i++) {
        parts[i] = (cld_part){segment((cld_vec){0, 0}, (cld_vec){tile, 0}), on_rim(tile, i)};
    }
    return (size_t)4 * SIDE_TILES;
}

static cld_part single_shape(wall_kind kind, double tile) {
    enum { WIDTH = SIDE_TILES + 2 };
    double far = SIDE_TILES * tile;
    if (kind == POLYGON_WITH_HOLE) {
        const cld_vec rings[] = {{-tile, -tile},
                                 {far + tile, -tile},
                                 {far + tile, far + tile},
                                 {-tile, far + tile},
                                 {0, 0},
                                 {far, 0},
                                 {far, far},
                                 {0, far}};
        return (cld_part){shape_of((cld_shape_def){.type = CLD_POLYGON,
                                                   .points = rings,
                                                   .point_count = COUNT(rings),
                                                   .ring_sizes = (const size_t[]){4, 4},
                                                   .ring_count = 2})};
    }
    if (kind == ONE_POLYLINE) {
        cld_vec points[4 * SIDE_TILES + 1];
        for (size_t i = 0; i < COUNT(points); i++) {
            points[i] = (cld_vec){on_rim(tile, (int)i).x, on_rim(tile, (int)i).y};
        }
        return (cld_part){shape_of(
            (cld_shape_def){.type = CLD_POLYLINE, .points = points, .point_count = COUNT(points)})};
    }
    uint8_t bits[(WIDTH * WIDTH + 7) / 8] = {0};
    for (int i = 0; i < WIDTH * WIDTH; i++) {
        bool rim = i / WIDTH % (WIDTH - 1) == 0 || i % WIDTH % (WIDTH - 1) == 0;
        bits[i / 8] |= (uint8_t)(rim << i % 8);
    }
    return (cld_part){
        shape_of((cld_shape_def){.type = CLD_MASK, .cell = tile, .grid = {bits, WIDTH, WIDTH}}),
        {-tile, -tile, 0}};
}

enclosure build_enclosure(cld_world *world, wall_kind kind, double tile, cld_pose frame) {
    bool segments = kind == SEPARATE_SEGMENTS || kind == COMPOUND_OF_SEGMENTS;
    enclosure wall = {kind, tile, segments || kind == ONE_POLYLINE ? 0 : tile, 1};
    cld_part parts[RIM_TILES];
    if (kind >= ONE_POLYLINE) {
        parts[0] = single_shape(kind, tile);
    } else {
        wall.count = segments ? lay_segments(tile, parts) : lay_tiles(tile, parts);
    }
    if (kind == COMPOUND_OF_TILES || kind == COMPOUND_OF_SEGMENTS) {
        cld_shape *whole = shape_of(
            (cld_shape_def){.type = CLD_COMPOUND, .parts = parts, .part_count = wall.count});
        for (; wall.count > 0; wall.count--) {
            cld_shape_release(parts[wall.count - 1].shape);
        }
        parts[wall.count++] = (cld_part){whole};
    }
    for (size_t i = 0; i < wall.count; i++) {
        wall.names[i] = numbered("wall-", i);
        wall.offsets[i] = parts[i].pose;
        put_collider(world, (cld_collider){.name = wall.names[i].text,
                                           .shape = parts[i].shape,
                                           .pose = compose(frame, parts[i].pose),
                                           .tags = NAMES("wall")});
    }
    return wall;
}

void move_enclosure(cld_world *world, const enclosure *wall, cld_pose frame) {
    for (size_t i = 0; i < wall->count; i++) {
        MUST(cld_world_move(world, wall->names[i].text, compose(frame, wall->offsets[i])));
    }
}

joint random_joint(const enclosure *wall, cld_pose frame, rng *random) {
    cld_pose rim = compose(frame, on_rim(wall->tile, rng_int(random, 0, 4 * SIDE_TILES - 1)));
    double angle = rim.angle - M_PI / 2;
    cld_vec outwards = {cos(angle), sin(angle)};
    return (joint){{rim.x, rim.y},
                   frame.angle == 0 ? (cld_vec){round(outwards.x), round(outwards.y)} : outwards};
}

static double nudge(double value, rng *random) {
    double step = ldexp(fabs(value), rng_int(random, 0, 2) > 0 ? -53 : rng_int(random, -53, -34));
    return value + rng_int(random, -2, 2) * step;
}

cld_vec nudged(cld_vec point, rng *random) {
    point.x = nudge(point.x, random);
    return (cld_vec){point.x, nudge(point.y, random)};
}

cld_pose random_frame(rng *random) {
    static const cld_vec places[] = {{0, 0}, {4.1, -7.3}, {1000.1, 3000.7}, {-2e5, 1e5}};
    cld_vec at = places[rng_int(random, 0, COUNT(places) - 1)];
    return (cld_pose){at.x, at.y, rng_int(random, 0, 1) ? rng_real(random, -3, 3) : 0};
}

double random_tile(rng *random) {
    static const double sizes[] = {0.1, 0.3, 0.7, 1, 16};
    return sizes[rng_int(random, 0, COUNT(sizes) - 1)];
}
