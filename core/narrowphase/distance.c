/* The gap between two bodies. */
#include "core/narrowphase/intersect.h"
#include "core/narrowphase/minkowski.h"

typedef struct gap_search {
    cld__pairing pairing;
    cld_gap gap;
} gap_search;

static cld_status measure(cld__pairing *pairing, const cld__piece *a, const cld__piece *b) {
    gap_search *self = (gap_search *)pairing;
    cld__difference_room room;
    cld__difference difference;
    CLD_TRY(cld__subtract_pieces(a, b, pairing->work, &room, &difference));
    cld__foot foot = cld__nearest_foot(&difference, ORIGIN);
    /* They are known to be apart, even if by less than rounding can show. */
    double distance = greater(foot.distance, DBL_MIN);
    if (distance < pairing->limit) {
        pairing->limit = distance;
        self->gap = (cld_gap){distance, foot.on_a, vec_step(foot.on_a, foot.normal, distance),
                              a->figure->label, b->figure->label};
    }
    return CLD_OK;
}

cld_status cld_distance(const cld_body *a, const cld_body *b, cld_work *work, cld_gap *gap) {
    cld__fitted first;
    cld__fitted second;
    CLD_TRY(cld__fit(a, work, &first));
    CLD_TRY(cld__fit(b, work, &second));
    bool touch = false;
    cld__witness where;
    CLD_TRY(cld__touch(&first.figure, &second.figure, 0, work, &touch, &where));
    if (touch) {
        *gap = (cld_gap){0, where.point, where.point, where.part_a, where.part_b};
        return CLD_OK;
    }
    gap_search search = {.pairing = {.limit = INFINITY, .work = work, .on_pieces = measure}};
    CLD_TRY(cld__walk_pairs(&search.pairing, &first.figure, &second.figure));
    *gap = search.gap;
    return CLD_OK;
}
