/* The geometry of the protocol again, by brute force in GMP's rationals. It shares no code with the
 * library, and reads only a body's definition, pose, cosine and sine. */
#ifndef TESTS_GEOMETRY_ORACLE_H
#define TESTS_GEOMETRY_ORACLE_H

#include "tests/geometry/shapes.h"

enum { MODEL_EDGES = 4096, MODEL_REGIONS = 1024 };

typedef struct model_edge {
    cld_vec a, b;
    double radius;
} model_edge;

/* Edges that are filled even-odd. */
typedef struct model_region {
    size_t first, end;
} model_region;

/* A body as posed edges. Every vertex begins some edge. */
typedef struct model {
    model_edge edges[MODEL_EDGES];
    size_t edge_count;
    model_region regions[MODEL_REGIONS];
    size_t region_count;
    bool round;
} model;

/* False for the fits that are rounded outwards: a circle, and the hull of a round compound. */
bool model_of(model *result, cld_body body);
void model_of_segment(model *result, cld_vec a, cld_vec b, double radius);

bool oracle_within(const model *a, const model *b, double margin);
/* Rounded. */
double oracle_distance(const model *a, const model *b);

size_t oracle_hull(const cld_vec *points, size_t count, cld_vec *vertices);
size_t oracle_model_hull(const model *source, cld_vec *vertices);
bool oracle_circle_holds(cld_circle outer, cld_vec center, double radius);

#endif
