#include "server/render/scene.h"

#include <math.h>
#include <stdlib.h>

/* Sorting is part of it. */
enum { STEPS_PER_ACTOR = 60, STEPS_PER_LOOKUP = 20, POINTS_PER_STEP = 4 };

typedef struct gathering {
    canvas *page;
    buffer *actors;
    cld_view view;   /* of the picture */
    bool of_present; /* going through the present, for a picture of the past */
} gathering;

static bool same_shape(canvas *page, const cld_shape *a, const cld_shape *b) {
    if (a == b) {
        return true;
    }
    cld_shape_def def = cld_shape_describe(a);
    size_t size = def.point_count + def.part_count + def.grid.rows * def.grid.columns / 128;
    return canvas_spend(page, size / POINTS_PER_STEP) && cld_shape_equal(a, b);
}

static bool same_body(canvas *page, const cld_body *a, const cld_body *b) {
    return a->pose.x == b->pose.x && a->pose.y == b->pose.y && a->turn.x == b->turn.x &&
           a->turn.y == b->turn.y && a->fit == b->fit && same_shape(page, a->shape, b->shape);
}

static void compare_times(gathering *gather, svg_actor *actor) {
    cld_view view = gather->of_present ? gather->view : cld_world_now(gather->view.world);
    cld_body other;
    canvas_spend(gather->page, STEPS_PER_LOOKUP);
    if (!cld_view_body(&view, actor->name, &other)) {
        actor->role = gather->of_present ? ROLE_ARRIVED : ROLE_GONE;
    } else if (!same_body(gather->page, &actor->body, &other)) {
        actor->role = gather->of_present ? ROLE_NOW : ROLE_THEN;
        actor->other = svg_bounds_centre(cld_body_bounds(&other));
    }
}

static bool add_actor(void *user, const cld_collider *collider) {
    gathering *gather = user;
    svg_actor actor = {
        .name = collider->name,
        .tag = collider->tags.count > 0 ? collider->tags.items[collider->tags.count - 1] : NULL,
        .sensor = collider->sensor,
        .body = cld_body_make(collider->shape, collider->pose, collider->fit)};
    actor.bounds = cld_body_bounds(&actor.body);
    if (gather->view.past) {
        compare_times(gather, &actor);
    }
    if (!gather->of_present || actor.role != ROLE_STILL) {
        canvas_spend(gather->page, STEPS_PER_ACTOR);
        buffer_add(gather->actors, &actor, sizeof actor);
    }
    return canvas_check(gather->page, gather->actors->state == BUFFER_OK ? CLD_OK : CLD_NO_MEMORY);
}

static double within_limits(double value) {
    return fmax(fmin(value, CLD_MAX_NUMBER), -CLD_MAX_NUMBER);
}

/* Through the index, so that a close-up of a huge world is cheap. */
static cld_status add_framed(gathering *gather, cld_view view) {
    cld_work *work = gather->page->work;
    cld_bounds frame = gather->page->frame;
    cld_vec low = {within_limits(frame.min.x), within_limits(frame.min.y)};
    cld_vec high = {within_limits(frame.max.x), within_limits(frame.max.y)};
    cld_shape_def def = {.type = CLD_HULL,
                         .points = (cld_vec[]){low, {high.x, low.y}, high, {low.x, high.y}},
                         .point_count = 4};
    cld_shape *window = canvas_shape(gather->page, def);
    if (window == NULL) {
        return gather->page->status;
    }
    cld_body body = cld_body_make(window, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
    cld_hits hits = {0};
    cld_search search = {.view = view, .limit = SIZE_MAX, .work = work};
    cld_status status = cld_search_overlap(&search, &body, 0, &hits);
    for (size_t i = 0; i < hits.count && canvas_spend(gather->page, STEPS_PER_LOOKUP); i++) {
        cld_collider collider;
        if (cld_view_get(&view, hits.items[i].name, &collider)) {
            add_actor(gather, &collider);
        }
    }
    cld_hits_free(&hits);
    cld_shape_release(window);
    return status;
}

static void add_view(gathering *gather, cld_view view, bool framed) {
    canvas_check(gather->page,
                 framed ? add_framed(gather, view)
                        : cld_view_each(&view, "", gather->page->work, add_actor, gather));
}

static double extent(const svg_actor *actor) {
    return (actor->bounds.max.x - actor->bounds.min.x) +
           (actor->bounds.max.y - actor->bounds.min.y);
}

/* The large go behind the small, and the outlines of the present in front of all. */
static int back_to_front(const void *first, const void *second) {
    const svg_actor *a = first;
    const svg_actor *b = second;
    if (svg_is_present(a) != svg_is_present(b)) {
        return svg_is_present(a) ? 1 : -1;
    }
    if (extent(a) != extent(b)) {
        return extent(a) > extent(b) ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

void svg_cast_gather(canvas *page, cld_view view, bool framed, buffer *actors) {
    gathering gather = {.page = page, .actors = actors, .view = view};
    add_view(&gather, view, framed);
    if (view.past && canvas_ok(page)) {
        gather.of_present = true;
        add_view(&gather, cld_world_now(view.world), framed);
    }
    if (actors->length > 0 && canvas_ok(page)) {
        qsort(actors->bytes, actors->length / sizeof(svg_actor), sizeof(svg_actor), back_to_front);
    }
}
