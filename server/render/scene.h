/* Collects the colliders to draw and, for a past view, compares each with its present state. */
#ifndef SERVER_RENDER_SCENE_H
#define SERVER_RENDER_SCENE_H

#include <collide/search.h>

#include "server/render/canvas.h"

typedef enum svg_history {
    ITEM_UNCHANGED, /* in the view, and the same now */
    ITEM_PAST,      /* in the view, and elsewhere or reshaped now */
    ITEM_DELETED,   /* in the view, and deleted since */
    ITEM_PRESENT,   /* the present state of an ITEM_PAST */
    ITEM_ADDED,     /* there now, and not in the view */
} svg_history;

typedef struct svg_item {
    const char *name;
    const char *tag; /* its last, which is usually the most specific; or NULL */
    bool sensor, marker;
    bool has_one_way; /* itself, or any of its parts */
    cld_vec one_way;
    svg_history history;
    cld_body body;
    cld_bounds bounds;
    cld_vec other; /* for ITEM_PAST and ITEM_PRESENT: its AABB centre at the other time */
} svg_item;

static inline bool svg_is_present(const svg_item *item) {
    return item->history == ITEM_PRESENT || item->history == ITEM_ADDED;
}

/* Fills an empty list with svg_item, from the back of the picture to the front. With `framed`,
 * only colliders that touch the page's frame are collected. */
void svg_collect_items(canvas *page, cld_view view, bool framed, buffer *items);

#endif
