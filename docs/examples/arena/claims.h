/* What clients tell the server: honest hits, and lies that each break exactly one rule. */
#ifndef ARENA_CLAIMS_H
#define ARENA_CLAIMS_H

#include "game.h"

/* The server's rules. docs/hit-validation.md says how to choose them. */
#define MARGIN 0.1
#define REACH 0.25
#define RANGE 40.0
#define MAX_REWIND 15.0

typedef struct claim {
    int shooter, target;
    vec from, to;
    double at;
} claim;

typedef struct claim_kind {
    const char *title;
    const char *verdict; /* the right one: "hit" for the honest, or why it must be refused */
    int each_tick;
    /* Completes a claim that has a shooter, a target, their own `at`, and the shooter's centre as
     * `from`. False when these two can't make one of this kind just now. */
    bool (*make)(game *arena, claim *shot);
} claim_kind;

enum { CLAIM_KINDS = 11 };
extern const claim_kind claim_kinds[CLAIM_KINDS];

/* False when no one was found who could. */
bool claim_find(game *arena, const claim_kind *kind, claim *shot);

#endif
