/* What the solvers share. Each runs a trial, in which some rows are held out and scored after every
 * epoch, and then goes on with all the rows, so that the saved model has seen them all. */
#pragma once

#include "methods/prediction/fm/model.h"
#include "methods/prediction/fm/target.h"
#include "numeric/scoring.h"

/* Gradient descent takes an epoch in rounds, each of `n_lanes` cells that share no feature. */
enum { MW_FM_ROUNDS = 8 };

typedef enum mw_fm_part {
    MW_FM_TRAINING,
    MW_FM_VALIDATION,
    MW_FM_HELD_OUT,
    MW_FM_PARTS
} mw_fm_part;

typedef struct mw_fm_training {
    const mw_fm_options *options;
    const mw_fm_features *features;
    const mw_fm_target *target;
    int32_t users; /* their group, or MW_MISSING_CODE */
    size_t rank;
    size_t n_epochs, n_trial_epochs;

    mw_fm_design rows; /* with the held-out ones last */
    size_t n_held_out;
    size_t n_validating; /* rows before those, which sgda's trial keeps for its regularisation */
    size_t n_lanes;
    size_t *cell_start; /* by mw_fm_part and cell */
} mw_fm_training;

typedef struct mw_fm_outcome {
    mw_fm_draws draws;
    double *l2, *l1; /* by group and slot; either may be NULL */
    double step;     /* that gradient descent ended up with */
    int n_restarts;  /* after it diverged */

    /* The learning curves: RMSE in the target's units, or log loss. */
    size_t n_epochs, n_burn_in, n_trial_epochs; /* that were run */
    double *training_loss, *held_out_loss;
    double *held_out_predicted, *held_out_actual;
} mw_fm_outcome;

/* Chooses the held-out rows, and puts the rows in the order that suits the solver. */
mw_status mw_fm_arrange(mw_run *run, mw_fm_training *training);

mw_status mw_fm_sample(mw_run *run, const mw_fm_training *training, mw_fm_outcome *outcome);
mw_status mw_fm_descend(mw_run *run, const mw_fm_training *training, mw_fm_outcome *outcome);

/* For the solvers. */
mw_status mw_fm_begin_curves(mw_run *run, const mw_fm_training *training, mw_fm_outcome *outcome);

/* Ends an epoch whose mean squared error or log loss was `loss`. The held-out predictions move
 * `share` of the way to those of `model`; it is 0 after the trial. */
mw_status mw_fm_end_epoch(mw_run *run, const mw_fm_training *training, const mw_fm_model *model,
                          double loss, double share, mw_fm_outcome *outcome);

/* The score that fits best without any feature. */
float mw_fm_first_bias(const mw_fm_training *training);

static inline bool mw_fm_has_noise_by_user(const mw_fm_training *training)
{
    return training->users != MW_MISSING_CODE && !mw_fm_classifies(training->target) &&
           !training->options->equal_noise;
}

static inline mw_predicted mw_fm_held_out(const mw_fm_training *training,
                                          const mw_fm_outcome *outcome)
{
    return (mw_predicted){training->n_held_out, outcome->held_out_predicted,
                          outcome->held_out_actual};
}
