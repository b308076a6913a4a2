/* The edges and discs that make up a shape, in polar form about an eye at the origin. */
#ifndef CORE_VISIBILITY_FEATURE_H
#define CORE_VISIBILITY_FEATURE_H

#include "core/geometry/shape_query.h"

/* Directions are pseudo-angles: the distance around the diamond |x| + |y| = 1, counted in sides
 * from +x. They sort as angles do, and need no trigonometry. */
#define FULL_TURN 4.0

static inline double pseudo_angle(cld_vec v) {
    double x = v.x / vec_norm1(v);
    return v.y >= 0 ? 1 - x : 3 + x;
}

/* The point of the diamond at a pseudo-angle from 0 to FULL_TURN. */
static inline cld_vec pseudo_direction(double angle) {
    return angle < 2 ? (cld_vec){1 - angle, 1 - fabs(1 - angle)}
                     : (cld_vec){angle - 3, fabs(angle - 3) - 1};
}

/* A closed interval of pseudo-angles, counter-clockwise. It passes +x if `to` is below `from`. */
typedef struct cld__arc {
    double from, to;
} cld__arc;

/* Cuts the arc at +x, into one or two that don't pass it. Returns how many. */
static inline size_t arc_unwrap(cld__arc arc, cld__arc parts[2]) {
    bool wraps = arc.to < arc.from;
    parts[0] = (cld__arc){arc.from, wraps ? FULL_TURN : arc.to};
    parts[1] = (cld__arc){0, arc.to};
    return wraps ? 2 : 1;
}

/* The outermost corners, counter-clockwise, of an AABB given relative to the eye. False, with the
 * corners unchanged, if it holds the eye. */
static inline bool aabb_silhouette(cld_bounds aabb, cld_vec corners[2]) {
    cld_vec min = aabb.min, max = aabb.max;
    bool right = 0 < min.x, left = max.x < 0, above = 0 < min.y, below = max.y < 0;
    if (!right && !left && !above && !below) {
        return false;
    }
    corners[0] = (cld_vec){above || (left && !below) ? max.x : min.x,
                           left || (below && !right) ? max.y : min.y};
    corners[1] = (cld_vec){below || (left && !above) ? max.x : min.x,
                           right || (below && !left) ? max.y : min.y};
    return true;
}

/* The directions in which an AABB lies, given relative to the eye. */
cld__arc cld__aabb_arc(cld_bounds aabb);

typedef enum cld__feature_kind {
    FEATURE_EDGE,  /* on the line dot(v, x) = size, where v is a unit normal */
    FEATURE_DISC,  /* the near side of a circle of radius `size` about v */
    FEATURE_RANGE, /* the circle of radius `size` about the eye, where sight ends */
} cld__feature_kind;

typedef struct cld__feature {
    cld__feature_kind kind;
    uint32_t owner; /* the id of its collider */
    /* Of a blocker: its name if it is a target too, and has an area here. Otherwise NULL. */
    const char *target;
    cld_vec v;
    double size;
    double skin;
    double near_squared; /* at most the squared distance of any point of it */
    cld__arc arc;
} cld__feature;

/* The features of a piece that face the eye, and so many are returned. An edge that the eye is on
 * is left out. With `close_cracks` each is widened by half a skin at both ends, so that two that
 * are less than a skin apart overlap. */
size_t cld__piece_features(const cld__convex_piece *piece, cld_vec eye, bool close_cracks,
                           cld__feature features[MAX_PIECE_POINTS]);

/* The feature moved towards the eye, along its normals. */
cld__feature cld__feature_offset(const cld__feature *feature, double distance);

/* The multiple of `direction` at which a ray from the eye meets the feature. */
double cld__feature_depth(const cld__feature *feature, cld_vec direction);

/* Cuts an arc that doesn't pass +x wherever the two features may cross, so that one of them is the
 * nearer throughout each part. Part i runs from cuts[i] to cuts[i + 1]. Returns how many. */
size_t cld__cut_at_crossings(const cld__feature *a, const cld__feature *b, cld__arc arc,
                             double cuts[4]);

#endif
