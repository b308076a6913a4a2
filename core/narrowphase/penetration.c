/* Penetration depth and normal. For a convex pair they come from the Minkowski difference. */
#include "core/narrowphase/minkowski.h"
#include "core/narrowphase/penetration_concave.h"
#include "core/narrowphase/penetration_corner.h"
#include "core/narrowphase/separating_axis.h"

static void set_contact(cld__closest_feature feature, cld_contact *contact) {
    contact->depth = max_d(-feature.distance, 0);
    contact->normal = feature.normal;
}

static cld_status posed_hull(const cld__posed_shape *posed, cld_work *work, cld_vec *hull,
                             size_t *count) {
    CLD_TRY(cld__spend(work, 4 * posed->count));
    for (size_t i = 0; i < posed->count; i++) {
        hull[i] = posed_vertex(posed, i);
    }
    return cld__sorted_hull(hull, posed->count, work, hull, count);
}

static cld_status separate_large(const cld__posed_shape *a, const cld__posed_shape *b,
                                 cld_work *work, cld_contact *contact) {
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
        cld__minkowski minkowski = {.vertices = hulls + total,
                                    .faces = (cld__face *)(hulls + 2 * total),
                                    .radius = a->radius + b->radius};
        cld__subtract_hulls(hulls, count_a, hulls + count_a, count_b, &minkowski);
        set_contact(cld__find_closest_feature(&minkowski, ORIGIN), contact);
    }
    cld__free(cld__scratch(work), hulls, size);
    return status;
}

static cld_status separate_convex(const cld__posed_shape *a, const cld__posed_shape *b,
                                  cld_work *work, cld_contact *contact) {
    if (!posed_is_single_convex(a) || !posed_is_single_convex(b)) {
        return separate_large(a, b, work, contact);
    }
    cld_vec room_a[MAX_PIECE_POINTS];
    cld_vec room_b[MAX_PIECE_POINTS];
    cld__convex_piece piece_a = cld__single_piece(a, room_a);
    cld__convex_piece piece_b = cld__single_piece(b, room_b);
    cld__minkowski_room room;
    cld__minkowski minkowski;
    CLD_TRY(cld__subtract_pieces(&piece_a, &piece_b, work, &room, &minkowski));
    set_contact(cld__find_closest_feature(&minkowski, ORIGIN), contact);
    return CLD_OK;
}

cld_status cld_penetration(const cld_body *a, const cld_body *b, cld_work *work,
                           cld_contact *contact) {
    cld__tristate result = cld__sat_test_of_bodies(a, b, work, contact);
    if (result != TRI_UNSURE) {
        return result == TRI_YES ? CLD_OK : CLD_NOT_FOUND;
    }
    cld__fitted first;
    cld__fitted second;
    CLD_TRY(cld__fit(a, work, &first));
    CLD_TRY(cld__fit(b, work, &second));
    bool touch = false;
    cld__witness where;
    CLD_TRY(cld__intersect(&first.posed, &second.posed, 0, work, &touch, &where));
    if (!touch) {
        return CLD_NOT_FOUND;
    }
    cld_contact found = {0, {1, 0}, where.point, where.part_a->label, where.part_b->label};
    if (posed_is_convex(&first.posed) && posed_is_convex(&second.posed)) {
        CLD_TRY(separate_convex(&first.posed, &second.posed, work, &found));
    } else {
        double least = 0;
        CLD_TRY(cld__deepest_contact(&first.posed, &second.posed, work, &found, &least));
        CLD_TRY(cld__prefer_escape(&(cld__overlap){a, b, &first.posed, &second.posed, least}, work,
                                   &found));
    }
    *contact = found;
    return CLD_OK;
}
