/* The filter for casting a circle, capsule or rectangle against small convex shapes.
 *
 * The path is clipped to the faces of the Minkowski difference, each moved out by the radii. If
 * nothing is left, it is a miss. Otherwise the hit is on the face that the path enters, or on the
 * arc around one of that face's ends. Such a mover makes the difference thick, with no corner
 * sharper than a right angle, so none of the cases in shape_cast_thin.c can arise. */
#include "core/narrowphase/convex_axes.h"
#include "core/narrowphase/convex_filter.h"
#include "core/narrowphase/raycast.h"
#include "core/narrowphase/tolerance.h"

/* A pair's skin needs its world-space vertices, but its pad bounds the skin to within this factor.
 * The sizes below are in multiples of the lower bound. */
#define SKIN_RANGE 16
/* A path that goes this deep enters the shape. */
#define ENTRY_DEPTH (2 * SKIN_RANGE)
/* Nearer a corner than this, either face could give the normal. */
#define CORNER_MARGIN (32 * SKIN_RANGE)
/* The least radius, or side, that makes a shape thick. */
#define MIN_THICKNESS (64 * SKIN_RANGE)

typedef struct cast_filter {
    cld__shape_query query;
    const cld__posed_shape *mover;
    double thickness; /* the mover's */
    cld_stop stop;
    bool may_start_inside; /* among several pieces, the general algorithm must choose one */
    cld_impact first;
    size_t part;
    bool unsure;
} cast_filter;

typedef struct convex_cast {
    const cld__posed_shape *still, *mover;
    cld_vec by;
    double radius; /* of both */
    double skin;   /* a lower bound */
    double clear;  /* a computed separation above this is certainly no contact, or only a touch */
    double t;      /* of a hit, as are the next two */
    cld_vec normal, point;
} convex_cast;

/* The path meets the face's line beyond one of its ends. What the vertex's circle says is believed
 * only if the difference lies wholly behind the tangent. */
static cld__cast_outcome enter_arc(convex_cast *cast, cld_vec vertex, cld_vec on_still) {
    cld_vec aside = vec_sub(nearest_on_segment(vertex, ORIGIN, cast->by), vertex);
    double closest = vec_length(aside) - cast->radius;
    if (closest > cast->clear) {
        return cld__is_support(cast->still, cast->mover, vertex, vec_unit(aside)) ? CAST_MISS
                                                                                  : CAST_UNSURE;
    }
    double start = vec_length(vertex) - cast->radius;
    if (closest > -ENTRY_DEPTH * cast->skin || start <= cast->clear) {
        return CAST_UNSURE;
    }
    cld__ray_hit hit = start > 0 ? cld__enter_circle(vertex, cast->radius, ORIGIN, cast->by)
                                 : (cld__ray_hit){true, 0, vec_unit(vec_negate(vertex))};
    cast->t = hit.t;
    cast->normal = hit.normal;
    cast->point = vec_mul_add(on_still, hit.normal, cast->still->radius);
    return cld__is_support(cast->still, cast->mover, vertex, hit.normal) ? CAST_HIT : CAST_UNSURE;
}

/* `outside` says that the path starts outside the face's line. */
static cld__cast_outcome enter_face(convex_cast *cast, const cld__axis_face *side, bool outside) {
    cld_vec normal = side->face.normal;
    double gap = -vec_dot(normal, side->start) - cast->radius;
    double closing = -vec_dot(normal, cast->by);
    bool crosses = outside && closing > 0;
    double t = crosses ? max_d(gap / closing, 0) : 0;
    double along = vec_cross(normal, vec_sub(vec_scale(cast->by, t), side->start));
    double margin = CORNER_MARGIN * cast->skin, length = side->face.length;
    if (cast->radius > 0 && (along < 0 || along > length || length < margin)) {
        return along < length / 2 ? enter_arc(cast, side->start, side->face.on_a)
                                  : enter_arc(cast, side->end, side->end_on_a);
    }
    double to_depth = gap + ENTRY_DEPTH * cast->skin;
    if (!crosses || gap <= cast->clear || closing < to_depth) {
        return CAST_UNSURE;
    }
    double deep = vec_cross(normal, vec_sub(vec_scale(cast->by, to_depth / closing), side->start));
    margin = cast->radius > 0 ? 0 : margin;
    if (min_d(along, deep) < margin || max_d(along, deep) > length - margin) {
        return CAST_UNSURE;
    }
    cast->t = t;
    cast->normal = normal;
    cast->point = face_contact(&side->face, along, cast->still->radius);
    return CAST_HIT;
}

/* The general algorithm is left to choose between two faces that are equally near. */
static bool nearest_axis_is_clear(const convex_cast *cast, const cld__axes *axes, double error) {
    int near = 0;
    for (int side = 0; side < 2; side++) {
        int count = convex_vertex_count(side == 0 ? cast->still : cast->mover);
        for (int i = 0; i < count && count > 1; i++) {
            near += axes->separations[side * AXIS_LANES + i] >= axes->separation - 2 * error;
        }
    }
    return near == 1;
}

/* A mover that starts well inside gets the normal of the difference's nearest face or vertex. */
static cld__cast_outcome start_inside(convex_cast *cast, const cld__axes *axes,
                                      const cld__axis_face *side, double error) {
    double along = -vec_cross(side->face.normal, side->start);
    double margin = CORNER_MARGIN * cast->skin, length = side->face.length;
    if (along > margin && along < length - margin) {
        cast->normal = side->face.normal;
        return nearest_axis_is_clear(cast, axes, error) ? CAST_INSIDE : CAST_UNSURE;
    }
    cld_vec vertex = along < length / 2 ? side->start : side->end;
    double distance = vec_length(vertex);
    cast->normal = vec_unit(vec_negate(vertex));
    return distance > margin && distance < cast->radius - ENTRY_DEPTH * cast->skin &&
                   cld__is_support(cast->still, cast->mover, vertex, cast->normal)
               ? CAST_INSIDE
               : CAST_UNSURE;
}

static double least_skin(const cld__posed_shape *still, const cld__posed_shape *mover) {
    return tolerance_for(still->pad * (1 / (SKIN_RANGE * POSE_ROUNDING)), 0, mover->circle.radius)
        .skin;
}

static cld__cast_outcome cast_at_convex(const cast_filter *self, convex_cast *cast) {
    const cld__posed_shape *still = cast->still, *mover = cast->mover;
    double error = convex_error(still, mover);
    double skin = cast->skin = least_skin(still, mover);
    double thinnest = cast->radius > 0 ? min_d(cast->radius, self->thickness) : self->thickness;
    if (convex_vertex_count(still) == 0 || thinnest < MIN_THICKNESS * max_d(skin, error)) {
        return CAST_UNSURE;
    }
    cld_circle both = {vec_sub(still->circle.center, mover->circle.center),
                       still->circle.radius + mover->circle.radius + error};
    if (line_misses_circle(ORIGIN, cast->by, both)) {
        return CAST_MISS;
    }
    /* Stopping at entry, a path that stays within half a skin of the surface is no hit. */
    cast->clear = self->stop == CLD_STOP_AT_ENTRY ? error - skin / 2 : error;
    cld__axes axes;
    cld__scan_axes(still, mover, cast->by, cast->radius + cast->clear, &axes);
    if (max_d(axes.enter, 0) > min_d(axes.leave, 1)) {
        return CAST_MISS;
    }
    if (error > skin / 4) {
        return CAST_UNSURE;
    }
    cld__axis_face face;
    cld__face_of_axis(still, mover, axes.enter > 0 ? axes.entered : axes.nearest, &face);
    cld__cast_outcome result = enter_face(cast, &face, axes.enter > 0);
    bool deep = axes.enter <= 0 && axes.separation < cast->radius - ENTRY_DEPTH * skin;
    return result == CAST_UNSURE && deep && self->may_start_inside
               ? start_inside(cast, &axes, &face, error)
               : result;
}

static cld_status cast_at_shape(cld__shape_query *query, const cld__posed_shape *still) {
    cast_filter *self = (cast_filter *)query;
    convex_cast cast = {still, self->mover, query->by, still->radius + self->mover->radius};
    cld__cast_outcome result = cast_at_convex(self, &cast);
    if (result == CAST_UNSURE) {
        query->done = self->unsure = true;
    } else if (result == CAST_INSIDE) {
        bool touch = false;
        cld__witness where;
        CLD_TRY(cld__intersect(still, self->mover, 0, query->work, &touch, &where));
        self->first =
            impact_inside(touch ? where.point : self->mover->circle.center, ORIGIN, still->source);
        self->first.normal = cast.normal;
    } else if (result == CAST_HIT) {
        double t = clamp(cast.t, 0, 1);
        if (t < self->first.t || (t == self->first.t && still->part < self->part)) {
            self->first = (cld_impact){
                true, false, t, cast.point, cast.normal, still->source->label, still->source->data};
            self->part = still->part;
            query->limit = min_d(query->limit, t);
        }
    }
    return cld__spend(query->work, result == CAST_HIT ? 12 : 6);
}

/* The radius of a circle or capsule, or the shorter side of a rectangle. 0 for any other shape. */
static double thickness_of(const cld__posed_shape *posed) {
    if (abs(posed->sides) != 4) {
        return posed->radius;
    }
    const cld_vec *p = posed->points;
    bool rectangle = p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x;
    return rectangle ? min_d(fabs(p[2].x - p[0].x), fabs(p[2].y - p[0].y)) : 0;
}

cld_status cld__filter_sweep(const cld__posed_shape *mover, cld_vec by,
                             const cld__posed_shape *still, cld_stop stop, double max_t,
                             cld_work *work, cld_impact *impact, bool *decided) {
    cast_filter filter;
    filter.thickness = thickness_of(mover);
    *decided = false;
    if (filter.thickness == 0) {
        return CLD_OK;
    }
    /* A mover that is thinner than the skin can be stopped by what it only passes near. */
    double slack = 4 * (SKIN_RANGE * least_skin(still, mover) + mover->pad);
    filter.query = (cld__shape_query){.box = bounds_grow(mover->bounds, slack),
                                      .moving = true,
                                      .by = by,
                                      .limit = max_t,
                                      .work = work,
                                      .on_shape = cast_at_shape};
    filter.mover = mover;
    filter.stop = stop;
    filter.may_start_inside = stop == CLD_STOP_AT_ENTRY && !posed_is_composite(still);
    filter.first.t = INFINITY;
    filter.unsure = false;
    CLD_TRY(cld__query_shape(&filter.query, still));
    *decided = !filter.unsure;
    *impact = filter.first.t <= min_d(max_t, 1) ? filter.first : (cld_impact){0};
    return CLD_OK;
}
