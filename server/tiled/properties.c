/* Custom properties and classes. */
#include "server/tiled/model.h"

static cJSON *append(tiled_map *map, cJSON *parent, const char *key, cJSON value) {
    return import_spend(map->ctx, 2, sizeof value)
               ? json_append(&map->ctx->memory, parent, key, value, map->err)
               : NULL;
}

static cJSON empty_like(const cJSON *json, int type) {
    return (cJSON){.type = type, .valueint = json_line(json)};
}

/* In JSON each item of a list property is {"type","value"}. Appends a copy of `value` with just
 * the items' values, as XML gives them. */
static bool append_unwrapped(tiled_map *map, cJSON *parent, const char *key, const cJSON *value) {
    cJSON *copy =
        append(map, parent, key, value->child != NULL ? empty_like(value, value->type) : *value);
    for (const cJSON *item = value->child; copy != NULL && item != NULL; item = item->next) {
        bool wrapped = cJSON_IsArray(value) && cJSON_IsString(field(item, "type")) &&
                       find_member(item, "value") != NULL;
        if (!append_unwrapped(map, copy, item->string,
                              wrapped ? find_member(item, "value") : item)) {
            return false;
        }
    }
    return copy != NULL;
}

/* Turns a list of {"name","type","value"} into an object, which is what Tiled wrote before 1.2. */
static const cJSON *object_from_list(tiled_map *map, const cJSON *list) {
    cJSON *values = append(map, NULL, NULL, empty_like(list, cJSON_Object));
    for (const cJSON *item = list->child; item != NULL && values != NULL; item = item->next) {
        const char *name = cJSON_GetStringValue(field(item, "name"));
        const cJSON *value = field(item, "value");
        cJSON null = empty_like(item, cJSON_NULL);
        if (name == NULL) {
            (void)FAIL_AT(map->err, item, "each property needs a name");
            return NULL;
        }
        if (!append_unwrapped(map, values, name, value != NULL ? value : &null)) {
            return NULL;
        }
    }
    return values;
}

/* Of the properties that share a name, keeps the last, as Tiled does. */
static const cJSON *drop_repeats(tiled_map *map, const cJSON *values) {
    name_set names = {0};
    for (const cJSON *value = values->child; value != NULL; value = value->next) {
        if (import_tally(map->ctx, &names, value->string) == NULL) {
            return NULL;
        }
    }
    if (names.count == json_count(values)) {
        return values;
    }
    cJSON *kept = append(map, NULL, NULL, empty_like(values, cJSON_Object));
    for (const cJSON *value = values->child; value != NULL && kept != NULL; value = value->next) {
        name_count *remaining = (name_count *)name_set_find(&names, value->string);
        if (--remaining->count > 0) {
            report_warning(&map->ctx->report, json_line(value),
                           "property " QUOTED " is set again, and the last value counts; delete "
                           "this one",
                           value->string);
        } else if (append(map, kept, value->string, *value) == NULL) {
            return NULL;
        }
    }
    return kept;
}

static void warn_of_ambiguous_values(tiled_map *map, const cJSON *values) {
    for (const cJSON *value = values->child; value != NULL; value = value->next) {
        if (property_is_ambiguous(value)) {
            report_warning(&map->ctx->report, json_line(value),
                           "a property \"%s\" is neither true nor false, and is ignored; make it a "
                           "bool, or pass a flag such as --solid property:%s",
                           value->string, value->string);
        }
    }
}

bool tiled_read_properties(tiled_map *map, const cJSON *json, const cJSON **properties) {
    if (json == NULL) {
        return true;
    }
    if (!cJSON_IsArray(json) && !cJSON_IsObject(json)) {
        return FAIL_AT(map->err, json, "properties must be a list");
    }
    if (json->child == NULL) {
        return true;
    }
    const cJSON *defaults = *properties;
    const cJSON *values = cJSON_IsArray(json) ? object_from_list(map, json) : json;
    *properties = values != NULL ? drop_repeats(map, values) : NULL;
    if (*properties == NULL) {
        return false;
    }
    warn_of_ambiguous_values(map, *properties);
    return tiled_inherit_properties(map, defaults, properties);
}

/* Copies to `merged` the values whose names are not among `names` yet. */
static bool add_new_values(tiled_map *map, const cJSON *values, name_set *names, cJSON *merged) {
    for (const cJSON *value = values->child; value != NULL; value = value->next) {
        const name_count *uses = import_tally(map->ctx, names, value->string);
        if (uses == NULL ||
            (uses->count == 1 && append(map, merged, value->string, *value) == NULL)) {
            return false;
        }
    }
    return true;
}

bool tiled_inherit_properties(tiled_map *map, const cJSON *defaults, const cJSON **properties) {
    const cJSON *own = *properties;
    if (own == NULL || defaults == NULL) {
        *properties = own != NULL ? own : defaults;
        return true;
    }
    name_set names = {0};
    cJSON *merged = append(map, NULL, NULL, empty_like(own, cJSON_Object));
    *properties = merged;
    return merged != NULL && add_new_values(map, own, &names, merged) &&
           add_new_values(map, defaults, &names, merged);
}

bool tiled_read_class(const cJSON *json, const char **name, error_info *err) {
    const char *type = "";
    const char *class_name = "";
    if (!field_text(json, "type", &type, err) || !field_text(json, "class", &class_name, err)) {
        return false;
    }
    if (type[0] != '\0' || class_name[0] != '\0') {
        *name = type[0] != '\0' ? type : class_name;
    }
    return true;
}
