/* What the command line decided. The strings outlive the daemon. */
#ifndef SERVER_BASE_SETTINGS_H
#define SERVER_BASE_SETTINGS_H

#include <collide/world.h>

#define DEFAULT_WORLD "default"

typedef struct world_source {
    const char *world, *path;
} world_source;

/* What a thing in a level file becomes. Where one thing has several roles, the first counts most.
 */
typedef enum level_role { ROLE_SOLID, ROLE_SENSOR, ROLE_MARKER, ROLE_SKIP } level_role;

typedef struct level_selector {
    level_role role;
    const char *text;
} level_selector;

/* --solid, --sensor, --marker and --skip, in order. */
typedef struct level_selectors {
    const level_selector *items;
    size_t count;
} level_selectors;

typedef struct settings {
    cld_names listen;
    const world_source *sources; /* bare paths and --world, in order */
    size_t source_count;
    cld_names world_folders; /* --worlds */
    cld_names read_only;
    level_selectors selectors;
    bool edges;
    const char *state; /* or NULL */
    bool fsync_always;
    const char *record; /* or NULL */
    size_t record_max;
    cld_names replays;
    const char *token, *read_token; /* the tokens themselves, or NULL */
    size_t max_line;
    int64_t max_work;
    size_t max_memory, max_world_memory; /* SIZE_MAX for no limit */
    size_t max_worlds, max_connections;
    size_t max_jobs; /* costly queries under way at once, and as many costly changes */
} settings;

/* No sources, no tokens, and the default limits. */
settings settings_default(void);

#endif
