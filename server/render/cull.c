#include "server/render/cull.h"

#include <collide/query.h>
#include <math.h>

enum { STEPS_PER_SIFT = 2, STEPS_PER_PART = 6 };

sieve sieve_make(canvas *page, const cld_body *compound) {
    cld_shape_def def = cld_shape_describe(compound->shape);
    cld_vec middle = svg_bounds_centre(page->frame);
    cld_vec away = {middle.x - compound->pose.x, middle.y - compound->pose.y};
    return (sieve){.page = page,
                   .next = def.parts,
                   .end = def.parts + def.part_count,
                   .centre = {compound->turn.x * away.x + compound->turn.y * away.y,
                              compound->turn.x * away.y - compound->turn.y * away.x},
                   .radius = (page->width + page->height) / 2 / page->scale};
}

/* Its result, and so the work that follows, doesn't depend on which shapes are remembered. */
static bool sieve_keeps(sieve *sift, const cld_part *part) {
    size_t slot = (uintptr_t)part->shape % RECENT_SHAPES;
    if (sift->recent[slot].shape != part->shape) {
        cld_body unposed = cld_body_make(part->shape, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
        cld_bounds bounds = cld_body_bounds(&unposed);
        sift->recent[slot].shape = part->shape;
        sift->recent[slot].reach =
            fmax(-bounds.min.x, bounds.max.x) + fmax(-bounds.min.y, bounds.max.y);
    }
    double reach = sift->radius + sift->recent[slot].reach;
    return fabs(part->pose.x - sift->centre.x) <= reach &&
           fabs(part->pose.y - sift->centre.y) <= reach;
}

const cld_part *sieve_next(sieve *sift) {
    while (sift->next < sift->end && canvas_spend(sift->page, STEPS_PER_SIFT)) {
        const cld_part *part = sift->next++;
        if (sieve_keeps(sift, part) && canvas_spend(sift->page, STEPS_PER_PART)) {
            return part;
        }
    }
    return NULL;
}

/* The middle of a tile layer is often empty, so its name goes on its largest part in sight. */
static cld_vec anchor_of_parts(canvas *page, const cld_body *body, cld_vec anchor) {
    sieve sift = sieve_make(page, body);
    double largest = -1;
    for (const cld_part *part = sieve_next(&sift); part != NULL; part = sieve_next(&sift)) {
        cld_body inner = cld_body_make(part->shape, part->pose, CLD_FIT_EXACT);
        cld_bounds bounds = cld_body_bounds(&inner);
        double area = (bounds.max.x - bounds.min.x) * (bounds.max.y - bounds.min.y);
        cld_vec centre = posed(body, svg_bounds_centre(bounds));
        if (area > largest && canvas_holds(page, canvas_pixel(page, centre))) {
            largest = area;
            anchor = centre;
        }
    }
    return anchor;
}

cld_vec svg_anchor(canvas *page, const cld_body *body) {
    cld_shape_def def = cld_shape_describe(body->shape);
    cld_vec anchor = svg_bounds_centre(cld_body_bounds(body));
    if (def.type == CLD_COMPOUND) {
        anchor = anchor_of_parts(page, body, anchor);
    }
    /* The middle may be out of sight, or inside a ring of walls. */
    anchor.x = fmin(fmax(anchor.x, page->frame.min.x), page->frame.max.x);
    anchor.y = fmin(fmax(anchor.y, page->frame.min.y), page->frame.max.y);
    cld_gap gap = {.on_b = anchor};
    bool hollow = def.type == CLD_POLYGON || def.type == CLD_POLYLINE || def.type == CLD_MASK;
    if (hollow && fmax(fabs(anchor.x), fabs(anchor.y)) <= CLD_MAX_NUMBER) {
        canvas_check(page, cld_closest_point(body, anchor, NULL, page->work, &gap));
    }
    return gap.on_b;
}
