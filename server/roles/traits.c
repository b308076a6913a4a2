#include "server/roles/traits.h"

#include <fnmatch.h>
#include <strings.h>

#define CLASS_PREFIX "class:"
#define PROPERTY_PREFIX "property:"

static const char *const SOLID_KEYS[] = {"solid", "collides", "collision", "collidable"};
static const char *const SENSOR_KEYS[] = {"sensor", "trigger"};
static const char *const ONE_WAY_KEYS[] = {"one_way", "oneway", "one-way"};

static bool has_key(const cJSON *property, cld_names keys) {
    for (size_t i = 0; i < keys.count; i++) {
        if (strcasecmp(property->string, keys.items[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a value, or an item of a list, is what `text` spells. */
static bool value_equals(const cJSON *value, const char *text) {
    double number = 0;
    switch (value->type) {
    case cJSON_String:
        return strcasecmp(value->valuestring, text) == 0;
    case cJSON_Number:
        return number_from_text(text, &number) && number == value->valuedouble;
    case cJSON_True:
    case cJSON_False:
        return strcasecmp(text, value->type == cJSON_True ? "true" : "false") == 0;
    case cJSON_Array:
        for (const cJSON *item = value->child; item != NULL; item = item->next) {
            if (value_equals(item, text)) {
                return true;
            }
        }
        return false;
    default:
        return false;
    }
}

/* Before Tiled 0.16 every property was a string, and a new one still is by default. */
static tristate truth_of(const cJSON *value) {
    if (cJSON_IsArray(value)) {
        return UNSTATED;
    }
    if (value_equals(value, "true") || value_equals(value, "1")) {
        return STATED_TRUE;
    }
    return value_equals(value, "false") || value_equals(value, "0") ? STATED_FALSE : UNSTATED;
}

/* Where synonyms disagree, true wins. */
static tristate stated(const cJSON *properties, cld_names keys) {
    tristate result = UNSTATED;
    const cJSON *property = NULL;
    cJSON_ArrayForEach (property, properties) {
        tristate truth = has_key(property, keys) ? truth_of(property) : UNSTATED;
        if (truth != UNSTATED && result != STATED_TRUE) {
            result = truth;
        }
    }
    return result;
}

bool property_is_ambiguous(const cJSON *property) {
    return (has_key(property, NAMES_OF(SOLID_KEYS)) || has_key(property, NAMES_OF(SENSOR_KEYS)) ||
            has_key(property, NAMES_OF(ONE_WAY_KEYS))) &&
           truth_of(property) == UNSTATED;
}

/* `wanted` is NAME or NAME=VALUE. A bare NAME doesn't match false or 0, since tilesets often carry
 * a flag on every tile. */
static bool has_property(const cJSON *properties, const char *wanted) {
    size_t length = strcspn(wanted, "=");
    const cJSON *value = NULL;
    cJSON_ArrayForEach (value, properties) {
        if (strncasecmp(value->string, wanted, length) == 0 && value->string[length] == '\0' &&
            (wanted[length] == '=' ? value_equals(value, wanted + length + 1)
                                   : is_given(value) && truth_of(value) != STATED_FALSE)) {
            return true;
        }
    }
    return false;
}

static bool matches_pattern(const char *pattern, const char *text) {
    return strcmp(pattern, text) == 0 || fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

typedef struct subject {
    const char *layer; /* its name, if it is a layer; else NULL */
    const char *class_name;
    const cJSON *properties;
    const char *path; /* LEVEL/LAYER of an LDtk layer, as the report calls it; else NULL */
} subject;

static bool selects(const import_context *ctx, size_t index, const subject *thing) {
    const char *text = ctx->options->selectors.items[index].text;
    if (ctx->selector_is_name != NULL && ctx->selector_is_name[index]) {
        return thing->layer != NULL && strcmp(text, thing->layer) == 0;
    }
    const char *class_pattern = after_prefix(text, CLASS_PREFIX);
    if (class_pattern != NULL) {
        return thing->class_name[0] != '\0' && matches_pattern(class_pattern, thing->class_name);
    }
    const char *property = after_prefix(text, PROPERTY_PREFIX);
    if (property != NULL) {
        return has_property(thing->properties, property);
    }
    const char *name =
        thing->path != NULL && strchr(text, '/') != NULL ? thing->path : thing->layer;
    return name != NULL && matches_pattern(text, name);
}

bool traits_declare_layer(import_context *ctx, const char *name) {
    level_selectors selectors = ctx->options->selectors;
    if (ctx->selector_is_name == NULL) {
        ctx->selector_is_name = import_alloc(ctx, selectors.count, sizeof(bool));
    }
    for (size_t i = 0; ctx->selector_is_name != NULL && i < selectors.count; i++) {
        ctx->selector_is_name[i] |= strcmp(selectors.items[i].text, name) == 0;
    }
    return ctx->selector_is_name != NULL;
}

static level_traits describe(import_context *ctx, subject thing) {
    thing.properties = cJSON_IsObject(thing.properties) ? thing.properties : NULL;
    level_traits traits = {.solid = stated(thing.properties, NAMES_OF(SOLID_KEYS)),
                           .one_way = stated(thing.properties, NAMES_OF(ONE_WAY_KEYS)),
                           .sensor =
                               stated(thing.properties, NAMES_OF(SENSOR_KEYS)) == STATED_TRUE};
    if (thing.layer != NULL) {
        traits.collision_name = name_says_collision(thing.layer);
        traits.wall_name = name_says_wall(thing.layer);
    }
    for (size_t i = 0; i < ctx->options->selectors.count; i++) {
        if (selects(ctx, i, &thing)) {
            traits.selector = i + 1;
            ctx->options->selector_matched[i] = true;
        }
    }
    return traits;
}

level_traits traits_of(import_context *ctx, const char *class_name, const cJSON *properties) {
    return describe(ctx, (subject){NULL, class_name, properties, NULL});
}

level_traits traits_of_layer(import_context *ctx, const char *name, const char *class_name,
                             const cJSON *properties) {
    return describe(ctx, (subject){name, class_name, properties, NULL});
}

level_traits traits_of_level_layer(import_context *ctx, const char *name, const char *path) {
    return describe(ctx, (subject){name, "", NULL, path});
}

static tristate first_stated(tristate own, tristate outer) {
    return own != UNSTATED ? own : outer;
}

level_traits traits_inherit(level_traits own, level_traits outer) {
    return (level_traits){.selector = own.selector > outer.selector ? own.selector : outer.selector,
                          .solid = first_stated(own.solid, outer.solid),
                          .one_way = first_stated(own.one_way, outer.one_way),
                          .sensor = own.sensor || outer.sensor,
                          .collision_name = first_stated(own.collision_name, outer.collision_name),
                          .wall_name = first_stated(own.wall_name, outer.wall_name)};
}
