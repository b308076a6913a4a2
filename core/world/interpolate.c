#include "core/world/interpolate.h"

#include <collide/query.h>

/* A few dozen roundings of a double. */
static const double ROUNDING = 0x1p-48;

/* Turning bodies are followed in strides of at least a share of the way, so a gap of less than that
 * share of what turning moves their points can count as touching. The share is fine at first, and
 * coarse once they have stayed close for so many strides that they must be gliding. */
static const double FINE_STRIDE = 0x1p-20, COARSE_STRIDE = 0x1p-10;
enum { FINE_STRIDES = 1024 };
/* A body often starts or ends just clear of another, so there the strides shrink with the share of
 * the way that is left to that end, down to a limit. */
static const double STRIDE_NEAR_END = 1.0 / 32, FINEST_STRIDE = 0x1p-30;

enum { STRIDE_STEPS = 10 };

/* In radians, at most a half turn either way. */
static double turn_between(double from, double to) {
    double turn = to - from;
    return fabs(turn) <= M_PI ? turn : remainder(turn, 2 * M_PI);
}

/* Never outside its ends, whatever the rounding. */
static double between(double from, double to, double fraction) {
    double value = from + (to - from) * fraction;
    value = min_d(max_d(value, min_d(from, to)), max_d(from, to));
    return cld__flush_tiny(value);
}

cld_body cld__body_between(const cld__slot *from, cld_pose to, double fraction) {
    cld_body body = cld__slot_body(from);
    body.pose.x = between(from->pose.x, to.x, fraction);
    body.pose.y = between(from->pose.y, to.y, fraction);
    if (to.angle == from->pose.angle) {
        return body;
    }
    double angle = from->pose.angle + turn_between(from->pose.angle, to.angle) * fraction;
    body.pose.angle = cld__in_range(angle) ? angle : angle - copysign(2 * M_PI, angle);
    return cld_body_make(body.shape, body.pose, body.fit);
}

cld_bounds cld__bounds_of(const cld_body *body) {
    return bounds_grow(cld_body_bounds(body), ROUNDING * (fabs(body->pose.x) + fabs(body->pose.y)));
}

static double swing_within(const cld_body *body, cld_bounds bounds) {
    double x = max_d(bounds.max.x - body->pose.x, body->pose.x - bounds.min.x);
    double y = max_d(bounds.max.y - body->pose.y, body->pose.y - bounds.min.y);
    return sqrt(x * x + y * y);
}

/* How far any point of the body, as it collides, can move for each radian that it turns. */
static double swing_of(const cld_body *body) {
    cld_shape_type type = cld_shape_describe(body->shape).type;
    if (type == CLD_POINT || (type == CLD_CIRCLE && body->fit != CLD_FIT_HULL)) {
        return 0;
    }
    /* A bounding box's corner follows two points at once. */
    return swing_within(body, cld__bounds_of(body)) * (body->fit == CLD_FIT_RECT ? M_SQRT2 : 1);
}

cld_bounds cld__swept_bounds(const cld__slot *from, const cld__slot *to) {
    cld_body start = cld__slot_body(from), end = start;
    end.pose = to->pose;
    end.turn = to->turn;
    cld_bounds first = cld__bounds_of(&start), last = cld__bounds_of(&end);
    cld_bounds both = {bounds_between(first.min, last.min).min,
                       bounds_between(first.max, last.max).max};
    if (from->pose.angle == to->pose.angle) {
        return both;
    }
    /* A point at radius r accelerates by r turn^2, so it leaves its chord by an eighth of that. */
    double turn = turn_between(from->pose.angle, to->pose.angle);
    double slip = ROUNDING * (1 + fabs(from->pose.angle) + fabs(to->pose.angle));
    return bounds_grow(both, swing_within(&start, first) * (turn * turn / 8 + slip));
}

/* The farthest that turning moves any point of the body, over the whole way. */
static double swing_along(cld__motion way) {
    double turn = fabs(turn_between(way.from->pose.angle, way.to->pose.angle));
    cld_body body = cld__slot_body(way.from);
    return turn > 0 ? turn * swing_of(&body) : 0;
}

typedef struct meeting {
    cld__motion a, b;
    cld_vec by; /* a's whole move, as b sees it */
    cld_work *work;
} meeting;

/* Whether they touch during a stride from `fraction` on, if neither turns. */
static cld_status slide(const meeting *pair, double fraction, double stride, bool *meet) {
    cld_body a = cld__body_between(pair->a.from, pair->a.to->pose, fraction);
    cld_body b = cld__body_between(pair->b.from, pair->b.to->pose, fraction);
    cld_vec by = {cld__flush_tiny(pair->by.x * stride), cld__flush_tiny(pair->by.y * stride)};
    cld_impact impact;
    CLD_TRY(cld_sweep(&a, by, &b, CLD_STOP_AT_TOUCH, 1, pair->work, &impact));
    *meet = impact.hit;
    return CLD_OK;
}

/* Conservative advancement: no point can close the gap sooner than at the greatest speed. */
static cld_status advance(const meeting *pair, double angular_reach, bool *meet) {
    double speed = angular_reach + sqrt(pair->by.x * pair->by.x + pair->by.y * pair->by.y);
    double fraction = 0;
    for (int strides = 0; fraction < 1 && !*meet; strides++) {
        CLD_TRY(cld__spend(pair->work, STRIDE_STEPS));
        cld_body a = cld__body_between(pair->a.from, pair->a.to->pose, fraction);
        cld_body b = cld__body_between(pair->b.from, pair->b.to->pose, fraction);
        cld_gap gap;
        CLD_TRY(cld_distance(&a, &b, pair->work, &gap));
        double stride = gap.distance / speed;
        double least = min_d(min_d(fraction, 1 - fraction) * STRIDE_NEAR_END,
                             strides < FINE_STRIDES ? FINE_STRIDE : COARSE_STRIDE);
        if (stride < least + FINEST_STRIDE) {
            stride = least + FINEST_STRIDE;
            *meet = gap.distance <= angular_reach * least / 2;
            if (!*meet) {
                CLD_TRY(slide(pair, fraction, min_d(stride, 1 - fraction), meet));
            }
        }
        fraction += stride;
    }
    return CLD_OK;
}

cld_status cld__motions_touch(cld__motion a, cld__motion b, cld_work *work, bool *meet) {
    meeting pair = {a,
                    b,
                    {(a.to->pose.x - a.from->pose.x) - (b.to->pose.x - b.from->pose.x),
                     (a.to->pose.y - a.from->pose.y) - (b.to->pose.y - b.from->pose.y)},
                    work};
    *meet = false;
    double angular_reach = swing_along(a) + swing_along(b);
    return angular_reach > 0 ? advance(&pair, angular_reach, meet) : slide(&pair, 0, 1, meet);
}
