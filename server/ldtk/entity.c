/* Entities, each of which is a rectangle placed by its pivot. */
#include "server/ldtk/model.h"

/* Turns the list of field instances into an object from identifier to value, or NULL if empty. */
static bool read_fields(import_context *ctx, const cJSON *entity, const cJSON **fields) {
    const cJSON *list = NULL;
    if (!field_objects(entity, "fieldInstances", &list, ctx->err)) {
        return false;
    }
    if (json_count(list) == 0) {
        return true;
    }
    cJSON object = {.type = cJSON_Object, .valueint = json_line(list)};
    cJSON *values = json_append(&ctx->memory, NULL, NULL, object, ctx->err);
    for (const cJSON *item = list->child; values != NULL && item != NULL; item = item->next) {
        const char *name = NULL;
        const cJSON *value = field(item, "__value");
        if (!field_require(item, "__identifier", ctx->err) ||
            !field_text(item, "__identifier", &name, ctx->err) ||
            json_append(&ctx->memory, values, name,
                        value != NULL ? *value : (cJSON){.type = cJSON_NULL}, ctx->err) == NULL) {
            return false;
        }
    }
    *fields = values;
    return values != NULL;
}

/* Before LDtk 1.0, only the definition has the tags. */
static bool find_tags(const ldtk_project *project, const cJSON *entity, const cJSON **tags) {
    int64_t uid = 0;
    if (!field_integer(entity, "defUid", INT32_MIN, INT32_MAX, &uid, project->ctx->err)) {
        return false;
    }
    const ldtk_def *def = ldtk_find_def(project, DEF_ENTITY, 0, uid);
    *tags = field(entity, "__tags");
    *tags = *tags == NULL && def != NULL ? def->tags : *tags;
    return import_spend(project->ctx, json_count(*tags), sizeof(cJSON));
}

static bool add_tags(import_context *ctx, const cJSON *entity, const char *identifier,
                     const cJSON *tags, cld_collider *collider) {
    const char **items = import_alloc(ctx, 1 + json_count(tags), sizeof *items);
    if (items == NULL) {
        return false;
    }
    size_t count = 0;
    items[count++] = identifier;
    const cJSON *tag = NULL;
    cJSON_ArrayForEach (tag, tags) {
        if (!cJSON_IsString(tag)) {
            return FAIL_AT(ctx->err, entity, "each of its tags must be text in quotes");
        }
        items[count++] = tag->valuestring;
    }
    return import_add_tags(ctx, entity, (cld_names){items, count}, collider);
}

static bool read_rect(import_context *ctx, const cJSON *entity, cld_collider *collider) {
    cld_vec position;
    cld_vec pivot;
    cld_shape_def def = {.type = CLD_RECT};
    if (!ldtk_read_pair(entity, "px", &position, ctx->err) ||
        !ldtk_read_pair(entity, "__pivot", &pivot, ctx->err) ||
        !field_require(entity, "width", ctx->err) || !field_require(entity, "height", ctx->err) ||
        !field_number(entity, "width", &def.width, ctx->err) ||
        !field_number(entity, "height", &def.height, ctx->err)) {
        return false;
    }
    collider->pose.x += position.x - pivot.x * def.width;
    collider->pose.y += position.y - pivot.y * def.height;
    collider->shape = import_shape(ctx, &def);
    return collider->shape != NULL;
}

static bool add_entity(const ldtk_layer *layer, const cJSON *json, size_t index) {
    import_context *ctx = layer->project->ctx;
    const char *identifier = "";
    const char *iid = NULL;
    const cJSON *fields = NULL;
    const cJSON *tags = NULL;
    if (!field_text(json, "__identifier", &identifier, ctx->err) ||
        !field_text(json, "iid", &iid, ctx->err) || !read_fields(ctx, json, &fields) ||
        !find_tags(layer->project, json, &tags)) {
        return false;
    }
    level_traits own = ldtk_tag_traits(ctx, tags, traits_of(ctx, identifier, fields));
    level_decision decision = rules_decide(ctx, ITEM_ENTITY, own, &layer->rules);
    tally_add(&layer->project->tally, decision.rule);
    if (decision.role == ROLE_SKIP) {
        return true;
    }
    cld_collider collider = layer->base;
    collider.name = iid != NULL ? iid : import_printf(ctx, "%s/%zu", layer->base.name, index);
    collider.one_way = decision.one_way ? SCREEN_UP : ORIGIN;
    collider_set_role(&collider, decision.role);
    return collider.name != NULL && read_rect(ctx, json, &collider) &&
           add_tags(ctx, json, identifier, tags, &collider) &&
           import_data(ctx, fields, &collider.data) && import_add_renaming(ctx, json, &collider);
}

bool ldtk_add_entities(const ldtk_layer *layer) {
    error_info *err = layer->project->ctx->err;
    const cJSON *list = NULL;
    if (!field_objects(layer->json, "entityInstances", &list, err)) {
        return false;
    }
    size_t index = 0;
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list) {
        if (!add_entity(layer, json, index)) {
            error_prefix(err, "entity %zu: ", index);
            return error_at_line(err, json);
        }
        index++;
    }
    return tally_report_layer(&layer->project->tally, "entity layer", layer->base.name);
}
