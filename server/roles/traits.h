/* What a file's properties and names, and the command line's selectors, say about one thing. */
#ifndef SERVER_ROLES_TRAITS_H
#define SERVER_ROLES_TRAITS_H

#include "server/import/context.h"
#include "server/roles/names.h"

typedef struct level_traits {
    size_t selector;         /* 1 + the index of the last selector that matches, or 0 */
    tristate solid, one_way; /* by property */
    bool sensor;
    tristate collision_name, wall_name; /* of a layer or an IntGrid value */
} level_traits;

/* Call this for every layer of a file before asking for any traits: a selector that is exactly a
 * layer's name is not read as a pattern. */
bool traits_declare_layer(import_context *ctx, const char *name);

/* `class_name` may be "". `properties` is an object from name to value, or NULL. */
level_traits traits_of(import_context *ctx, const char *class_name, const cJSON *properties);
level_traits traits_of_layer(import_context *ctx, const char *name, const char *class_name,
                             const cJSON *properties);
/* `path` is LEVEL/LAYER, which selectors with a slash are matched against. */
level_traits traits_of_level_layer(import_context *ctx, const char *name, const char *path);

/* Fills in what `own` leaves unstated from the thing that contains it. */
level_traits traits_inherit(level_traits own, level_traits outer);

/* Whether this is a property that the rules read, with a value that is neither true nor false. */
bool property_is_ambiguous(const cJSON *property);

#endif
