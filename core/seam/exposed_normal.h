/* Choosing a normal where a cast meets a vertex. Several faces end there, of one body or of many,
 * and some of them may be buried in their neighbours. */
#ifndef CORE_SEAM_EXPOSED_NORMAL_H
#define CORE_SEAM_EXPOSED_NORMAL_H

#include "core/seam/outer_surface.h"

typedef struct cld__contact_site {
    cld_vec point, normal;
    cld_vec by;
    double skin;
    cld_body mover; /* at the time of impact; its shape is NULL for a ray */
} cld__contact_site;

/* Whether the cast runs so nearly along the face that it may be deep in a crack. */
static inline bool site_is_grazing(const cld__contact_site *site) {
    return fabs(vec_dot(site->normal, site->by)) < vec_length(site->by) / 8;
}

/* Nothing farther than this from the contact affects the choice. */
double cld__site_reach(const cld__contact_site *site);

/* Describes an impact on `body`, of a `mover` as it starts or of a ray. Its normal is `ambiguous`
 * only at a vertex or when grazing. */
cld_status cld__contact_site_of(const cld_body *body, const cld_body *mover, cld_vec by,
                                const cld_impact *impact, cld_work *work, cld__contact_site *site,
                                bool *ambiguous);

/* Keeps the site's normal if it is one of the bodies' outer surface, and otherwise replaces it with
 * that of an exposed face that opposes the cast. If there is none, `exposed` says whether the
 * normal at least points into the open. */
cld_status cld__choose_exposed(const cld_body *bodies, size_t count, cld__contact_site *site,
                               cld_work *work, bool *exposed);

/* Both steps, for the seams within one body. */
cld_status cld__expose_in_body(const cld_body *body, const cld_body *mover, cld_vec by,
                               cld_work *work, cld_impact *impact);

#endif
