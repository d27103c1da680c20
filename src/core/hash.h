/* A 64-bit hash of bytes (XXH3), the same on every machine. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t mw_hash(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}
