/* Merging works on run-length encoded rows, not on a bitmap as cld_grid_merge does, so that its
 * cost depends neither on the number of kinds nor on how far apart a layer's chunks are. */
#include "server/import/builder.h"

#include <stdlib.h>

/* Merged rectangles up to this many cells each way share their shapes. */
enum { MAX_SHARED_SIDE = 32 };

struct cell_kind {
    name_entry entry;
    size_t index; /* in order of first use, which makes the order of parts reproducible */
    part_group *group;
    cld_part like;
};

/* The cells of one row from `start` up to, but not including, `end`. */
typedef struct cell_run {
    const cell_kind *kind;
    int64_t row, start, end;
} cell_run;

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

const cell_kind *builder_kind(compound_builder *builder, part_group *group, cld_part like) {
    const char *key =
        import_printf(builder->ctx, "%s\n%d\n%s\n%s", group->entry.name, is_one_way(&like),
                      like.label != NULL ? like.label : "", like.data != NULL ? like.data : "");
    cell_kind *kind = key != NULL ? import_alloc(builder->ctx, 1, sizeof *kind) : NULL;
    if (kind == NULL) {
        return NULL;
    }
    *kind = (cell_kind){{.name = key}, builder->kinds.count, group, like};
    const cell_kind *known = (cell_kind *)name_set_add(&builder->kinds, &kind->entry);
    return known != NULL ? known : kind;
}

bool builder_add_cell(compound_builder *builder, const cell_kind *kind, int64_t column,
                      int64_t row) {
    buffer *runs = &builder->runs;
    if (runs->length > 0) {
        cell_run *last = (cell_run *)(void *)(runs->bytes + runs->length) - 1;
        if (last->kind == kind && last->row == row && last->end == column) {
            last->end++;
            return true;
        }
    }
    buffer_add(runs, &(cell_run){kind, row, column, column + 1}, sizeof(cell_run));
    return import_spend(builder->ctx, 1, sizeof(cell_run)) && buffer_check(runs, builder->ctx->err);
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_row(const void *first, const void *second) {
    const cell_run *a = first;
    const cell_run *b = second;
    return 4 * compare((int64_t)a->kind->index, (int64_t)b->kind->index) +
           2 * compare(a->row, b->row) + compare(a->start, b->start);
}

static int by_span(const void *first, const void *second) {
    const cell_run *a = first;
    const cell_run *b = second;
    return 8 * compare((int64_t)a->kind->index, (int64_t)b->kind->index) +
           4 * compare(a->start, b->start) + 2 * compare(a->end, b->end) + compare(a->row, b->row);
}

/* Joins the runs that touch or overlap in a row, as those of neighbouring chunks do. */
static size_t join_runs(cell_run *runs, size_t count) {
    qsort(runs, count, sizeof *runs, by_row);
    cell_run *last = runs;
    for (const cell_run *run = runs + 1; run < runs + count; run++) {
        if (run->kind != last->kind || run->row != last->row || run->start > last->end) {
            *++last = *run;
        } else if (run->end > last->end) {
            last->end = run->end;
        }
    }
    return (size_t)(last - runs) + 1;
}

/* One-way cells don't stack, since the top of each row is a floor. */
static bool stacks_on(const cell_run *above, const cell_run *run) {
    return run->kind == above->kind && run->start == above->start && run->end == above->end &&
           run->row == above->row + 1 && !is_one_way(&run->kind->like);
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
static bool add_block(compound_builder *builder, shape_cache shapes, const cell_run *top,
                      int64_t rows) {
    int64_t columns = top->end - top->start;
    cld_shape *unshared = NULL;
    bool small = columns <= MAX_SHARED_SIDE && rows <= MAX_SHARED_SIDE;
    cld_shape **shape = small ? &shapes[rows - 1][columns - 1] : &unshared;
    if (*shape == NULL) {
        *shape = import_grid_rect(builder->ctx, &builder->grid,
                                  (cld_vec){(double)columns, (double)rows});
    }
    cld_vec corner = affine_point(&builder->grid, (cld_vec){(double)top->start, (double)top->row});
    cld_part part = top->kind->like;
    part.shape = *shape;
    part.pose = (cld_pose){corner.x, corner.y, 0};
    return part.shape != NULL && import_add_part(builder->ctx, &top->kind->group->parts, part);
}

static bool merge_cells(compound_builder *builder) {
    cell_run *runs = (void *)builder->runs.bytes;
    size_t count = join_runs(runs, builder->runs.length / sizeof *runs);
    qsort(runs, count, sizeof *runs, by_span);
    shape_cache shapes = {{NULL}};
    for (size_t top = 0, next = 1; top < count; top = next++) {
        while (next < count && stacks_on(&runs[next - 1], &runs[next])) {
            next++;
        }
        if (!add_block(builder, shapes, &runs[top], (int64_t)(next - top))) {
            return false;
        }
    }
    return true;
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
    if (builder->runs.length > 0 && !merge_cells(builder)) {
        return false;
    }
    buffer_free(&builder->runs);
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
    }
    buffer_free(&builder->runs);
}
