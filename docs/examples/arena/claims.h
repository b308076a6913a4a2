/* What clients tell the server: honest hits, and lies that each break exactly one rule. */
#ifndef ARENA_CLAIMS_H
#define ARENA_CLAIMS_H

#include "screen.h"
#include "server.h"

typedef struct claim_kind {
    const char *title;
    const char *verdict; /* the right one: "hit" for the honest, or why it must do no damage */
    /* Completes a claim that has a shooter, a target, the shooter's own `at`, and its centre as
     * `from`. False when these two can't make one of this kind just now. */
    bool (*make)(const screen *view, claim *shot);
    /* Who may shoot: from `first` up to `end`, or anyone. */
    int first, end;
} claim_kind;

/* The first two are the game's ordinary fire, at the enemy that each player is facing. */
enum {
    RIFLE,
    SHOTGUN,
    FIRST_SPECIAL,
    FIRST_CHEAT = FIRST_SPECIAL + 4,
    CLAIM_KINDS = FIRST_CHEAT + 16
};
extern const claim_kind claim_kinds[CLAIM_KINDS];

/* False if that shooter can't make such a claim on that target. */
bool claim_make(const screen *view, int kind, int shooter, int target, claim *shot);

/* Tries some random pairs of players. */
bool claim_find(const screen *view, int kind, claim *shot);

#endif
