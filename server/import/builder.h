/* Builds the compound colliders of one grid layer or tile object. Parts are sorted into groups, one
 * for each collider, and like cells are merged into rectangles. */
#ifndef SERVER_IMPORT_BUILDER_H
#define SERVER_IMPORT_BUILDER_H

#include "server/import/affine.h"
#include "server/roles/rules.h"

typedef struct part_group {
    name_entry entry; /* the suffix of the collider's name */
    level_role role;
    const char *class_name; /* an extra tag, or "" */
    buffer parts;           /* cld_part */
    buffer copies;          /* of builder_add_copy */
    size_t block_count;     /* of its merged cells */
} part_group;

/* Cells merge only with cells of the same kind. */
typedef struct cell_kind cell_kind;

typedef struct compound_builder {
    import_context *ctx;
    affine grid;          /* from columns and rows to pixels */
    level_role main_role; /* of the collider that has no suffix */
    bool reports;         /* each collider gets a line in the report */
    name_set groups, kinds;
} compound_builder;

/* Finds or adds the group whose collider is NAME + `suffix`. NULL on failure, as for all these. */
part_group *builder_named_group(compound_builder *builder, const char *suffix, level_role role,
                                const char *class_name);
/* The group NAME for the main role, and NAME/ROLE or NAME/ROLE/CLASS for the others. */
part_group *builder_group(compound_builder *builder, level_role role, const char *class_name);

/* The kind of the cells in `group` that have the label, data and one-way side of `like`. */
cell_kind *builder_kind(compound_builder *builder, part_group *group, cld_part like);

/* Cells may come in any order and repeat, but row by row is the fastest. */
bool builder_add_cell(compound_builder *builder, cell_kind *kind, int64_t column, int64_t row);

/* Adds `like`, moved by `offset`. It must stay unchanged until builder_finish. */
bool builder_add_copy(compound_builder *builder, part_group *group, const cld_part *like,
                      cld_vec offset);

/* Adds a collider for each group, with the name, pose, tags and data of `base`. */
bool builder_finish(compound_builder *builder, const cJSON *json, const cld_collider *base);
void builder_free(compound_builder *builder);

/* The shape that `grid` makes of a rectangle from (0, 0) to `size`, ignoring the grid's origin. */
cld_shape *import_grid_rect(import_context *ctx, const affine *grid, cld_vec size);

#endif
