/* Precomputed data of a large shape: its BVH, convex hull and minimum enclosing circle. */
#include "core/base/siphash.h"
#include "core/base/sort.h"
#include "core/geometry/outline.h"

#include <string.h>

static cld_status attach(cld_shape *shape) {
    cld__shape_ext *ext = cld__allocate(shape->allocator, sizeof *ext);
    if (ext == NULL) {
        return CLD_NO_MEMORY;
    }
    *ext = (cld__shape_ext){0};
    shape->ext = ext;
    shape->has_ext = true;
    return CLD_OK;
}

static cld_bounds edge_bounds(const void *source, size_t item) {
    const cld__posed_shape *posed = source;
    return bounds_between(posed->points[item], posed->points[posed_edge_end(posed, item)]);
}

static cld_status index_edges(cld_shape *shape, cld_work *work) {
    cld__posed_shape posed;
    cld__posed_unposed(&posed, shape);
    bool scattered = shape->kind == SHAPE_POINT_SET || shape->ext->next != NULL;
    return cld__shape_bvh_build(&shape->ext->bvh, posed_edge_count(&posed), scattered, edge_bounds,
                                &posed, shape->allocator, work);
}

static cld_status link_rings(cld_shape *shape, const cld_shape_def *def) {
    cld__shape_ext *ext = shape->ext;
    ext->ring_count = def->ring_count;
    ext->ring_sizes = cld__allocate(shape->allocator, def->ring_count * sizeof(size_t));
    ext->next = cld__allocate(shape->allocator, shape->count * sizeof *ext->next);
    if (ext->ring_sizes == NULL || ext->next == NULL) {
        return CLD_NO_MEMORY;
    }
    size_t start = 0;
    for (size_t ring = 0; ring < def->ring_count; ring++) {
        size_t size = ext->ring_sizes[ring] = def->ring_sizes[ring];
        for (size_t i = 0; i < size; i++) {
            ext->next[start + i] = (uint32_t)(start + next_around(i, size));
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
    shape->ext->on_grid = has_points_on_grid(shape);
    return index_edges(shape, work);
}

static cld_status add_block(void *user, cld_block block) {
    cld_shape *shape = user;
    cld__shape_ext *ext = shape->ext;
    cld_block *blocks = cld__reserve(shape->allocator, ext->blocks, &ext->block_capacity,
                                     ext->block_count + 1, sizeof *blocks);
    if (blocks == NULL) {
        return CLD_NO_MEMORY;
    }
    ext->blocks = blocks;
    blocks[ext->block_count++] = block;
    return CLD_OK;
}

static cld_bounds stored_block_bounds(const void *source, size_t item) {
    const cld__shape_ext *ext = source;
    return block_bounds(ext->blocks[item], ext->cell);
}

static cld_status build_cells(cld_shape *shape, const cld_shape_def *def, cld_work *work) {
    cld__shape_ext *ext = shape->ext;
    CLD_TRY(cld_grid_merge(&def->grid, work, add_block, shape));
    if (ext->block_count == 0) {
        return CLD_INVALID;
    }
    size_t size = grid_bytes(&def->grid);
    uint8_t *bits = cld__allocate(shape->allocator, size);
    if (bits == NULL) {
        return CLD_NO_MEMORY;
    }
    memcpy(bits, def->grid.bits, size);
    bits[size - 1] &= (uint8_t)(0xffU >> (8 * size - def->grid.columns * def->grid.rows));
    ext->grid = (cld_grid){bits, def->grid.columns, def->grid.rows};
    ext->cell = def->cell;
    ext->on_grid = cld__is_on_grid((cld_vec){def->cell, 0});
    return cld__shape_bvh_build(&ext->bvh, ext->block_count, true, stored_block_bounds, ext,
                                shape->allocator, work);
}

/* The sort items of intern_text point to the parts' `label` and `data` fields. */
static const char **text_field(cld__sort_item item) {
    return (const char **)item.item;
}

static bool repeats_previous(const cld__sort_item *fields, size_t i) {
    return i > 0 && cld__text_equal(*text_field(fields[i - 1]), *text_field(fields[i]));
}

static cld_status intern_fields(cld_shape *shape, cld__sort_item *fields, cld_work *work) {
    static const uint64_t seed[2] = {0, 0}; /* a collision only costs a second copy */
    cld__shape_ext *ext = shape->ext;
    size_t count = 0;
    for (size_t i = 0; i < 2 * ext->part_count; i++) {
        const char **field = i % 2 == 0 ? &ext->parts[i / 2].label : &ext->parts[i / 2].data;
        if (*field != NULL) {
            size_t size = strlen(*field);
            CLD_TRY(cld__spend(work, 2 + size / 16));
            fields[count++] = (cld__sort_item){cld__siphash(seed, *field, size), field};
        }
    }
    CLD_TRY(cld__sort(fields, count, NULL, work));
    for (size_t i = 0; i < count; i++) {
        ext->text_size += repeats_previous(fields, i) ? 0 : strlen(*text_field(fields[i])) + 1;
    }
    char *end = ext->text = cld__allocate(shape->allocator, ext->text_size);
    if (end == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        const char **field = text_field(fields[i]);
        *field = repeats_previous(fields, i) ? *text_field(fields[i - 1])
                                             : cld__append_text(&end, *field);
    }
    return CLD_OK;
}

static cld_status intern_text(cld_shape *shape, cld_work *work) {
    const cld__shape_ext *ext = shape->ext;
    size_t count = 0;
    for (size_t i = 0; i < ext->part_count; i++) {
        count += (size_t)(ext->parts[i].label != NULL) + (ext->parts[i].data != NULL);
    }
    if (count == 0) {
        return CLD_OK;
    }
    cld__sort_item *fields = cld__sort_item_create(count, work);
    cld_status status = fields != NULL ? intern_fields(shape, fields, work) : CLD_NO_MEMORY;
    cld__sort_item_free(fields, count, work);
    return status;
}

/* Points the parts at the shape's own copy of their text. A tile layer's thousands of parts share a
 * few values, so each is stored once, and only the first of a run of equal pointers is hashed. */
static cld_status copy_text(cld_shape *shape, const cld_part *given, cld_work *work) {
    cld_part *parts = shape->ext->parts;
    size_t count = shape->ext->part_count;
    const char *label = NULL, *data = NULL;
    for (size_t i = 0; i < count; i++) {
        if (given[i].label != NULL && given[i].label != label) {
            label = parts[i].label = given[i].label;
        }
        if (given[i].data != NULL && given[i].data != data) {
            data = parts[i].data = given[i].data;
        }
    }
    CLD_TRY(intern_text(shape, work));
    for (size_t i = 0; shape->ext->text != NULL && i < count; i++) {
        label = parts[i].label != NULL ? parts[i].label : label;
        data = parts[i].data != NULL ? parts[i].data : data;
        parts[i].label = given[i].label != NULL ? label : NULL;
        parts[i].data = given[i].data != NULL ? data : NULL;
    }
    return CLD_OK;
}

static cld_bounds part_bounds(const void *source, size_t item) {
    const cld__shape_ext *ext = source;
    const cld_part *part = &ext->parts[item];
    return cld_body_bounds(
        &(cld_body){part->shape, part->pose, part_rotation(ext, item), CLD_FIT_EXACT});
}

static bool is_part_on_grid(const cld_body *part) {
    const cld__shape_ext *ext = shape_ext(part->shape);
    cld__transform transform = body_transform(part);
    return transform_keeps_axes(&transform) && cld__is_on_grid(transform.position) &&
           (ext != NULL ? ext->on_grid : has_points_on_grid(part->shape));
}

static size_t parts_size(size_t count, bool rotated) {
    return count * (sizeof(cld_part) + (rotated ? sizeof(cld_vec) : 0));
}

static cld_status allocate_parts(cld_shape *shape, const cld_shape_def *def) {
    bool rotated = false;
    for (size_t i = 0; i < def->part_count; i++) {
        rotated |= def->parts[i].pose.angle != 0;
    }
    cld__shape_ext *ext = shape->ext;
    ext->parts = cld__allocate(shape->allocator, parts_size(def->part_count, rotated));
    if (ext->parts == NULL) {
        return CLD_NO_MEMORY;
    }
    ext->part_count = def->part_count;
    ext->rotations = rotated ? (cld_vec *)(ext->parts + ext->part_count) : NULL;
    return CLD_OK;
}

static cld_status build_parts(cld_shape *shape, const cld_shape_def *def, cld_work *work) {
    cld__shape_ext *ext = shape->ext;
    size_t count = def->part_count;
    CLD_TRY(cld__spend(work, 4 * count));
    CLD_TRY(allocate_parts(shape, def));
    ext->on_grid = true;
    for (size_t i = 0; i < count; i++) {
        const cld_part *part = &def->parts[i];
        cld_body body = cld_body_make(part->shape, part->pose, CLD_FIT_EXACT);
        ext->parts[i] = (cld_part){.shape = cld_shape_retain(part->shape),
                                   .pose = body.pose,
                                   .one_way = vec_flush(part->one_way)};
        ext->one_way = ext->one_way || !vec_equal(ext->parts[i].one_way, ORIGIN);
        if (ext->rotations != NULL) {
            ext->rotations[i] = body.turn;
        }
        ext->round = ext->round || shape_radius(part->shape) > 0;
        ext->on_grid = ext->on_grid && is_part_on_grid(&body);
    }
    CLD_TRY(copy_text(shape, def->parts, work));
    return cld__shape_bvh_build(&ext->bvh, count, true, part_bounds, ext, shape->allocator, work);
}

static void measure_from(cld_shape *shape, const cld_vec *points, size_t count) {
    shape->points[0] = bounds_center(bounds_of(points, count));
    cld__shape_measure(shape, points, count);
}

/* Computing the hull of a mask or compound queries it, which needs provisional bounds. */
static void set_provisional_bounds(cld_shape *shape) {
    const cld__shape_bvh *bvh = &shape->ext->bvh;
    cld_vec corners[4];
    bounds_corners(cld__shape_bvh_bounds(bvh, shape_bvh_root(bvh)), corners);
    measure_from(shape, corners, 4);
}

static cld_status build_outline(cld_shape *shape, cld_work *work) {
    cld__shape_ext *ext = shape->ext;
    cld__posed_shape posed;
    cld__posed_unposed(&posed, shape);
    if (shape->kind == SHAPE_CONVEX) {
        ext->hull = shape;
        ext->box = bounds_of(shape->points, shape->count);
        cld__point_set point_set = {.points = shape->points, .point_count = shape->count};
        return cld__enclose(&point_set, work, &ext->circle);
    }
    cld_outline outline;
    CLD_TRY(cld__outline(&posed, work, &outline));
    ext->box = outline.bounds;
    ext->circle = outline.circle;
    if (posed_is_composite(&posed)) {
        measure_from(shape, outline.hull, outline.count);
    }
    cld_status status =
        cld__ring_create(outline.hull, outline.count, shape->allocator, work, &ext->hull);
    cld_outline_free(&outline);
    return status;
}

cld_status cld__shape_ext_build(cld_shape *shape, const cld_shape_def *def, cld_work *work) {
    CLD_TRY(attach(shape));
    if (shape->kind == SHAPE_MASK || shape->kind == SHAPE_COMPOUND) {
        CLD_TRY((shape->kind == SHAPE_MASK ? build_cells : build_parts)(shape, def, work));
        set_provisional_bounds(shape);
    } else {
        CLD_TRY(build_rings(shape, def, work));
    }
    return build_outline(shape, work);
}

cld_status cld__shape_ext_index(cld_shape *shape, cld_work *work) {
    CLD_TRY(attach(shape));
    return index_edges(shape, work);
}

void cld__shape_ext_blocks(const cld_shape *shape, cld__allocation blocks[CLD__EXT_BLOCKS]) {
    cld__shape_ext *ext = shape->ext;
    const cld__shape_bvh *bvh = &ext->bvh;
    const cld__allocation all[CLD__EXT_BLOCKS] = {
        {bvh->order, bvh->count * sizeof *bvh->order},
        {bvh->boxes, bvh->starts[bvh->levels] * sizeof *bvh->boxes},
        {ext->ring_sizes, ext->ring_count * sizeof *ext->ring_sizes},
        {ext->next, shape->count * sizeof *ext->next},
        {(void *)ext->grid.bits, grid_bytes(&ext->grid)},
        {ext->blocks, ext->block_capacity * sizeof *ext->blocks},
        {ext->parts, parts_size(ext->part_count, ext->rotations != NULL)},
        {ext->text, ext->text_size},
        {ext, sizeof *ext},
    };
    memcpy(blocks, all, sizeof all);
}

void cld__shape_ext_free(cld_shape *shape) {
    cld__shape_ext *ext = shape->ext;
    if (ext->hull != shape) {
        cld_shape_release(ext->hull);
    }
    for (size_t i = 0; i < ext->part_count; i++) {
        cld_shape_release(ext->parts[i].shape);
    }
    cld__allocation blocks[CLD__EXT_BLOCKS];
    cld__shape_ext_blocks(shape, blocks);
    for (size_t i = 0; i < CLD__EXT_BLOCKS; i++) {
        cld__free(shape->allocator, blocks[i].start, blocks[i].size);
    }
}
