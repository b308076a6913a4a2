#include "server/render/cull.h"

#include <collide/query.h>
#include <math.h>

enum { STEPS_PER_CULL = 2, STEPS_PER_PART = 6 };

part_culler culler_make(canvas *page, const cld_body *compound) {
    cld_shape_def def = cld_shape_describe(compound->shape);
    cld_vec middle = bounds_center(page->frame);
    cld_vec away = {middle.x - compound->pose.x, middle.y - compound->pose.y};
    return (part_culler){.page = page,
                         .next = def.parts,
                         .end = def.parts + def.part_count,
                         .centre = vec_inv_rotate(away, compound->turn),
                         .radius = (page->width + page->height) / 2 / page->scale};
}

/* The result, and so the work charged, doesn't depend on what is in the cache. */
static bool may_be_visible(part_culler *culler, const cld_part *part) {
    size_t slot = (uintptr_t)part->shape % SHAPE_CACHE_SIZE;
    if (culler->cache[slot].shape != part->shape) {
        cld_body unposed = cld_body_make(part->shape, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
        cld_bounds bounds = cld_body_bounds(&unposed);
        culler->cache[slot].shape = part->shape;
        culler->cache[slot].reach =
            fmax(-bounds.min.x, bounds.max.x) + fmax(-bounds.min.y, bounds.max.y);
    }
    double reach = culler->radius + culler->cache[slot].reach;
    return fabs(part->pose.x - culler->centre.x) <= reach &&
           fabs(part->pose.y - culler->centre.y) <= reach;
}

const cld_part *culler_next(part_culler *culler) {
    while (culler->next < culler->end && canvas_spend(culler->page, STEPS_PER_CULL)) {
        const cld_part *part = culler->next++;
        if (may_be_visible(culler, part) && canvas_spend(culler->page, STEPS_PER_PART)) {
            return part;
        }
    }
    return NULL;
}

/* The middle of a tile layer is often empty, so its name goes on its largest visible part. */
static cld_vec anchor_of_parts(canvas *page, const cld_body *body, cld_vec anchor) {
    part_culler culler = culler_make(page, body);
    double largest = -1;
    for (const cld_part *part = culler_next(&culler); part != NULL; part = culler_next(&culler)) {
        cld_body inner = cld_body_make(part->shape, part->pose, CLD_FIT_EXACT);
        cld_bounds bounds = cld_body_bounds(&inner);
        double area = (bounds.max.x - bounds.min.x) * (bounds.max.y - bounds.min.y);
        cld_vec centre = body_to_world(body, bounds_center(bounds));
        if (area > largest && canvas_holds(page, canvas_pixel(page, centre))) {
            largest = area;
            anchor = centre;
        }
    }
    return anchor;
}

cld_vec svg_label_anchor(canvas *page, const cld_body *body) {
    cld_shape_def def = cld_shape_describe(body->shape);
    cld_vec anchor = bounds_center(cld_body_bounds(body));
    if (def.type == CLD_COMPOUND) {
        anchor = anchor_of_parts(page, body, anchor);
    }
    /* The middle may be off screen, or inside a ring of walls. */
    anchor.x = fmin(fmax(anchor.x, page->frame.min.x), page->frame.max.x);
    anchor.y = fmin(fmax(anchor.y, page->frame.min.y), page->frame.max.y);
    cld_gap gap = {.on_b = anchor};
    bool hollow = def.type == CLD_POLYGON || def.type == CLD_POLYLINE || def.type == CLD_MASK;
    if (hollow && fmax(fabs(anchor.x), fabs(anchor.y)) <= CLD_MAX_NUMBER) {
        canvas_check(page, cld_closest_point(body, anchor, NULL, page->work, &gap));
    }
    return gap.on_b;
}
