#include "server/import/edges.h"

#include "core/base/aabb.h"
#include "server/import/builder.h"

/* A piece of a frame, from which the areas before `next_area` have been subtracted. */
typedef struct frame_piece {
    cld_bounds bounds;
    size_t next_area;
} frame_piece;

static bool has_area(cld_bounds box) {
    return box.min.x < box.max.x && box.min.y < box.max.y;
}

static cld_bounds intersection(cld_bounds a, cld_bounds b) {
    return (cld_bounds){{max_d(a.min.x, b.min.x), max_d(a.min.y, b.min.y)},
                        {min_d(a.max.x, b.max.x), min_d(a.max.y, b.max.y)}};
}

/* Pushes the up to four rectangles that are left of a piece around a `hole` inside it. */
static void push_remainder(buffer *stack, frame_piece piece, cld_bounds hole) {
    cld_bounds box = piece.bounds;
    const cld_bounds sides[] = {{box.min, {box.max.x, hole.min.y}},
                                {{box.min.x, hole.max.y}, box.max},
                                {{box.min.x, hole.min.y}, {hole.min.x, hole.max.y}},
                                {{hole.max.x, hole.min.y}, {box.max.x, hole.max.y}}};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        if (has_area(sides[i])) {
            buffer_add(stack, &(frame_piece){sides[i], piece.next_area + 1}, sizeof piece);
        }
    }
}

static bool add_wall(compound_builder *builder, cld_bounds box) {
    cld_vec corner = affine_point(&builder->grid, box.min);
    cld_part part = {.shape =
                         import_grid_rect(builder->ctx, &builder->grid, vec_sub(box.max, box.min)),
                     .pose = {corner.x, corner.y, 0}};
    part_group *group = builder_named_group(builder, "/edges", ROLE_SOLID, "edges");
    return part.shape != NULL && group != NULL &&
           import_add_part(builder->ctx, &group->parts, part);
}

/* Adds what is left of `outer` once every area is subtracted. */
static bool add_frame(compound_builder *builder, cld_bounds outer, const map_area *areas,
                      size_t count) {
    buffer stack = {0};
    buffer_add(&stack, &(frame_piece){outer, 0}, sizeof(frame_piece));
    bool added = buffer_check(&stack, builder->ctx->err);
    while (added && stack.length > 0) {
        frame_piece piece;
        stack.length -= sizeof piece;
        memcpy(&piece, stack.bytes + stack.length, sizeof piece);
        cld_bounds hole = {0};
        while (piece.next_area < count &&
               !has_area(hole = intersection(piece.bounds, areas[piece.next_area].bounds))) {
            piece.next_area++;
        }
        if (has_area(hole)) {
            push_remainder(&stack, piece, hole);
        }
        /* The search is quadratic in the number of areas, so it counts against the budget. */
        added = import_spend(builder->ctx, count, 1) && buffer_check(&stack, builder->ctx->err) &&
                (has_area(hole) || add_wall(builder, piece.bounds));
    }
    buffer_free(&stack);
    return added;
}

bool edges_add(import_context *ctx, const map_area *areas, size_t count, double thickness,
               affine to_pixels) {
    bool added = true;
    for (const map_area *area = areas; added && area < areas + count; area++) {
        compound_builder builder = {.ctx = ctx, .grid = to_pixels, .reports = true};
        report_info(&ctx->report, "edges of \"%.255s\" (--edges)", area->name);
        added = add_frame(&builder, bounds_grow(area->bounds, thickness), areas, count) &&
                builder_finish(&builder, area->json, &(cld_collider){.name = area->name});
        builder_free(&builder);
    }
    return added;
}
