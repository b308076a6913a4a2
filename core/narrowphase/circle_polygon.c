#include "core/narrowphase/circle_polygon.h"

#include <stdlib.h>

static bool is_circle(const cld_body *body) {
    return body->shape->type == CLD_CIRCLE && body->fit == CLD_FIT_EXACT;
}

/* The centre is in the polygon's own coordinates, and distances may be wrong by `doubt`. */
static cld__verdict judge(const cld_shape *polygon, cld_vec center, double reach, double doubt) {
    int sides = abs(polygon->sides);
    double winding = polygon->sides > 0 ? 1 : -1, least = INFINITY;
    bool outside = false;
    cld_vec start = polygon->points[sides - 1];
    for (int i = 0; i < sides; start = polygon->points[i++]) {
        cld_vec edge = vec_sub(polygon->points[i], start), offset = vec_sub(center, start);
        double along = vec_dot(offset, edge) / vec_dot(edge, edge);
        double share = (fabs(along) - fabs(along - 1) + 1) / 2; /* from 0 to 1, without a branch */
        cld_vec gap = {offset.x - share * edge.x, offset.y - share * edge.y};
        least = lesser(least, vec_dot(gap, gap));
        outside |= winding * vec_cross(edge, offset) < -doubt * vec_size(edge);
    }
    double distance = sqrt(least);
    if (distance < reach - doubt) {
        return VERDICT_YES;
    }
    return outside && distance > reach + doubt ? VERDICT_NO : VERDICT_UNSURE;
}

cld__verdict cld__disc_verdict(const cld_body *a, const cld_body *b, double margin,
                               cld_work *work) {
    if (!body_is_valid(a) || !body_is_valid(b)) {
        return VERDICT_UNSURE;
    }
    const cld_body *disc = is_circle(a) ? a : b, *polygon = disc == a ? b : a;
    int sides = abs(polygon->shape->sides);
    if (!is_circle(disc) || sides == 0 || polygon->fit > CLD_FIT_HULL ||
        cld__spend(work, (size_t)sides) != CLD_OK) {
        return VERDICT_UNSURE;
    }
    if (circles_are_apart(body_circle(a), body_circle(b), margin)) {
        return VERDICT_NO;
    }
    cld__frame own = body_frame(disc), other = body_frame(polygon);
    cld_vec offset = vec_sub(frame_apply(&own, disc->shape->points[0]), other.shift);
    double doubt = 4 * (body_padding(a) + body_padding(b) + POSE_ROUNDING * margin);
    return judge(polygon->shape, vec_unturn(offset, other.turn), shape_radius(disc->shape) + margin,
                 doubt);
}
