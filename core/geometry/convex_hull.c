#include "core/geometry/convex_hull.h"

#include "core/geometry/predicates.h"

#include <assert.h>
#include <string.h>

/* Gift wrapping is quicker than sorting up to about here. */
enum { MOST_TO_WRAP = 8 };

int cld__strict_winding(const cld_vec *ring, size_t count) {
    if (count < 3) {
        return 0;
    }
    cld_vec before = ring[count - 2];
    cld_vec vertex = ring[count - 1];
    int winding = cld__orient(before, vertex, ring[0]);
    size_t reversals = 0; /* a star polygon also turns one way, but reverses more than twice */
    for (size_t i = 0; i < count; i++) {
        if (cld__orient(before, vertex, ring[i]) != winding) {
            return 0;
        }
        reversals += vec_before(before, vertex) != vec_before(vertex, ring[i]);
        before = vertex;
        vertex = ring[i];
    }
    return reversals == 2 ? winding : 0;
}

static size_t first_point(const cld_vec *points, size_t count) {
    size_t first = 0;
    for (size_t i = 1; i < count; i++) {
        first = vec_before(points[i], points[first]) ? i : first;
    }
    return first;
}

/* One gift-wrapping step: the farthest point that has no other to its right, seen from `from`. */
static cld_vec wrap_once(const cld_vec *points, size_t count, cld_vec from) {
    cld_vec best = from;
    for (size_t i = 0; i < count; i++) {
        cld_vec point = points[i];
        if (vec_equal(point, from)) {
            continue;
        }
        int side = vec_equal(best, from) ? -1 : cld__orient(from, best, point);
        if (side < 0 || (side == 0 && vec_before(from, best) == vec_before(best, point))) {
            best = point;
        }
    }
    return best;
}

size_t cld__gift_wrap(const cld_vec *points, size_t count, cld_vec *hull) {
    size_t size = 0;
    cld_vec vertex = points[first_point(points, count)];
    do {
        hull[size++] = vertex;
        vertex = wrap_once(points, count, vertex);
    } while (!vec_equal(vertex, hull[0]));
    return size;
}

static void merge_runs(const cld_vec *from, size_t middle, size_t end, cld_vec *to) {
    size_t left = 0;
    size_t right = middle;
    while (left < middle && right < end) {
        bool take_right = vec_before(from[right], from[left]);
        *to++ = from[take_right ? right : left];
        right += take_right;
        left += !take_right;
    }
    memcpy(to, from + left, (middle - left) * sizeof *to);
    memcpy(to + (middle - left), from + right, (end - right) * sizeof *to);
}

/* A merge sort between two buffers. Returns the one that holds the result. */
static cld_vec *sort_points(cld_vec *points, cld_vec *spare, size_t count) {
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run) {
            size_t left = count - start;
            merge_runs(points + start, run < left ? run : left, 2 * run < left ? 2 * run : left,
                       spare + start);
        }
        cld_vec *merged = spare;
        spare = points;
        points = merged;
    }
    return points;
}

/* One half of Andrew's monotone chain, without its last vertex. Along a line, each orientation test
 * may need exact arithmetic, which is charged. */
static cld_status half_hull(const cld_vec *sorted, size_t count, bool backwards, cld_work *work,
                            cld_vec *chain, size_t *chain_count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        cld_vec point = sorted[backwards ? count - 1 - i : i];
        for (; size >= 2; size--) {
            CLD_TRY(
                cld__spend(work, cld__orient_steps(chain[size - 2], chain[size - 1], point) / 2));
            if (cld__orient(chain[size - 2], chain[size - 1], point) > 0) {
                break;
            }
        }
        chain[size++] = point;
    }
    *chain_count = size - 1;
    return CLD_OK;
}

/* `room` holds twice `count`. */
static cld_status monotone_chain(const cld_vec *points, size_t count, cld_vec *room, cld_work *work,
                                 cld_vec *hull, size_t *hull_count) {
    memcpy(room, points, count * sizeof *room);
    const cld_vec *sorted = sort_points(room, room + count, count);
    if (vec_equal(sorted[0], sorted[count - 1])) {
        hull[0] = sorted[0];
        *hull_count = 1;
        return CLD_OK;
    }
    cld_vec *upper = sorted == room ? room + count : room;
    size_t lower_count = 0;
    size_t upper_count = 0;
    CLD_TRY(half_hull(sorted, count, false, work, hull, &lower_count));
    CLD_TRY(half_hull(sorted, count, true, work, upper, &upper_count));
    memcpy(hull + lower_count, upper, upper_count * sizeof *hull);
    *hull_count = lower_count + upper_count;
    return CLD_OK;
}

/* Succeeds when the points are a strictly convex ring already. */
static bool reorder_ring(const cld_vec *ring, size_t count, cld_vec *hull) {
    int winding = cld__strict_winding(ring, count);
    if (winding == 0) {
        return false;
    }
    size_t at = first_point(ring, count);
    for (size_t i = 0; i < count; i++) {
        hull[winding > 0 || i == 0 ? i : count - i] = ring[at];
        at = next_around(at, count);
    }
    return true;
}

size_t cld__small_hull(const cld_vec *points, size_t count, cld_vec *hull) {
    if (count <= 2) {
        bool swap = vec_before(points[count - 1], points[0]);
        hull[0] = points[swap];
        hull[count - 1] = points[swap ? 0 : count - 1];
        return vec_equal(hull[0], hull[count - 1]) ? 1 : 2;
    }
    if (reorder_ring(points, count, hull)) {
        return count;
    }
    if (count <= MOST_TO_WRAP) {
        return cld__gift_wrap(points, count, hull);
    }
    assert(count <= MAX_PIECE_POINTS);
    cld_vec room[2 * MAX_PIECE_POINTS];
    (void)monotone_chain(points, count, room, NULL, hull, &count); /* no budget, so no failure */
    return count;
}

cld_status cld__sorted_hull(const cld_vec *points, size_t count, cld_work *work, cld_vec *hull,
                            size_t *hull_count) {
    size_t kept = 0;
    CLD_TRY(cld__drop_interior(points, count, work, hull, &kept));
    CLD_TRY(cld__spend(work, kept * (size_t)(2 + ilogb((double)kept) / 2)));
    size_t size = 2 * kept * sizeof *hull;
    cld_vec *room = cld__allocate(cld__scratch(work), size);
    if (room == NULL) {
        return CLD_NO_MEMORY;
    }
    cld_status status = monotone_chain(hull, kept, room, work, hull, hull_count);
    cld__free(cld__scratch(work), room, size);
    return status;
}

bool cld__hull_surrounds(const cld_vec *hull, size_t count, cld_vec point) {
    if (count < 3 || cld__orient(hull[0], hull[1], point) <= 0 ||
        cld__orient(hull[count - 1], hull[0], point) <= 0) {
        return false;
    }
    size_t low = 1;
    size_t high = count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(cld__orient(hull[0], hull[middle], point) > 0 ? &low : &high) = middle;
    }
    return cld__orient(hull[low], hull[high], point) > 0;
}

static bool is_ordinary(double value) {
    return (fabs(value) <= CLD_MAX_NUMBER) &
           ((fabs(value) >= CLD_MIN_NUMBER) | ((value == 0) & !signbit(value)));
}

cld_status cld__check_points(const cld_vec *points, size_t count, cld_work *work, bool *tiny) {
    if (points == NULL || count == 0) {
        return CLD_INVALID;
    }
    CLD_TRY(cld__spend(work, 1 + count / 8));
    *tiny = false;
    for (size_t i = 0; i < count; i++) {
        if (!is_ordinary(points[i].x) || !is_ordinary(points[i].y)) {
            if (!vec_in_range(points[i])) {
                return CLD_INVALID;
            }
            *tiny = true;
        }
    }
    return CLD_OK;
}

void cld__copy_flushed(const cld_vec *points, size_t count, cld_vec *copy) {
    for (size_t i = 0; i < count; i++) {
        copy[i] = vec_flush(points[i]);
    }
}

cld_status cld_convex_hull(const cld_vec *points, size_t count, cld_work *work, cld_vec *hull,
                           size_t *hull_count) {
    bool tiny = false;
    CLD_TRY(cld__check_points(points, count, work, &tiny));
    if (count <= MAX_PIECE_POINTS) {
        CLD_TRY(cld__spend(work, 2 * count));
        cld_vec flushed[MAX_PIECE_POINTS];
        cld__copy_flushed(points, count, flushed);
        *hull_count = cld__small_hull(flushed, count, hull);
        return CLD_OK;
    }
    if (tiny) {
        cld__copy_flushed(points, count, hull);
    }
    return cld__sorted_hull(tiny ? hull : points, count, work, hull, hull_count);
}
