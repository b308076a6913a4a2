/* Shapes are immutable and reference-counted. They are closed sets, so touching is colliding. */
#ifndef COLLIDE_SHAPE_H
#define COLLIDE_SHAPE_H

#include <collide/base.h>

typedef struct cld_shape cld_shape;

typedef enum cld_shape_type {
    CLD_POINT,    /* the origin */
    CLD_CIRCLE,   /* `radius` about the origin */
    CLD_RECT,     /* from the origin to (`width`, `height`); either may be negative or 0 */
    CLD_BOX,      /* `width` by `height`, centred on the origin */
    CLD_CAPSULE,  /* all within `radius` of the segment between two `points` */
    CLD_POLYLINE, /* an open chain of two or more `points` */
    CLD_POLYGON,  /* rings of `points`, filled even-odd; every edge belongs to it */
    CLD_HULL,     /* the convex hull of one or more `points` */
    CLD_MASK,     /* the solid cells of `grid`, each a square of side `cell` */
    CLD_COMPOUND, /* the union of one or more `parts` */
} cld_shape_type;

/* One bit per cell, in row-major order with no padding: cell i = row * columns + column is bit i %
 * 8 of byte i / 8. */
typedef struct cld_grid {
    const uint8_t *bits;
    size_t columns, rows;
} cld_grid;

typedef struct cld_part {
    cld_shape *shape;  /* not a compound; any number of parts may share it */
    cld_pose pose;     /* inside the compound */
    const char *label; /* or NULL */
    const char *data;  /* any text, or NULL. A compound stores each distinct label and data once. */
    cld_vec one_way;   /* as in cld_collider, in the part's own frame; overrides the collider's */
} cld_part;

/* Fields that the type does not use are ignored. */
typedef struct cld_shape_def {
    cld_shape_type type;
    double width, height;
    double radius; /* 0 or more */
    double cell;   /* above 0; the whole grid stays within CLD_MAX_NUMBER */
    const cld_vec *points;
    size_t point_count;
    /* A polygon's `points` are its rings end to end, the outline first. With a `ring_count` of 0
     * they are one ring. No ring is empty. */
    const size_t *ring_sizes;
    size_t ring_count;
    cld_grid grid; /* at least one cell is solid */
    const cld_part *parts;
    size_t part_count;
} cld_shape_def;

/* Copies what `def` points to and retains its parts' shapes. The caller holds one reference. */
CLD_API cld_status cld_shape_create(const cld_shape_def *def, cld_allocator *allocator,
                                    cld_work *work, cld_shape **shape);
CLD_API cld_shape *cld_shape_retain(cld_shape *shape);
/* Accepts NULL. */
CLD_API void cld_shape_release(cld_shape *shape);

/* The definition as it was given, pointing into the shape. A polygon of one ring has a
 * `ring_count` of 0. */
CLD_API cld_shape_def cld_shape_describe(const cld_shape *shape);

/* Whether two shapes have the same definition. */
CLD_API bool cld_shape_equal(const cld_shape *a, const cld_shape *b);

/* The geometry that a body collides as. */
typedef enum cld_fit {
    CLD_FIT_EXACT,
    CLD_FIT_HULL,   /* its convex hull */
    CLD_FIT_RECT,   /* its axis-aligned bounding box, after the pose */
    CLD_FIT_CIRCLE, /* its smallest enclosing circle */
} cld_fit;

/* A shape at a pose, the input of every query. It does not own the shape. Use cld_body_make. */
typedef struct cld_body {
    const cld_shape *shape;
    cld_pose pose;
    cld_vec turn; /* the cosine and sine of the angle, exact at quarter turns */
    cld_fit fit;
} cld_body;

CLD_API cld_body cld_body_make(const cld_shape *shape, cld_pose pose, cld_fit fit);

/* A conservative AABB of the body with its fit applied, in constant time. */
CLD_API cld_bounds cld_body_bounds(const cld_body *body);

/* A rectangle of whole cells. */
typedef struct cld_block {
    uint32_t column, row, columns, rows;
} cld_block;

typedef cld_status cld_block_visitor(void *user, cld_block block);

/* Covers the solid cells with few rectangles that don't overlap, in linear time. Stops at the first
 * status other than CLD_OK, and returns it. */
CLD_API cld_status cld_grid_merge(const cld_grid *grid, cld_work *work, cld_block_visitor *visit,
                                  void *user);

#endif
