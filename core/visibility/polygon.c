#include "core/visibility/polygon.h"

#include <stdlib.h>
#include <string.h>

enum {
    COMPARE_STEPS = 3,
    SPANS_MOVED_A_STEP = 16,
    WINDOW_CLEARANCE = 4, /* in skins: so far from a thin wall, a point is surely on one side */
};

cld_status cld__arcs_add(cld__arcs *arcs, cld__arc arc, cld_work *work) {
    if (arcs->count > 0 && arcs->items[arcs->count - 1].to == arc.from) {
        arcs->items[arcs->count - 1].to = arc.to;
        return CLD_OK;
    }
    cld__arc *items = cld__reserve(cld__scratch(work), arcs->items, &arcs->capacity,
                                   arcs->count + 1, sizeof *items);
    if (items == NULL) {
        return CLD_NO_MEMORY;
    }
    arcs->items = items;
    items[arcs->count++] = arc;
    return CLD_OK;
}

static int compare_starts(const void *a, const void *b) {
    double first = ((const cld__arc *)a)->from, second = ((const cld__arc *)b)->from;
    return (first > second) - (first < second);
}

static double radians(double angle) {
    cld_vec direction = pseudo_direction(angle);
    double from_x = atan2(fabs(direction.y), direction.x);
    return angle < 2 ? from_x : 2 * M_PI - from_x;
}

double cld__arcs_radians(cld__arcs *arcs) {
    if (arcs->count > 1) {
        qsort(arcs->items, arcs->count, sizeof *arcs->items, compare_starts);
    }
    double total = 0;
    for (size_t i = 0; i < arcs->count;) {
        cld__arc run = arcs->items[i++];
        for (; i < arcs->count && arcs->items[i].from <= run.to; i++) {
            run.to = max_d(run.to, arcs->items[i].to);
        }
        total += radians(run.to) - radians(run.from);
    }
    return total;
}

void cld__arcs_free(cld__arcs *arcs, cld_work *work) {
    cld__free(cld__scratch(work), arcs->items, arcs->capacity * sizeof *arcs->items);
}

size_t cld__polygon_span_at(const cld__visibility_polygon *polygon, double angle) {
    size_t low = 0;
    for (size_t count = polygon->span_count; count > 1; count -= count / 2) {
        low += polygon->spans[low + count / 2].from <= angle ? count / 2 : 0;
    }
    return low;
}

static double squared_distance(const cld__feature *feature, double angle) {
    cld_vec direction = pseudo_direction(angle);
    double depth = cld__feature_depth(feature, direction);
    return depth * depth * vec_dot(direction, direction);
}

/* Along an edge or the near side of a disc, the distance is greatest at an end. */
static cld__span make_span(const cld__visibility_polygon *polygon, uint32_t index, cld__arc arc) {
    const cld__feature *feature = &polygon->features[index];
    double far = feature->kind == FEATURE_RANGE ? feature->size * feature->size
                                                : max_d(squared_distance(feature, arc.from),
                                                        squared_distance(feature, arc.to));
    return (cld__span){arc.from, far, index};
}

static cld_status reserve_spans(cld__visibility_polygon *polygon, size_t count) {
    cld__span *spans = cld__reserve(cld__scratch(polygon->work), polygon->spans,
                                    &polygon->span_capacity, count + 1, sizeof *spans);
    polygon->spans = spans != NULL ? spans : polygon->spans;
    return spans != NULL ? CLD_OK : CLD_NO_MEMORY;
}

static cld_status append_feature(cld__visibility_polygon *polygon, const cld__feature *feature) {
    cld__feature *features =
        cld__reserve(cld__scratch(polygon->work), polygon->features, &polygon->feature_capacity,
                     polygon->feature_count + 1, sizeof *features);
    if (features == NULL) {
        return CLD_NO_MEMORY;
    }
    polygon->features = features;
    features[polygon->feature_count++] = *feature;
    return CLD_OK;
}

/* Makes the newest feature the nearest over an arc that doesn't pass +x. */
static cld_status assign(cld__visibility_polygon *polygon, cld__arc arc) {
    if (arc.from == arc.to) {
        return CLD_OK;
    }
    CLD_TRY(reserve_spans(polygon, polygon->span_count + 2));
    cld__span *spans = polygon->spans;
    size_t first = cld__polygon_span_at(polygon, arc.from), end = first + 1, count = 0;
    while (spans[end].from < arc.to) {
        end++;
    }
    cld__span pieces[3];
    if (spans[first].from < arc.from) {
        pieces[count++] =
            make_span(polygon, spans[first].feature, (cld__arc){spans[first].from, arc.from});
    }
    pieces[count++] = make_span(polygon, (uint32_t)polygon->feature_count - 1, arc);
    if (arc.to < spans[end].from) {
        pieces[count++] =
            make_span(polygon, spans[end - 1].feature, (cld__arc){arc.to, spans[end].from});
    }
    size_t after = polygon->span_count + 1 - end;
    memmove(spans + first + count, spans + end, after * sizeof *spans);
    memcpy(spans + first, pieces, count * sizeof *spans);
    polygon->span_count = first + count + after - 1;
    return cld__spend(polygon->work, COMPARE_STEPS + after / SPANS_MOVED_A_STEP);
}

cld_status cld__polygon_reset(cld__visibility_polygon *polygon, cld__arc arc, double radius) {
    polygon->feature_count = 0;
    CLD_TRY(reserve_spans(polygon, 1));
    CLD_TRY(append_feature(polygon, &(cld__feature){.kind = FEATURE_RANGE}));
    CLD_TRY(append_feature(polygon, &(cld__feature){.kind = FEATURE_RANGE, .size = radius}));
    polygon->spans[0] = (cld__span){0};
    polygon->spans[1] = (cld__span){.from = FULL_TURN};
    polygon->span_count = 1;
    cld__arc parts[2];
    for (size_t i = 0, count = arc_unwrap(arc, parts); i < count; i++) {
        CLD_TRY(assign(polygon, parts[i]));
    }
    return CLD_OK;
}

/* Adds the parts of the arc in which `feature` is no farther than `boundary`. */
static cld_status add_nearer_parts(const cld__feature *feature, const cld__feature *boundary,
                                   cld__arc arc, cld_work *work, cld__arcs *nearer) {
    double cuts[4];
    size_t count = cld__cut_at_crossings(feature, boundary, arc, cuts);
    for (size_t i = 0; i < count; i++) {
        cld_vec middle = pseudo_direction((cuts[i] + cuts[i + 1]) / 2);
        if (cld__feature_depth(feature, middle) <= cld__feature_depth(boundary, middle)) {
            CLD_TRY(cld__arcs_add(nearer, (cld__arc){cuts[i], cuts[i + 1]}, work));
        }
    }
    return cld__spend(work, COMPARE_STEPS);
}

/* Where two blockers are flush, the one that is kept decides which target is seen. That must not
 * depend on their order, so a wall wins, and then the first target by name. Returns the clearance
 * that `added` needs. */
static double tie_clearance(const cld__feature *added, const cld__feature *kept) {
    if (added->target == kept->target || added->owner == kept->owner) {
        return 0;
    }
    bool wins =
        added->target == NULL || (kept->target != NULL && strcmp(added->target, kept->target) < 0);
    return wins ? -added->skin : added->skin;
}

static cld_status clip_to_span(const cld__visibility_polygon *polygon, const cld__span *span,
                               const cld__feature *feature, double clearance, cld__arc arc,
                               cld__arcs *nearer) {
    const cld__feature *boundary = &polygon->features[span->feature];
    arc = (cld__arc){max_d(arc.from, span[0].from), min_d(arc.to, span[1].from)};
    /* A target doesn't hide itself. */
    if (clearance != 0 && boundary->kind != FEATURE_RANGE && boundary->owner == feature->owner) {
        return cld__arcs_add(nearer, arc, polygon->work);
    }
    clearance = clearance == 0 ? tie_clearance(feature, boundary) : clearance;
    if (clearance >= 0 && span->far_squared < feature->near_squared) {
        return cld__spend(polygon->work, 1);
    }
    if (clearance == 0 || boundary->kind == FEATURE_RANGE) {
        return add_nearer_parts(feature, boundary, arc, polygon->work, nearer);
    }
    double offset = copysign(max_d(fabs(clearance), boundary->skin), clearance);
    cld__feature moved = cld__feature_offset(boundary, offset);
    return add_nearer_parts(feature, &moved, arc, polygon->work, nearer);
}

cld_status cld__polygon_clip(const cld__visibility_polygon *polygon, const cld__feature *target,
                             double clearance, cld__arcs *open) {
    cld__arc parts[2];
    for (size_t i = 0, count = arc_unwrap(target->arc, parts); i < count; i++) {
        const cld__span *span = polygon->spans + cld__polygon_span_at(polygon, parts[i].from);
        do {
            CLD_TRY(clip_to_span(polygon, span, target, clearance, parts[i], open));
        } while ((++span)->from < parts[i].to);
    }
    return CLD_OK;
}

cld_status cld__polygon_add_blocker(cld__visibility_polygon *polygon, const cld__feature *blocker) {
    cld__arcs *nearer = &polygon->scratch;
    nearer->count = 0;
    CLD_TRY(cld__polygon_clip(polygon, blocker, 0, nearer));
    if (nearer->count > 0) {
        CLD_TRY(append_feature(polygon, blocker));
    }
    for (size_t i = 0; i < nearer->count; i++) {
        CLD_TRY(assign(polygon, nearer->items[i]));
    }
    return CLD_OK;
}

bool cld__polygon_window(const cld__visibility_polygon *polygon, size_t span, double range,
                         cld_vec ends[2]) {
    size_t previous = previous_around(span, polygon->span_count);
    const cld__feature *sides[2] = {&polygon->features[polygon->spans[previous].feature],
                                    &polygon->features[polygon->spans[span].feature]};
    double angle = polygon->spans[span].from;
    double depths[2] = {cld__feature_depth(sides[0], pseudo_direction(angle)),
                        cld__feature_depth(sides[1], pseudo_direction(angle))};
    size_t near = depths[1] < depths[0];
    double clearance = WINDOW_CLEARANCE * max_d(sides[0]->skin, sides[1]->skin);
    if (depths[near] > 0) {
        double turn = min_d(clearance / depths[near], 1);
        angle = fmod(angle + (near == 0 ? turn : FULL_TURN - turn), FULL_TURN);
    }
    cld_vec direction = pseudo_direction(angle);
    /* The turn may have passed narrow spans. */
    uint32_t behind = polygon->spans[cld__polygon_span_at(polygon, angle)].feature;
    cld__feature far = cld__feature_offset(&polygon->features[behind], clearance);
    double end = min_d(cld__feature_depth(&far, direction), range / vec_length(direction));
    ends[0] = vec_scale(direction, depths[near]);
    ends[1] = vec_scale(direction, end);
    return end > depths[near];
}

void cld__polygon_free(cld__visibility_polygon *polygon) {
    cld_allocator *scratch = cld__scratch(polygon->work);
    cld__arcs_free(&polygon->scratch, polygon->work);
    cld__free(scratch, polygon->features, polygon->feature_capacity * sizeof *polygon->features);
    cld__free(scratch, polygon->spans, polygon->span_capacity * sizeof *polygon->spans);
}
