#include "server/machine.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/net/clients.h"

/* For listeners, the loop, level files, the state folder, and connections being refused. */
enum { OTHER_DESCRIPTORS = 64 + MAX_REFUSED_CLIENTS };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static FILE *open_under(const char *root, const char *mount, const char *group, const char *name) {
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s%s%s/%s", root, mount, group, name);
    return length > 0 && (size_t)length < sizeof path ? fopen(path, "re") : NULL;
}

/* Closes the file. No limit is written "max". */
static size_t read_limit(FILE *file) {
    if (file == NULL) {
        return SIZE_MAX;
    }
    char text[32];
    unsigned long long limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    (void)fclose(file);
    return limit == 0 || limit >= SIZE_MAX ? SIZE_MAX : (size_t)limit;
}

/* Goes all the way up: a limit may be on a slice, and a container sees its own group as the top. */
static size_t group_limit(const char *root, const char *mount, char *group, const char *name) {
    size_t limit = SIZE_MAX;
    for (char *end = strchrnul(group, '\n'); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        limit = least(limit, read_limit(open_under(root, mount, group, name)));
    }
    return limit;
}

/* A line is ID:CONTROLLERS:GROUP, with no controllers in version 2. */
static size_t membership_limit(const char *root, char *line) {
    char *controllers = strchr(line, ':');
    char *group = controllers != NULL ? strchr(++controllers, ':') : NULL;
    if (group == NULL) {
        return SIZE_MAX;
    }
    *group++ = '\0';
    if (*controllers == '\0') {
        return group_limit(root, "/sys/fs/cgroup", group, "memory.max");
    }
    return strstr(controllers, "memory") != NULL
               ? group_limit(root, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")
               : SIZE_MAX;
}

size_t machine_memory(const char *root) {
    long pages = sysconf(_SC_PHYS_PAGES);
    size_t memory = 0;
    if (pages <= 0 || __builtin_mul_overflow(pages, sysconf(_SC_PAGESIZE), &memory)) {
        memory = SIZE_MAX;
    }
    FILE *groups = open_under(root, "/proc/self", "", "cgroup");
    if (groups != NULL) {
        char line[PATH_MAX];
        while (fgets(line, sizeof line, groups) != NULL) {
            memory = least(memory, membership_limit(root, line));
        }
        (void)fclose(groups);
    }
    return memory;
}

size_t machine_fit_connections(size_t wanted) {
    struct rlimit limit;
    rlim_t needed = (rlim_t)wanted + OTHER_DESCRIPTORS;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed) {
        return wanted;
    }
    struct rlimit raised = {needed < limit.rlim_max ? needed : limit.rlim_max, limit.rlim_max};
    size_t allowed = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    return least(wanted, allowed - least(OTHER_DESCRIPTORS, allowed / 2));
}
