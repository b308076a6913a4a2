#include "core/world/interpolate.h"

#include <collide/query.h>

/* The relative error of a few dozen double roundings. */
static const double ROUNDING = 0x1p-48;

/* Conservative advancement takes steps of at least a fraction of the path, so a gap below that
 * fraction of the angular reach can count as touching. The minimum is fine at first, and coarse
 * once the bodies have stayed close for so many steps that they must be sliding past each other. */
static const double FINE_STEP = 0x1p-20, COARSE_STEP = 0x1p-10;
enum { FINE_STEP_COUNT = 1024 };
/* A body often starts or ends just clear of another, so near either end the minimum step shrinks
 * with the distance to that end, down to a limit. */
static const double STEP_NEAR_END = 1.0 / 32, FINEST_STEP = 0x1p-30;

enum { ITERATION_STEPS = 10 };

/* In radians, from -pi to pi. */
static double shorter_arc(double from, double to) {
    double arc = to - from;
    return fabs(arc) <= M_PI ? arc : remainder(arc, 2 * M_PI);
}

/* Clamped, so that rounding never takes it outside its ends. */
static double lerp(double from, double to, double fraction) {
    return cld__flush_tiny(clamp(from + (to - from) * fraction, min_d(from, to), max_d(from, to)));
}

cld_pose cld__pose_between(cld_pose from, cld_pose to, double fraction) {
    cld_pose pose = {lerp(from.x, to.x, fraction), lerp(from.y, to.y, fraction), from.angle};
    if (to.angle != from.angle) {
        double angle = from.angle + shorter_arc(from.angle, to.angle) * fraction;
        pose.angle =
            cld__flush_tiny(cld__in_range(angle) ? angle : angle - copysign(2 * M_PI, angle));
    }
    return pose;
}

/* Keeps the cached rotation when the angle is the same. */
static cld_body reposed(cld_body body, cld_pose pose) {
    if (pose.angle != body.pose.angle) {
        return cld_body_make(body.shape, pose, body.fit);
    }
    body.pose = pose;
    return body;
}

static cld_body body_at(const cld__motion *motion, double fraction) {
    return reposed(motion->start, cld__pose_between(motion->start.pose, motion->end, fraction));
}

cld_bounds cld__bounds_of(const cld_body *body) {
    return bounds_grow(cld_body_bounds(body), ROUNDING * (fabs(body->pose.x) + fabs(body->pose.y)));
}

/* The distance from the body's position to the farthest corner of its bounds. */
static double pivot_radius(const cld_body *body, cld_bounds bounds) {
    return vec_length((cld_vec){max_d(bounds.max.x - body->pose.x, body->pose.x - bounds.min.x),
                                max_d(bounds.max.y - body->pose.y, body->pose.y - bounds.min.y)});
}

cld_bounds cld__swept_bounds(const cld__motion *motion) {
    const cld_body *start = &motion->start;
    cld_body end = reposed(*start, motion->end);
    cld_bounds first = cld__bounds_of(start), both = bounds_join(first, cld__bounds_of(&end));
    if (start->pose.angle == end.pose.angle) {
        return both;
    }
    /* A point at radius r accelerates by r arc^2, so it leaves its chord by an eighth of that. */
    double arc = shorter_arc(start->pose.angle, end.pose.angle);
    double angle_error = ROUNDING * (1 + fabs(start->pose.angle) + fabs(end.pose.angle));
    return bounds_grow(both, pivot_radius(start, first) * (arc * arc / 8 + angle_error));
}

double cld__angular_reach(const cld__motion *motion) {
    const cld_body *body = &motion->start;
    double arc = fabs(shorter_arc(body->pose.angle, motion->end.angle));
    if (arc == 0) {
        return 0;
    }
    cld_shape_type type = cld_shape_describe(body->shape).type;
    if (type == CLD_POINT || (type == CLD_CIRCLE && body->fit != CLD_FIT_HULL)) {
        return 0;
    }
    /* The corner of a fitted AABB follows two points at once. */
    return arc *
           (pivot_radius(body, cld__bounds_of(body)) * (body->fit == CLD_FIT_RECT ? M_SQRT2 : 1));
}

typedef struct motion_pair {
    const cld__motion *a, *b;
    cld_vec by; /* a's translation relative to b, over the whole step */
    cld_work *work;
} motion_pair;

/* A shape cast over `step` from `fraction` on, which ignores rotation. */
static cld_status cast(const motion_pair *pair, double fraction, double step, bool *touch) {
    cld_body a = body_at(pair->a, fraction), b = body_at(pair->b, fraction);
    cld_impact impact;
    CLD_TRY(cld_sweep(&a, vec_flush(vec_scale(pair->by, step)), &b, CLD_STOP_AT_TOUCH, 1,
                      pair->work, &impact));
    *touch = impact.hit;
    return CLD_OK;
}

/* Conservative advancement: the gap can't close sooner than at the highest speed of any point. */
static cld_status advance(const motion_pair *pair, double angular_reach, bool *touch) {
    double speed = angular_reach + vec_length(pair->by);
    double fraction = 0;
    for (int count = 0; fraction < 1 && !*touch; count++) {
        CLD_TRY(cld__spend(pair->work, ITERATION_STEPS));
        cld_body a = body_at(pair->a, fraction), b = body_at(pair->b, fraction);
        cld_gap gap;
        CLD_TRY(cld_distance(&a, &b, pair->work, &gap));
        double step = gap.distance / speed;
        double least = min_d(min_d(fraction, 1 - fraction) * STEP_NEAR_END,
                             count < FINE_STEP_COUNT ? FINE_STEP : COARSE_STEP);
        if (step < least + FINEST_STEP) {
            step = least + FINEST_STEP;
            *touch = gap.distance <= angular_reach * least / 2;
            if (!*touch) {
                CLD_TRY(cast(pair, fraction, min_d(step, 1 - fraction), touch));
            }
        }
        fraction += step;
    }
    return CLD_OK;
}

static cld_vec translation(const cld__motion *motion) {
    return (cld_vec){motion->end.x - motion->start.pose.x, motion->end.y - motion->start.pose.y};
}

cld_status cld__motions_touch(const cld__motion *a, const cld__motion *b, cld_work *work,
                              bool *touch) {
    motion_pair pair = {a, b, vec_sub(translation(a), translation(b)), work};
    *touch = false;
    double angular_reach = cld__angular_reach(a) + cld__angular_reach(b);
    return angular_reach > 0 ? advance(&pair, angular_reach, touch) : cast(&pair, 0, 1, touch);
}
