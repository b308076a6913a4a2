/* Indexes the definitions that a project's levels refer to by uid. */
#include <inttypes.h>
#include <stdio.h>

#include "server/base/text.h"
#include "server/ldtk/model.h"

typedef struct def_key {
    char text[64];
} def_key;

static def_key key_of(ldtk_def_kind kind, int64_t parent, int64_t id) {
    def_key key;
    (void)snprintf(key.text, sizeof key.text, "%d %" PRId64 " %" PRId64, (int)kind, parent, id);
    return key;
}

ldtk_def *ldtk_find_def(const ldtk_project *project, ldtk_def_kind kind, int64_t parent,
                        int64_t id) {
    return (ldtk_def *)name_set_find(&project->defs, key_of(kind, parent, id).text);
}

/* Returns the earlier definition if the key is taken, and NULL on failure. */
static ldtk_def *add_def(ldtk_project *project, def_key key) {
    ldtk_def *def = import_alloc(project->ctx, 1, sizeof *def);
    const char *name = import_printf(project->ctx, "%s", key.text);
    if (def == NULL || name == NULL || !import_spend(project->ctx, 2, sizeof *def)) {
        return NULL;
    }
    *def = (ldtk_def){.entry.name = name};
    ldtk_def *earlier = (ldtk_def *)name_set_add(&project->defs, &def->entry);
    return earlier != NULL ? earlier : def;
}

static bool read_id(const cJSON *json, const char *key, int64_t *id, error_info *err) {
    return field_require(json, key, err) && field_integer(json, key, INT32_MIN, INT32_MAX, id, err);
}

/* Indexes the objects of the list `list_key` by their member `id_key`. */
static bool index_list(ldtk_project *project, const cJSON *holder, const char *list_key,
                       const char *id_key, ldtk_def_kind kind, int64_t parent) {
    error_info *err = project->ctx->err;
    const cJSON *list = NULL;
    if (!field_objects(holder, list_key, &list, err)) {
        return false;
    }
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        int64_t id = 0;
        const char *identifier = "";
        ldtk_def *def =
            read_id(json, id_key, &id, err) ? add_def(project, key_of(kind, parent, id)) : NULL;
        if (def == NULL || !field_text(json, "identifier", &identifier, err) ||
            !field_integer(json, "groupUid", 0, INT32_MAX, &def->group_uid, err)) {
            return false;
        }
        def->identifier = text_is_name(identifier) ? identifier : NULL;
        def->tags = (cJSON *)field(json, "tags");
    }
    return true;
}

static bool any_named_wall(const cJSON *list) {
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        const char *name = cJSON_GetStringValue(field(json, "identifier"));
        if (name != NULL && name_says_wall(name) == STATED_TRUE) {
            return true;
        }
    }
    return false;
}

static bool index_layer(ldtk_project *project, const cJSON *json) {
    import_context *ctx = project->ctx;
    int64_t uid = 0;
    const char *identifier = "";
    if (!read_id(json, "uid", &uid, ctx->err) ||
        !field_text(json, "identifier", &identifier, ctx->err) ||
        !traits_declare_layer(ctx, identifier) ||
        !index_list(project, json, "intGridValues", "value", DEF_VALUE, uid) ||
        !index_list(project, json, "intGridValuesGroups", "uid", DEF_VALUE_GROUP, uid)) {
        return false;
    }
    ldtk_def *def = add_def(project, key_of(DEF_LAYER, 0, uid));
    if (def != NULL) {
        def->names_walls = any_named_wall(field(json, "intGridValuesGroups"));
    }
    return def != NULL;
}

static bool tag_tile(ldtk_project *project, int64_t tileset, const cJSON *id, const cJSON *tag) {
    import_context *ctx = project->ctx;
    double number = 0;
    if (!value_number(id, "tileIds", &number, ctx->err)) {
        return false;
    }
    ldtk_def *def = add_def(project, key_of(DEF_TILE, tileset, (int64_t)number));
    if (def != NULL && def->tags == NULL) {
        def->tags = json_append(&ctx->memory, NULL, NULL, (cJSON){.type = cJSON_Array}, ctx->err);
    }
    return def != NULL && def->tags != NULL &&
           json_append(&ctx->memory, def->tags, NULL, *tag, ctx->err) != NULL;
}

/* LDtk lists the tiles of each enum value. This inverts that. */
static bool index_tileset(ldtk_project *project, const cJSON *json) {
    error_info *err = project->ctx->err;
    int64_t uid = 0;
    const cJSON *list = NULL;
    if (!read_id(json, "uid", &uid, err) || !field_objects(json, "enumTags", &list, err)) {
        return false;
    }
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        const cJSON *tag = field(item, "enumValueId");
        const cJSON *ids = cJSON_IsString(tag) ? field(item, "tileIds") : NULL;
        const cJSON *id = NULL;
        cJSON_ArrayForEach (id, ids) {
            if (!tag_tile(project, uid, id, tag)) {
                return false;
            }
        }
    }
    return true;
}

static bool index_each(ldtk_project *project, const cJSON *defs, const char *key,
                       bool (*index)(ldtk_project *, const cJSON *)) {
    const cJSON *list = NULL;
    if (!field_objects(defs, key, &list, project->ctx->err)) {
        return false;
    }
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        if (!index(project, json)) {
            return false;
        }
    }
    return true;
}

bool ldtk_index_defs(ldtk_project *project, const cJSON *defs) {
    return index_each(project, defs, "layers", index_layer) &&
           index_each(project, defs, "tilesets", index_tileset) &&
           index_list(project, defs, "entities", "uid", DEF_ENTITY, 0);
}

bool ldtk_read_pair(const cJSON *json, const char *key, cld_vec *pair, error_info *err) {
    value_reader reader = file_reader(err);
    return field_require(json, key, err) && read_point(&reader, field(json, key), key, pair);
}

level_traits ldtk_tag_traits(import_context *ctx, const cJSON *tags, level_traits traits) {
    const cJSON *tag = NULL;
    cJSON_ArrayForEach (tag, tags) {
        if (cJSON_IsString(tag)) {
            traits = traits_inherit(traits, traits_of(ctx, tag->valuestring, NULL));
        }
    }
    return traits;
}
