/* The one place that decides whether a thing in a level is solid, a sensor, a marker or skipped.
 * It also counts its decisions, for the report of --check. */
#ifndef SERVER_ROLES_RULES_H
#define SERVER_ROLES_RULES_H

#include "server/roles/traits.h"

typedef enum item_kind {
    ITEM_TILE,              /* in a tile layer, with no collision shapes */
    ITEM_TILE_SHAPE,        /* a collision shape of a tile in a tile layer */
    ITEM_TILE_OBJECT,       /* a tile placed as an object, with no collision shapes */
    ITEM_TILE_OBJECT_SHAPE, /* a collision shape of such a tile */
    ITEM_OBJECT,
    ITEM_POINT,
    ITEM_GRID_VALUE, /* LDtk */
    ITEM_ENTITY,     /* LDtk */
    ITEM_FEATURE,    /* GeoJSON */
} item_kind;

/* Each rule gives one role. RULE_COUNT + i stands for the i-th selector. */
typedef enum level_rule {
    RULE_SOLID_PROPERTY,
    RULE_COLLISION_SHAPE,
    RULE_ONE_WAY_PROPERTY,
    RULE_COLLISION_NAME,
    RULE_WALL_NAME,
    RULE_UNMARKED_SOLID,
    RULE_SENSOR_PROPERTY,
    RULE_NOT_SOLID_OBJECT,
    RULE_POINT,
    RULE_UNMARKED_MARKER,
    RULE_OTHER_VALUE,
    RULE_ENTITY,
    RULE_NOT_SOLID_TILE,
    RULE_DECORATION,
    RULE_NO_GEOMETRY,
    RULE_COUNT
} level_rule;

typedef struct layer_rules {
    level_traits traits;  /* the layer's, with its groups' */
    bool has_solid_tiles; /* the tileset makes some of its tiles solid */
    bool walls_elsewhere; /* a tile layer of the map is solid by its name alone */
} layer_rules;

typedef struct level_decision {
    level_role role;
    size_t rule;
    bool one_way;
} level_decision;

level_decision rules_decide(const import_context *ctx, item_kind kind, level_traits own,
                            const layer_rules *layer);

/* The role of the collider that is named after a tile layer: solid, unless the layer as a whole is
 * a sensor or a marker. */
level_role rules_main_role(const import_context *ctx, const layer_rules *layer);

/* Whether a tile, or one of its collision shapes, counts for `has_solid_tiles`. */
bool rules_tileset_says_solid(level_traits own, bool is_shape);
/* Whether `has_solid_tiles` matters to this layer. Finding it out takes a pass over the cells. */
bool rules_need_survey(const layer_rules *layer);

/* How many things each rule has decided. */
typedef struct rule_tally {
    import_context *ctx;
    size_t *in_layer, *in_file; /* by rule */
} rule_tally;

bool tally_open(import_context *ctx, rule_tally *tally);

static inline void tally_add(rule_tally *tally, size_t rule) {
    tally->in_layer[rule]++;
    tally->in_file[rule]++;
}

/* Reports the counts since the last call, as those of the `kind` of layer called `name`. */
bool tally_report_layer(rule_tally *tally, const char *kind, const char *name);

/* How many things in the file are solid, by any rule. */
size_t tally_solids(const rule_tally *tally);

/* "solid", "sensor", "marker" or "skip": the role's flag, without the dashes. */
const char *role_name(level_role role);

static inline void collider_set_role(cld_collider *collider, level_role role) {
    collider->sensor = role == ROLE_SENSOR;
    collider->marker = role == ROLE_MARKER;
}

/* The direction that a one-way thing's solid side faces, where y points down. */
#define SCREEN_UP ((cld_vec){0, -1})

#endif
