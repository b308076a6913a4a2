/* Builds the inputs of BVH queries, with margins for single-precision rounding. */
#include "core/broadphase/bvh_query.h"

/* Above the smallest normal float, so that an underflow can't hide a tie. */
static const double LEAST_LIMIT = 1e-36;
/* Radians by which a cone is widened: more than the rounding of an angle of 1e12. */
static const double CONE_SLACK = 1e-3;

/* These two leave the fields of a nearest query unset: zeroing them is slow enough to show. */

cld__bvh_query_input cld__aabb_query(cld_bounds bounds, cld_vec origin) {
    cld__bvh_query_input query;
    query.kind = CLD__QUERY_AABB;
    query.box = cld__aabbf_around(bounds, origin);
    query.limit = 0;
    return query;
}

cld__bvh_query_input cld__cast_query(cld_bounds bounds, cld_vec by, cld_vec origin) {
    cld__bvh_query_input query;
    cld__set_cast_query(&query, bounds, by, origin);
    return query;
}

cld__bvh_query_input cld__nearest_query(cld_vec point, const cld_cone *cone, cld_vec origin) {
    cld__bvh_query_input query = {.kind = CLD__QUERY_NEAREST,
                                  .box = cld__aabbf_around((cld_bounds){point, point}, origin),
                                  .limit = INFINITY};
    if (cone != NULL && cone->spread + CONE_SLACK < M_PI) {
        double spread = cone->spread + CONE_SLACK;
        query.coned = true;
        query.reflex = spread > M_PI / 2;
        query.apex = (cld_vec){point.x - origin.x, point.y - origin.y};
        query.axis = (cld_vec){cos(cone->angle), sin(cone->angle)};
        query.sides[0] = (cld_vec){sin(cone->angle + spread), -cos(cone->angle + spread)};
        query.sides[1] = (cld_vec){-sin(cone->angle - spread), cos(cone->angle - spread)};
    }
    return query;
}

void cld__query_limit(cld__bvh_query_input *query, double limit) {
    double measure = (query->kind == CLD__QUERY_NEAREST ? limit * limit : limit) * CLD__LIMIT_SLACK;
    if (measure < query->limit) {
        query->limit = (float)(measure + LEAST_LIMIT);
    }
}
