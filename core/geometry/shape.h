/* The internal layout of a shape. A small shape is one allocation: this header, then its points. */
#ifndef CORE_GEOMETRY_SHAPE_H
#define CORE_GEOMETRY_SHAPE_H

#include "core/base/refcount.h"
#include "core/geometry/convex_hull.h"
#include "core/geometry/shape_bvh.h"

/* The representations that queries distinguish. */
typedef enum cld__shape_kind {
    SHAPE_CONVEX,    /* a convex ring, which may be one or two points with a radius */
    SHAPE_POINT_SET, /* the hull of the points, taken in world space */
    SHAPE_RINGS,     /* rings, filled even-odd */
    SHAPE_CHAIN,     /* an open chain */
    SHAPE_MASK,      /* a mask's blocks */
    SHAPE_COMPOUND,  /* a compound's parts */
} cld__shape_kind;

/* Out-of-line data of masks, compounds, and shapes with many points or several rings. */
typedef struct cld__shape_ext {
    cld__shape_bvh bvh;
    cld_shape *hull; /* in local space; the shape itself if that is convex */
    cld_bounds box;
    cld_circle circle;
    bool round;   /* some part has a radius */
    bool on_grid; /* see cld__is_on_grid: true of every vertex */

    size_t *ring_sizes;
    size_t ring_count;
    uint32_t *next; /* with several rings, each vertex's successor */

    cld_grid grid;
    double cell;
    cld_block *blocks;
    size_t block_count, block_capacity;

    cld_part *parts;
    cld_vec *rotations; /* of each part, or NULL if none is rotated */
    size_t part_count;
    char *text; /* the parts' distinct labels and data, or NULL if they have none */
    size_t text_size;
    bool one_way; /* some part is one-way */
} cld__shape_ext;

struct cld_shape {
    cld_allocator *allocator;
    union {
        double radius;       /* unless `has_ext` */
        cld__shape_ext *ext; /* if `has_ext` */
    };
    cld__refcount references;
    uint32_t count; /* of points; a mask or compound has one, somewhere near its middle */
    uint8_t type;   /* a cld_shape_type */
    uint8_t kind;   /* a cld__shape_kind */
    bool has_ext;
    /* For a strictly convex ring of few points, its number of sides, negative when clockwise. */
    int8_t sides;
    /* The local bounding box and circle. Their centre is relative to the first point, so that
     * single precision suffices far from the origin. */
    float center_x, center_y, half_x, half_y, reach;
    cld_vec points[];
};

static inline size_t shape_size(size_t count) {
    return sizeof(cld_shape) + count * sizeof(cld_vec);
}

static inline const cld__shape_ext *shape_ext(const cld_shape *shape) {
    return shape->has_ext ? shape->ext : NULL;
}

static inline cld_vec part_rotation(const cld__shape_ext *ext, size_t part) {
    return ext->rotations != NULL ? ext->rotations[part] : (cld_vec){1, 0};
}

static inline double shape_radius(const cld_shape *shape) {
    return shape->has_ext ? 0 : shape->radius;
}

static inline cld_vec shape_center(const cld_shape *shape) {
    return vec_add(shape->points[0], (cld_vec){shape->center_x, shape->center_y});
}

/* Prefetches all the cache lines of a small polygon, so that their misses overlap. */
static inline void shape_prefetch(const cld_shape *shape) {
    enum { LINE = 64, EIGHT_POINTS = sizeof(cld_shape) + 8 * sizeof(cld_vec) };
    for (uintptr_t offset = 0; offset < EIGHT_POINTS + LINE - 1; offset += LINE) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be past the shape's end */
        __builtin_prefetch((const void *)((uintptr_t)shape + offset));
    }
}

static inline size_t grid_bytes(const cld_grid *grid) {
    return (grid->columns * grid->rows + 7) / 8;
}

static inline cld_bounds block_bounds(cld_block block, double cell) {
    return (cld_bounds){{block.column * cell, block.row * cell},
                        {(block.column + block.columns) * cell, (block.row + block.rows) * cell}};
}

/* Whether both coordinates are multiples of 1/256, so that sums of a few of them are exact. */
static inline bool cld__is_on_grid(cld_vec v) {
    return v.x * 256 == (double)(int64_t)(v.x * 256) && v.y * 256 == (double)(int64_t)(v.y * 256);
}

/* Sets the bounding box and circle from points whose hull contains the shape. */
void cld__shape_measure(cld_shape *shape, const cld_vec *points, size_t count);

/* Creates a single-ring polygon for internal use: not validated, and never given a fit. */
cld_status cld__ring_create(const cld_vec *ring, size_t count, cld_allocator *allocator,
                            cld_work *work, cld_shape **shape);

/* Builds a new shape's `ext`. After a failure the shape can only be released. */
cld_status cld__shape_ext_build(cld_shape *shape, const cld_shape_def *def, cld_work *work);
/* The same for cld__ring_create, but builds only the BVH. */
cld_status cld__shape_ext_index(cld_shape *shape, cld_work *work);
void cld__shape_ext_free(cld_shape *shape);

typedef struct cld__allocation {
    void *start; /* or NULL */
    size_t size;
} cld__allocation;

/* The extension and the arrays that it owns, all from the shape's allocator. */
enum { CLD__EXT_BLOCKS = 9 };
void cld__shape_ext_blocks(const cld_shape *shape, cld__allocation blocks[CLD__EXT_BLOCKS]);

#endif
