/* The options that INDSCAL and INDCLUS share. */
#pragma once

#include "manyway/options.h"

typedef struct mw_source_options {
    mw_sizes dims, k; /* of INDSCAL and of INDCLUS: each command may fit the other's model too */
    bool symmetrise, normalise, ranks;
    const char *time;
    mw_maybe_integer period; /* how many times are pooled */
    const mw_data *map;
    const char *map_key;
    int iterations;
} mw_source_options;
