/* What a body overlaps. */
#include "core/query/collector.h"
#include "core/world/interpolate.h"
#include <string.h>

/* Takes more off a region than rounding can have added to it. */
static const double ROUNDING = 0x1p-48;

typedef struct overlap {
    cld__collector collector;
    const cld_body *body;
    double margin;
    /* Measured as the index's boxes are, a rectangle and a circle that lie inside the body. Most
     * regions are one or the other, and what lies in them needs no exact test. */
    cld_bounds core;
    cld_circle disc;
} overlap;

static void find_core(overlap *job) {
    const cld_body *body = job->body;
    cld_shape_def def = cld_shape_describe(body->shape);
    cld_vec origin = job->collector.slice.snapshot->origin;
    cld_vec at = {body->pose.x - origin.x, body->pose.y - origin.y};
    double doubt =
        ROUNDING * (fabs(body->pose.x) + fabs(body->pose.y) + fabs(origin.x) + fabs(origin.y));
    job->core = (cld_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    job->disc = (cld_circle){at, 0};
    if (def.type == CLD_CIRCLE) {
        job->disc.radius = def.radius * (1 - ROUNDING) - doubt;
    } else if ((def.type == CLD_RECT || def.type == CLD_BOX) && body->pose.angle == 0) {
        double back = def.type == CLD_BOX ? 0.5 : 0;
        cld_vec corner = {at.x - back * def.width, at.y - back * def.height};
        job->core = bounds_grow(
            bounds_between(corner, (cld_vec){corner.x + def.width, corner.y + def.height}),
            -doubt - ROUNDING * (fabs(def.width) + fabs(def.height)));
    }
}

static bool in_core(const overlap *job, cld__aabbf box) {
    if (job->disc.radius > 0) {
        double x = max_d(box.max_x - job->disc.center.x, job->disc.center.x - box.min_x);
        double y = max_d(box.max_y - job->disc.center.y, job->disc.center.y - box.min_y);
        return x * x + y * y < job->disc.radius * job->disc.radius;
    }
    /* A body reaches nowhere outside its box, so this holds all of it. */
    return (box.min_x >= job->core.min.x) & (box.max_x <= job->core.max.x) &
           (box.min_y >= job->core.min.y) & (box.max_y <= job->core.max.y);
}

static cld_status try_overlap(void *user, const cld__candidate *found) {
    overlap *job = user;
    cld__collector *collector = &job->collector;
    cld_hit hit = {.name = cld__slot_name(found->slot)};
    const cld_hit *cutoff = cld__collector_cutoff(collector);
    bool admitted = false;
    CLD_TRY(cld__collector_admits(collector, found->slot, &admitted));
    if (!admitted || (cutoff != NULL && strcmp(hit.name, cutoff->name) > 0)) {
        return CLD_OK;
    }
    if (!found->slot->compound && !cld__left_fat_aabb(found) && in_core(job, found->slot->box)) {
        return cld__collector_add(collector, &hit);
    }
    cld_body body = cld__slice_body(&collector->slice, found);
    bool collide = false;
    CLD_TRY(cld_collide(job->body, &body, job->margin, collector->work, &collide));
    if (collide && found->slot->compound) {
        CLD_TRY(cld_touched_part(job->body, &body, job->margin, collector->work, &hit.part));
    }
    return collide ? cld__collector_add(collector, &hit) : CLD_OK;
}

static cld_status find_overlaps(overlap *job) {
    if (!cld__body_valid(job->body) || !cld__length_valid(job->margin)) {
        return CLD_INVALID;
    }
    find_core(job);
    cld__collector *collector = &job->collector;
    cld__bvh_query_input query = cld__aabb_query(
        bounds_grow(cld__bounds_of(job->body), job->margin), collector->slice.snapshot->origin);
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
