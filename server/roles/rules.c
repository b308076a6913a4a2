#include "server/roles/rules.h"

static const struct {
    level_role role;
    const char *reason;
} RULES[RULE_COUNT] = {
    [RULE_SOLID_PROPERTY] = {ROLE_SOLID, "solid is true"},
    [RULE_COLLISION_SHAPE] = {ROLE_SOLID, "collision shape"},
    [RULE_ONE_WAY_PROPERTY] = {ROLE_SOLID, "one_way is true"},
    [RULE_COLLISION_NAME] = {ROLE_SOLID, "name says collision"},
    [RULE_WALL_NAME] = {ROLE_SOLID, "name says wall or solid"},
    [RULE_UNMARKED_SOLID] = {ROLE_SOLID, "unmarked"},
    [RULE_SENSOR_PROPERTY] = {ROLE_SENSOR, "sensor is true"},
    [RULE_NOT_SOLID_OBJECT] = {ROLE_MARKER, "solid is false"},
    [RULE_POINT] = {ROLE_MARKER, "point"},
    [RULE_UNMARKED_MARKER] = {ROLE_MARKER, "unmarked, and the walls are in a collision layer"},
    [RULE_OTHER_VALUE] = {ROLE_MARKER, "name doesn't say wall"},
    [RULE_ENTITY] = {ROLE_MARKER, "entity"},
    [RULE_NOT_SOLID_TILE] = {ROLE_SKIP, "solid is false"},
    [RULE_DECORATION] = {ROLE_SKIP, "decoration"},
    [RULE_NO_GEOMETRY] = {ROLE_SKIP, "no geometry"},
};

const char *role_name(level_role role) {
    static const char *const names[] = {"solid", "sensor", "marker", "skip"};
    return names[role];
}

static level_role role_of(const import_context *ctx, size_t rule) {
    return rule < RULE_COUNT ? RULES[rule].role
                             : ctx->options->selectors.items[rule - RULE_COUNT].role;
}

bool rules_tileset_says_solid(level_traits own, bool is_shape) {
    return !own.sensor && (is_shape ? own.solid != STATED_FALSE : own.solid == STATED_TRUE);
}

bool rules_need_survey(const layer_rules *layer) {
    return layer->traits.sensor || layer->traits.one_way == STATED_TRUE ||
           layer->traits.collision_name == STATED_TRUE;
}

/* A tile with no shapes and no `solid`. Where the tileset picks out a layer's solid tiles, the
 * others are decoration, whatever the layer's name and its `sensor` or `one_way` say. */
static level_rule decide_plain_tile(level_traits own, const layer_rules *layer) {
    level_traits all = layer->has_solid_tiles ? own : traits_inherit(own, layer->traits);
    if (all.sensor) {
        return RULE_SENSOR_PROPERTY;
    }
    if (all.one_way == STATED_TRUE) {
        return RULE_ONE_WAY_PROPERTY;
    }
    return all.collision_name == STATED_TRUE ? RULE_COLLISION_NAME : RULE_DECORATION;
}

static level_rule decide_unmarked_object(level_traits all, const layer_rules *layer) {
    if (all.one_way == STATED_TRUE) {
        return RULE_ONE_WAY_PROPERTY;
    }
    if (all.collision_name == STATED_TRUE) {
        return RULE_COLLISION_NAME;
    }
    return layer->walls_elsewhere ? RULE_UNMARKED_MARKER : RULE_UNMARKED_SOLID;
}

static level_rule decide_by_name(level_traits own, const layer_rules *layer) {
    bool speaks = own.collision_name != UNSTATED || own.wall_name != UNSTATED;
    level_traits named = speaks ? own : layer->traits;
    if (named.collision_name == STATED_FALSE || named.wall_name == STATED_FALSE) {
        return RULE_OTHER_VALUE;
    }
    if (named.collision_name == STATED_TRUE) {
        return RULE_COLLISION_NAME;
    }
    return named.wall_name == STATED_TRUE ? RULE_WALL_NAME : RULE_OTHER_VALUE;
}

static level_rule decide_by_file(item_kind kind, level_traits own, const layer_rules *layer) {
    level_traits all = traits_inherit(own, layer->traits);
    bool in_tile_layer = kind == ITEM_TILE || kind == ITEM_TILE_SHAPE;
    if ((kind == ITEM_TILE || kind == ITEM_TILE_OBJECT) && all.solid == UNSTATED) {
        return decide_plain_tile(own, layer);
    }
    if (all.sensor) {
        return RULE_SENSOR_PROPERTY;
    }
    /* A tileset is shared, so a layer's false overrides a tile's true. */
    if (all.solid == STATED_FALSE || (in_tile_layer && layer->traits.solid == STATED_FALSE)) {
        return in_tile_layer ? RULE_NOT_SOLID_TILE : RULE_NOT_SOLID_OBJECT;
    }
    if (kind == ITEM_POINT && own.solid != STATED_TRUE) {
        return RULE_POINT;
    }
    if (all.solid == STATED_TRUE) {
        return RULE_SOLID_PROPERTY;
    }
    switch (kind) {
    case ITEM_OBJECT:
        return decide_unmarked_object(all, layer);
    case ITEM_GRID_VALUE:
        return decide_by_name(own, layer);
    case ITEM_ENTITY:
        return RULE_ENTITY;
    case ITEM_FEATURE:
        return RULE_UNMARKED_SOLID;
    default:
        return RULE_COLLISION_SHAPE;
    }
}

level_decision rules_decide(const import_context *ctx, item_kind kind, level_traits own,
                            const layer_rules *layer) {
    level_traits all = traits_inherit(own, layer->traits);
    size_t rule =
        all.selector > 0 ? RULE_COUNT + all.selector - 1 : decide_by_file(kind, own, layer);
    level_role role = role_of(ctx, rule);
    return (level_decision){role, rule, role == ROLE_SOLID && all.one_way == STATED_TRUE};
}

level_role rules_main_role(const import_context *ctx, const layer_rules *layer) {
    level_role role = rules_decide(ctx, ITEM_TILE_SHAPE, (level_traits){0}, layer).role;
    return role == ROLE_SKIP ? ROLE_SOLID : role;
}

static size_t count_rules(const import_context *ctx) {
    return RULE_COUNT + ctx->options->selectors.count;
}

bool tally_open(import_context *ctx, rule_tally *tally) {
    *tally = (rule_tally){.ctx = ctx,
                          .in_layer = import_alloc(ctx, count_rules(ctx), sizeof(size_t)),
                          .in_file = import_alloc(ctx, count_rules(ctx), sizeof(size_t))};
    return tally->in_layer != NULL && tally->in_file != NULL;
}

static void describe_count(const import_context *ctx, size_t rule, size_t count, buffer *text) {
    level_role role = role_of(ctx, rule);
    bool noun = role == ROLE_SENSOR || role == ROLE_MARKER;
    buffer_printf(text, "%s%zu %s%s (", text->length > 0 ? ", " : "", count,
                  role == ROLE_SKIP ? "skipped" : role_name(role), noun ? plural(count) : "");
    if (rule < RULE_COUNT) {
        buffer_printf(text, "%s)", RULES[rule].reason);
    } else {
        buffer_printf(text, "--%s %s)", role_name(role),
                      ctx->options->selectors.items[rule - RULE_COUNT].text);
    }
}

bool tally_report_layer(rule_tally *tally, const char *kind, const char *name) {
    import_context *ctx = tally->ctx;
    buffer text = {0};
    for (size_t rule = 0; rule < count_rules(ctx); rule++) {
        if (tally->in_layer[rule] > 0) {
            describe_count(ctx, rule, tally->in_layer[rule], &text);
            tally->in_layer[rule] = 0;
        }
    }
    bool written = buffer_text(&text) != NULL || FAIL_MEMORY(ctx->err);
    if (written) {
        report_info(&ctx->report, "%s \"%s\": %s", kind, name,
                    text.length > 0 ? text.bytes : "empty");
    }
    buffer_free(&text);
    return written;
}

size_t tally_solids(const rule_tally *tally) {
    size_t count = 0;
    for (size_t rule = 0; rule < count_rules(tally->ctx); rule++) {
        count += role_of(tally->ctx, rule) == ROLE_SOLID ? tally->in_file[rule] : 0;
    }
    return count;
}
