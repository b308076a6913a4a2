/* The overlap search: an AABB query, then the exact narrow phase. */
#include "core/narrowphase/intersect.h"
#include "core/query/collector.h"
#include "core/world/interpolate.h"
#include <string.h>

/* Relative error bound by which the inscribed shapes are shrunk. */
static const double ROUNDING = 0x1p-48;

typedef struct overlap {
    cld__collector collector;
    const cld_body *body;
    double margin;
    /* A rectangle or a circle inscribed in the body, relative to the BVH's origin. Most regions are
     * one or the other, and an AABB that lies inside needs no narrow phase. */
    cld_bounds rect;
    cld_circle disc;
} overlap;

static void inscribe(overlap *job) {
    const cld_body *body = job->body;
    cld_shape_def def = cld_shape_describe(body->shape);
    cld_vec origin = cld__slice_origin(&job->collector.slice);
    cld_vec at = {body->pose.x - origin.x, body->pose.y - origin.y};
    double error =
        ROUNDING * (fabs(body->pose.x) + fabs(body->pose.y) + fabs(origin.x) + fabs(origin.y));
    job->rect = (cld_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    job->disc = (cld_circle){at, 0};
    if (def.type == CLD_CIRCLE) {
        job->disc.radius = def.radius * (1 - ROUNDING) - error;
    } else if ((def.type == CLD_RECT || def.type == CLD_BOX) && body->pose.angle == 0) {
        double back = def.type == CLD_BOX ? 0.5 : 0;
        cld_vec corner = {at.x - back * def.width, at.y - back * def.height};
        job->rect = bounds_grow(
            bounds_between(corner, (cld_vec){corner.x + def.width, corner.y + def.height}),
            -error - ROUNDING * (fabs(def.width) + fabs(def.height)));
    }
}

static bool is_inside_inscribed(const overlap *job, cld__aabbf box) {
    if (job->disc.radius > 0) {
        double x = max_d(box.max_x - job->disc.center.x, job->disc.center.x - box.min_x);
        double y = max_d(box.max_y - job->disc.center.y, job->disc.center.y - box.min_y);
        return x * x + y * y < job->disc.radius * job->disc.radius;
    }
    /* The AABB holds the whole collider, so the collider is inside too. */
    return (box.min_x >= job->rect.min.x) & (box.max_x <= job->rect.max.x) &
           (box.min_y >= job->rect.min.y) & (box.max_y <= job->rect.max.y);
}

static cld_status try_overlap(void *user, const cld__candidate *found) {
    overlap *job = user;
    cld__collector *collector = &job->collector;
    cld_hit hit = {.name = cld__candidate_name(found)};
    const cld_hit *cutoff = cld__collector_cutoff(collector);
    bool admitted = false;
    CLD_TRY(cld__collector_admits(collector, found, &admitted));
    if (!admitted || (cutoff != NULL && strcmp(hit.name, cutoff->name) > 0)) {
        return CLD_OK;
    }
    cld__aabbf box;
    if (!cld__candidate_is_compound(found) && cld__candidate_aabb(&collector->slice, found, &box) &&
        is_inside_inscribed(job, box)) {
        return cld__collector_add(collector, found, &hit);
    }
    cld_body body = cld__slice_body(&collector->slice, found);
    bool collide = false;
    CLD_TRY(cld_collide(job->body, &body, job->margin, collector->work, &collide));
    if (collide && cld__candidate_is_compound(found)) {
        const cld_part *part = NULL;
        CLD_TRY(cld__touched_part(job->body, &body, job->margin, collector->work, &part));
        hit.part = part->label;
        hit.data = part->data;
    }
    return collide ? cld__collector_add(collector, found, &hit) : CLD_OK;
}

static cld_status find_overlaps(overlap *job) {
    if (!cld__body_valid(job->body) || !cld__length_valid(job->margin)) {
        return CLD_INVALID;
    }
    inscribe(job);
    cld__collector *collector = &job->collector;
    cld__bvh_query_input query = cld__aabb_query(
        bounds_grow(cld__bounds_of(job->body), job->margin), cld__slice_origin(&collector->slice));
    return cld__slice_query(&collector->slice, CLD__EVERYTHING, &query, collector->work,
                            try_overlap, job);
}

cld_status cld_search_overlap(const cld_search *search, const cld_body *body, double margin,
                              cld_hits *hits) {
    overlap job;
    job.body = body;
    job.margin = cld__flush_tiny(margin);
    cld_status status = cld__collector_begin(&job.collector, search, CLD__BY_NAME, true, hits);
    return cld__collector_end(&job.collector, status == CLD_OK ? find_overlaps(&job) : status);
}
