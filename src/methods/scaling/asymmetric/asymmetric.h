/* Asymmetric scaling by the singular value decomposition (Okada 2014).
 * docs/methods/asymmetric.md describes it. */
#pragma once

#include "manyway/manyway.h"

typedef struct mw_asymmetric_options {
    mw_common_options common;
    mw_sizes dims;
    bool row_shares;
} mw_asymmetric_options;

MW_DECLARE_METHOD(asymmetric);
