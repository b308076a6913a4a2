/* The types and functions that the files of the LDtk importer share. Everything is allocated in the
 * context's arena. */
#ifndef SERVER_LDTK_MODEL_H
#define SERVER_LDTK_MODEL_H

#include "server/import/builder.h"

typedef enum ldtk_def_kind {
    DEF_LAYER,       /* by uid */
    DEF_VALUE,       /* by its layer's uid and its number */
    DEF_VALUE_GROUP, /* by its layer's uid and its own */
    DEF_ENTITY,      /* by uid */
    DEF_TILE,        /* by its tileset's uid and its id */
} ldtk_def_kind;

/* What is needed of a definition is read once, since any number of instances may refer to it. */
typedef struct ldtk_def {
    name_entry entry;
    const char *identifier; /* NULL if it has none that is a valid name */
    int64_t group_uid;      /* of a value */
    cJSON *tags;            /* of an entity or a tile; or NULL */
    bool names_walls;       /* of a layer: one of its values or groups is named as a wall */
    bool warned;
} ldtk_def;

typedef struct ldtk_project {
    import_context *ctx;
    name_set defs;
    rule_tally tally;
    const char *first_int_grid; /* the layer to suggest if nothing is solid, or NULL */
} ldtk_project;

typedef struct ldtk_layer {
    ldtk_project *project;
    const cJSON *json;
    int64_t def_uid;
    const char *identifier;
    layer_rules rules;
    cld_collider base; /* named LEVEL/LAYER, at the layer's origin, and tagged with both */
} ldtk_layer;

/* defs.c */

bool ldtk_index_defs(ldtk_project *project, const cJSON *defs);
/* `parent` is 0 for a layer or an entity. NULL if the project has no such definition. */
ldtk_def *ldtk_find_def(const ldtk_project *project, ldtk_def_kind kind, int64_t parent,
                        int64_t id);
/* Reads the member `key`, which is [x, y]. */
bool ldtk_read_pair(const cJSON *json, const char *key, cld_vec *pair, error_info *err);
/* Adds the selectors that match any of a list of tags (or NULL) as a class. */
level_traits ldtk_tag_traits(import_context *ctx, const cJSON *tags, level_traits traits);

/* grid_layer.c */

bool ldtk_add_int_grid(const ldtk_layer *layer);
/* `key` names the layer's list of tiles. */
bool ldtk_add_tiles(const ldtk_layer *layer, const char *key);

/* entity.c */

bool ldtk_add_entities(const ldtk_layer *layer);

#endif
