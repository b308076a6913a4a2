/* Making the inputs of bvh_query.h, with room for the rounding of floats. */
#include "core/broadphase/bvh_query.h"

/* Covers the few float roundings between a box and the share or distance computed from it. */
static const double LIMIT_SLACK = 1 + 0x1p-19;
/* Above the smallest normal float, so that an underflow can't hide a tie. */
static const double LEAST_LIMIT = 1e-36;
/* Stands for no travel at all: boxes are padded by far more, and its inverse is a finite float. */
static const double LEAST_TRAVEL = 1e-30;
/* Radians by which a cone is widened: more than the rounding of an angle of 1e12. */
static const double CONE_SLACK = 1e-3;

cld__probe cld__probe_region(cld_bounds bounds, cld_vec origin) {
    return (cld__probe){.kind = CLD__REGION, .box = cld__box_around(bounds, origin)};
}

static float slowness(double travel) {
    return (float)(1 / (fabs(travel) > LEAST_TRAVEL ? travel : LEAST_TRAVEL));
}

cld__probe cld__probe_path(cld_bounds bounds, cld_vec by, cld_vec origin) {
    return (cld__probe){.kind = CLD__PATH,
                        .box = cld__box_around(bounds, origin),
                        .limit = (float)LIMIT_SLACK,
                        .slow_x = slowness(by.x),
                        .slow_y = slowness(by.y)};
}

cld__probe cld__probe_around(cld_vec point, const cld_cone *cone, cld_vec origin) {
    cld__probe probe = {.kind = CLD__AROUND,
                        .box = cld__box_around((cld_bounds){point, point}, origin),
                        .limit = INFINITY};
    if (cone != NULL && cone->spread + CONE_SLACK < M_PI) {
        double spread = cone->spread + CONE_SLACK;
        probe.coned = true;
        probe.reflex = spread > M_PI / 2;
        probe.apex = (cld_vec){point.x - origin.x, point.y - origin.y};
        probe.axis = (cld_vec){cos(cone->angle), sin(cone->angle)};
        probe.sides[0] = (cld_vec){sin(cone->angle + spread), -cos(cone->angle + spread)};
        probe.sides[1] = (cld_vec){-sin(cone->angle - spread), cos(cone->angle - spread)};
    }
    return probe;
}

void cld__probe_limit(cld__probe *probe, double limit) {
    double measure = (probe->kind == CLD__AROUND ? limit * limit : limit) * LIMIT_SLACK;
    if (measure < probe->limit) {
        probe->limit = (float)(measure + LEAST_LIMIT);
    }
}
