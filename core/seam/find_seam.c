/* Lines of sight, and points that move, between separate bodies that meet. The rule is that of
 * shape_cast_thin.c for the parts of one: something on both sides at one place, or at places joined
 * by edges along the line.
 */
#include "core/geometry/outline.h"
#include "core/narrowphase/intersect.h"
#include "core/seam/thin_path.h"

#include <stdlib.h>

enum { SORT_STEPS = 4 };

typedef struct contact_list {
    cld__shape_query walk;
    thin_path path;
    side_contact *items;
    size_t count, capacity;
} contact_list;

static cld__tolerance tolerance_of(const cld_body *body, cld_vec from) {
    double near = bounds_magnitude(cld_body_bounds(body));
    return tolerance_for(max_d(near, vec_norm1(body_transform(body).position)), vec_norm1(from), 0);
}

double cld_sight_tolerance(const cld_body *body, cld_vec from) {
    return tolerance_of(body, from).skin;
}

/* An edge of a fill that lies along the path is on the side that is filled. */
static cld_status find_filled_sides(const thin_path *path, const cld__convex_piece *edge,
                                    cld_work *work, int *sides) {
    cld_vec middle = vec_middle(edge->points[0], edge->points[edge->count - 1]);
    for (int side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        double step = (side == SIDE_LEFT ? 2 : -2) * path->tolerance.skin;
        bool filled = false;
        CLD_TRY(cld__interior_contains(
            edge->posed, vec_mul_add(middle, vec_left(path->ahead), step), work, &filled));
        *sides |= filled ? side : 0;
    }
    return CLD_OK;
}

static cld_status keep_contact(cld__shape_query *walk, const cld__convex_piece *piece) {
    contact_list *self = (contact_list *)walk;
    CLD_TRY(cld__spend(walk->work, 1 + piece->count / 2));
    side_contact contact = side_contact_with(&self->path, piece);
    if (!is_along_path(&self->path, piece, contact)) {
        return CLD_OK;
    }
    if (contact.sides == 0 && posed_has_interior(piece->posed)) {
        CLD_TRY(find_filled_sides(&self->path, piece, walk->work, &contact.sides));
    }
    side_contact *items = cld__reserve(cld__scratch(walk->work), self->items, &self->capacity,
                                       self->count + 1, sizeof *items);
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    self->items = items;
    items[self->count++] = contact;
    return cld__spend(walk->work, SORT_STEPS);
}

static cld_status gather(contact_list *self, const cld_body *bodies, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cld__fitted fitted;
        CLD_TRY(cld__fit(&bodies[i], self->walk.work, &fitted));
        CLD_TRY(cld__query_shape(&self->walk, &fitted.posed));
    }
    return CLD_OK;
}

static int compare_starts(const void *a, const void *b) {
    double first = ((const side_contact *)a)->first, second = ((const side_contact *)b)->first;
    return (first > second) - (first < second);
}

/* The distance along the path at which it is first closed on both sides, or INFINITY. */
static double first_closed(const side_contact *sorted, size_t count, double skin) {
    /* How far along the path each side is known to be closed, and the edges on the path reach. */
    double closed[] = {[SIDE_LEFT] = -INFINITY, [SIDE_RIGHT] = -INFINITY};
    double run = -INFINITY;
    for (const side_contact *next = sorted; next < sorted + count; next++) {
        double start = next->first - skin;
        run = next->sides == 0 ? max_d(run, next->last) : run;
        double end = run >= start ? max_d(run, next->last) : next->last;
        for (int side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
            if (next->sides == side && closed[SIDE_BOTH - side] >= start) {
                return max_d(next->first, 0);
            }
            if (next->sides == side || (next->sides == 0 && closed[side] >= start)) {
                closed[side] = max_d(closed[side], end);
            }
        }
    }
    return INFINITY;
}

cld_status cld__find_seam(const cld_body *bodies, size_t count, cld_vec from, cld_vec by,
                          double size, cld_work *work, cld_impact *impact) {
    cld__tolerance widest = tolerance_for(0, 0, size);
    for (size_t i = 0; i < count; i++) {
        if (!body_is_valid(&bodies[i])) {
            return CLD_INVALID;
        }
        cld__tolerance own = tolerance_of(&bodies[i], from);
        widest = (cld__tolerance){max_d(widest.noise, own.noise), max_d(widest.skin, own.skin)};
    }
    contact_list found = {
        .walk = {.box = bounds_grow(bounds_at(from), widest.skin),
                 .moving = true,
                 .by = by,
                 .limit = 1,
                 .work = work,
                 .on_piece = keep_contact},
        .path = {from, vec_unit(by), vec_length(by), widest, 2 * widest.noise, false}};
    const thin_path *path = &found.path;
    cld_status status = path->length > 0 ? gather(&found, bodies, count) : CLD_OK;
    double at = INFINITY;
    if (status == CLD_OK && found.count > 1) {
        qsort(found.items, found.count, sizeof *found.items, compare_starts);
        at = first_closed(found.items, found.count, widest.skin);
    }
    cld__free(cld__scratch(work), found.items, found.capacity * sizeof *found.items);
    *impact = (cld_impact){0};
    if (at < INFINITY) {
        *impact = (cld_impact){true, false, clamp((at - 2 * widest.skin) / path->length, 0, 1),
                               vec_mul_add(from, path->ahead, at), vec_negate(path->ahead)};
    }
    return status;
}

cld_status cld_seam_blocks_sight(const cld_body *bodies, size_t count, cld_vec from, cld_vec to,
                                 cld_work *work, bool *blocks) {
    if (!query_point_is_valid(from) || !query_point_is_valid(to)) {
        return CLD_INVALID;
    }
    from = vec_flush(from);
    cld_impact seam;
    CLD_TRY(cld__find_seam(bodies, count, from, vec_sub(vec_flush(to), from), 0, work, &seam));
    *blocks = seam.hit;
    return CLD_OK;
}
