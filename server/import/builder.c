/* Merging works on run-length encoded rows, not on a bitmap as cld_grid_merge does, so that its
 * cost depends neither on the number of kinds nor on how far apart a layer's chunks are. */
#include "server/import/builder.h"

#include <stdlib.h>

/* Merged rectangles up to this many cells each way share their shapes. */
enum { MAX_SHARED_SIDE = 32 };

struct cell_kind {
    name_entry entry;
    part_group *group;
    cld_part like;
    buffer runs;   /* cell_run */
    bool unsorted; /* its cells didn't come row by row */
};

/* The cells of one row from `start` up to, but not including, `end`. */
typedef struct cell_run {
    int64_t row, start, end;
    int64_t height; /* of the rectangle that ends in this row; 0 if it goes on below */
} cell_run;

typedef struct part_copy {
    const cld_part *like;
    cld_vec offset;
} part_copy;

part_group *builder_named_group(compound_builder *builder, const char *suffix, level_role role,
                                const char *class_name) {
    part_group *group = (part_group *)name_set_find(&builder->groups, suffix);
    if (group == NULL && (group = import_alloc(builder->ctx, 1, sizeof *group)) != NULL) {
        *group = (part_group){.entry.name = suffix, .role = role, .class_name = class_name};
        name_set_add(&builder->groups, &group->entry);
    }
    return group;
}

part_group *builder_group(compound_builder *builder, level_role role, const char *class_name) {
    if (role == builder->main_role) {
        return builder_named_group(builder, "", role, "");
    }
    const char *suffix = import_printf(builder->ctx, "/%s%s%s", role_name(role),
                                       class_name[0] != '\0' ? "/" : "", class_name);
    return suffix != NULL ? builder_named_group(builder, suffix, role, class_name) : NULL;
}

static bool is_one_way(const cld_part *part) {
    return !vec_equal(part->one_way, ORIGIN);
}

cell_kind *builder_kind(compound_builder *builder, part_group *group, cld_part like) {
    const char *key =
        import_printf(builder->ctx, "%s\n%d\n%s\n%s", group->entry.name, is_one_way(&like),
                      like.label != NULL ? like.label : "", like.data != NULL ? like.data : "");
    cell_kind *kind = key != NULL ? import_alloc(builder->ctx, 1, sizeof *kind) : NULL;
    if (kind == NULL) {
        return NULL;
    }
    *kind = (cell_kind){.entry.name = key, .group = group, .like = like};
    cell_kind *known = (cell_kind *)name_set_add(&builder->kinds, &kind->entry);
    return known != NULL ? known : kind;
}

static bool precedes(const cell_run *run, int64_t row, int64_t column) {
    return run->row != row ? run->row < row : run->start < column;
}

bool builder_add_cell(compound_builder *builder, cell_kind *kind, int64_t column, int64_t row) {
    buffer *runs = &kind->runs;
    if (runs->length > 0) {
        cell_run *last = (cell_run *)(void *)(runs->bytes + runs->length) - 1;
        if (last->row == row && last->end == column) {
            last->end++;
            return true;
        }
        kind->unsorted |= !precedes(last, row, column);
    }
    buffer_add(runs, &(cell_run){row, column, column + 1, 1}, sizeof(cell_run));
    return import_spend(builder->ctx, 1, sizeof(cell_run)) && buffer_check(runs, builder->ctx->err);
}

bool builder_add_copy(compound_builder *builder, part_group *group, const cld_part *like,
                      cld_vec offset) {
    buffer_add(&group->copies, &(part_copy){like, offset}, sizeof(part_copy));
    return import_spend_parts(builder->ctx, like, 1) &&
           buffer_check(&group->copies, builder->ctx->err);
}

static int by_position(const void *first, const void *second) {
    const cell_run *a = first;
    const cell_run *b = second;
    return precedes(b, a->row, a->start) - precedes(a, b->row, b->start);
}

/* Joins the sorted runs that touch or overlap in a row, as those of neighbouring chunks do. */
static size_t join_runs(cell_run *runs, size_t count) {
    cell_run *last = runs;
    for (const cell_run *run = runs + 1; run < runs + count; run++) {
        if (run->row != last->row || run->start > last->end) {
            *++last = *run;
        } else if (run->end > last->end) {
            last->end = run->end;
        }
    }
    return (size_t)(last - runs) + 1;
}

/* Each run takes over the rectangle of the run above it that has the same columns. Returns the
 * number of rectangles. */
static size_t stack_runs(cell_run *runs, size_t count) {
    size_t blocks = count;
    cell_run *above = runs;
    for (cell_run *run = runs; run < runs + count; run++) {
        while (precedes(above, run->row - 1, run->start)) {
            above++;
        }
        if (above->row == run->row - 1 && above->start == run->start && above->end == run->end) {
            run->height += above->height;
            above->height = 0;
            blocks--;
        }
    }
    return blocks;
}

cld_shape *import_grid_rect(import_context *ctx, const affine *grid, cld_vec size) {
    cld_vec far = affine_vector(grid, size);
    if (affine_keeps_axes(grid)) {
        return import_shape(ctx,
                            &(cld_shape_def){.type = CLD_RECT, .width = far.x, .height = far.y});
    }
    cld_vec corners[] = {ORIGIN, vec_scale(grid->x_axis, size.x), far,
                         vec_scale(grid->y_axis, size.y)};
    return import_shape(ctx,
                        &(cld_shape_def){.type = CLD_POLYGON, .points = corners, .point_count = 4});
}

typedef cld_shape *shape_cache[MAX_SHARED_SIDE][MAX_SHARED_SIDE];

/* The grid's axes are whole or half pixels, so neighbours meet exactly. */
static bool add_block(compound_builder *builder, shape_cache shapes, const cell_kind *kind,
                      const cell_run *bottom) {
    int64_t columns = bottom->end - bottom->start;
    int64_t rows = bottom->height;
    cld_shape *unshared = NULL;
    bool small = columns <= MAX_SHARED_SIDE && rows <= MAX_SHARED_SIDE;
    cld_shape **shape = small ? &shapes[rows - 1][columns - 1] : &unshared;
    if (*shape == NULL) {
        *shape = import_grid_rect(builder->ctx, &builder->grid,
                                  (cld_vec){(double)columns, (double)rows});
    }
    cld_vec corner = affine_point(
        &builder->grid, (cld_vec){(double)bottom->start, (double)(bottom->row + 1 - rows)});
    cld_part part = kind->like;
    part.shape = *shape;
    part.pose = (cld_pose){corner.x, corner.y, 0};
    buffer_add(&kind->group->parts, &part, sizeof part);
    return part.shape != NULL;
}

static bool merge_kind(compound_builder *builder, cell_kind *kind) {
    cell_run *runs = (void *)kind->runs.bytes;
    size_t count = kind->runs.length / sizeof *runs;
    if (kind->unsorted) {
        qsort(runs, count, sizeof *runs, by_position);
    }
    count = join_runs(runs, count);
    /* One-way cells don't stack, since the top of each row is a floor. */
    size_t blocks = is_one_way(&kind->like) ? count : stack_runs(runs, count);
    buffer_rewind(&kind->runs, count * sizeof *runs);
    kind->group->block_count += blocks;
    return import_spend_parts(builder->ctx, &kind->like, blocks);
}

static bool merge_cells(compound_builder *builder) {
    for (name_entry *entry = name_set_from(&builder->kinds, ""); entry != NULL;
         entry = name_set_next(entry)) {
        cell_kind *kind = (cell_kind *)entry;
        if (kind->runs.length > 0 && !merge_kind(builder, kind)) {
            return false;
        }
    }
    return true;
}

/* Also makes room for the group's blocks: growing a list of a million parts by steps would copy as
 * much again. */
static bool add_copies(compound_builder *builder, part_group *group) {
    const part_copy *copies = (const void *)group->copies.bytes;
    size_t count = group->copies.length / sizeof *copies;
    if (buffer_reserve(&group->parts, (count + group->block_count) * sizeof(cld_part)) == NULL) {
        return FAIL_MEMORY(builder->ctx->err);
    }
    for (size_t i = 0; i < count; i++) {
        cld_part part = *copies[i].like;
        part.pose.x += copies[i].offset.x;
        part.pose.y += copies[i].offset.y;
        buffer_add(&group->parts, &part, sizeof part);
    }
    buffer_free(&group->copies);
    return true;
}

static bool add_blocks(compound_builder *builder) {
    shape_cache shapes = {{NULL}};
    for (name_entry *entry = name_set_from(&builder->kinds, ""); entry != NULL;
         entry = name_set_next(entry)) {
        cell_kind *kind = (cell_kind *)entry;
        const cell_run *runs = (const void *)kind->runs.bytes;
        for (size_t i = 0; i < kind->runs.length / sizeof *runs; i++) {
            if (runs[i].height > 0 && !add_block(builder, shapes, kind, &runs[i])) {
                return false;
            }
        }
        buffer_free(&kind->runs);
    }
    return true;
}

static bool make_parts(compound_builder *builder) {
    if (!merge_cells(builder)) {
        return false;
    }
    for (name_entry *entry = name_set_from(&builder->groups, ""); entry != NULL;
         entry = name_set_next(entry)) {
        if (!add_copies(builder, (part_group *)entry)) {
            return false;
        }
    }
    return builder->kinds.count == 0 || add_blocks(builder);
}

static bool add_collider(compound_builder *builder, const part_group *group, const cJSON *json,
                         cld_collider collider) {
    import_context *ctx = builder->ctx;
    collider_set_role(&collider, group->role);
    collider.name = import_printf(ctx, "%s%s", collider.name, group->entry.name);
    collider.shape = collider.name != NULL ? import_compound(ctx, &group->parts) : NULL;
    if (collider.shape == NULL ||
        !import_add_tags(ctx, json, (cld_names){&group->class_name, 1}, &collider) ||
        !import_add_renaming(ctx, json, &collider)) {
        return false;
    }
    size_t count = group->parts.length / sizeof(cld_part);
    if (builder->reports) {
        report_info(&ctx->report, "  %s \"%s\" in %zu part%s", role_name(group->role),
                    collider.name, count, plural(count));
    }
    return true;
}

bool builder_finish(compound_builder *builder, const cJSON *json, const cld_collider *base) {
    if (!make_parts(builder)) {
        return false;
    }
    for (name_entry *entry = name_set_from(&builder->groups, ""); entry != NULL;
         entry = name_set_next(entry)) {
        if (!add_collider(builder, (part_group *)entry, json, *base)) {
            return false;
        }
    }
    return true;
}

void builder_free(compound_builder *builder) {
    for (name_entry *entry = name_set_from(&builder->groups, ""); entry != NULL;
         entry = name_set_next(entry)) {
        buffer_free(&((part_group *)entry)->parts);
        buffer_free(&((part_group *)entry)->copies);
    }
    for (name_entry *entry = name_set_from(&builder->kinds, ""); entry != NULL;
         entry = name_set_next(entry)) {
        buffer_free(&((cell_kind *)entry)->runs);
    }
}
