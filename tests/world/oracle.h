/* Brute force over the model, compared with the world result by result. */
#ifndef TESTS_WORLD_ORACLE_H
#define TESTS_WORLD_ORACLE_H

#include "tests/world/model.h"

/* Every collider by name, then one random search or shot, at a random moment. A search that fails
 * must leave no hits, and gives its status. */
cld_status check_query(twin *pair, cld_work *work);

/* `earlier` is NULL at a first tick. */
void check_events(const stage *set, const snapshot *earlier, const snapshot *later,
                  const cld_tick_report *report);

#endif
