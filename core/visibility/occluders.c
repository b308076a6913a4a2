#include "core/visibility/occluders.h"

#include "core/geometry/outline.h"
#include "core/narrowphase/intersect.h"
#include "core/visibility/feature.h"

/* Ends a broad-phase query that has found too much. */
#define TOO_MANY CLD_NOT_FOUND

enum { OCCLUDER_STEPS = 4, SCANS_A_STEP = 2 };

typedef struct gathering {
    cld__shape_query query;
    cld__occluders *cache;
    const cld__blockers *blockers;
    const cld__filter *targets;
    size_t most;
    cld__owner owner;
} gathering;

/* Several times the thickest skin among coordinates of this magnitude. */
static double padding_at(double magnitude) {
    return 4 * THICKEST_SKIN + 64 * NOISE_FRACTION * magnitude;
}

/* `piece` is NULL for the shape's interior. */
static cld_status append(gathering *job, const cld__posed_shape *posed,
                         const cld__convex_piece *piece) {
    cld__occluders *cache = job->cache;
    if (cache->count == job->most) {
        return TOO_MANY;
    }
    cld__occluder *items = cld__reserve(cld__scratch(job->query.work), cache->items,
                                        &cache->capacity, cache->count + 1, sizeof *items);
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    cache->items = items;
    cld__occluder *added = &items[cache->count++];
    cld_bounds bounds = piece != NULL ? piece->bounds : posed->bounds;
    double magnitude = posed_magnitude(posed, bounds_join(bounds, job->query.box));
    bounds = bounds_grow(bounds, padding_at(magnitude));
    added->center = bounds_center(bounds);
    added->half = bounds_half(bounds);
    added->owner = job->owner;
    added->is_interior = piece == NULL;
    added->posed = *posed;
    if (piece != NULL) {
        added->piece = *piece;
        memcpy(added->points, piece->points, piece->count * sizeof *piece->points);
    }
    return cld__spend(job->query.work, OCCLUDER_STEPS);
}

static cld_status add_piece(cld__shape_query *query, const cld__convex_piece *piece) {
    return append((gathering *)query, piece->posed, piece);
}

static cld_status add_shape(cld__shape_query *query, const cld__posed_shape *posed) {
    CLD_TRY(posed_has_interior(posed) ? append((gathering *)query, posed, NULL) : CLD_OK);
    return cld__query_pieces(query, posed);
}

static cld_status add_blocker(void *user, const cld__candidate *found) {
    gathering *job = user;
    bool blocks = false;
    CLD_TRY(cld__filter_test(job->blockers->filter, cld__candidate_def(found), &blocks));
    if (!blocks) {
        return CLD_OK;
    }
    cld_body body = cld__slice_body(job->blockers->slice, found);
    cld__fitted fitted;
    CLD_TRY(cld__owner_of(found, job->targets, &job->owner));
    CLD_TRY(cld__fit(&body, job->query.work, &fitted));
    return cld__query_shape(&job->query, &fitted.posed);
}

/* The length of each array of the selection: whole lanes, and never none. */
static size_t selection_room(const cld__occluders *cache) {
    return (cache->count / CLD__LANES + 1) * CLD__LANES;
}

static size_t selection_size(const cld__occluders *cache) {
    return selection_room(cache) * (2 * sizeof(cld__occluder *) + 4 * sizeof(float));
}

/* The items no longer move, so they can point into themselves. */
static cld_status finish(cld__occluders *cache, cld_work *work) {
    for (size_t i = 0; i < cache->count; i++) {
        cache->items[i].piece.points = cache->items[i].points;
        cache->items[i].piece.posed = &cache->items[i].posed;
    }
    size_t room = selection_room(cache);
    cache->selected = (cld__occluder **)cld__allocate(cld__scratch(work), selection_size(cache));
    if (cache->selected == NULL) {
        return CLD_NO_MEMORY;
    }
    cache->found = cache->selected + room;
    for (size_t i = 0; i < 4; i++) {
        cache->boxes[i] = (float *)(cache->found + room) + i * room;
    }
    cache->complete = true;
    return CLD_OK;
}

cld_status cld__occluders_gather(cld__occluders *cache, const cld__blockers *blockers,
                                 const cld__filter *targets, cld_bounds region, size_t most) {
    region = bounds_grow(region, padding_at(bounds_magnitude(region)));
    gathering job = {
        {.box = region, .work = blockers->work, .on_shape = add_shape, .on_piece = add_piece},
        cache,
        blockers,
        targets,
        most};
    cache->count = 0;
    cld__bvh_query_input query = cld__aabb_query(region, cld__slice_origin(blockers->slice));
    cld_status status =
        cld__slice_query(blockers->slice, CLD__SOLIDS, &query, blockers->work, add_blocker, &job);
    return status == CLD_OK ? finish(cache, blockers->work) : status == TOO_MANY ? CLD_OK : status;
}

void cld__occluders_free(cld__occluders *cache, cld_work *work) {
    cld__free(cld__scratch(work), (void *)cache->selected, selection_size(cache));
    cld__free(cld__scratch(work), cache->items, cache->capacity * sizeof *cache->items);
}

static inline bool boxes_overlap(cld_vec between, cld_vec a, cld_vec b) {
    return (fabs(between.x) <= a.x + b.x) & (fabs(between.y) <= a.y + b.y);
}

static cld_status touches(const cld__occluder *item, cld_vec eye, cld_work *work, bool *touch) {
    if (item->is_interior) {
        return cld__interior_contains(&item->posed, eye, work, touch);
    }
    cld__convex_piece point = {&eye, 1, 0, bounds_at(eye), &item->posed, 0};
    return cld__pieces_intersect(&item->piece, &point, padding_at(piece_magnitude(&item->piece)),
                                 work, touch, NULL);
}

static void set_box(cld__occluders *cache, size_t index, cld__aabbf box) {
    cache->boxes[0][index] = box.min_x;
    cache->boxes[1][index] = box.min_y;
    cache->boxes[2][index] = box.max_x;
    cache->boxes[3][index] = box.max_y;
}

/* Rounding to the nearest float keeps the order of two numbers, or makes them equal. */
static inline cld__aabbf to_floats(cld_bounds box) {
    return (cld__aabbf){(float)box.min.x, (float)box.min.y, (float)box.max.x, (float)box.max.y};
}

cld_status cld__occluders_select(cld__occluders *cache, const cld__blockers *blockers, cld_vec eye,
                                 cld_bounds region, bool *usable) {
    cld_vec center = bounds_center(region), half = bounds_half(region);
    size_t count = 0;
    bool touch = false;
    for (size_t i = 0; i < cache->count && !touch; i++) {
        cld__occluder *item = &cache->items[i];
        cld_vec offset = vec_sub(item->center, eye);
        if (!boxes_overlap(vec_sub(offset, center), half, item->half) ||
            item->owner.id == blockers->exempt[0]) {
            continue;
        }
        if (boxes_overlap(offset, item->half, ORIGIN)) {
            CLD_TRY(touches(item, eye, blockers->work, &touch));
        }
        item->needed = false;
        cache->selected[count] = item;
        set_box(cache, count, to_floats(bounds_around(offset, item->half)));
        count += !item->is_interior;
    }
    cache->eye = eye;
    cache->selected_count = count;
    for (; count % CLD__LANES != 0; count++) {
        set_box(cache, count, (cld__aabbf){INFINITY, INFINITY, -INFINITY, -INFINITY});
    }
    *usable = !touch;
    return cld__spend(blockers->work, 1 + cache->count / SCANS_A_STEP);
}

/* Whether a box reaches the side of a line through the eye that `normal` points to. */
static inline bool reaches_side(cld_vec normal, cld_vec center, cld_vec half) {
    return vec_dot(normal, center) + fabs(normal.x) * half.x + fabs(normal.y) * half.y >= 0;
}

size_t cld__occluders_between(const cld__occluders *cache, cld_vec center, cld_vec half) {
    cld_bounds target = bounds_around(center, half);
    cld__aabbf box = to_floats(bounds_join(target, bounds_at(ORIGIN)));
    cld_vec corners[2] = {{0, 0}, {0, 0}}; /* which cull nothing, for an eye in the target's AABB */
    aabb_silhouette(target, corners);
    cld_vec left = vec_left(corners[0]), right = vec_right(corners[1]);
    cld__aabbf_lanes lanes = {cache->boxes[0], cache->boxes[1], cache->boxes[2], cache->boxes[3]};
    size_t count = 0;
    for (uint32_t i = 0; i < cache->selected_count; i += CLD__LANES) {
        for (uint32_t bits = aabbf_lanes_overlap(lanes, i, box); bits != 0; bits &= bits - 1) {
            cld__occluder *item = cache->selected[i + (uint32_t)__builtin_ctz(bits)];
            cld_vec offset = vec_sub(item->center, cache->eye);
            cache->found[count] = item;
            bool inside = reaches_side(left, offset, item->half);
            inside &= reaches_side(right, offset, item->half);
            count += inside;
        }
    }
    return count;
}
