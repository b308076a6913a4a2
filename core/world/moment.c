#include "core/world/moment.h"

#include "core/world/motion.h"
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

void cld__moment_prefetch(const cld__moment *moment) {
    const cld__block *tops[] = {moment->state->trees[moment->state->active].root,
                                moment->state->places.pages.root,
                                moment->later != NULL ? moment->later->places.pages.root : NULL,
                                moment->strays != NULL ? moment->strays->trees[0].root : NULL};
    for (size_t i = 0; i < sizeof tops / sizeof(void *); i++) {
        cld__prefetch(tops[i], i == 0 ? sizeof(cld__tree_branch) : CLD__CACHE_LINE);
    }
}

bool cld__moment_find(const cld__moment *moment, const char *name, cld__found *found) {
    uint32_t id = 0;
    const cld__place *place = name != NULL ? cld__state_find(moment->state, name, &id) : NULL;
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
    bool among_strays;
    cld_work *work;
    cld__found_visitor *visit;
    void *user;
} walker;

/* Goes over the batch once for each load that needs the one before, so that the misses overlap. */
static cld_status visit_ids(void *user, const uint32_t *ids, size_t count) {
    const walker *walk = user;
    const cld__moment *moment = walk->moment;
    CLD_TRY(cld__spend(walk->work, count * FOUND_STEPS));
    const cld__place *places[CLD__WALK_BATCH];
    for (size_t i = 0; i < count; i++) {
        places[i] = cld__place_at(&moment->state->places, ids[i]);
        cld__prefetch(places[i], sizeof(cld__place));
        if (moment->later != NULL) {
            cld__prefetch(cld__place_at(&moment->later->places, ids[i]), sizeof(cld__place));
        }
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(cld__place_name(places[i]));
        cld__prefetch(places[i]->shape, CLD__SHAPE_SPAN);
    }
    for (size_t i = 0; i < count; i++) {
        cld__found found = cld__moment_at(moment, ids[i], places[i]);
        if (cld__has_strayed(&found) == walk->among_strays) {
            CLD_TRY(walk->visit(walk->user, &found));
        }
    }
    return CLD_OK;
}

/* The trees that hold those kinds, of a list in which the sensors' comes last. */
static cld_status walk_trees(walker *walk, const cld__tree *trees, size_t count, cld__kinds kinds,
                             const cld__probe *probe) {
    size_t first = (kinds & CLD__SOLIDS) != 0 ? 0 : count - 1;
    size_t end = (kinds & CLD__SENSORS) != 0 ? count : count - 1;
    cld__visitor visitor = {visit_ids, walk, &walk->moment->state->places};
    return cld__walk(trees + first, end - first, probe, walk->work, &visitor);
}

cld_status cld__moment_walk(const cld__moment *moment, cld__kinds kinds, const cld__probe *probe,
                            cld_work *work, cld__found_visitor *visit, void *user) {
    walker walk = {moment, false, work, visit, user};
    CLD_TRY(walk_trees(&walk, moment->state->trees, CLD__LAYERS, kinds, probe));
    walk.among_strays = true;
    return moment->strays != NULL ? walk_trees(&walk, moment->strays->trees, 2, kinds, probe)
                                  : CLD_OK;
}
