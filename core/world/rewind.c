#include "core/world/rewind.h"

#include "core/world/interpolate.h"
#include "core/world/world.h"

enum { FOUND_STEPS = 3 };

static bool in_history(const cld_world *world, double at) {
    return cld__has_ticked(world) && at >= (double)world->history.oldest &&
           at <= (double)world->history.newest;
}

cld_view cld_world_now(const cld_world *world) {
    return (cld_view){.world = world};
}

cld_status cld_world_at(const cld_world *world, double at, cld_view *view) {
    if (!in_history(world, at)) {
        return CLD_OUT_OF_HISTORY;
    }
    *view = (cld_view){world, true, at};
    return CLD_OK;
}

bool cld__moment_of(const cld_view *view, cld__moment *moment) {
    *moment = (cld__moment){.state = &view->world->present};
    if (!view->past) {
        return true;
    }
    if (!in_history(view->world, view->at)) {
        return false;
    }
    const cld__history *history = &view->world->history;
    uint32_t index = cld__history_find(history, view->at);
    const cld__frame *frame = cld__frame_at(history, index);
    moment->state = &frame->state;
    if (view->at > (double)frame->tick) {
        const cld__frame *next = cld__frame_at(history, index + 1);
        moment->later = &next->state;
        moment->share = (view->at - (double)frame->tick) / (double)(next->tick - frame->tick);
        moment->strays = &frame->strays;
    }
    return true;
}

static const cld__places *later_places(const cld__moment *moment) {
    return moment->later != NULL ? &moment->later->places : NULL;
}

static void add_root(cld__roots *roots, const cld__block *root) {
    if (root != NULL) {
        roots->nodes[roots->count++] = (const cld__tree_node *)root;
    }
}

static void list_roots(const cld__moment *moment, cld__kinds kinds, cld__roots *roots) {
    const cld__state *state = moment->state;
    roots->count = 0;
    if ((kinds & CLD__SOLIDS) != 0) {
        add_root(roots, state->trees[0].root);
        add_root(roots, state->trees[1].root);
        add_root(roots, state->backlog);
        add_root(roots, moment->strays != NULL ? moment->strays->trees[0].root : NULL);
    }
    if ((kinds & CLD__SENSORS) != 0) {
        add_root(roots, state->trees[CLD__SENSOR_LAYER].root);
        add_root(roots, moment->strays != NULL ? moment->strays->trees[1].root : NULL);
    }
}

static void prefetch_places(const cld__moment *moment) {
    cld__prefetch(moment->state->places.pages.root, sizeof(cld__radix_node));
    if (moment->later != NULL) {
        cld__prefetch(moment->later->places.pages.root, sizeof(cld__radix_node));
    }
}

void cld__moment_prefetch(const cld__moment *moment) {
    cld__roots roots;
    list_roots(moment, CLD__SOLIDS, &roots);
    for (size_t i = 0; i < roots.count; i++) {
        cld__prefetch(roots.nodes[i], sizeof(cld__tree_branch));
    }
    prefetch_places(moment);
}

bool cld__moment_find(const cld__moment *moment, const char *name, cld__found *found) {
    if (name == NULL) {
        return false;
    }
    const cld__state *state = moment->state;
    if (moment->later != NULL) {
        prefetch_places(moment);
    }
    uint32_t id = 0;
    const cld__place *place =
        cld__table_find(&state->table, &state->places, later_places(moment), name, &id);
    if (place != NULL) {
        *found = cld__moment_at(moment, id, place);
    }
    return place != NULL;
}

cld_body cld__moment_body(const cld__moment *moment, const cld__found *found) {
    return found->toward == found->place
               ? cld__place_body(found->place)
               : cld__body_between(found->place, found->toward->pose, moment->share);
}

typedef struct walker {
    const cld__moment *moment;
    cld_work *work;
    cld__found_visitor *visit;
    void *user;
} walker;

/* A collider may have entries in a tree, in the backlog and among the strays. The last counts. */
static bool is_current(const cld__moment *moment, const cld__found *found, uint32_t entry) {
    if (cld__has_strayed(found)) {
        return (entry & CLD__STRAY) != 0;
    }
    return !cld__backlog_has(moment->state->backlog, found->id) || (entry & CLD__WAITING) != 0;
}

/* Goes over the batch once for each load that needs the one before, so that the misses overlap. */
static cld_status visit_ids(void *user, const uint32_t *ids, size_t count) {
    const walker *walk = user;
    const cld__moment *moment = walk->moment;
    CLD_TRY(cld__spend(walk->work, count * FOUND_STEPS));
    const cld__place *places[CLD__WALK_BATCH];
    for (size_t i = 0; i < count; i++) {
        places[i] =
            cld__place_fetch(&moment->state->places, later_places(moment), ids[i] & CLD__ID_MASK);
    }
    for (size_t i = 0; i < count; i++) {
        cld__place_fetch_parts(places[i]);
    }
    for (size_t i = 0; i < count; i++) {
        cld__found found = cld__moment_at(moment, ids[i] & CLD__ID_MASK, places[i]);
        if (is_current(moment, &found, ids[i])) {
            CLD_TRY(walk->visit(walk->user, &found));
        }
    }
    return CLD_OK;
}

cld_status cld__moment_walk(const cld__moment *moment, cld__kinds kinds, const cld__probe *probe,
                            cld_work *work, cld__found_visitor *visit, void *user) {
    walker walk = {moment, work, visit, user};
    cld__visitor visitor = {visit_ids, &walk, &moment->state->places, later_places(moment)};
    cld__roots roots;
    list_roots(moment, kinds, &roots);
    return cld__walk(&roots, probe, work, &visitor);
}
