/* A world's clock: history for lag compensation, and sensor events. */
#ifndef COLLIDE_TICK_H
#define COLLIDE_TICK_H

#include <collide/world.h>

typedef struct cld_placement {
    const char *name;
    cld_pose pose;
    bool keep_angle; /* ignore `pose.angle` */
} cld_placement;

struct cld_tick_report;

typedef struct cld_tick {
    int64_t number; /* above the last, and below 2^53 in size */
    const cld_placement *poses;
    size_t pose_count;   /* a name that comes twice is CLD_INVALID */
    cld_names teleports; /* these jumped since the last tick, and are not interpolated */
    bool skip_missing;   /* skip names that don't exist, instead of CLD_NOT_FOUND */
    bool reset;          /* first clear the clock, the history and sensors' contents */
    cld_trash *trash;    /* takes the history that a reset or a gap discards; may be NULL */
    /* Optional. Called with the finished report before the tick is committed, and must not use the
     * world. Any status other than CLD_OK abandons the tick, and is returned. */
    cld_status (*approve)(void *user, const struct cld_tick_report *report);
    void *user;
} cld_tick;

typedef enum cld_event_type { CLD_ENTER, CLD_EXIT, CLD_CROSS } cld_event_type;

typedef struct cld_event {
    cld_event_type type;
    const char *sensor, *name;
} cld_event;

/* Free it with cld_tick_report_free, whatever the status. */
typedef struct cld_tick_report {
    cld_event *events; /* by sensor, then name */
    size_t event_count;
    /* The names in the tick that don't exist, in byte order, each once; also after CLD_NOT_FOUND.
     * After CLD_INVALID, the name at fault. */
    const char **missing;
    size_t missing_count;
    cld_allocator *allocator;                /* private */
    size_t event_capacity, missing_capacity; /* private */
    char *text;                              /* private */
    size_t text_size;                        /* private */
    /* After a failure with more events than poses so far: the sensor that raised about the most.
     * Otherwise NULL. Valid until the world changes or the report is freed. */
    const char *busiest_sensor;
} cld_tick_report;

/* Applies the poses, all or none, and records the world, with every change since the last tick. */
CLD_API cld_status cld_world_tick(cld_world *world, const cld_tick *tick, cld_work *work,
                                  cld_tick_report *report);
CLD_API void cld_tick_report_free(cld_tick_report *report);

/* The range that cld_world_at accepts. False before the first tick. */
CLD_API bool cld_world_ticks(const cld_world *world, int64_t *oldest, int64_t *newest);

#endif
