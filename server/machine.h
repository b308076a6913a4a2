/* Resource limits: memory (physical and cgroup) and file descriptors. */
#ifndef SERVER_MACHINE_H
#define SERVER_MACHINE_H

#include <stddef.h>

/* The least of physical memory and the limits of this process's cgroup and its ancestors. `root` is
 * put before /proc and /sys, and is normally "". SIZE_MAX if nothing is known. */
size_t machine_memory(const char *root);

/* Raises the limit on descriptors as far as needed and allowed. Returns how many of the wanted
 * connections fit, with room left for files. */
size_t machine_fit_connections(size_t wanted);

#endif
