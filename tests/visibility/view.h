/* Short ways to build a world of walls and targets, and to ask what is seen in it. */
#ifndef TESTS_VISIBILITY_VIEW_H
#define TESTS_VISIBILITY_VIEW_H

#include "tests/geometry/shapes.h"

#include <collide/visibility.h>

enum { MOST_SEEN = 16 };

typedef struct seen_list {
    char names[256]; /* with spaces between */
    cld_sighting items[MOST_SEEN];
    size_t count;
} seen_list;

cld_world *empty_world(void);
void add_body(cld_world *world, const char *name, const char *tag, cld_body body);

/* For one viewer, the targets tagged "player", with exposure. */
cld_visibility asking(const cld_viewer *viewer);
seen_list seen_by(const cld_world *world, cld_visibility query);
/* -1 for a target that is not seen. */
double exposure_of(const seen_list *seen, const char *name);

#endif
