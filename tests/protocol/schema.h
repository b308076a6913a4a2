/* Checks a reply against the type that the operation table gives for it. */
#ifndef TESTS_PROTOCOL_SCHEMA_H
#define TESTS_PROTOCOL_SCHEMA_H

/* How the reply departs from its type, or NULL. Error replies have no type, and pass. */
const char *schema_mismatch(const char *request, const char *reply);

#endif
