#include "core/query/filter.h"

#include <string.h>

/* Up to this many names, a linear scan is faster than sorting. */
enum { SHORT_LIST = 8 };

static cld_status open_set(cld__name_set *set, cld_work *work) {
    size_t count = set->names.count;
    CLD_TRY(cld__spend(work, count));
    for (size_t i = 0; i < count; i++) {
        if (set->names.items[i] == NULL) {
            return CLD_INVALID;
        }
    }
    if (count <= SHORT_LIST) {
        return CLD_OK;
    }
    set->sorted = cld__sort_item_create(count, work);
    if (set->sorted == NULL) {
        return CLD_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        set->sorted[i] = (cld__sort_item){cld__name_key(set->names.items[i]), set->names.items[i]};
    }
    return cld__sort(set->sorted, count, cld__compare_names, work);
}

cld_status cld__filter_open(cld__filter *prepared, const cld_filter *filter, cld_work *work) {
    *prepared =
        (cld__filter){{filter->tags, NULL},
                      {filter->without, NULL},
                      {filter->ignore, NULL},
                      (filter->tags.count | filter->without.count | filter->ignore.count) == 0,
                      work};
    if (prepared->passes_all) {
        return CLD_OK;
    }
    CLD_TRY(open_set(&prepared->tags, work));
    CLD_TRY(open_set(&prepared->without, work));
    return open_set(&prepared->ignore, work);
}

void cld__filter_close(cld__filter *prepared) {
    if (!prepared->passes_all) {
        cld__sort_item_free(prepared->ignore.sorted, prepared->ignore.names.count, prepared->work);
        cld__sort_item_free(prepared->without.sorted, prepared->without.names.count,
                            prepared->work);
        cld__sort_item_free(prepared->tags.sorted, prepared->tags.names.count, prepared->work);
    }
}

static bool has(const cld__name_set *set, const char *name) {
    if (set->sorted == NULL) {
        for (size_t i = 0; i < set->names.count; i++) {
            if (strcmp(set->names.items[i], name) == 0) {
                return true;
            }
        }
        return false;
    }
    uint64_t key = cld__name_key(name);
    for (size_t low = 0, high = set->names.count; low < high;) {
        size_t middle = (low + high) / 2;
        cld__sort_item query = set->sorted[middle];
        int order = query.key == key ? strcmp(query.item, name) : query.key < key ? -1 : 1;
        if (order == 0) {
            return true;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return false;
}

static bool has_any(const cld__name_set *set, const cld__user_data *user_data) {
    for (size_t i = 0; set->names.count > 0 && i < user_data->tag_count; i++) {
        if (has(set, user_data->tags[i])) {
            return true;
        }
    }
    return false;
}

static size_t cost_of(const cld__name_set *set) {
    return cld__halvings(set->names.count);
}

cld_status cld__filter_examine(const cld__filter *prepared, const cld__collider_def *def,
                               bool *passes) {
    const cld__user_data *user_data = cld__def_user_data(def);
    size_t tag_steps =
        user_data->tag_count * (cost_of(&prepared->tags) + cost_of(&prepared->without));
    CLD_TRY(cld__spend(prepared->work, tag_steps + cost_of(&prepared->ignore)));
    *passes = (prepared->tags.names.count == 0 || has_any(&prepared->tags, user_data)) &&
              !has_any(&prepared->without, user_data) && !has(&prepared->ignore, def->name);
    return CLD_OK;
}
