/* INDSCAL: one space of objects, whose dimensions each source weights in its own way. */
#pragma once

#include "manyway/method.h"
#include "manyway/sources.h"

typedef struct mw_indscal_options {
    mw_common_options common;
    mw_source_options sources;
} mw_indscal_options;

MW_DECLARE_METHOD(indscal);
