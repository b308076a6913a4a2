/* Custom properties and classes. */
#include <strings.h>

#include "server/tiled/model.h"

static bool is_solid_key(const char *key) {
    return strcasecmp(key, "solid") == 0 || strcasecmp(key, "collides") == 0 ||
           strcasecmp(key, "collision") == 0;
}

static bool is_sensor_key(const char *key) {
    return strcasecmp(key, "sensor") == 0 || strcasecmp(key, "trigger") == 0;
}

/* Before Tiled 0.16 every property was a string, and a new one still is unless told otherwise. */
static bool has_truth(const cJSON *value, bool truth) {
    if (cJSON_IsString(value)) {
        return strcasecmp(value->valuestring, truth ? "true" : "false") == 0 ||
               strcmp(value->valuestring, truth ? "1" : "0") == 0;
    }
    if (cJSON_IsNumber(value)) {
        return value->valuedouble == (truth ? 1 : 0);
    }
    return truth ? cJSON_IsTrue(value) : cJSON_IsFalse(value);
}

static tiled_properties summarise(const cJSON *values) {
    tiled_properties properties = {.values = values};
    for (const cJSON *value = values->child; value != NULL; value = value->next) {
        properties.solid |= is_solid_key(value->string) && has_truth(value, true);
        properties.sensor |= is_sensor_key(value->string) && has_truth(value, true);
    }
    return properties;
}

static void warn_of_doubtful_truth(tiled_map *map, const cJSON *values) {
    for (const cJSON *value = values->child; value != NULL; value = value->next) {
        if ((is_solid_key(value->string) || is_sensor_key(value->string)) &&
            !has_truth(value, true) && !has_truth(value, false)) {
            report_warning(&map->ctx->report, map->link_depth == 0 ? json_line(value) : 0,
                           "a property \"%s\" is neither true nor false, and counts as false; make "
                           "it a bool",
                           value->string);
        }
    }
}

static cJSON *new_values(tiled_map *map, const cJSON *at) {
    cJSON object = {.type = cJSON_Object, .valueint = json_line(at)};
    return json_append(&map->ctx->memory, NULL, NULL, object, map->err);
}

/* Turns a list of {"name","type","value"} into an object, which is what Tiled wrote before 1.2. */
static const cJSON *values_of_list(tiled_map *map, const cJSON *list) {
    cJSON *values = new_values(map, list);
    for (const cJSON *item = list->child; item != NULL && values != NULL; item = item->next) {
        const char *name = cJSON_GetStringValue(field(item, "name"));
        const cJSON *value = field(item, "value");
        cJSON null = {.type = cJSON_NULL, .valueint = json_line(item)};
        if (name == NULL) {
            (void)FAIL_AT(map->err, item, "each property needs a name");
            return NULL;
        }
        if (json_append(&map->ctx->memory, values, name, value != NULL ? *value : null, map->err) ==
            NULL) {
            return NULL;
        }
    }
    return values != NULL && json_check_keys(values, false, &map->ctx->memory, map->err) ? values
                                                                                         : NULL;
}

bool tiled_read_properties(tiled_map *map, const cJSON *json, tiled_properties *properties) {
    if (json == NULL) {
        return true;
    }
    if (!cJSON_IsArray(json) && !cJSON_IsObject(json)) {
        return FAIL_AT(map->err, json, "properties must be a list");
    }
    if (json->child == NULL) {
        return true;
    }
    const cJSON *values = cJSON_IsArray(json) ? values_of_list(map, json) : json;
    if (values == NULL) {
        return false;
    }
    warn_of_doubtful_truth(map, values);
    tiled_properties defaults = *properties;
    *properties = summarise(values);
    return tiled_inherit_properties(map, &defaults, properties);
}

/* Copies to `merged` the values whose names are not among `names` yet. */
static bool add_new_values(tiled_map *map, const cJSON *values, name_set *names, cJSON *merged) {
    import_context *ctx = map->ctx;
    for (const cJSON *value = values->child; value != NULL; value = value->next) {
        const name_count *uses = import_tally(ctx, names, value->string);
        if (uses == NULL || !import_spend(ctx, 2, sizeof(cJSON))) {
            return false;
        }
        if (uses->count == 1 &&
            json_append(&ctx->memory, merged, value->string, *value, map->err) == NULL) {
            return false;
        }
    }
    return true;
}

bool tiled_inherit_properties(tiled_map *map, const tiled_properties *defaults,
                              tiled_properties *properties) {
    if (defaults->values == NULL) {
        return true;
    }
    if (properties->values == NULL) {
        *properties = *defaults;
        return true;
    }
    name_set names = {0};
    cJSON *merged = new_values(map, properties->values);
    if (merged == NULL || !add_new_values(map, properties->values, &names, merged) ||
        !add_new_values(map, defaults->values, &names, merged)) {
        return false;
    }
    *properties = summarise(merged);
    return true;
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
