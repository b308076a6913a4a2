#include "core/seam/exposed_normal.h"

/* In skins: how near the contact a face must pass, and how far along it is sampled for being
 * exposed. A notch sharper than about a tenth of a degree is thus taken for a seam. */
enum { NEAR = 16, ALONG = 1024 };

/* Two normals are the same face's if their dot product is above this. */
#define SAME_FACE (1 - 0x1p-30)

/* A face is sampled at one point, and a mover's own face with a disc. */
double cld__site_reach(const cld__contact_site *site) {
    return ((site->mover.shape != NULL ? 2 * ALONG : ALONG) + 2 * NEAR) * site->skin;
}

static cld_status stop_at_vertex(cld__shape_query *walk, const cld__convex_piece *piece) {
    for (size_t i = 0; i < piece->count && piece->radius == 0; i++) {
        walk->done |= vec_norm1(vec_sub(piece->points[i], walk->box.min)) <= walk->limit;
    }
    return cld__spend(walk->work, 1 + piece->count / 4);
}

cld_status cld__contact_site_of(const cld_body *body, const cld_body *mover, cld_vec by,
                                const cld_impact *impact, cld_work *work, cld__contact_site *site,
                                bool *ambiguous) {
    *ambiguous = false;
    if (!impact->hit || impact->inside) {
        return CLD_OK;
    }
    cld__fitted fitted;
    CLD_TRY(cld__fit(body, work, &fitted));
    double far = vec_norm1(impact->point) + impact->t * vec_norm1(by);
    double skin = tolerance_for(posed_magnitude(&fitted.posed, fitted.posed.bounds), far, 0).skin;
    *site = (cld__contact_site){impact->point, impact->normal, by, skin};
    if (mover != NULL) {
        site->mover = *mover;
        site->mover.pose.x =
            clamp(mover->pose.x + by.x * impact->t, -CLD_MAX_NUMBER, CLD_MAX_NUMBER);
        site->mover.pose.y =
            clamp(mover->pose.y + by.y * impact->t, -CLD_MAX_NUMBER, CLD_MAX_NUMBER);
    }
    cld__shape_query walk = {.box = bounds_at(impact->point),
                             .limit = NEAR * skin,
                             .done = site_is_grazing(site),
                             .work = work,
                             .on_piece = stop_at_vertex};
    CLD_TRY(walk.done ? CLD_OK : cld__query_shape(&walk, &fitted.posed));
    *ambiguous = walk.done;
    return CLD_OK;
}

typedef struct face_search {
    cld__shape_query walk;
    const cld_body *bodies;
    size_t count;
    const cld__contact_site *site;
    cld_vec best;
    double score; /* of `best`; 0 for none */
} face_search;

static cld_status is_free(const face_search *self, cld_vec point, double margin, bool *free) {
    bool covered = false;
    for (size_t i = 0; i < self->count && !covered; i++) {
        CLD_TRY(cld_point_in(&self->bodies[i], point, margin, self->walk.work, &covered));
    }
    *free = !covered;
    return CLD_OK;
}

/* Tries the part of an edge that goes from `point`, beside the contact, towards `end`. The best
 * face is the one that was hit; else the most head-on whose line the mover doesn't dip below.
 */
static cld_status try_face(face_search *self, cld_vec point, cld_vec end, cld_vec normal) {
    const cld__contact_site *site = self->site;
    double length = vec_length(vec_sub(end, point));
    double head_on = -vec_dot(normal, vec_unit(site->by));
    bool same = vec_dot(normal, site->normal) > SAME_FACE, exposed = false, dips = false;
    double score = same ? 2 : head_on;
    bool better = score > self->score || (score == self->score && vec_before(normal, self->best));
    if (length <= 2 * NEAR * site->skin || head_on <= 0 || !better) {
        return CLD_OK;
    }
    cld_vec along = vec_scale(vec_sub(end, point), min_d(ALONG * site->skin / length, 0.5));
    CLD_TRY(is_free(self, vec_mul_add(vec_add(point, along), normal, 2 * site->skin), 0, &exposed));
    if (exposed && !same && site->mover.shape != NULL) {
        cld_vec beyond = vec_mul_add(vec_sub(point, along), normal, -2 * NEAR * site->skin);
        CLD_TRY(cld_point_in(&site->mover, beyond, 0, self->walk.work, &dips));
    }
    if (exposed && !dips) {
        self->score = score;
        self->best = normal;
    }
    return CLD_OK;
}

static cld_status try_faces(cld__shape_query *walk, const cld__convex_piece *piece) {
    face_search *self = (face_search *)walk;
    const cld__contact_site *site = self->site;
    for (size_t i = 0; i < piece_edge_count(piece) && piece->radius == 0; i++) {
        cld_vec a = piece->points[i], b = piece_edge_end(piece, i);
        cld_vec point = nearest_on_segment(site->point, a, b);
        if (vec_length(vec_sub(point, site->point)) <= walk->limit) {
            cld_vec normal = vec_facing(vec_unit(vec_left(vec_sub(b, a))), site->by);
            CLD_TRY(try_face(self, point, a, normal));
            CLD_TRY(try_face(self, point, b, normal));
        }
    }
    return cld__spend(walk->work, piece->count);
}

cld_status cld__choose_exposed(const cld_body *bodies, size_t count, cld__contact_site *site,
                               cld_work *work, bool *exposed) {
    face_search search = {{.box = bounds_at(site->point),
                           .limit = NEAR * site->skin,
                           .work = work,
                           .on_piece = try_faces},
                          bodies,
                          count,
                          site};
    /* A mover's own face gives a normal that leads straight away from everything. */
    double step = ALONG * site->skin;
    *exposed = false;
    if (site->mover.shape != NULL) {
        CLD_TRY(is_free(&search, vec_mul_add(site->point, site->normal, step),
                        step - site->skin / 4, exposed));
    }
    for (size_t i = 0; i < count && !*exposed; i++) {
        cld__fitted fitted;
        CLD_TRY(cld__fit(&bodies[i], work, &fitted));
        CLD_TRY(cld__query_shape(&search.walk, &fitted.posed));
    }
    if (search.score > 0) {
        *exposed = true;
        site->normal = vec_dot(search.best, site->normal) > SAME_FACE ? site->normal : search.best;
    }
    return *exposed ? CLD_OK
                    : is_free(&search, vec_mul_add(site->point, site->normal, 2 * site->skin), 0,
                              exposed);
}

cld_status cld__expose_in_body(const cld_body *body, const cld_body *mover, cld_vec by,
                               cld_work *work, cld_impact *impact) {
    cld__contact_site site;
    bool ambiguous = false, exposed = false;
    CLD_TRY(cld__contact_site_of(body, mover, by, impact, work, &site, &ambiguous));
    if (ambiguous) {
        CLD_TRY(cld__choose_exposed(body, 1, &site, work, &exposed));
        impact->normal = site.normal;
    }
    return CLD_OK;
}
