/* Usage, from the operation table. */
#ifndef CLIENT_CLI_HELP_H
#define CLIENT_CLI_HELP_H

#include <collide/client.h>

void help_overview(const collide_value *operations);
void help_operation(const collide_value *operation);

#endif
