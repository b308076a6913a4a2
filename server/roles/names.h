/* What the name of a layer or of an IntGrid value says about collision. */
#ifndef SERVER_ROLES_NAMES_H
#define SERVER_ROLES_NAMES_H

#include <stdbool.h>

typedef enum tristate { UNSTATED, STATED_TRUE, STATED_FALSE } tristate;

/* True for "Collision" and "ground-colliders"; false for "no-collision" and "collisionless". */
tristate name_says_collision(const char *name);
/* True for "Walls" and "solid_rock"; false for "NonSolid"; unstated for "wallpaper". */
tristate name_says_wall(const char *name);
/* True for "one_way" and "OneWayPlatform". */
bool name_says_one_way(const char *name);
/* True for "Spawns", "warp_zones" and "Entities", which are seldom meant to block. */
bool name_says_gameplay(const char *name);

#endif
