/* What a power cut could leave of the files that fake_disk.h traced. */
#ifndef TESTS_STORE_POWER_CUT_H
#define TESTS_STORE_POWER_CUT_H

#include "tests/support/random.h"

#include <stddef.h>

/* Writes into `folder` what is left after the first `events` of the trace. Of what was not synced,
 * any of the folder's changes may be left, and a first part of each file's, perhaps with zeros for
 * the rest; without `luck`, none of it. Writes are lost for good when their sync fails. */
void power_cut(size_t events, rng *luck, const char *folder);

#endif
