/* Worlds: named colliders, copy-on-write copies, and views of the present or the past. Whatever a
 * world returns (names, tags, shapes, views) is valid until its next change. */
#ifndef COLLIDE_WORLD_H
#define COLLIDE_WORLD_H

#include <collide/shape.h>
#include <collide/trash.h>

#define CLD_DEFAULT_HISTORY 128
#define CLD_MAX_HISTORY 4096

typedef struct cld_world cld_world;

typedef struct cld_names {
    const char *const *items;
    size_t count;
} cld_names;

typedef struct cld_collider {
    const char *name; /* 1 to CLD_MAX_NAME bytes, as is each tag */
    cld_shape *shape;
    cld_pose pose;
    cld_fit fit;
    bool sensor;
    cld_names tags;
    const char *data; /* any text, or NULL; kept and given back */
    /* Not solid: casts, slides, shots, sight, sensors and cld_search_pairs pass over it. Lookups by
     * name and the other searches find it. Ignored on a sensor. */
    bool marker;
    /* On a sensor only: just the colliders with one of these tags raise its events. Empty means
     * every solid. */
    cld_names senses;
    /* Unless zero, the direction that its solid side faces, in its own frame, at any length. Only
     * the character mover reads it. */
    cld_vec one_way;
} cld_collider;

/* Whether two colliders are the same in every field. Shapes are compared by cld_shape_equal. */
CLD_API bool cld_collider_equal(const cld_collider *a, const cld_collider *b);

typedef struct cld_world_options {
    cld_allocator *allocator;
    /* The world starts as a copy of this one's present, in constant time and sharing its memory.
     * Neither sees the other's later changes, and either may be destroyed first. */
    cld_world *base;
    uint32_t history; /* ticks that can be rewound, at most CLD_MAX_HISTORY */
    /* The key of the name hash. Keep it secret if names are untrusted. No result depends on it. */
    uint64_t seed[2];
} cld_world_options;

CLD_API cld_status cld_world_create(const cld_world_options *options, cld_world **world);
/* Copies a world with its clock and history, sharing its memory. It takes time in proportion to the
 * ticks of history, not to the colliders. Neither sees the other's later changes, so another thread
 * may query the copy while the original goes on ticking. */
CLD_API cld_status cld_world_snapshot(const cld_world *world, cld_allocator *allocator,
                                      cld_world **copy);
/* Accepts NULL. */
CLD_API void cld_world_destroy(cld_world *world);
/* The same, but what the trash's steps don't cover is left in it. The trash may be NULL. */
CLD_API void cld_world_discard(cld_world *world, cld_trash *trash);

CLD_API size_t cld_world_count(const cld_world *world);

/* Visits each allocation that the world and its history keep alive, once, whether it is shared or
 * not. An allocator's other blocks are held only by other worlds or by the caller. */
typedef void cld_allocation_visitor(void *user, const cld_allocator *allocator, size_t size);
CLD_API cld_status cld_world_each_allocation(const cld_world *world, cld_work *work,
                                             cld_allocation_visitor *visit, void *user);

/* Whether any collider has the tag now. A tag that was found lately takes constant time, and any
 * other a pass over the colliders. */
CLD_API cld_status cld_world_has_tag(cld_world *world, const char *tag, cld_work *work, bool *has);

/* Adds or replaces all of the colliders, or none; their names are distinct. Copies their text and
 * retains their shapes. Replacing a live name keeps it the same body in history. */
CLD_API cld_status cld_world_put(cld_world *world, const cld_collider *colliders, size_t count,
                                 cld_work *work);
CLD_API cld_status cld_world_move(cld_world *world, const char *name, cld_pose pose);
CLD_API cld_status cld_world_delete(cld_world *world, const char *name);

/* Replacing a world's present by another's, in two steps, so that several worlds can change all or
 * none. The difference enters history as puts and deletes. A world that has never ticked takes the
 * source in constant time; otherwise the time follows what the two don't share. Neither world may
 * change between the steps. */
typedef struct cld_handover cld_handover;
CLD_API cld_status cld_handover_prepare(cld_world *world, cld_world *source,
                                        cld_handover **handover);
/* Each frees the handover, and cannot fail. */
CLD_API void cld_handover_commit(cld_handover *handover);
CLD_API void cld_handover_cancel(cld_handover *handover);

/* A world at one time. Make one with cld_world_now or cld_world_at. */
typedef struct cld_view {
    const cld_world *world;
    bool past;
    double at;
} cld_view;

CLD_API cld_view cld_world_now(const cld_world *world);
/* `at` may be fractional. Gives CLD_OUT_OF_HISTORY outside the range of cld_world_ticks. */
CLD_API cld_status cld_world_at(const cld_world *world, double at, cld_view *view);

/* Each returns false if no collider has that name at that time. */
CLD_API bool cld_view_get(const cld_view *view, const char *name, cld_collider *collider);
CLD_API bool cld_view_body(const cld_view *view, const char *name, cld_body *body);

/* Visits colliders in byte order of name, from the first that is not below `from`, until the
 * visitor returns false. */
typedef bool cld_collider_visitor(void *user, const cld_collider *collider);
CLD_API cld_status cld_view_each(const cld_view *view, const char *from, cld_work *work,
                                 cld_collider_visitor *visit, void *user);

/* Visits each name whose collider differs between two views (see cld_collider_equal), once and in
 * no particular order, until the visitor returns false. `before` is NULL for a collider that was
 * added, and `after` for one that was deleted. The views may be of different worlds. The time taken
 * follows the memory that they don't share. */
typedef bool cld_difference_visitor(void *user, const cld_collider *before,
                                    const cld_collider *after);
CLD_API cld_status cld_view_diff(const cld_view *before, const cld_view *after, cld_work *work,
                                 cld_difference_visitor *visit, void *user);

/* A hint that these names are about to be used: prefetches them as a batch. Up to 32 of them are
 * then found without a lookup by queries, cld_world_move and cld_world_delete, if those are
 * given the same pointers. No result depends on it, and the names need not outlive it. */
CLD_API void cld_world_prefetch(cld_world *world, cld_names names);

#endif
