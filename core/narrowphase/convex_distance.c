/* The filter for the distance between small convex shapes. If they are apart, the closest feature
 * of their Minkowski difference is the face of greatest separation, or one of its ends. */
#include "core/narrowphase/convex_axes.h"
#include "core/narrowphase/convex_filter.h"

/* False if rounding leaves the feature in doubt. The distance is right to within convex_error. */
static bool find_closest_feature(const cld__posed_shape *a, const cld__posed_shape *b, int axis,
                                 cld__closest_feature *feature) {
    cld__axis_face side;
    cld__face_of_axis(a, b, axis, &side);
    double radius = a->radius + b->radius, error = convex_error(a, b);
    cld_vec normal = side.face.normal;
    double along = -vec_cross(normal, side.start);
    if (along >= 0 && along <= side.face.length && side.face.length > 0) {
        double offset = -vec_dot(normal, side.start);
        *feature = (cld__closest_feature){offset - radius, normal,
                                          face_contact(&side.face, along, a->radius)};
        return offset > error && cld__is_support(a, b, side.start, normal);
    }
    bool at_start = along < side.face.length / 2;
    cld_vec vertex = at_start ? side.start : side.end;
    double length = vec_length(vertex);
    normal = vec_unit(vec_negate(vertex));
    *feature = (cld__closest_feature){
        length - radius, normal,
        vec_mul_add(at_start ? side.face.on_a : side.end_on_a, normal, a->radius)};
    return length > error && cld__is_support(a, b, vertex, normal);
}

cld__tristate cld__filter_within(const cld__posed_shape *a, const cld__posed_shape *b,
                                 double margin) {
    if (convex_vertex_count(a) == 0 || convex_vertex_count(b) == 0) {
        return TRI_UNSURE;
    }
    double error = 2 * convex_error(a, b) + POSE_ROUNDING * margin;
    cld__axes axes;
    cld__scan_axes(a, b, ORIGIN, 0, &axes);
    if (axes.separation < -error) {
        return TRI_YES;
    }
    if (axes.separation - a->radius - b->radius > margin + error) {
        return TRI_NO;
    }
    cld__closest_feature feature;
    if (!find_closest_feature(a, b, axes.nearest, &feature) ||
        fabs(feature.distance - margin) <= error) {
        return TRI_UNSURE;
    }
    return feature.distance < margin ? TRI_YES : TRI_NO;
}

typedef struct distance_filter {
    cld__pair_query pairs;
    cld_gap gap;
} distance_filter;

/* Ends the query if it is unsure. */
static cld_status measure(cld__pair_query *pairs, const cld__posed_shape *a,
                          const cld__posed_shape *b) {
    if (convex_vertex_count(a) == 0 || convex_vertex_count(b) == 0) {
        pairs->done = true;
        return CLD_OK;
    }
    double error = 2 * convex_error(a, b);
    cld__axes axes;
    cld__scan_axes(a, b, ORIGIN, 0, &axes);
    if (axes.separation - a->radius - b->radius > pairs->limit + error) {
        return cld__spend(pairs->work, 6);
    }
    cld__closest_feature feature;
    if (!find_closest_feature(a, b, axes.nearest, &feature) || feature.distance <= error) {
        pairs->done = true;
    } else if (feature.distance < pairs->limit) {
        pairs->limit = feature.distance;
        ((distance_filter *)pairs)->gap = gap_at_feature(feature, a->source, b->source);
    }
    return cld__spend(pairs->work, 12);
}

cld_status cld__filter_distance(const cld__posed_shape *a, const cld__posed_shape *b,
                                cld_work *work, cld_gap *gap, bool *decided) {
    distance_filter filter = {.pairs = {.limit = INFINITY, .work = work, .on_shapes = measure}};
    CLD_TRY(posed_is_composite(a) || posed_is_composite(b) ? cld__query_pairs(&filter.pairs, a, b)
                                                           : measure(&filter.pairs, a, b));
    *decided = !filter.pairs.done;
    if (*decided) {
        *gap = filter.gap;
    }
    return CLD_OK;
}
