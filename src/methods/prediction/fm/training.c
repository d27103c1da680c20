#include "methods/prediction/fm/training.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

static mw_fm_design held_out_rows(const mw_fm_training *training)
{
    const size_t n_rows = training->rows.n_rows;
    return mw_fm_slice(&training->rows, n_rows - training->n_held_out, n_rows);
}

mw_status mw_fm_begin_curves(mw_run *run, const mw_fm_training *training, mw_fm_outcome *outcome)
{
    const mw_fm_design rows = held_out_rows(training);
    const mw_fm_target *target = training->target;
    MW_NEW(run, outcome->training_loss, training->n_epochs);
    MW_NEW(run, outcome->held_out_loss, training->n_epochs);
    MW_NEW(run, outcome->held_out_predicted, rows.n_rows);
    MW_NEW(run, outcome->held_out_actual, rows.n_rows);
    for (size_t i = 0; i < rows.n_rows; i++)
        outcome->held_out_actual[i] = target->centre + target->scale * rows.targets[i];
    return MW_OK;
}

static mw_status score_held_out(mw_run *run, const mw_fm_training *training,
                                const mw_fm_model *model, double share, mw_fm_outcome *outcome)
{
    const mw_fm_design rows = held_out_rows(training);
    const mw_fm_target *target = training->target;
    float *scores;
    MW_NEW_UNSET(run, scores, rows.n_rows);
    MW_TRY(mw_fm_score_in_parallel(run, model, &rows, scores, NULL));
    for (size_t i = 0; i < rows.n_rows; i++) {
        double *predicted = &outcome->held_out_predicted[i];
        const double latest = mw_fm_clamp(target, mw_fm_expect(target, scores[i]));
        *predicted = (1 - share) * *predicted + share * latest;
    }
    mw_release(run, scores);
    const mw_predicted cases = mw_fm_held_out(training, outcome);
    outcome->held_out_loss[outcome->n_trial_epochs++] =
        mw_fm_classifies(target) ? mw_log_loss(cases) : mw_root_mean_square_error(cases);
    return MW_OK;
}

mw_status mw_fm_end_epoch(mw_run *run, const mw_fm_training *training, const mw_fm_model *model,
                          double loss, double share, mw_fm_outcome *outcome)
{
    const size_t epoch = outcome->n_epochs++;
    outcome->training_loss[epoch] =
        mw_fm_classifies(training->target) ? loss : training->target->scale * sqrt(loss);
    outcome->held_out_loss[epoch] = NAN;
    if (share > 0 && training->n_held_out > 0)
        MW_TRY(score_held_out(run, training, model, share, outcome));
    mw_report_progress(run, (double)outcome->n_epochs / (double)training->n_epochs);
    return mw_poll(run);
}

float mw_fm_first_bias(const mw_fm_training *training)
{
    if (!mw_fm_classifies(training->target))
        return 0;
    double positives = 0;
    for (size_t i = 0; i < training->rows.n_rows; i++)
        positives += training->rows.targets[i] > 0;
    const double share = (positives + 0.5) / ((double)training->rows.n_rows + 1);
    return (float)(training->target->is_probit ? gsl_cdf_ugaussian_Pinv(share)
                                               : log(share / (1 - share)));
}
