/* Checks the daemon's moves, rockets and fog of war against the screen's own arithmetic. */
#ifndef ARENA_AUDIT_H
#define ARENA_AUDIT_H

#include "screen.h"

enum { LEGAL_MOVE, FREE_MOVE, ROCKET_FLIGHT, IN_PLAIN_VIEW, BEHIND_WALL, AUDIT_KINDS };
extern const char *const audit_titles[AUDIT_KINDS];

typedef struct audit {
    int checked[AUDIT_KINDS], right[AUDIT_KINDS];
} audit;

/* Checks the tick that was just played, and prints what is wrong. */
void audit_tick(audit *totals, const screen *view);

#endif
