/* Gathers the obstacles around a mover, and casts the mover through them. */
#include "core/mover/space.h"

#include "core/seam/outer_surface.h"

enum {
    OBSTACLE_STEPS = 6,
    FACES_PER_STEP = 4,
    SHORT_CAST_SIZES = 4, /* a cast of up to this many times the mover's size uses the cache */
    MOST_STAGES = 64,     /* a longer one begins with at least this fraction of its path */
    /* A convex mover of up to this many points is one piece. As edges, it would have an obstacle
     * for each edge and each blocker. */
    MAX_MOVER_POINTS = 128,
};

/* As a fraction of an obstacle's width, so that no thin one gives way. */
#define MOST_SQUEEZE (1.0 / 32)

typedef struct cld__space_block {
    struct cld__space_block *next;
    size_t size;
    double bytes[];
} block;

/* `size` is a multiple of 8. Returns NULL when memory runs out. */
static void *allocate(cld__space *space, size_t size) {
    if (size > (size_t)(space->end - space->free)) {
        size_t total = 2 * (space->blocks != NULL ? space->blocks->size : SPACE_INLINE_BYTES);
        block *added = cld__allocate(cld__scratch(space->work), total);
        if (added == NULL) {
            return NULL;
        }
        *added = (block){space->blocks, total};
        space->blocks = added;
        space->free = (char *)added->bytes;
        space->end = (char *)added + total;
    }
    space->free += size;
    return space->free - size;
}

void cld__space_close(cld__space *space) {
    while (space->blocks != NULL) {
        block *freed = space->blocks;
        space->blocks = freed->next;
        cld__free(cld__scratch(space->work), freed, freed->size);
    }
}

/* A visit to the pieces of the mover, or of the blockers in a region. */
typedef struct gathering {
    cld__shape_query query;
    cld__space *space;
    const cld__candidate *blocker; /* NULL for the mover */
    cld_body body;
} gathering;

/* Twice the area over the perimeter, which lies between half the least width and all of it. */
static double hull_width(const cld_vec *hull, size_t count) {
    double twice_area = 0, perimeter = 0;
    for (size_t i = 0; i < count && count > 2; i++) {
        cld_vec edge = vec_sub(hull[next_around(i, count)], hull[i]);
        twice_area += vec_cross(vec_sub(hull[i], hull[0]), edge);
        perimeter += vec_norm1(edge);
    }
    return count > 2 ? twice_area / perimeter : 0;
}

static cld_status add_mover_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    cld__space *space = ((gathering *)query)->space;
    cld__mover_piece *added = allocate(space, sizeof *added + piece->count * sizeof(cld_vec));
    if (added == NULL) {
        return CLD_NO_MEMORY;
    }
    *added = (cld__mover_piece){.next = space->pieces,
                                .bounds = piece->bounds,
                                .radius = piece->radius,
                                .is_edge = piece->count == 2 && posed_has_interior(piece->posed)};
    if (piece->count <= MAX_PIECE_POINTS) {
        added->count = cld__small_hull(piece->points, piece->count, added->hull);
    } else {
        CLD_TRY(
            cld__sorted_hull(piece->points, piece->count, space->work, added->hull, &added->count));
    }
    added->width = hull_width(added->hull, added->count) + 2 * piece->radius;
    for (size_t i = 0; i < added->count; i++) {
        added->center = vec_mul_add(added->center, added->hull[i], 1 / (double)added->count);
    }
    space->pieces = added;
    space->piece_count++;
    space->bounds = bounds_join(space->bounds, piece->bounds);
    return cld__spend(space->work, piece->count);
}

static cld_status add_whole_mover(cld__shape_query *query, const cld__posed_shape *posed) {
    cld_vec ring[MAX_MOVER_POINTS];
    for (size_t i = 0; i < posed->count; i++) {
        ring[i] = posed_vertex(posed, i);
    }
    cld__convex_piece whole = {ring, posed->count, 0, bounds_of(ring, posed->count), posed};
    return add_mover_piece(query, &whole);
}

/* The solid side of a blocker's shape in world space, or zero. */
static cld_vec solid_side(const gathering *job, const cld__posed_shape *posed) {
    if (!vec_equal(posed->source->one_way, ORIGIN)) {
        return vec_rotate(vec_unit(posed->source->one_way), posed->combined.rotation);
    }
    cld_vec side = cld__candidate_user_data(job->blocker)->one_way;
    return vec_equal(side, ORIGIN) ? side : vec_rotate(vec_unit(side), job->body.turn);
}

static cld_status add_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    gathering *job = (gathering *)query;
    cld__space *space = job->space;
    if (job->blocker == NULL && posed->kind == SHAPE_CONVEX && posed->ext != NULL &&
        posed->count <= MAX_MOVER_POINTS) {
        return add_whole_mover(query, posed);
    }
    if (posed_has_interior(posed) &&
        (job->blocker == NULL || vec_equal(solid_side(job, posed), ORIGIN))) {
        cld__interior **list = job->blocker != NULL ? &space->interiors : &space->own_interiors;
        cld__interior *added = allocate(space, sizeof *added);
        if (added == NULL) {
            return CLD_NO_MEMORY;
        }
        const char *name = job->blocker != NULL ? cld__candidate_name(job->blocker) : NULL;
        *added = (cld__interior){*list, name, *posed};
        *list = added;
    }
    return cld__query_pieces(query, posed);
}

static double piece_extent(const cld__mover_piece *piece, cld_vec direction) {
    double extent = -INFINITY;
    for (size_t i = 0; i < piece->count; i++) {
        extent = max_d(extent, vec_dot(piece->hull[i], direction));
    }
    return extent + piece->radius;
}

double cld__mover_extent(const cld__space *space, cld_vec direction) {
    double extent = -INFINITY;
    for (const cld__mover_piece *piece = space->pieces; piece != NULL; piece = piece->next) {
        extent = max_d(extent, piece_extent(piece, direction));
    }
    return extent;
}

static void measure_mover(cld__space *space, cld_vec position) {
    cld_vec center = bounds_center(space->bounds), half = bounds_half(space->bounds);
    space->size = 2 * max_d(half.x, half.y);
    space->diameter = 0;
    for (const cld__mover_piece *piece = space->pieces; piece != NULL; piece = piece->next) {
        double farthest = 0;
        for (size_t i = 0; i < piece->count; i++) {
            cld_vec spoke = vec_sub(piece->hull[i], center);
            farthest = max_d(farthest, vec_dot(spoke, spoke));
        }
        space->diameter = max_d(space->diameter, 2 * (sqrt(farthest) + piece->radius));
    }
    double rounding = DECIMAL_ROUNDING + FLT_EPSILON * bounds_magnitude(bounds_at(position));
    space->slop = min_d(rounding, min_d(half.x, half.y) / 4);
}

cld_status cld__space_open(cld__space *space, const cld_body *mover, cld_work *work) {
    space->carrier = NULL;
    space->passes = NULL;
    space->drop = false;
    space->squeeze = 0;
    space->last_tick = NULL;
    space->work = work;
    space->free = space->first_block;
    space->end = space->first_block + sizeof space->first_block;
    space->blocks = NULL;
    space->pieces = NULL;
    space->piece_count = 0;
    space->own_interiors = NULL;
    space->bounds = bounds_none();
    space->reach = bounds_at(ORIGIN);
    cld__space_forget(space);

    cld_body at_origin = *mover;
    at_origin.pose.x = at_origin.pose.y = 0;
    cld__fitted fitted;
    CLD_TRY(cld__fit(&at_origin, work, &fitted));
    gathering job = {{.box = fitted.posed.bounds,
                      .work = work,
                      .on_shape = add_shape,
                      .on_piece = add_mover_piece},
                     space};
    CLD_TRY(cld__query_shape(&job.query, &fitted.posed));
    measure_mover(space, (cld_vec){mover->pose.x, mover->pose.y});
    return CLD_OK;
}

/* Grows a hull by a square of half side `by`. `grown` has room for four more points. */
static size_t thicken(const cld_vec *hull, size_t count, double by, cld_vec *grown) {
    cld_vec square[4];
    cld__face faces[MAX_MOVER_POINTS + 4];
    bounds_corners(bounds_around(ORIGIN, (cld_vec){by, by}), square);
    cld__minkowski sum = {.vertices = grown, .faces = faces};
    cld__subtract_hulls(hull, count, square, 4, &sum);
    return sum.count;
}

/* A piece of a blocker, ready to be paired with each piece of the mover. */
typedef struct blocker_piece {
    const cld__convex_piece *piece;
    cld_vec hull[MAX_PIECE_POINTS];
    size_t count;
    double skin;
} blocker_piece;

static cld__obstacle *add_obstacle(const gathering *job, const blocker_piece *blocker,
                                   const cld__mover_piece *mover) {
    cld__space *space = job->space;
    const cld_vec *hull = mover->hull;
    size_t count = mover->count;
    /* With no thickness, a mover could slip through a polyline or along a seam. */
    double skin = blocker->skin;
    cld_vec grown[MAX_MOVER_POINTS + 4];
    if (mover->width < 4 * skin &&
        (!mover->is_edge || hull_width(blocker->hull, blocker->count) < 4 * skin)) {
        count = thicken(hull, count, 2 * skin, grown);
        hull = grown;
    }
    size_t room = blocker->count + count;
    cld__obstacle *added =
        allocate(space, sizeof *added + room * (sizeof(cld_vec) + sizeof(cld__face)));
    if (added == NULL) {
        return NULL;
    }
    double radius = blocker->piece->radius + mover->radius;
    cld_vec *vertices = (cld_vec *)(added + 1);
    added->shape = (cld__minkowski){.vertices = vertices,
                                    .faces = (cld__face *)(vertices + room),
                                    .radius = radius > skin ? radius : 0,
                                    .radius_a = blocker->piece->radius};
    cld__subtract_hulls(blocker->hull, blocker->count, hull, count, &added->shape);
    cld_bounds bounds = {vec_sub(blocker->piece->bounds.min, mover->bounds.max),
                         vec_sub(blocker->piece->bounds.max, mover->bounds.min)};
    added->bounds = bounds_grow(bounds, space->slop + 4 * skin);
    added->tolerance = skin / 2;
    added->name = cld__candidate_name(job->blocker);
    added->part = blocker->piece->posed->source;
    added->piece = mover;
    added->one_way = false;
    added->next = space->obstacles;
    space->obstacles = added;
    space->face_count += added->shape.count;
    return added;
}

cld_vec cld__displacement(const cld_body *from, const cld_body *to, cld_vec point) {
    cld_vec by = {to->pose.x - from->pose.x, to->pose.y - from->pose.y};
    if (to->pose.angle == from->pose.angle) {
        return by;
    }
    cld_vec arm = vec_sub(point, (cld_vec){from->pose.x, from->pose.y});
    return vec_add(by, vec_sub(vec_rotate(vec_inv_rotate(arm, from->turn), to->turn), arm));
}

/* The most that the blocker has moved towards its solid side since the last tick, in the region. */
static double rise_since_tick(const gathering *job, cld_vec side) {
    const cld__time_slice *last_tick = job->space->last_tick;
    cld__candidate then;
    if (last_tick == NULL || !cld__slice_follow(last_tick, job->blocker, &then)) {
        return 0;
    }
    cld_body was = cld__slice_body(last_tick, &then);
    cld_vec fall = cld__displacement(&job->body, &was, bounds_center(job->query.box));
    double tilt = vec_length(vec_sub(job->body.turn, was.turn));
    return max_d(-vec_dot(side, fall), 0) + 2 * tilt * vec_length(bounds_half(job->query.box));
}

static void make_one_way(const gathering *job, cld__obstacle *obstacle,
                         const cld__mover_piece *piece, cld_vec side) {
    const cld__space *space = job->space;
    cld__obstacle_set_one_way(obstacle, side);
    double leeway = space->slop + 8 * obstacle->tolerance + rise_since_tick(job, side);
    for (size_t i = 0; i < FAN_SIZE; i++) {
        cld_vec down = vec_negate(obstacle->fan[i]);
        obstacle->leeway[i] = leeway + piece_extent(piece, down) - cld__mover_extent(space, down);
    }
}

/* Of a one-way polygon's edges, only those that face its solid side hold a mover. */
static cld_status faces_side(const cld__convex_piece *edge, cld_vec side, double skin,
                             cld_work *work, bool *faces) {
    cld_vec along = vec_unit(vec_sub(edge->points[1], edge->points[0]));
    cld_vec normal = vec_facing(vec_left(along), vec_negate(side));
    cld_vec beside = vec_mul_add(vec_middle(edge->points[0], edge->points[1]), normal, skin);
    bool inward = false;
    CLD_TRY(cld__interior_contains(edge->posed, beside, work, &inward));
    *faces = !inward && vec_dot(normal, side) > ONE_WAY_COSINE;
    return CLD_OK;
}

static cld_status add_blocker_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    const gathering *job = (gathering *)query;
    cld__space *space = job->space;
    double magnitude = piece_magnitude(piece);
    blocker_piece blocker;
    blocker.piece = piece;
    blocker.skin =
        tolerance_for(magnitude, magnitude + bounds_magnitude(space->bounds), space->size).skin;

    cld_vec side = solid_side(job, piece->posed);
    bool one_way = !vec_equal(side, ORIGIN), blocks = !one_way || !space->drop;
    if (one_way && blocks && posed_has_interior(piece->posed)) {
        CLD_TRY(faces_side(piece, side, blocker.skin, space->work, &blocks));
    }
    if (!blocks) {
        return CLD_OK;
    }
    blocker.count = cld__small_hull(piece->points, piece->count, blocker.hull);
    for (const cld__mover_piece *mover = space->pieces; mover != NULL; mover = mover->next) {
        CLD_TRY(cld__spend(space->work, OBSTACLE_STEPS + 2 * (blocker.count + mover->count)));
        cld__obstacle *added = add_obstacle(job, &blocker, mover);
        if (added == NULL) {
            return CLD_NO_MEMORY;
        }
        if (one_way) {
            CLD_TRY(cld__spend(space->work, space->piece_count));
            make_one_way(job, added, mover, side);
        }
        if (space->squeeze > 0) {
            double width = mover->width + hull_width(blocker.hull, blocker.count);
            added->tolerance = max_d(added->tolerance, min_d(space->squeeze, MOST_SQUEEZE * width));
        }
    }
    return CLD_OK;
}

static bool is_named(const char *name, const char *wanted) {
    return wanted != NULL && strcmp(name, wanted) == 0;
}

static cld_status add_blocker(void *user, const cld__candidate *found) {
    gathering *job = user;
    cld__space *space = job->space;
    const char *name = cld__candidate_name(found);
    if (is_named(name, space->self) || is_named(name, space->carrier) ||
        (space->passes != NULL && space->passes(space->passes_user, name))) {
        return CLD_OK;
    }
    bool blocks = false;
    CLD_TRY(cld__filter_test(space->filter, cld__candidate_def(found), &blocks));
    if (!blocks) {
        return CLD_OK;
    }
    job->blocker = found;
    job->body = cld__slice_body(&space->slice, found);
    cld__fitted fitted;
    CLD_TRY(cld__fit(&job->body, space->work, &fitted));
    return cld__query_shape(&job->query, &fitted.posed);
}

static cld_bounds bounds_add(cld_bounds a, cld_bounds b) {
    return (cld_bounds){vec_add(a.min, b.min), vec_add(a.max, b.max)};
}

/* Replaces the obstacles with those that the positions in `region` meet as it moves `by`. */
static cld_status gather(cld__space *space, cld_bounds region, cld_vec by) {
    bool moving = !vec_equal(by, ORIGIN);
    space->obstacles = NULL;
    space->interiors = NULL;
    space->face_count = 0;
    space->probed = false;
    space->cached = moving ? bounds_none() : region;
    /* A blocker's skin depends on its size, and is at most THICKEST_SKIN or a few ulps. */
    cld_bounds box = bounds_add(region, space->bounds);
    box = bounds_grow(box,
                      space->slop + 4 * THICKEST_SKIN + 4 * POSE_ROUNDING * bounds_magnitude(box));
    gathering job = {{.box = box,
                      .moving = moving,
                      .by = by,
                      .limit = moving ? 1 : 0,
                      .work = space->work,
                      .on_shape = add_shape,
                      .on_piece = add_blocker_piece},
                     space};
    cld_vec origin = cld__slice_origin(&space->slice);
    cld__bvh_query_input query =
        moving ? cld__cast_query(box, by, origin) : cld__aabb_query(box, origin);
    return cld__slice_query(&space->slice, CLD__SOLIDS, &query, space->work, add_blocker, &job);
}

static cld_status cache(cld__space *space, cld_bounds region) {
    cld_bounds cached = space->cached;
    bool held = cached.min.x <= region.min.x && cached.min.y <= region.min.y &&
                cached.max.x >= region.max.x && cached.max.y >= region.max.y;
    return held ? CLD_OK : gather(space, bounds_add(region, space->reach), ORIGIN);
}

static cld_status probe_obstacles(cld__space *space, cld_vec point) {
    if (!space->probed || !vec_equal(point, space->point)) {
        for (cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
             obstacle = obstacle->next) {
            cld__obstacle_probe(obstacle, point);
        }
        space->point = point;
        space->probed = true;
    }
    /* This also pays for the caller's pass over them. */
    return cld__spend(space->work, 1 + space->face_count / FACES_PER_STEP);
}

cld_status cld__space_probe(cld__space *space, cld_vec point, double radius) {
    CLD_TRY(cache(space, bounds_grow(bounds_at(point), radius)));
    return probe_obstacles(space, point);
}

bool cld__space_allows(const cld__space *space, cld_vec by) {
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle_touches(obstacle) && !cld__obstacle_allows(obstacle, space->point, by)) {
            return false;
        }
    }
    return true;
}

/* The mover can reach a buried face only at its end, and can't move along it from there. */
bool cld__space_exposes(const cld__space *space, const cld__obstacle *obstacle, size_t which) {
    if (obstacle->normal_count == 1) {
        return true;
    }
    cld_vec along = vec_facing(vec_left(obstacle->normals[which]), obstacle->normals[1 - which]);
    return cld__space_allows(space, vec_scale(along, max_d(space->size, 64 * obstacle->tolerance)));
}

/* Where the path from the probed point first enters a cached obstacle. */
static cld__entry_point first_entry(const cld__space *space, cld_vec by) {
    cld_vec from = space->point;
    cld_bounds path = bounds_between(from, vec_add(from, by));
    cld__entry_point first = {INFINITY, from};
    for (const cld__obstacle *obstacle = space->obstacles; obstacle != NULL;
         obstacle = obstacle->next) {
        if (obstacle_touches(obstacle)) {
            if (!cld__obstacle_allows(obstacle, from, by)) {
                return (cld__entry_point){0, from};
            }
        } else if (obstacle->solid && bounds_overlap(path, obstacle->bounds)) {
            cld__entry_point entry = cld__obstacle_raycast(obstacle, from, by);
            /* Ties don't depend on the order of the broad phase. */
            if (entry.t < first.t || (entry.t == first.t && vec_before(entry.point, first.point))) {
                first = entry;
            }
        }
    }
    return first;
}

/* A long path is gathered in stages that double, so that little beyond the first hit is. */
cld_status cld__space_cast(cld__space *space, cld_vec *point, cld_vec by, double *t) {
    cld_vec from = *point;
    double length = vec_norm1(by), short_length = SHORT_CAST_SIZES * space->size;
    bool is_short = length <= short_length;
    double done = 0, end = is_short ? 1 : max_d(short_length / length, 1.0 / MOST_STAGES);
    while (done < 1) {
        cld_vec stage = vec_scale(by, end - done), to = vec_mul_add(from, by, end);
        CLD_TRY(is_short ? cache(space, bounds_between(from, to))
                         : gather(space, bounds_at(*point), stage));
        CLD_TRY(probe_obstacles(space, *point));
        cld__entry_point entry = first_entry(space, stage);
        if (entry.t <= 1) {
            *point = entry.point;
            *t = done + entry.t * (end - done);
            return CLD_OK;
        }
        *point = to;
        done = end;
        end = min_d(2 * end, 1);
    }
    *t = 1;
    return CLD_OK;
}

cld_status cld__space_is_inside(const cld__space *space, const cld__interior *interior,
                                cld_vec point, bool *inside) {
    const cld__posed_shape *posed = &interior->posed;
    double skin = tolerance_for(posed_magnitude(posed, posed->bounds), 0, space->size).skin;
    *inside = false;
    for (const cld__mover_piece *piece = space->pieces; piece != NULL && !*inside;
         piece = piece->next) {
        CLD_TRY(
            cld__is_deep_inside(posed, vec_add(point, piece->center), skin, space->work, inside));
    }
    return CLD_OK;
}

cld_status cld__space_encloses(const cld__space *space, const cld__obstacle *obstacle,
                               cld_vec point, bool *encloses) {
    *encloses = false;
    for (const cld__interior *own = space->own_interiors;
         own != NULL && !obstacle->one_way && !*encloses; own = own->next) {
        cld_vec vertex = vec_sub(obstacle->shape.faces[0].on_a, point);
        CLD_TRY(cld__is_deep_inside(&own->posed, vertex, 2 * obstacle->tolerance, space->work,
                                    encloses));
    }
    return CLD_OK;
}
