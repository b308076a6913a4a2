#include "core/geometry/outline.h"

#include "core/geometry/predicates.h"

enum {
    /* The polygon around a disc. With 64 sides it sticks out by 0.12% of the radius. */
    SIDES_PER_QUARTER = 16,
    /* Points pile up to this many, or to four times the hull, before they are reduced to their
       hull. */
    LEAST_PILE = 4096,
};

/* Collects the points and discs that may be on the outline. */
typedef struct gatherer {
    cld__shape_query walk;
    cld_vec *points; /* the first `settled` are a hull */
    size_t count, settled, capacity;
    cld_circle *discs;
    size_t disc_count, disc_capacity;
} gatherer;

static cld_status settle(gatherer *self) {
    if (self->count > MAX_PIECE_POINTS) {
        CLD_TRY(cld__sorted_hull(self->points, self->count, self->walk.work, self->points,
                                 &self->count));
    } else if (self->count > self->settled) {
        CLD_TRY(cld__spend(self->walk.work, 2 * self->count));
        cld_vec few[MAX_PIECE_POINTS];
        for (size_t i = 0; i < self->count; i++) {
            few[i] = self->points[i];
        }
        self->count = cld__small_hull(few, self->count, self->points);
    }
    self->settled = self->count;
    return CLD_OK;
}

static cld_status add_point(gatherer *self, cld_vec point) {
    if (self->count >= LEAST_PILE && self->count >= 4 * self->settled) {
        CLD_TRY(settle(self));
    }
    if (self->count == self->capacity) {
        cld_vec *points = cld__reserve(cld__scratch(self->walk.work), self->points, &self->capacity,
                                       self->count + MAX_PIECE_POINTS, sizeof *points);
        if (points == NULL) {
            return CLD_NO_MEMORY;
        }
        self->points = points;
    }
    self->points[self->count++] = point;
    return CLD_OK;
}

static cld_status add_disc(gatherer *self, cld_circle disc) {
    cld_circle *discs = cld__reserve(cld__scratch(self->walk.work), self->discs,
                                     &self->disc_capacity, self->disc_count + 1, sizeof *discs);
    if (discs == NULL) {
        return CLD_NO_MEMORY;
    }
    self->discs = discs;
    discs[self->disc_count++] = disc;
    return CLD_OK;
}

static cld_status add_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    gatherer *self = (gatherer *)walk;
    for (size_t i = 0; i < piece->count; i++) {
        CLD_TRY(piece->radius > 0 ? add_disc(self, (cld_circle){piece->points[i], piece->radius})
                                  : add_point(self, piece->points[i]));
    }
    return CLD_OK;
}

/* A budget that runs out here is noticed at the next step, since the branch is then kept. */
static double skip_interior(cld__shape_query *walk, cld_bounds bounds) {
    const gatherer *self = (gatherer *)walk;
    cld_vec corners[4];
    bounds_corners(bounds, corners);
    for (size_t i = 0; i < 4; i++) {
        if (cld__spend(walk->work, 2) != CLD_OK ||
            !cld__hull_surrounds(self->points, self->settled, corners[i])) {
            return 0;
        }
    }
    return INFINITY;
}

static cld_status add_vertices(gatherer *self, const cld__posed_shape *posed, const cld_vec *points,
                               size_t count) {
    CLD_TRY(cld__spend(self->walk.work, 1 + count / 2));
    for (size_t i = 0; i < count; i++) {
        CLD_TRY(add_point(self, posed_to_world(posed, points[i])));
    }
    return CLD_OK;
}

static cld_status add_anchor(cld__shape_query *walk, const cld__posed_shape *posed) {
    return add_vertices((gatherer *)walk, posed, posed->points, 1);
}

/* Starts from a hull that is nearly the answer, so that the walk can skip what lies inside it. */
static cld_status seed(gatherer *self, const cld__posed_shape *posed) {
    const cld__shape_ext *ext = posed->hull_of != NULL ? posed->hull_of->ext : posed->ext;
    if (ext == NULL) {
        return CLD_OK;
    }
    if (ext->hull != NULL && !ext->round) {
        CLD_TRY(add_vertices(self, posed, ext->hull->points, ext->hull->count));
    } else if ((ext->hull == NULL || posed->hull_of == NULL) && ext->bvh.count > MAX_PIECE_POINTS) {
        self->walk =
            (cld__shape_query){.limit = INFINITY, .work = self->walk.work, .on_shape = add_anchor};
        CLD_TRY(cld__query_shape(&self->walk, posed));
    }
    return self->count >= 2 * self->settled ? settle(self) : CLD_OK;
}

static cld_status gather(gatherer *self, const cld__posed_shape *posed) {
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
    self->walk = (cld__shape_query){.limit = INFINITY,
                                    .every_point = true,
                                    .work = self->walk.work,
                                    .rank = skip_interior,
                                    .on_piece = add_piece};
    return cld__query_shape(&self->walk, posed);
}

cld_bounds cld__circle_bounds(cld_vec center, double radius) {
    return (cld_bounds){
        {0 - cld__sum_upwards(-center.x, radius), 0 - cld__sum_upwards(-center.y, radius)},
        {cld__sum_upwards(center.x, radius), cld__sum_upwards(center.y, radius)}};
}

/* The sides of the polygon around a disc touch it at the axes, where they are exact. */
static cld_status surround_disc(gatherer *self, cld_circle disc, const cld_vec *spokes) {
    CLD_TRY(cld__spend(self->walk.work, (size_t)2 * SIDES_PER_QUARTER));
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

static cld_status surround_discs(gatherer *self) {
    double half_side = M_PI / (4 * SIDES_PER_QUARTER);
    cld_vec spokes[SIDES_PER_QUARTER];
    for (int i = 0; i < SIDES_PER_QUARTER; i++) {
        spokes[i] = vec_scale(cld__rotation((2 * i + 1) * half_side), 1 / cos(half_side));
    }
    for (size_t i = 0; i < self->disc_count; i++) {
        CLD_TRY(surround_disc(self, self->discs[i], spokes));
    }
    return settle(self);
}

static double hull_area(const cld_vec *hull, size_t count) {
    double twice = 0;
    for (size_t i = 2; i < count; i++) {
        twice += vec_cross(vec_sub(hull[i - 1], hull[0]), vec_sub(hull[i], hull[i - 1]));
    }
    return max_d(twice / 2, 0);
}

static cld_status describe(gatherer *self, cld_outline *outline) {
    CLD_TRY(settle(self));
    cld_circle circle;
    cld__point_set point_set = {self->points, self->count, self->discs, self->disc_count};
    CLD_TRY(cld__enclose(&point_set, self->walk.work, &circle));
    if (self->disc_count > 0) {
        CLD_TRY(surround_discs(self));
    }
    *outline = (cld_outline){.hull = self->points,
                             .count = self->count,
                             .area = hull_area(self->points, self->count),
                             .bounds = bounds_of(self->points, self->count),
                             .circle = circle,
                             .allocator = cld__scratch(self->walk.work),
                             .capacity = self->capacity};
    self->points = NULL;
    return CLD_OK;
}

static cld_status finish(gatherer *self, cld_status status, cld_outline *outline) {
    status = status == CLD_OK ? describe(self, outline) : status;
    cld_allocator *scratch = cld__scratch(self->walk.work);
    cld__free(scratch, self->points, self->capacity * sizeof *self->points);
    cld__free(scratch, self->discs, self->disc_capacity * sizeof *self->discs);
    return status;
}

cld_status cld__outline(const cld__posed_shape *posed, cld_work *work, cld_outline *outline) {
    gatherer self = {.walk.work = work};
    return finish(&self, gather(&self, posed), outline);
}

static cld_status gather_bodies(gatherer *self, const cld_body *bodies, size_t count, bool *round) {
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
    gatherer self = {.walk.work = work};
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
