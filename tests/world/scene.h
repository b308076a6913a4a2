/* Short ways to build worlds and to read answers. Each fails the test if the library refuses. */
#ifndef TESTS_WORLD_SCENE_H
#define TESTS_WORLD_SCENE_H

#include "tests/support/allocator.h"
#include "tests/support/macros.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include <collide/collide.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAMES(...)                                                                                 \
    ((cld_names){(const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__}))})
#define POSES(...)                                                                                 \
    .poses = (cld_placement[]){__VA_ARGS__}, .pose_count = COUNT(((cld_placement[]){__VA_ARGS__}))
#define AT(name, ...) ((cld_placement){name, {__VA_ARGS__}, false})

typedef struct label {
    char text[32];
} label;

label numbered(const char *prefix, size_t number);

cld_shape *shape_of(cld_shape_def def);
cld_shape *circle(double radius);
cld_shape *rect(double width, double height);
cld_shape *box(double width, double height);
cld_shape *segment(cld_vec from, cld_vec to);

cld_world *new_world(cld_world *base, uint32_t history, test_allocator *memory);

/* These take over the caller's reference to the shape. */
void put_collider(cld_world *world, cld_collider collider);
void put(cld_world *world, const char *name, cld_shape *shape, double x, double y);
void put_sensor(cld_world *world, const char *name, cld_shape *shape, double x, double y);

/* Unit squares named "tile-N", scattered over a square with a side of 4 sqrt(count). */
void put_level(cld_world *world, size_t count, cld_vec corner);

/* The events, as "enter zone player, exit ...". The text lasts until the next call. */
const char *tick(cld_world *world, cld_tick request);

/* Frees the hits, and gives their names with spaces between. It lasts until the next call. */
const char *names_of(cld_hits *hits);
/* The names of what holds the point. */
const char *names_at(cld_view view, double x, double y);

cld_view view_at(const cld_world *world, double at);
cld_pose pose_of(cld_view view, const char *name);

#endif
