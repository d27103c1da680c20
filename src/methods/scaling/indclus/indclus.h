/* INDCLUS: overlapping clusters of objects, which each source weights in its own way. */
#pragma once

#include "manyway/method.h"
#include "manyway/sources.h"

typedef struct mw_indclus_options {
    mw_common_options common;
    mw_source_options sources;
} mw_indclus_options;

MW_DECLARE_METHOD(indclus);
