/* PARAFAC (CANDECOMP, CP): an array as a sum of components with one profile in every mode. */
#pragma once

#include "manyway/method.h"
#include "manyway/preparation.h"

typedef struct mw_parafac_options {
    mw_common_options common;
    mw_sizes rank;
    const char *nonnegative, *orthogonal; /* lists of modes, or "all" */
    mw_preparation_options preparation;
    bool split_half;
    const char *split_mode;
    bool residuals;
    int iterations;
    double tolerance;
} mw_parafac_options;

MW_DECLARE_METHOD(parafac);
