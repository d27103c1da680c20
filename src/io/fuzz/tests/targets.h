/* One fuzz target for each parser that is ours. Each aborts on a fault, and has a folder in
 * corpus/. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct fuzz_target {
    const char *name;
    void (*take)(const uint8_t *bytes, size_t size);
} fuzz_target;

/* Ending with one that has no name. */
extern const fuzz_target fuzz_targets[];
