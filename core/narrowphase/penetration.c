/* Depth and normal. For a convex pair they come from the Minkowski difference. */
#include "core/narrowphase/minkowski.h"
#include "core/narrowphase/penetration_concave.h"
#include "core/narrowphase/penetration_corner.h"
#include "core/narrowphase/separating_axis.h"

static void take_foot(cld__foot foot, cld_contact *contact) {
    contact->depth = greater(-foot.distance, 0);
    contact->normal = foot.normal;
}

static cld_status posed_hull(const cld__figure *figure, cld_work *work, cld_vec *hull,
                             size_t *count) {
    CLD_TRY(cld__spend(work, 4 * figure->count));
    for (size_t i = 0; i < figure->count; i++) {
        hull[i] = figure_vertex(figure, i);
    }
    return cld__sorted_hull(hull, figure->count, work, hull, count);
}

static cld_status separate_large(const cld__figure *a, const cld__figure *b, cld_work *work,
                                 cld_contact *contact) {
    size_t total = a->count + b->count;
    size_t size = total * (2 * sizeof(cld_vec) + sizeof(cld__face));
    cld_vec *hulls = cld__allocate(cld__scratch(work), size);
    if (hulls == NULL) {
        return CLD_NO_MEMORY;
    }
    size_t count_a = 0;
    size_t count_b = 0;
    cld_status status = posed_hull(a, work, hulls, &count_a);
    status = status == CLD_OK ? posed_hull(b, work, hulls + count_a, &count_b) : status;
    if (status == CLD_OK) {
        cld__difference difference = {.vertices = hulls + total,
                                      .faces = (cld__face *)(hulls + 2 * total),
                                      .radius = a->radius + b->radius};
        cld__subtract_hulls(hulls, count_a, hulls + count_a, count_b, &difference);
        take_foot(cld__nearest_foot(&difference, ORIGIN), contact);
    }
    cld__free(cld__scratch(work), hulls, size);
    return status;
}

static cld_status separate_convex(const cld__figure *a, const cld__figure *b, cld_work *work,
                                  cld_contact *contact) {
    if (!figure_is_whole(a) || !figure_is_whole(b)) {
        return separate_large(a, b, work, contact);
    }
    cld_vec room_a[FEW_POINTS];
    cld_vec room_b[FEW_POINTS];
    cld__piece piece_a = cld__whole_piece(a, room_a);
    cld__piece piece_b = cld__whole_piece(b, room_b);
    cld__difference_room room;
    cld__difference difference;
    CLD_TRY(cld__subtract_pieces(&piece_a, &piece_b, work, &room, &difference));
    take_foot(cld__nearest_foot(&difference, ORIGIN), contact);
    return CLD_OK;
}

cld_status cld_penetration(const cld_body *a, const cld_body *b, cld_work *work,
                           cld_contact *contact) {
    cld__verdict verdict = cld__axes_verdict_of_bodies(a, b, work, contact);
    if (verdict != VERDICT_UNSURE) {
        return verdict == VERDICT_YES ? CLD_OK : CLD_NOT_FOUND;
    }
    cld__fitted first;
    cld__fitted second;
    CLD_TRY(cld__fit(a, work, &first));
    CLD_TRY(cld__fit(b, work, &second));
    bool touch = false;
    cld__witness where;
    CLD_TRY(cld__touch(&first.figure, &second.figure, 0, work, &touch, &where));
    if (!touch) {
        return CLD_NOT_FOUND;
    }
    cld_contact found = {0, {1, 0}, where.point, where.part_a, where.part_b};
    if (figure_is_convex(&first.figure) && figure_is_convex(&second.figure)) {
        CLD_TRY(separate_convex(&first.figure, &second.figure, work, &found));
    } else {
        double least = 0;
        CLD_TRY(cld__deepest_contact(&first.figure, &second.figure, work, &found, &least));
        CLD_TRY(cld__prefer_escape(&(cld__overlap){a, b, &first.figure, &second.figure, least},
                                   work, &found));
    }
    *contact = found;
    return CLD_OK;
}
