/* Who can see whom: for fog of war, against wall hacks, for bots and for cover from a blast. */
#ifndef COLLIDE_VISIBILITY_H
#define COLLIDE_VISIBILITY_H

#include <collide/search.h>

typedef struct cld_viewer {
    const char *name; /* a collider, which looks from its eye; NULL to look from `point` */
    cld_vec point;
} cld_viewer;

/* Make one with cld_visibility_make. Markers and sensors neither block sight nor are seen. */
typedef struct cld_visibility {
    const cld_viewer *viewers;
    size_t viewer_count;
    cld_names targets;         /* tags of what can be seen; at least one */
    cld_names blockers;        /* tags of what blocks sight; if none, whatever is no target */
    cld_names without, ignore; /* tags and names of what is neither */
    const cld_vec *eye;        /* in each viewer's own frame, or NULL for its default eye */
    double within;             /* how far a viewer sees */
    double spread; /* radians either side of a collider's angle; a point sees all round */
    /* A target also counts if a line of sight passes this near it, with no blocker in the gap. */
    double margin;
    /* A viewer also looks from those of eight points, this far from its eye, that the eye sees. */
    double peek;
    bool exposure; /* whether to measure it */
} cld_visibility;

/* With no limit on `within` or `spread`, and no margin or peek. */
CLD_API cld_visibility cld_visibility_make(const cld_viewer *viewers, size_t viewer_count,
                                           cld_names targets);

typedef struct cld_sighting {
    const char *name;
    /* The fraction of the target's angle, from the eye, in which it is seen. It is 0 for one that
     * only `margin` or `peek` reveals, and when it was not asked for. */
    double exposure;
} cld_sighting;

/* Takes what one viewer sees, in byte order of name. The list lasts as long as the call. */
typedef cld_status cld_sighting_visitor(void *user, size_t viewer, const cld_sighting *seen,
                                        size_t count);

/* Finds the targets of which any point can be joined to a viewer's eye by a line that no blocker
 * stops, and visits each viewer in order. A viewer neither sees nor hides from itself. Gives
 * CLD_NOT_FOUND for an unknown viewer, or the visitor's first status other than CLD_OK. */
CLD_API cld_status cld_visible(const cld_view *view, const cld_visibility *query, cld_work *work,
                               cld_sighting_visitor *visit, void *user);

#endif
