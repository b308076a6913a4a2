#include "core/geometry/outline.h"

#include "core/geometry/predicates.h"

enum {
    /* A disc's circumscribed polygon has 64 sides, and exceeds it by 0.12% of the radius. */
    SIDES_PER_QUARTER = 16,
    /* Points accumulate to this many, or to four times the hull's size, before being reduced to
     * their hull. */
    MIN_BATCH = 4096,
    /* The approximate hull of a compound comes from at most this many of its parts. */
    MAX_SEED_PARTS = 4096,
};

/* Collects the points and discs that may be on the outline. */
typedef struct outline_builder {
    cld__shape_query query;
    cld_vec *points; /* the first `settled` are a hull */
    size_t count, hull_count, capacity;
    cld_circle *discs;
    size_t disc_count, disc_capacity;
} outline_builder;

static cld_status reduce_to_hull(outline_builder *self) {
    if (self->count > MAX_PIECE_POINTS) {
        CLD_TRY(cld__sorted_hull(self->points, self->count, self->query.work, self->points,
                                 &self->count));
    } else if (self->count > self->hull_count) {
        CLD_TRY(cld__spend(self->query.work, 2 * self->count));
        cld_vec few[MAX_PIECE_POINTS];
        for (size_t i = 0; i < self->count; i++) {
            few[i] = self->points[i];
        }
        self->count = cld__small_hull(few, self->count, self->points);
    }
    self->hull_count = self->count;
    return CLD_OK;
}

static cld_status add_point(outline_builder *self, cld_vec point) {
    if (self->count >= MIN_BATCH && self->count >= 4 * self->hull_count) {
        CLD_TRY(reduce_to_hull(self));
    }
    if (self->count == self->capacity) {
        cld_vec *points =
            cld__reserve(cld__scratch(self->query.work), self->points, &self->capacity,
                         self->count + MAX_PIECE_POINTS, sizeof *points);
        if (points == NULL) {
            return CLD_NO_MEMORY;
        }
        self->points = points;
    }
    self->points[self->count++] = point;
    return CLD_OK;
}

static cld_status add_disc(outline_builder *self, cld_circle disc) {
    cld_circle *discs = cld__reserve(cld__scratch(self->query.work), self->discs,
                                     &self->disc_capacity, self->disc_count + 1, sizeof *discs);
    if (discs == NULL) {
        return CLD_NO_MEMORY;
    }
    self->discs = discs;
    discs[self->disc_count++] = disc;
    return CLD_OK;
}

static cld_status add_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    outline_builder *self = (outline_builder *)query;
    for (size_t i = 0; i < piece->count; i++) {
        CLD_TRY(piece->radius > 0 ? add_disc(self, (cld_circle){piece->points[i], piece->radius})
                                  : add_point(self, piece->points[i]));
    }
    return CLD_OK;
}

/* Culls a node that lies inside the hull so far. If the budget runs out here the node is kept, so
 * that the next step reports it. */
static double skip_interior(cld__shape_query *query, cld_bounds bounds) {
    const outline_builder *self = (outline_builder *)query;
    cld_vec corners[4];
    bounds_corners(bounds, corners);
    for (size_t i = 0; i < 4; i++) {
        if (cld__spend(query->work, 2) != CLD_OK ||
            !cld__hull_surrounds(self->points, self->hull_count, corners[i])) {
            return 0;
        }
    }
    return INFINITY;
}

static cld_status add_vertices(outline_builder *self, const cld__posed_shape *posed,
                               const cld_vec *points, size_t count) {
    CLD_TRY(cld__spend(self->query.work, 1 + count / 2));
    for (size_t i = 0; i < count; i++) {
        CLD_TRY(add_point(self, posed_to_world(posed, points[i])));
    }
    return CLD_OK;
}

static cld_status add_anchor(cld__shape_query *query, const cld__posed_shape *posed) {
    return add_vertices((outline_builder *)query, posed, posed->points, 1);
}

/* Adds one point of each simple shape, or of a sample of them. Leaves are in Hilbert order, so the
 * sample is evenly spread. */
static cld_status add_anchors(outline_builder *self, const cld__posed_shape *posed,
                              const cld__shape_bvh *bvh) {
    self->query =
        (cld__shape_query){.limit = INFINITY, .work = self->query.work, .on_shape = add_anchor};
    if (posed->kind != SHAPE_COMPOUND) {
        return cld__query_shape(&self->query, posed);
    }
    for (size_t leaf = 0; leaf < bvh->count; leaf += 1 + bvh->count / MAX_SEED_PARTS) {
        CLD_TRY(cld__spend(self->query.work, 3));
        cld__posed_shape part;
        cld__posed_of_part(&part, posed, shape_bvh_item(bvh, leaf));
        CLD_TRY(cld__query_shape(&self->query, &part));
    }
    return CLD_OK;
}

/* Starts from an approximate hull, so that the query can cull what lies inside it. */
static cld_status seed(outline_builder *self, const cld__posed_shape *posed) {
    const cld__shape_ext *ext = posed->hull_of != NULL ? posed->hull_of->ext : posed->ext;
    if (ext == NULL) {
        return CLD_OK;
    }
    if (ext->hull != NULL && !ext->round) {
        CLD_TRY(add_vertices(self, posed, ext->hull->points, ext->hull->count));
    } else if ((ext->hull == NULL || posed->hull_of == NULL) && ext->bvh.count > MAX_PIECE_POINTS) {
        CLD_TRY(add_anchors(self, posed, &ext->bvh));
    }
    return self->count >= 2 * self->hull_count ? reduce_to_hull(self) : CLD_OK;
}

static cld_status gather(outline_builder *self, const cld__posed_shape *posed) {
    bool has_hull = posed->ext != NULL && posed->ext->hull != NULL;
    if (!posed_is_composite(posed) && !posed_is_approximate(posed) && posed->radius == 0 &&
        (!has_hull || posed->kind == SHAPE_CONVEX)) {
        return add_vertices(self, posed, posed->points, posed->count);
    }
    CLD_TRY(seed(self, posed));
    if (has_hull && !posed->ext->round && !posed_is_approximate(posed) &&
        cld__poses_losslessly(posed)) {
        return CLD_OK;
    }
    self->query = (cld__shape_query){.limit = INFINITY,
                                     .every_point = true,
                                     .work = self->query.work,
                                     .rank = skip_interior,
                                     .on_piece = add_piece};
    return cld__query_shape(&self->query, posed);
}

cld_bounds cld__circle_bounds(cld_vec center, double radius) {
    return (cld_bounds){
        {0 - cld__sum_upwards(-center.x, radius), 0 - cld__sum_upwards(-center.y, radius)},
        {cld__sum_upwards(center.x, radius), cld__sum_upwards(center.y, radius)}};
}

/* Adds a disc's circumscribed polygon. Its axis-aligned sides lie exactly on the disc's AABB. */
static cld_status surround_disc(outline_builder *self, cld_circle disc, const cld_vec *spokes) {
    CLD_TRY(cld__spend(self->query.work, (size_t)2 * SIDES_PER_QUARTER));
    cld_bounds box = cld__circle_bounds(disc.center, disc.radius);
    double radius = disc.radius + POSE_ROUNDING * bounds_magnitude(box);
    for (size_t i = 0; i < SIDES_PER_QUARTER; i++) {
        cld_vec spoke = spokes[i];
        for (int quarter = 0; quarter < 4; quarter++) {
            cld_vec corner = vec_mul_add(disc.center, spoke, radius);
            CLD_TRY(add_point(self, (cld_vec){clamp(corner.x, box.min.x, box.max.x),
                                              clamp(corner.y, box.min.y, box.max.y)}));
            spoke = vec_left(spoke);
        }
    }
    return CLD_OK;
}

static cld_status surround_discs(outline_builder *self) {
    double half_side = M_PI / (4 * SIDES_PER_QUARTER);
    cld_vec spokes[SIDES_PER_QUARTER];
    for (int i = 0; i < SIDES_PER_QUARTER; i++) {
        spokes[i] = vec_scale(cld__rotation((2 * i + 1) * half_side), 1 / cos(half_side));
    }
    for (size_t i = 0; i < self->disc_count; i++) {
        CLD_TRY(surround_disc(self, self->discs[i], spokes));
    }
    return reduce_to_hull(self);
}

static double hull_area(const cld_vec *hull, size_t count) {
    double twice = 0;
    for (size_t i = 2; i < count; i++) {
        twice += vec_cross(vec_sub(hull[i - 1], hull[0]), vec_sub(hull[i], hull[i - 1]));
    }
    return max_d(twice / 2, 0);
}

static cld_status describe(outline_builder *self, cld_outline *outline) {
    CLD_TRY(reduce_to_hull(self));
    cld_circle circle;
    cld__point_set point_set = {self->points, self->count, self->discs, self->disc_count};
    CLD_TRY(cld__enclose(&point_set, self->query.work, &circle));
    if (self->disc_count > 0) {
        CLD_TRY(surround_discs(self));
    }
    *outline = (cld_outline){.hull = self->points,
                             .count = self->count,
                             .area = hull_area(self->points, self->count),
                             .bounds = bounds_of(self->points, self->count),
                             .circle = circle,
                             .allocator = cld__scratch(self->query.work),
                             .capacity = self->capacity};
    self->points = NULL;
    return CLD_OK;
}

static cld_status finish(outline_builder *self, cld_status status, cld_outline *outline) {
    status = status == CLD_OK ? describe(self, outline) : status;
    cld_allocator *scratch = cld__scratch(self->query.work);
    cld__free(scratch, self->points, self->capacity * sizeof *self->points);
    cld__free(scratch, self->discs, self->disc_capacity * sizeof *self->discs);
    return status;
}

cld_status cld__outline(const cld__posed_shape *posed, cld_work *work, cld_outline *outline) {
    outline_builder self = {.query.work = work};
    return finish(&self, gather(&self, posed), outline);
}

static cld_status gather_bodies(outline_builder *self, const cld_body *bodies, size_t count,
                                bool *round) {
    for (size_t i = 0; i < count; i++) {
        if (!body_is_valid(&bodies[i])) {
            return CLD_INVALID;
        }
        cld__posed_shape posed;
        cld__posed_of_body(&posed, &bodies[i]);
        *round = *round || posed.radius > 0 || (posed.ext != NULL && posed.ext->round);
        CLD_TRY(gather(self, &posed));
    }
    return count > 0 ? CLD_OK : CLD_INVALID;
}

cld_status cld_outline_of(const cld_body *bodies, size_t count, cld_work *work,
                          cld_outline *outline) {
    outline_builder self = {.query.work = work};
    bool round = false;
    *outline = (cld_outline){0};
    CLD_TRY(finish(&self, gather_bodies(&self, bodies, count, &round), outline));
    outline->approximate = round;
    return CLD_OK;
}

void cld_outline_free(cld_outline *outline) {
    cld__free(outline->allocator, outline->hull, outline->capacity * sizeof *outline->hull);
    *outline = (cld_outline){0};
}
