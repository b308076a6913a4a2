/* Numbers to and from text, whatever the program's locale. */
#ifndef CLIENT_LIB_NUMBER_H
#define CLIENT_LIB_NUMBER_H

#include "client/lib/buffer.h"

/* As strtod in the C locale. */
double collide__read_number(const char *text, char **end);

/* Writes a finite number so that it reads back as the same double. */
void collide__add_number(collide__buffer *out, double number);
void collide__add_integer(collide__buffer *out, bool negative, unsigned long long size);

#endif
