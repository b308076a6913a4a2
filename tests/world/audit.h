/* Checks the inside of a world: every rule that its indexes keep, now and in each recorded tick. */
#ifndef TESTS_WORLD_AUDIT_H
#define TESTS_WORLD_AUDIT_H

#include <collide/world.h>

void audit_world(const cld_world *world);

#endif
