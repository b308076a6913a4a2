/* The space outside the shell is treated as one more hole, so both flaws are a penetration between
 * two rings. Candidate pairs come from sweep and prune along x. */
#include "server/geojson/holes.h"

#include <collide/query.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/aabb.h"

/* As a fraction of the coordinates. A hole that touches a slanted edge crosses it by rounding. */
#define OVERLAP_TOLERANCE 1e-12

typedef struct ring {
    cld_shape *shape;
    cld_bounds bounds;
    bool is_outside;
} ring;

/* A box around the whole polygon, with the shell cut out of it. */
static cld_status make_outside(const cld_shape_def *polygon, cld_work *work, ring *outside) {
    enum { CORNERS = 4 };
    size_t sizes[] = {CORNERS, polygon->ring_sizes[0]};
    cld_vec *points = calloc(CORNERS + sizes[1], sizeof *points);
    if (points == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_bounds all = bounds_of(polygon->points, polygon->point_count);
    *outside = (ring){.bounds = bounds_grow(all, vec_norm1(bounds_half(all))), .is_outside = true};
    bounds_corners(outside->bounds, points);
    memcpy(points + CORNERS, polygon->points, sizes[1] * sizeof *points);
    cld_shape_def def = {.type = CLD_POLYGON,
                         .points = points,
                         .point_count = CORNERS + sizes[1],
                         .ring_sizes = sizes,
                         .ring_count = 2};
    cld_status status = cld_shape_create(&def, NULL, work, &outside->shape);
    free(points);
    return status;
}

static cld_status make_rings(const cld_shape_def *polygon, cld_work *work, ring *rings) {
    CLD_TRY(make_outside(polygon, work, &rings[0]));
    const cld_vec *points = polygon->points;
    for (size_t i = 1; i < polygon->ring_count; i++) {
        points += polygon->ring_sizes[i - 1];
        cld_shape_def def = {
            .type = CLD_POLYGON, .points = points, .point_count = polygon->ring_sizes[i]};
        rings[i].bounds = bounds_of(points, def.point_count);
        CLD_TRY(cld_shape_create(&def, NULL, work, &rings[i].shape));
    }
    return CLD_OK;
}

static cld_status check_pair(const ring *a, const ring *b, cld_work *work, hole_flaws *flaws) {
    bool *flaw = a->is_outside || b->is_outside ? &flaws->outside : &flaws->overlap;
    if (*flaw) {
        return CLD_OK;
    }
    cld_body first = cld_body_make(a->shape, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
    cld_body second = cld_body_make(b->shape, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
    cld_contact contact;
    cld_status status = cld_penetration(&first, &second, work, &contact);
    *flaw = status == CLD_OK && contact.depth > OVERLAP_TOLERANCE * bounds_magnitude(a->bounds);
    return status == CLD_NOT_FOUND ? CLD_OK : status;
}

static int by_left_side(const void *a, const void *b) {
    double first = ((const ring *)a)->bounds.min.x;
    double second = ((const ring *)b)->bounds.min.x;
    return (first > second) - (first < second);
}

static cld_status check_pairs(ring *rings, size_t count, cld_work *work, hole_flaws *flaws) {
    qsort(rings, count, sizeof *rings, by_left_side);
    for (const ring *a = rings; a < rings + count; a++) {
        for (const ring *b = a + 1; b < rings + count && b->bounds.min.x < a->bounds.max.x; b++) {
            CLD_TRY(cld__spend(work, 1));
            if (bounds_overlap(a->bounds, b->bounds)) {
                CLD_TRY(check_pair(a, b, work, flaws));
            }
        }
    }
    return CLD_OK;
}

cld_status holes_check(const cld_shape_def *polygon, cld_work *work, hole_flaws *flaws) {
    if (polygon->ring_count < 2) {
        return CLD_OK;
    }
    ring *rings = calloc(polygon->ring_count, sizeof *rings);
    if (rings == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_status status = make_rings(polygon, work, rings);
    if (status == CLD_OK) {
        status = check_pairs(rings, polygon->ring_count, work, flaws);
    }
    for (size_t i = 0; i < polygon->ring_count; i++) {
        cld_shape_release(rings[i].shape);
    }
    free(rings);
    return status;
}
