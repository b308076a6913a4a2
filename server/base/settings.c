#include "server/base/settings.h"

settings settings_default(void) {
    return (settings){
        .record_max = SIZE_MAX,
        .max_line = (size_t)4 << 20,
        .max_work = 10000000, /* about 100 ms */
        .max_memory = SIZE_MAX,
        .max_world_memory = SIZE_MAX,
        .max_worlds = 100000,
        .max_connections = 10000,
        .max_jobs = 128,
    };
}
