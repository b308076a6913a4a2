/* The distance and closest points between two bodies. */
#include "core/narrowphase/convex_filter.h"
#include "core/narrowphase/minkowski.h"

typedef struct gap_search {
    cld__pair_query pairs;
    cld_gap gap;
} gap_search;

static cld_status measure(cld__pair_query *pairs, const cld__convex_piece *a,
                          const cld__convex_piece *b) {
    gap_search *self = (gap_search *)pairs;
    cld__minkowski_room room;
    cld__minkowski minkowski;
    CLD_TRY(cld__subtract_pieces(a, b, pairs->work, &room, &minkowski));
    cld__closest_feature feature = cld__find_closest_feature(&minkowski, ORIGIN);
    /* The exact test found them apart, so the distance is positive even if it rounds to 0. */
    feature.distance = max_d(feature.distance, DBL_MIN);
    if (feature.distance < pairs->limit) {
        pairs->limit = feature.distance;
        self->gap = gap_at_feature(feature, a->posed->source, b->posed->source);
    }
    return CLD_OK;
}

cld_status cld_distance(const cld_body *a, const cld_body *b, cld_work *work, cld_gap *gap) {
    cld__fitted first;
    cld__fitted second;
    CLD_TRY(cld__fit(a, work, &first));
    CLD_TRY(cld__fit(b, work, &second));
    bool decided = false;
    CLD_TRY(cld__filter_distance(&first.posed, &second.posed, work, gap, &decided));
    if (decided) {
        return CLD_OK;
    }
    bool touch = false;
    cld__witness where;
    CLD_TRY(cld__intersect(&first.posed, &second.posed, 0, work, &touch, &where));
    if (touch) {
        *gap = (cld_gap){0,
                         where.point,
                         where.point,
                         where.part_a->label,
                         where.part_b->label,
                         where.part_a->data,
                         where.part_b->data};
        return CLD_OK;
    }
    gap_search search = {.pairs = {.limit = INFINITY, .work = work, .on_pieces = measure}};
    CLD_TRY(cld__query_pairs(&search.pairs, &first.posed, &second.posed));
    *gap = search.gap;
    return CLD_OK;
}
