/* Tucker's model: a few components for each mode, and a core array that links them. */
#pragma once

#include "manyway/method.h"
#include "manyway/preparation.h"

typedef enum mw_tucker_rotation {
    MW_TUCKER_ROTATE_NONE,
    MW_TUCKER_ROTATE_COMPONENTS,
    MW_TUCKER_ROTATE_CORE,
    MW_TUCKER_ROTATE_BOTH,
} mw_tucker_rotation;

typedef struct mw_tucker_options {
    mw_common_options common;
    mw_sizes rank; /* one for all modes, or one for each; 0 leaves a mode unreduced */
    mw_tucker_rotation rotate;
    mw_preparation_options preparation;
    bool residuals;
    int iterations;
    double tolerance;
} mw_tucker_options;

MW_DECLARE_METHOD(tucker);
