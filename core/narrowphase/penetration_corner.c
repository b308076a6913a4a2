#include "core/narrowphase/penetration_corner.h"

#include "core/narrowphase/minkowski.h"
#include "core/narrowphase/tolerance.h"

/* A translation replaces the contact only if it is shorter than this fraction of its depth. */
#define MUCH_SHORTER 0.75
/* A wall that b does not touch yet counts if it is within this many times the overlap. */
#define NEARBY 8
/* Normals whose cross product is smaller are taken as parallel. */
#define PARALLEL 1e-6
/* Every pair of walls is tried, so only the nearest few are kept. */
enum { MOST_WALLS = 16 };

/* A half-plane constraint: moving at least `depth` along `normal` separates one pair of pieces. */
typedef struct wall {
    cld_vec normal;
    double depth;
    const char *part_a, *part_b;
} wall;

typedef struct escape {
    cld__pair_query pairs;
    const cld__overlap *overlap;
    wall walls[MOST_WALLS];
    size_t count;
    double longest; /* only shorter translations are of interest */
} escape;

static void keep_wall(escape *self, wall next, double skin) {
    if (fabs(next.depth) >= self->longest) {
        return;
    }
    size_t farthest = 0;
    for (size_t i = 0; i < self->count; i++) {
        const wall *kept = &self->walls[i];
        if (vec_norm1(vec_sub(kept->normal, next.normal)) < PARALLEL &&
            fabs(kept->depth - next.depth) <= skin / 4) {
            return;
        }
        farthest = fabs(kept->depth) > fabs(self->walls[farthest].depth) ? i : farthest;
    }
    if (self->count < MOST_WALLS) {
        self->walls[self->count++] = next;
    } else if (fabs(next.depth) < fabs(self->walls[farthest].depth)) {
        self->walls[farthest] = next;
    }
}

static cld_status find_walls(cld__pair_query *pairs, const cld__convex_piece *a,
                             const cld__convex_piece *b) {
    escape *self = (escape *)pairs;
    cld__minkowski_room room;
    cld__minkowski minkowski;
    CLD_TRY(cld__subtract_pieces(a, b, pairs->work, &room, &minkowski));
    CLD_TRY(cld__spend(pairs->work, minkowski.count));
    double skin = tolerance_between(a, b, 0).skin;
    cld__closest_feature feature = cld__find_closest_feature(&minkowski, ORIGIN);
    wall next = {feature.normal, -feature.distance, a->posed->source->label,
                 b->posed->source->label};
    keep_wall(self, next, skin);
    for (size_t i = 0; i < minkowski.count && minkowski.count > 1 && feature.distance <= skin;
         i++) {
        next.normal = minkowski.faces[i].normal;
        next.depth = minkowski.radius - face_offset(&minkowski, i, ORIGIN);
        keep_wall(self, next, skin);
    }
    return CLD_OK;
}

/* The translation that just satisfies both constraints, which may be the same one. False for two
 * parallel walls. */
static bool move_onto(const wall *first, const wall *second, cld_vec *move) {
    double cross = vec_cross(first->normal, second->normal);
    *move = vec_scale(first->normal, first->depth);
    if (fabs(cross) < PARALLEL) {
        return first == second;
    }
    double lacking = second->depth - vec_dot(*move, second->normal);
    *move = vec_mul_add(*move, vec_left(first->normal), lacking / cross);
    return true;
}

static cld_status frees(const escape *self, cld_vec move, bool *is_free) {
    cld_body moved = *self->overlap->b;
    cld_vec place = vec_flush(vec_add(body_transform(&moved).position, move));
    moved.pose.x = place.x;
    moved.pose.y = place.y;
    cld_impact impact = {.inside = true};
    if (vec_in_range(place)) {
        CLD_TRY(cld_sweep(&moved, ORIGIN, self->overlap->a, CLD_STOP_AT_ENTRY, 1, self->pairs.work,
                          &impact));
    }
    *is_free = !impact.inside;
    return CLD_OK;
}

static cld_status try_walls(escape *self, const wall *first, const wall *second,
                            cld_contact *contact) {
    const wall *deeper = second->depth > first->depth ? second : first;
    cld_vec move;
    if (deeper->depth <= 0 || !move_onto(first, second, &move)) {
        return CLD_OK;
    }
    double length = vec_length(move);
    bool is_free = false;
    if (length < self->longest && length >= MUCH_SHORTER * self->overlap->least) {
        CLD_TRY(frees(self, move, &is_free));
    }
    if (is_free) {
        self->longest = length;
        *contact = (cld_contact){deeper->depth, deeper->normal, contact->point, deeper->part_a,
                                 deeper->part_b};
    }
    return CLD_OK;
}

cld_status cld__prefer_escape(const cld__overlap *overlap, cld_work *work, cld_contact *contact) {
    double longest = MUCH_SHORTER * contact->depth;
    if (longest <= overlap->least) {
        return CLD_OK;
    }
    escape self = {.pairs = {.limit = min_d(longest, NEARBY * overlap->least),
                             .work = work,
                             .on_pieces = find_walls},
                   .overlap = overlap,
                   .longest = longest};
    CLD_TRY(cld__query_pairs(&self.pairs, overlap->fitted_a, overlap->fitted_b));
    for (size_t i = 0; i < self.count; i++) {
        for (size_t j = i; j < self.count; j++) {
            CLD_TRY(try_walls(&self, &self.walls[i], &self.walls[j], contact));
        }
    }
    return CLD_OK;
}
