/* SipHash-1-3 (Aumasson and Bernstein): without the key, names can't be chosen to collide. */
#ifndef CORE_BASE_SIPHASH_H
#define CORE_BASE_SIPHASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t cld__siphash(const uint64_t key[2], const char *bytes, size_t size);

#endif
