#include "core/query/collider_seams.h"

#include "core/seam/exposed_normal.h"
#include "core/seam/thin_path.h"

typedef struct body_list {
    const cld__blockers *blockers;
    cld_body *bodies;
    size_t count, capacity;
} body_list;

static cld_status keep_body(void *user, const cld__candidate *found) {
    body_list *near = user;
    bool can = false;
    CLD_TRY(cld__can_block(near->blockers, found, &can));
    if (can) {
        cld_body *bodies = cld__reserve(cld__scratch(near->blockers->work), near->bodies,
                                        &near->capacity, near->count + 1, sizeof *bodies);
        if (bodies == NULL) {
            return CLD_NO_MEMORY;
        }
        near->bodies = bodies;
        bodies[near->count++] = cld__slice_body(near->blockers->slice, found);
    }
    return CLD_OK;
}

/* Gathers the blockers within `reach` of a segment. Free them whatever the status. */
static cld_status gather(body_list *near, cld_vec from, cld_vec by, double reach) {
    const cld__blockers *blockers = near->blockers;
    cld__bvh_query_input query = cld__cast_query(bounds_grow(bounds_at(from), reach), by,
                                                 cld__slice_origin(blockers->slice));
    return cld__slice_query(blockers->slice, CLD__SOLIDS, &query, blockers->work, keep_body, near);
}

static void free_body_list(const body_list *near) {
    cld__free(cld__scratch(near->blockers->work), near->bodies,
              near->capacity * sizeof *near->bodies);
}

static double widest_skin(cld_vec point) {
    return 2 * cld__shot_padding(&(cld__shot_path){.from = point});
}

cld_status cld__sight_blocked(const cld__blockers *blockers, cld_vec from, cld_vec to,
                              bool *blocked) {
    body_list near = {blockers};
    cld_status status = gather(&near, from, vec_sub(to, from), widest_skin(from));
    *blocked = false;
    for (size_t i = 0; status == CLD_OK && !*blocked && i < near.count; i++) {
        status = cld_blocks_sight(&near.bodies[i], from, to, blockers->work, blocked);
    }
    if (status == CLD_OK && !*blocked && near.count > 1) {
        status = cld_seam_blocks_sight(near.bodies, near.count, from, to, blockers->work, blocked);
    }
    free_body_list(&near);
    return status;
}

typedef struct seam_sweep {
    cld__shape_query walk;
    const cld__blockers *blockers;
    cld_vec by;
    double size, skin; /* of the mover */
    cld_impact *first;
} seam_sweep;

static cld_status sweep_piece(cld__shape_query *walk, const cld__convex_piece *piece) {
    seam_sweep *self = (seam_sweep *)walk;
    thin_path path = {.ahead = vec_unit(self->by), .tolerance.skin = self->skin};
    if (!find_tip(piece, &path)) {
        return cld__spend(walk->work, 1);
    }
    body_list near = {self->blockers};
    cld_impact impact = {0};
    cld_status status = gather(&near, path.tip, self->by, widest_skin(path.tip));
    if (status == CLD_OK && near.count > 1) {
        status = cld__find_seam(near.bodies, near.count, path.tip, self->by, self->size, walk->work,
                                &impact);
    }
    if (impact.hit && (!self->first->hit || impact.t < self->first->t)) {
        *self->first = impact;
    }
    free_body_list(&near);
    return status;
}

cld_status cld__sweep_seams(const cld__blockers *blockers, const cld_body *mover, cld_vec by,
                            cld_impact *impact) {
    impact->hit = false;
    if (vec_equal(by, ORIGIN)) {
        return CLD_OK;
    }
    cld__fitted fitted;
    CLD_TRY(cld__fit(mover, blockers->work, &fitted));
    cld_bounds bounds = fitted.posed.bounds;
    double size = posed_size(&fitted.posed);
    seam_sweep sweep = {{.box = bounds, .work = blockers->work, .on_piece = sweep_piece},
                        blockers,
                        by,
                        size,
                        tolerance_for(bounds_magnitude(bounds), 0, size).skin,
                        impact};
    return cld__query_shape(&sweep.walk, &fitted.posed);
}

static cld_status expose_at(const cld__blockers *blockers, cld__contact_site *site, bool *exposed) {
    body_list near = {blockers};
    cld_status status = gather(&near, site->point, ORIGIN, cld__site_reach(site));
    if (status == CLD_OK) {
        status = cld__choose_exposed(near.bodies, near.count, site, blockers->work, exposed);
    }
    free_body_list(&near);
    return status;
}

/* A cast that has gone down a crack before it touched one side gets the normal at the crack's
 * mouth, or failing that one that opposes it. */
static cld_status expose_crack(const cld__blockers *blockers, const cld_body *body, double t,
                               cld__contact_site *site) {
    cld__shot_path path = {vec_mul_add(site->point, site->by, -t), site->point};
    cld__shot_impact mouth;
    bool exposed = false;
    CLD_TRY(cld__shot_cast(&path, body, 1, blockers->work, &mouth));
    if (mouth.impact.hit) {
        site->point = vec_mul_add(path.from, vec_sub(path.to, path.from), mouth.earliest);
        CLD_TRY(expose_at(blockers, site, &exposed));
    }
    site->normal = exposed ? site->normal : vec_unit(vec_negate(site->by));
    return CLD_OK;
}

cld_status cld__expose_normal(const cld__blockers *blockers, const cld_body *body,
                              const cld_body *mover, cld_vec by, cld_impact *impact) {
    cld__contact_site site;
    bool ambiguous = false, exposed = false;
    CLD_TRY(cld__contact_site_of(body, mover, by, impact, blockers->work, &site, &ambiguous));
    if (!ambiguous) {
        return CLD_OK;
    }
    CLD_TRY(expose_at(blockers, &site, &exposed));
    if (!exposed && site_is_grazing(&site)) {
        CLD_TRY(expose_crack(blockers, body, impact->t, &site));
    }
    impact->normal = site.normal;
    return CLD_OK;
}
