/* Random bodies on a small lattice, so that they touch, line up and all but touch very often. */
#ifndef TESTS_GEOMETRY_SCENE_H
#define TESTS_GEOMETRY_SCENE_H

#include "tests/geometry/oracle.h"
#include "tests/support/random.h"

typedef struct scene {
    rng random;
    double unit;    /* the lattice's step */
    cld_vec origin; /* where it lies */
    double angle;   /* how it is turned */
    double error;   /* what rounded answers may be off by */
} scene;

typedef void scene_check(scene *stage, int seed);

/* Runs a check with each seed. Where `wild`, scenes reach the ends of the number range. The
 * environment's COLLIDE_ROUNDS multiplies the count, and COLLIDE_SEED picks out one seed. */
void for_scenes(int count, bool wild, scene_check *check);

cld_vec scene_point(scene *stage);
/* A lattice step or several, turned as the scene is. */
cld_vec scene_motion(scene *stage);
cld_shape *scene_shape(scene *stage, cld_shape_type type);
cld_body scene_place(scene *stage, const cld_shape *shape);
/* Of any type, with a fit that `result` models exactly. */
cld_body scene_body(scene *stage, model *result);
/* The value, or a double next to it. */
double scene_nudge(scene *stage, double value);
/* A vertex, a point on an edge, or a lattice point; sometimes nudged. */
cld_vec scene_point_near(scene *stage, const model *source);

#endif
