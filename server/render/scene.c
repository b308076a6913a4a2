#include "server/render/scene.h"

#include <math.h>
#include <stdlib.h>

#include "server/render/one_way.h"

/* STEPS_PER_ITEM includes the sort. */
enum { STEPS_PER_ITEM = 60, STEPS_PER_LOOKUP = 20, POINTS_PER_STEP = 4 };

typedef struct collector {
    canvas *page;
    buffer *items;
    cld_view view;   /* of the picture */
    bool of_present; /* collecting present colliders for a picture of the past */
} collector;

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

static void compare_times(collector *collect, svg_item *item) {
    cld_view view = collect->of_present ? collect->view : cld_world_now(collect->view.world);
    cld_body other;
    canvas_spend(collect->page, STEPS_PER_LOOKUP);
    if (!cld_view_body(&view, item->name, &other)) {
        item->history = collect->of_present ? ITEM_ADDED : ITEM_DELETED;
    } else if (!same_body(collect->page, &item->body, &other)) {
        item->history = collect->of_present ? ITEM_PRESENT : ITEM_PAST;
        item->other = bounds_center(cld_body_bounds(&other));
    }
}

static bool add_item(void *user, const cld_collider *collider) {
    collector *collect = user;
    svg_item item = {
        .name = collider->name,
        .tag = collider->tags.count > 0 ? collider->tags.items[collider->tags.count - 1] : NULL,
        .sensor = collider->sensor,
        .marker = collider->marker && !collider->sensor,
        .one_way = collider->one_way,
        .body = cld_body_make(collider->shape, collider->pose, collider->fit)};
    item.bounds = cld_body_bounds(&item.body);
    item.has_one_way =
        !item.sensor && !item.marker && !collect->of_present &&
        (!vec_equal(item.one_way, ORIGIN) || svg_has_one_way_part(collect->page, collider->shape));
    if (collect->view.past) {
        compare_times(collect, &item);
    }
    if (!collect->of_present || item.history != ITEM_UNCHANGED) {
        canvas_spend(collect->page, STEPS_PER_ITEM);
        buffer_add(collect->items, &item, sizeof item);
    }
    return canvas_check(collect->page, collect->items->state == BUFFER_OK ? CLD_OK : CLD_NO_MEMORY);
}

static double within_limits(double value) {
    return fmax(fmin(value, CLD_MAX_NUMBER), -CLD_MAX_NUMBER);
}

/* Queries the BVH, so that a close-up of a huge world is cheap. */
static cld_status add_framed(collector *collect, cld_view view) {
    cld_work *work = collect->page->work;
    cld_bounds frame = collect->page->frame;
    cld_vec low = {within_limits(frame.min.x), within_limits(frame.min.y)};
    cld_vec high = {within_limits(frame.max.x), within_limits(frame.max.y)};
    cld_shape_def def = {.type = CLD_HULL,
                         .points = (cld_vec[]){low, {high.x, low.y}, high, {low.x, high.y}},
                         .point_count = 4};
    cld_shape *window = canvas_shape(collect->page, def);
    if (window == NULL) {
        return collect->page->status;
    }
    cld_body body = cld_body_make(window, (cld_pose){0, 0, 0}, CLD_FIT_EXACT);
    cld_hits hits = {0};
    cld_search search = {.view = view, .limit = SIZE_MAX, .work = work};
    cld_status status = cld_search_overlap(&search, &body, 0, &hits);
    for (size_t i = 0; i < hits.count && canvas_spend(collect->page, STEPS_PER_LOOKUP); i++) {
        cld_collider collider;
        if (cld_view_get(&view, hits.items[i].name, &collider)) {
            add_item(collect, &collider);
        }
    }
    cld_hits_free(&hits);
    cld_shape_release(window);
    return status;
}

static void add_view(collector *collect, cld_view view, bool framed) {
    canvas_check(collect->page,
                 framed ? add_framed(collect, view)
                        : cld_view_each(&view, "", collect->page->work, add_item, collect));
}

static double extent(const svg_item *item) {
    return (item->bounds.max.x - item->bounds.min.x) + (item->bounds.max.y - item->bounds.min.y);
}

/* Painter's order: large colliders first, and the outlines of present ones last. */
static int back_to_front(const void *first, const void *second) {
    const svg_item *a = first;
    const svg_item *b = second;
    if (svg_is_present(a) != svg_is_present(b)) {
        return svg_is_present(a) ? 1 : -1;
    }
    if (extent(a) != extent(b)) {
        return extent(a) > extent(b) ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

void svg_collect_items(canvas *page, cld_view view, bool framed, buffer *items) {
    collector collect = {.page = page, .items = items, .view = view};
    add_view(&collect, view, framed);
    if (view.past && canvas_ok(page)) {
        collect.of_present = true;
        add_view(&collect, cld_world_now(view.world), framed);
    }
    if (items->length > 0 && canvas_ok(page)) {
        qsort(items->bytes, items->length / sizeof(svg_item), sizeof(svg_item), back_to_front);
    }
}
