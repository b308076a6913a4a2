/* Makes the library's allocations fail, through the linker's --wrap. */
#ifndef TESTS_CLIENT_SCARCE_H
#define TESTS_CLIENT_SCARCE_H

#include <stdbool.h>

/* The nth allocation from now fails, and if `lasting` all later ones. Check allocates too, so
 * assert nothing until scarce_end, which tells whether any failed. */
void scarce_begin(int nth, bool lasting);
bool scarce_end(void);

#endif
