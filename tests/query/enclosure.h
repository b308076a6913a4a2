/* A closed square wall, built in the ways that levels are, with the joints where it could leak. */
#ifndef TESTS_QUERY_ENCLOSURE_H
#define TESTS_QUERY_ENCLOSURE_H

#include "tests/world/scene.h"

typedef enum wall_kind {
    SEPARATE_TILES,
    SEPARATE_SEGMENTS,
    /* These are one collider each, so they stay closed as they turn. */
    COMPOUND_OF_TILES,
    COMPOUND_OF_SEGMENTS,
    ONE_POLYLINE,
    POLYGON_WITH_HOLE,
    ONE_MASK,
    WALL_KINDS
} wall_kind;

enum { SIDE_TILES = 8, RIM_TILES = 4 * SIDE_TILES + 4 };

/* In its own frame, the inside spans from 0 to SIDE_TILES * `tile` on both axes. */
typedef struct enclosure {
    wall_kind kind;
    double tile, thickness;
    size_t count;
    label names[RIM_TILES];
    cld_pose offsets[RIM_TILES]; /* of each collider */
} enclosure;

cld_vec in_frame(cld_pose frame, cld_vec point);

enclosure build_enclosure(cld_world *world, wall_kind kind, double tile, cld_pose frame);
void move_enclosure(cld_world *world, const enclosure *wall, cld_pose frame);

/* A place on the inner face where two pieces meet, and the direction out through it. */
typedef struct joint {
    cld_vec point, outwards;
} joint;

joint random_joint(const enclosure *wall, cld_pose frame, rng *random);

/* Moves each coordinate by a few units in the last place, or by up to a few skins. */
cld_vec nudged(cld_vec point, rng *random);

/* A frame near the origin or far from it, turned or not. */
cld_pose random_frame(rng *random);
double random_tile(rng *random);

static inline cld_vec along(cld_vec from, cld_vec direction, double distance) {
    return (cld_vec){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline cld_vec random_direction(rng *random) {
    double angle = rng_real(random, -M_PI, M_PI);
    return (cld_vec){cos(angle), sin(angle)};
}

#endif
