/* The two gradient steps: equation 15 for the parameters, and equations 21 and 22 for the
 * regularisation values. The loss is the squared error, or the logit loss for classes. */
#pragma once

#include "methods/prediction/fm/model.h"

typedef struct mw_fm_descent {
    mw_fm_model model;
    const int32_t *group; /* of each feature */
    float *l2, *l1;       /* by group and slot; `l1` may be NULL */
    float step;
    bool classifies;
} mw_fm_descent;

typedef struct mw_fm_losses {
    double loss, slope; /* summed over rows; the slope is with respect to the bias */
} mw_fm_losses;

/* A step for each row in turn, on its own features; pairs take their slopes eight rows at a time.
 * The L1 part of a step stops at zero. */
MW_DECLARE_KERNEL(mw_fm_losses, mw_fm_take_steps,
                  (const mw_fm_descent *descent, const mw_fm_design *rows));

/* Adds the derivatives, by group and slot, of the loss that the rows would have once the penalties
 * had acted on the parameters for one more step. */
MW_DECLARE_KERNEL(void, mw_fm_add_penalty_gradient,
                  (const mw_fm_descent *descent, const mw_fm_design *rows, float *by_l2,
                   float *by_l1));
