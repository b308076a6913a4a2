/* Short ways to make bodies and ask about them. A call that fails fails the test. */
#ifndef TESTS_GEOMETRY_SHAPES_H
#define TESTS_GEOMETRY_SHAPES_H

#include "tests/support/macros.h"
#include "tests/support/suite.h"

#include <collide/hull.h>
#include <collide/query.h>
#include <math.h>

/* A list of points and its length, as two arguments. */
#define POINTS(...) (cld_vec[]){__VA_ARGS__}, COUNT(((cld_vec[]){__VA_ARGS__}))
#define PARTS(...) (cld_part[]){__VA_ARGS__}, COUNT(((cld_part[]){__VA_ARGS__}))
#define ROWS(...) (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__}))

#define ASSERT_NEAR(value, expected) ck_assert_double_eq_tol(value, expected, 1e-9)
#define ASSERT_VEC(vec, expected_x, expected_y)                                                    \
    do {                                                                                           \
        ASSERT_NEAR((vec).x, expected_x);                                                          \
        ASSERT_NEAR((vec).y, expected_y);                                                          \
    } while (0)

/* Shapes made here last until release_shapes. */
cld_shape *make_shape(cld_shape_def def);
void release_shapes(void);

cld_shape *dot(void);
cld_shape *circle(double radius);
cld_shape *rect(double width, double height);
cld_shape *box(double width, double height);
cld_shape *capsule(cld_vec a, cld_vec b, double radius);
cld_shape *polyline(const cld_vec *points, size_t count);
cld_shape *polygon(const cld_vec *points, size_t count);
cld_shape *hull(const cld_vec *points, size_t count);
/* `#` is solid. */
cld_shape *mask(double cell, const char *const *rows, size_t count);
cld_shape *compound(const cld_part *parts, size_t count);
/* A square from 0 to 10 with a hole from 2 to 8. */
cld_shape *room(void);
/* A polygon around the origin whose radius swings by `wobble` seven times. */
cld_shape *wheel(size_t count, double radius, double wobble);
/* A compound of unit squares from the origin. */
cld_shape *tiles(size_t columns, size_t rows);

cld_body at(const cld_shape *shape, double x, double y);
cld_body turned(const cld_shape *shape, double x, double y, double angle);
cld_body fitted(cld_body body, cld_fit fit);
cld_body moved(cld_body body, cld_vec by, double share);

bool holds(cld_body body, double x, double y);
/* Asks both ways round, and fails unless they agree. */
bool within(cld_body a, cld_body b, double margin);
cld_gap gap_of(cld_body a, cld_body b);
cld_contact contact_of(cld_body a, cld_body b);
cld_impact ray(cld_body body, cld_vec from, cld_vec to);
cld_impact sweep(cld_body mover, cld_vec by, cld_body body);
bool hides(cld_body body, cld_vec from, cld_vec to);

#endif
