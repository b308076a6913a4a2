/* What a large shape works out once: its index, hull and enclosing circle. */
#include "core/geometry/outline.h"

#include <string.h>

static cld_status attach(cld_shape *shape) {
    cld__annex *annex = cld__allocate(shape->allocator, sizeof *annex);
    if (annex == NULL) {
        return CLD_NO_MEMORY;
    }
    *annex = (cld__annex){0};
    shape->annex = annex;
    shape->annexed = true;
    return CLD_OK;
}

static cld_bounds edge_bounds(const void *source, size_t item) {
    const cld__figure *figure = source;
    return bounds_between(figure->points[item], figure->points[figure_edge_end(figure, item)]);
}

static cld_status index_edges(cld_shape *shape, cld_work *work) {
    cld__figure figure;
    cld__figure_unposed(&figure, shape);
    bool scattered = shape->form == FORM_CLOUD || shape->annex->next != NULL;
    return cld__tree_build(&shape->annex->tree, figure_edge_count(&figure), scattered, edge_bounds,
                           &figure, shape->allocator, work);
}

static cld_status link_rings(cld_shape *shape, const cld_shape_def *def) {
    cld__annex *annex = shape->annex;
    annex->ring_count = def->ring_count;
    annex->ring_sizes = cld__allocate(shape->allocator, def->ring_count * sizeof(size_t));
    annex->next = cld__allocate(shape->allocator, shape->count * sizeof *annex->next);
    if (annex->ring_sizes == NULL || annex->next == NULL) {
        return CLD_NO_MEMORY;
    }
    size_t start = 0;
    for (size_t ring = 0; ring < def->ring_count; ring++) {
        size_t size = annex->ring_sizes[ring] = def->ring_sizes[ring];
        for (size_t i = 0; i < size; i++) {
            annex->next[start + i] = (uint32_t)(start + next_around(i, size));
        }
        start += size;
    }
    return CLD_OK;
}

static bool has_points_on_grid(const cld_shape *shape) {
    bool on_grid = shape_radius(shape) == 0;
    for (size_t i = 0; on_grid && i < shape->count; i++) {
        on_grid = cld__is_on_grid(shape->points[i]);
    }
    return on_grid;
}

static cld_status build_rings(cld_shape *shape, const cld_shape_def *def, cld_work *work) {
    if (def->type == CLD_POLYGON && def->ring_count > 1) {
        CLD_TRY(link_rings(shape, def));
    }
    shape->annex->on_grid = has_points_on_grid(shape);
    return index_edges(shape, work);
}

static cld_status add_block(void *user, cld_block block) {
    cld_shape *shape = user;
    cld__annex *annex = shape->annex;
    cld_block *blocks = cld__reserve(shape->allocator, annex->blocks, &annex->block_capacity,
                                     annex->block_count + 1, sizeof *blocks);
    if (blocks == NULL) {
        return CLD_NO_MEMORY;
    }
    annex->blocks = blocks;
    blocks[annex->block_count++] = block;
    return CLD_OK;
}

static cld_bounds stored_block_bounds(const void *source, size_t item) {
    const cld__annex *annex = source;
    return block_bounds(annex->blocks[item], annex->cell);
}

static cld_status build_cells(cld_shape *shape, const cld_shape_def *def, cld_work *work) {
    cld__annex *annex = shape->annex;
    CLD_TRY(cld_grid_merge(&def->grid, work, add_block, shape));
    if (annex->block_count == 0) {
        return CLD_INVALID;
    }
    size_t size = grid_bytes(&def->grid);
    uint8_t *bits = cld__allocate(shape->allocator, size);
    if (bits == NULL) {
        return CLD_NO_MEMORY;
    }
    memcpy(bits, def->grid.bits, size);
    bits[size - 1] &= (uint8_t)(0xffU >> (8 * size - def->grid.columns * def->grid.rows));
    annex->grid = (cld_grid){bits, def->grid.columns, def->grid.rows};
    annex->cell = def->cell;
    annex->on_grid = cld__is_on_grid((cld_vec){def->cell, 0});
    return cld__tree_build(&annex->tree, annex->block_count, true, stored_block_bounds, annex,
                           shape->allocator, work);
}

static cld_status copy_labels(cld_shape *shape, cld_work *work) {
    cld__annex *annex = shape->annex;
    for (size_t i = 0; i < annex->part_count; i++) {
        annex->labels_size += annex->parts[i].label != NULL ? strlen(annex->parts[i].label) + 1 : 0;
    }
    if (annex->labels_size == 0) {
        return CLD_OK;
    }
    CLD_TRY(cld__spend(work, annex->part_count + annex->labels_size / 64));
    char *text = annex->labels = cld__allocate(shape->allocator, annex->labels_size);
    if (text == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < annex->part_count; i++) {
        if (annex->parts[i].label != NULL) {
            size_t size = strlen(annex->parts[i].label) + 1;
            annex->parts[i].label = memcpy(text, annex->parts[i].label, size);
            text += size;
        }
    }
    return CLD_OK;
}

static cld_bounds part_bounds(const void *source, size_t item) {
    const cld__annex *annex = source;
    const cld_part *part = &annex->parts[item];
    return cld_body_bounds(&(cld_body){part->shape, part->pose, annex->turns[item], CLD_FIT_EXACT});
}

static bool is_part_on_grid(const cld_body *part) {
    const cld__annex *annex = shape_annex(part->shape);
    cld__frame frame = body_frame(part);
    return frame_keeps_axes(&frame) && cld__is_on_grid(frame.shift) &&
           (annex != NULL ? annex->on_grid : has_points_on_grid(part->shape));
}

static cld_status build_parts(cld_shape *shape, const cld_shape_def *def, cld_work *work) {
    cld__annex *annex = shape->annex;
    size_t count = def->part_count;
    CLD_TRY(cld__spend(work, 4 * count));
    annex->parts = cld__allocate(shape->allocator, count * (sizeof(cld_part) + sizeof(cld_vec)));
    if (annex->parts == NULL) {
        return CLD_NO_MEMORY;
    }
    annex->turns = (cld_vec *)(annex->parts + count);
    annex->part_count = count;
    annex->on_grid = true;
    for (size_t i = 0; i < count; i++) {
        const cld_part *part = &def->parts[i];
        cld_body body = cld_body_make(part->shape, part->pose, CLD_FIT_EXACT);
        annex->parts[i] = (cld_part){cld_shape_retain(part->shape), body.pose, part->label};
        annex->turns[i] = body.turn;
        annex->round = annex->round || shape_radius(part->shape) > 0;
        annex->on_grid = annex->on_grid && is_part_on_grid(&body);
    }
    CLD_TRY(copy_labels(shape, work));
    return cld__tree_build(&annex->tree, count, true, part_bounds, annex, shape->allocator, work);
}

static void measure_from(cld_shape *shape, const cld_vec *points, size_t count) {
    shape->points[0] = bounds_center(bounds_of(points, count));
    cld__shape_measure(shape, points, count);
}

/* Finding the hull of a mask or compound walks it, which takes a first, rough measure. */
static void measure_roughly(cld_shape *shape) {
    const cld__tree *tree = &shape->annex->tree;
    const cld_bounds *top = tree_children(tree, (cld__node){tree->levels, 0});
    cld_bounds all = bounds_none();
    for (size_t i = 0; i < TREE_BRANCHES; i++) {
        all = bounds_join(all, top[i]);
    }
    cld_vec corners[4];
    bounds_corners(all, corners);
    measure_from(shape, corners, 4);
}

static cld_status build_outline(cld_shape *shape, cld_work *work) {
    cld__annex *annex = shape->annex;
    cld__figure figure;
    cld__figure_unposed(&figure, shape);
    if (shape->form == FORM_CONVEX) {
        annex->hull = shape;
        annex->box = bounds_of(shape->points, shape->count);
        cld__cloud cloud = {.points = shape->points, .point_count = shape->count};
        return cld__enclose(&cloud, work, &annex->circle);
    }
    cld_outline outline;
    CLD_TRY(cld__outline(&figure, work, &outline));
    annex->box = outline.bounds;
    annex->circle = outline.circle;
    if (figure_is_composite(&figure)) {
        measure_from(shape, outline.hull, outline.count);
    }
    cld_status status =
        cld__ring_create(outline.hull, outline.count, shape->allocator, work, &annex->hull);
    cld_outline_free(&outline);
    return status;
}

cld_status cld__annex_build(cld_shape *shape, const cld_shape_def *def, cld_work *work) {
    CLD_TRY(attach(shape));
    if (shape->form == FORM_CELLS || shape->form == FORM_PARTS) {
        CLD_TRY((shape->form == FORM_CELLS ? build_cells : build_parts)(shape, def, work));
        measure_roughly(shape);
    } else {
        CLD_TRY(build_rings(shape, def, work));
    }
    return build_outline(shape, work);
}

cld_status cld__annex_index(cld_shape *shape, cld_work *work) {
    CLD_TRY(attach(shape));
    return index_edges(shape, work);
}

void cld__annex_free(cld_shape *shape) {
    cld__annex *annex = shape->annex;
    cld_allocator *allocator = shape->allocator;
    if (annex->hull != shape) {
        cld_shape_release(annex->hull);
    }
    for (size_t i = 0; i < annex->part_count; i++) {
        cld_shape_release(annex->parts[i].shape);
    }
    cld__tree_free(&annex->tree, allocator);
    cld__free(allocator, annex->ring_sizes, annex->ring_count * sizeof *annex->ring_sizes);
    cld__free(allocator, annex->next, shape->count * sizeof *annex->next);
    cld__free(allocator, (void *)annex->grid.bits, grid_bytes(&annex->grid));
    cld__free(allocator, annex->blocks, annex->block_capacity * sizeof *annex->blocks);
    cld__free(allocator, annex->parts, annex->part_count * (sizeof(cld_part) + sizeof(cld_vec)));
    cld__free(allocator, annex->labels, annex->labels_size);
    cld__free(allocator, annex, sizeof *annex);
}
