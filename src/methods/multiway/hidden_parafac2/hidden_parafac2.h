/* Hidden Parafac2 (Hong 2006): PARAFAC2 when the rows' classes are unknown. */
#pragma once

#include "manyway/method.h"

typedef enum mw_hidden_estimator { MW_HIDDEN_LIKELIHOOD, MW_HIDDEN_WALS } mw_hidden_estimator;

typedef struct mw_hidden_parafac2_options {
    mw_common_options common;
    mw_sizes rank, k;
    mw_hidden_estimator estimator;
    double fuzziness;
    const mw_data *memberships; /* for WALS to start from */
    const char *center, *scale, *exclude;
    int iterations;
} mw_hidden_parafac2_options;

MW_DECLARE_METHOD(hidden_parafac2);
