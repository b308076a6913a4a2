#include "core/narrowphase/circle_polygon.h"

#include <stdlib.h>

static bool is_circle(const cld_body *body) {
    return body->shape->type == CLD_CIRCLE && body->fit == CLD_FIT_EXACT;
}

/* `center` is in the polygon's local space. Distances may be off by `error_bound`. */
static cld__tristate classify(const cld_vec *points, int signed_sides, cld_vec center, double reach,
                              double error_bound) {
    int sides = abs(signed_sides);
    double winding = signed_sides > 0 ? 1 : -1, least = INFINITY;
    bool outside = false;
    cld_vec start = points[sides - 1];
    for (int i = 0; i < sides; start = points[i++]) {
        cld_vec edge = vec_sub(points[i], start), offset = vec_sub(center, start);
        double along = vec_dot(offset, edge) / vec_dot(edge, edge);
        double fraction = (fabs(along) - fabs(along - 1) + 1) / 2; /* clamped without a branch */
        cld_vec gap = {offset.x - fraction * edge.x, offset.y - fraction * edge.y};
        least = min_d(least, vec_dot(gap, gap));
        outside |= winding * vec_cross(edge, offset) < -error_bound * vec_norm1(edge);
    }
    double distance = sqrt(least);
    if (distance < reach - error_bound) {
        return TRI_YES;
    }
    return outside && distance > reach + error_bound ? TRI_NO : TRI_UNSURE;
}

cld__tristate cld__circle_polygon_test(const cld_body *a, const cld_body *b, double margin,
                                       cld_work *work) {
    if (!body_is_valid(a) || !body_is_valid(b)) {
        return TRI_UNSURE;
    }
    const cld_body *disc = is_circle(a) ? a : b, *polygon = disc == a ? b : a;
    int sides = abs(polygon->shape->sides);
    if (!is_circle(disc) || sides == 0 || polygon->fit > CLD_FIT_HULL ||
        cld__spend(work, (size_t)sides) != CLD_OK) {
        return TRI_UNSURE;
    }
    if (circles_are_apart(body_circle(a), body_circle(b), margin)) {
        return TRI_NO;
    }
    cld__transform own = body_transform(disc), other = body_transform(polygon);
    cld_vec offset = vec_sub(transform_apply(&own, disc->shape->points[0]), other.position);
    double error_bound = 4 * (body_padding(a) + body_padding(b) + POSE_ROUNDING * margin);
    return classify(polygon->shape->points, polygon->shape->sides,
                    vec_inv_rotate(offset, other.rotation), shape_radius(disc->shape) + margin,
                    error_bound);
}

cld__tristate cld__point_near_polygon(const cld__posed_shape *polygon, cld_vec point,
                                      double margin) {
    double error_bound = 4 * (polygon->pad + POSE_ROUNDING * (vec_norm1(point) + margin));
    return classify(polygon->points, polygon->sides, posed_to_local(polygon, point), margin,
                    error_bound);
}
