/* What one eye sees. Blockers are added to a visibility polygon front to back, with occlusion
 * culling in the broad phase and inside each shape, and only in the directions of targets. */
#ifndef CORE_VISIBILITY_FIELD_OF_VIEW_H
#define CORE_VISIBILITY_FIELD_OF_VIEW_H

#include "core/visibility/occluders.h"
#include "core/visibility/polygon.h"

enum { FOV_SECTORS = 256 };

typedef struct cld__target {
    const char *name;
    uint32_t id;
    cld_body body;
    cld_bounds bounds; /* grown by the query's margin */
    cld_vec eye;
    double
        inner_radius; /* of a disc about the eye that is inside it; 0 unless blockers are cached */
    bool blocks;
    bool holds_eye; /* false for a shape with no area, as a rule */
} cld__target;

/* Starts as zeroes but for `blockers`, `targets` and the polygon's `work`. */
typedef struct cld__fov {
    cld__blockers blockers;     /* the first exempt id is the viewer's */
    const cld__filter *targets; /* NULL if no target can block */
    cld_vec eye;
    /* In each equal sector, and in all, the squared distance of the farthest target. */
    float wanted[FOV_SECTORS];
    double farthest;
    size_t enclosing_count; /* of the blockers that the eye is inside */
    uint32_t enclosing_id;  /* one of them */
    cld__visibility_polygon polygon;
    cld__arcs open, whole;
    /* Set by cld__fov_sees for a target that blocks, and shows only a sliver. That may be the end
     * of its own face, which closing cracks has lengthened through a wall that it touches. */
    bool doubtful;
} cld__fov;

/* The calls come in this order: begin, include for each target's AABB, build, and the questions. */
void cld__fov_begin(cld__fov *fov, cld_vec eye);
void cld__fov_include(cld__fov *fov, cld_bounds aabb);
/* The blockers are the needed pieces of `cache`, or with NULL those of the world. */
cld_status cld__fov_build(cld__fov *fov, const cld__occluders *cache, cld__arc directions,
                          double range);
void cld__fov_free(cld__fov *fov);

/* `exposure`, unless NULL, is set for a target that is seen. */
cld_status cld__fov_sees(cld__fov *fov, const cld__target *target, bool *seen, double *exposure);

/* For a target that is not seen: whether a line of sight of at most `range` passes within `margin`
 * of it, with no blocker in the gap. */
cld_status cld__fov_passes_near(const cld__fov *fov, const cld__target *target, double margin,
                                double range, bool *near);

#endif
