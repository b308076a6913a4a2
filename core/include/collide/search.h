/* Searching a view through its spatial index. Ties go by name, in byte order. */
#ifndef COLLIDE_SEARCH_H
#define COLLIDE_SEARCH_H

#include <collide/query.h>
#include <collide/world.h>

/* Which colliders count. An empty list sets no condition. */
typedef struct cld_filter {
    cld_names tags;    /* has any of these */
    cld_names without; /* has none of these */
    cld_names ignore;  /* has none of these names */
} cld_filter;

/* What every search takes. Only cld_search_overlap and cld_search_names find sensors. */
typedef struct cld_search {
    cld_view view;
    cld_filter filter;
    const char *self; /* a name that is never found, or NULL */
    /* The most hits to give. Rays, sweeps and the nearest search take 0 as 1; the others then give
     * only `truncated`. */
    size_t limit;
    cld_work *work;
} cld_search;

/* Each search fills in the fields that its comment names, and `name`. */
typedef struct cld_hit {
    const char *name;
    const char *other;
    const char *part; /* the label of the part that was hit, or NULL */
    double t, distance;
    cld_vec point, normal;
    bool inside, visible;
    bool gone;        /* in a view of the past: it has since been deleted or teleported */
    const char *data; /* of the part that was hit, or NULL */
} cld_hit;

/* Free it with cld_hits_free. A search that fails leaves it empty. */
typedef struct cld_hits {
    cld_hit *items;
    size_t count;
    bool truncated;           /* these are the first `limit`, and there are more */
    cld_allocator *allocator; /* private */
    size_t capacity;          /* private */
} cld_hits;

CLD_API void cld_hits_free(cld_hits *hits);

/* The names that begin with `prefix` and sort after `after`; either may be NULL. */
CLD_API cld_status cld_search_names(const cld_search *search, const char *prefix, const char *after,
                                    cld_hits *hits);

/* What lies within `margin` of the body, by name: `part`. */
CLD_API cld_status cld_search_overlap(const cld_search *search, const cld_body *body, double margin,
                                      cld_hits *hits);

/* Every colliding pair whose two colliders pass the filter, sorted, with `name` below `other`. */
CLD_API cld_status cld_search_pairs(const cld_search *search, cld_hits *hits);

/* The nearest hit, or with `all` one a collider, nearest first: `part`, `t`, `point`, `normal` and
 * `inside`, as in cld_impact. A sweep stops at entry. */
CLD_API cld_status cld_search_ray(const cld_search *search, cld_vec from, cld_vec to, bool all,
                                  cld_hits *hits);
CLD_API cld_status cld_search_sweep(const cld_search *search, const cld_body *mover, cld_vec by,
                                    bool all, cld_hits *hits);

typedef struct cld_nearby {
    cld_vec point;
    double within;        /* INFINITY for any distance */
    const cld_cone *cone; /* or NULL */
    cld_names blockers;   /* tags of what hides a hit, whatever the filter */
} cld_nearby;

/* Nearest first, and never `truncated`: `part`, `distance`, `point` and `visible`. */
CLD_API cld_status cld_search_nearest(const cld_search *search, const cld_nearby *nearby,
                                      cld_hits *hits);

#endif
