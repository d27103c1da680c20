/* Simple and multiple correspondence analysis. docs/methods/ca.md describes it. */
#pragma once

#include "manyway/manyway.h"

typedef struct mw_ca_options {
    mw_common_options common;
    mw_sizes dims;
    bool multiple, as_counts;
    const char *supplementary_rows, *supplementary_columns, *ordered;
    mw_maybe_number sample_size;
} mw_ca_options;

MW_DECLARE_METHOD(ca);
