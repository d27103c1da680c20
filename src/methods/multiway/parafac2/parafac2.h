/* PARAFAC2: common components for groups of rows of any sizes. */
#pragma once

#include "manyway/method.h"
#include "manyway/preparation.h"

typedef enum mw_parafac2_fitting {
    MW_PARAFAC2_UNSAID, /* indirect for covariance matrices, and otherwise direct */
    MW_PARAFAC2_DIRECT,
    MW_PARAFAC2_INDIRECT,
} mw_parafac2_fitting;

typedef struct mw_parafac2_options {
    mw_common_options common; /* `group` names one grouping or two */
    mw_sizes rank;
    mw_parafac2_fitting fitting;
    const char *nonnegative; /* modes */
    int iterations;
    mw_preparation_options preparation;
} mw_parafac2_options;

MW_DECLARE_METHOD(parafac2);
