#include "methods/prediction/fm/summary.h"

#include "core/result.h"
#include "methods/prediction/fm/assessment.h"

#include <math.h>

enum { FEW_DRAWS = 20 };

static const char *loss_title(const mw_fm_training *training)
{
    return mw_fm_classifies(training->target) ? "Log loss" : "RMSE";
}

static mw_status add_counting_column(mw_run *run, const char *name, size_t count, int first)
{
    int32_t *numbers;
    MW_NEW_UNSET(run, numbers, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int32_t)i;
    return mw_add_integer_column(run, name, numbers, first);
}

mw_status mw_fm_add_selection(mw_run *run, const mw_fm_training *training, int first_rank,
                              const double *losses, size_t count)
{
    const char *chosen;
    MW_TRY(mw_format(run, &chosen, "%zu", training->rank));
    MW_TRY(mw_begin_table(run, "selection", count));
    MW_TRY(add_counting_column(run, "rank", count, first_rank));
    MW_TRY(mw_add_column(run, "loss", losses, 1));
    MW_TRY(mw_add_procedure(run, "Of ranks %d to %d, %zu had the least loss on held-out rows.",
                            first_rank, first_rank + (int)count - 1, training->rank));
    return mw_add_view(
        run, &(mw_view){.kind = "selection",
                        .title = "Choice of rank",
                        .caption = "The loss on held-out rows at each rank; the least was chosen.",
                        .tables = MW_LABELS_OF("selection"),
                        .settings = MW_SETTINGS({"chosen", .text = chosen},
                                                {"y-title", .text = loss_title(training)})});
}

static mw_status add_learning_curves(mw_run *run, const mw_fm_training *training,
                                     const mw_fm_outcome *outcome)
{
    const bool has_trial = outcome->n_trial_epochs > 0;
    const char *caption = "No rows were held out, so only the training loss is known.";
    if (has_trial)
        caption =
            training->options->solver == MW_FM_MCMC
                ? "Training is each draw's own loss; held-out is that of the draws so far, "
                  "averaged. It ends with the burn-in, when those rows join the rest. If it is "
                  "still falling there, raise --epochs."
                : "The held-out curve ends where those rows join the rest and the step starts "
                  "to shrink. If it rises, the model overfits; if it is still falling, raise "
                  "--epochs.";
    MW_TRY(mw_begin_table(run, "learning", outcome->n_epochs));
    MW_TRY(add_counting_column(run, "epoch", outcome->n_epochs, 1));
    MW_TRY(mw_add_column(run, "training", outcome->training_loss, 1));
    if (has_trial)
        MW_TRY(mw_add_column_with_gaps(run, "held_out", outcome->held_out_loss, 1));
    return mw_add_view(run, &(mw_view){.kind = "lines",
                                       .title = "Learning curves",
                                       .caption = caption,
                                       .tables = MW_LABELS_OF("learning"),
                                       .settings = MW_SETTINGS(
                                           {"x", .text = "epoch"}, {"x-title", .text = "Epoch"},
                                           {"y-title", .text = loss_title(training)})});
}

static mw_status add_regularisation(mw_run *run, const mw_fm_coding *coding,
                                    const mw_fm_training *training, const char *table,
                                    const char *title, const double *values)
{
    if (!values)
        return MW_OK;
    const size_t width = mw_fm_width(training->rank);
    mw_labels factors;
    MW_TRY(mw_numbered_labels(run, "factor", training->rank, &factors));
    MW_TRY(mw_begin_labelled_table(run, table, coding->groups));
    MW_TRY(mw_add_column(run, "weight", values + width, (ptrdiff_t)width + 1));
    for (size_t f = 0; f < factors.count; f++)
        MW_TRY(mw_add_column(run, factors.text[f], values + f, (ptrdiff_t)width + 1));
    const char *caption = "The larger a value, the harder that column's weights or factors are "
                          "pulled to zero, and so the less they matter.";
    if (training->options->solver == MW_FM_SGD)
        caption =
            "Plain gradient descent keeps the values that it is given; --solver sgda learns them.";
    return mw_add_view(run, &(mw_view){.kind = "heatmap",
                                       .title = title,
                                       .caption = caption,
                                       .tables = MW_LABELS_OF(table)});
}

static mw_status describe_sampling(mw_run *run, const mw_fm_training *training,
                                   const mw_fm_outcome *outcome)
{
    const mw_fm_draws *draws = &outcome->draws;
    const size_t n_burn_in = outcome->n_burn_in;
    MW_TRY(mw_add_count(run, "burn_in", n_burn_in));
    MW_TRY(mw_add_count(run, "draws", draws->count));
    if (!mw_fm_classifies(training->target))
        MW_TRY(mw_add_number(run, "noise_sd",
                             training->target->scale * sqrt(mw_fm_mean_noise(draws))));
    if (mw_fm_has_noise_by_user(training))
        MW_TRY(mw_add_procedure(
            run, "Each user had a noise variance of their own, under a common prior."));
    const size_t n_possible =
        MW_MIN(outcome->n_epochs - n_burn_in, (size_t)training->options->draws);
    if (draws->count < MW_MIN(FEW_DRAWS, n_possible))
        MW_TRY(mw_warn(run,
                       "The model holds only %zu draw%s of %.3g MB, which makes predictions less "
                       "accurate. Raise --model-size, or lower --rank.",
                       draws->count, mw_plural(draws->count),
                       (double)mw_fm_draw_bytes(draws) / 1e6));
    return mw_add_procedure(
        run,
        "The parameters and the precisions of their normal priors were drawn by "
        "blocked Gibbs sampling%s, in %zu sweeps, of which %zu were burn-in. "
        "Predictions average over %zu evenly spaced draws.",
        mw_fm_classifies(training->target) ? " of a probit model" : "", outcome->n_epochs,
        n_burn_in, draws->count);
}

static mw_status describe_descent(mw_run *run, const mw_fm_training *training,
                                  const mw_fm_outcome *outcome)
{
    static const char *const penalties[] = {"an L2", "an L1", "an elastic-net"};
    const mw_fm_options *options = training->options;
    const bool has_adapted = training->n_validating > 0 && outcome->n_trial_epochs > 0;
    MW_TRY(mw_add_number(run, "step", outcome->step));
    MW_TRY(mw_add_count(run, "restarts", (size_t)outcome->n_restarts));
    if (outcome->n_restarts > 0)
        MW_TRY(mw_warn(run,
                       "Gradient descent diverged, and was started again with a smaller step size "
                       "until it held, at %.3g.",
                       outcome->step));
    if (options->solver == MW_FM_SGDA && !has_adapted)
        MW_TRY(mw_warn(run, "There were too few rows or epochs to hold any out, so the "
                            "regularisation values stayed as they started."));
    return mw_add_procedure(
        run,
        "The %s loss was minimised by %zu epochs of stochastic gradient descent "
        "from a step size of %.3g, under %s penalty whose values were %s.",
        mw_fm_classifies(training->target) ? "logit" : "squared", outcome->n_epochs, outcome->step,
        penalties[options->penalty], has_adapted ? "learned on validation rows" : "fixed");
}

/* The last epoch's loss on the training rows, and its share of what the bias alone would lose. */
static mw_status add_loss(mw_run *run, const mw_fm_training *training, const mw_fm_outcome *outcome)
{
    const double loss = outcome->training_loss[outcome->n_epochs - 1];
    double unexplained = pow(loss / training->target->scale, 2);
    if (mw_fm_classifies(training->target)) {
        const double share = mw_fm_expect(training->target, mw_fm_first_bias(training));
        unexplained = loss / -(share * log(share) + (1 - share) * log1p(-share));
    }
    MW_TRY(mw_add_number(run, "loss", loss));
    return mw_add_number(run, "fit", fmax(1 - unexplained, 0));
}

static mw_status describe_model(mw_run *run, const mw_fm_coding *coding,
                                const mw_fm_training *training, const mw_fm_outcome *outcome)
{
    const mw_fm_target *target = training->target;
    const bool classifies = mw_fm_classifies(target);
    const size_t n_rows = training->rows.n_rows, n_known = mw_fm_count_known(coding);
    const double megabytes =
        (double)(outcome->draws.count * mw_fm_draw_bytes(&outcome->draws)) / 1e6;
    const char *columns, *aim = "the target";
    MW_TRY(mw_list_in_words(run, coding->groups, 8, &columns));
    if (run->common->target)
        aim = run->common->target;
    if (classifies)
        MW_TRY(mw_format(run, &aim, "whether %s is %s rather than %s", aim, target->classes.text[1],
                         target->classes.text[0]));
    MW_TRY(mw_add_text(run, "task", classifies ? "classification" : "regression"));
    MW_TRY(mw_add_count(run, "rows", n_rows));
    MW_TRY(mw_add_count(run, "features", n_known));
    MW_TRY(mw_add_count(run, "rank", training->rank));
    MW_TRY(mw_add_count(run, "epochs", outcome->n_epochs));
    MW_TRY(mw_add_number(run, "model_megabytes", megabytes));
    MW_TRY(mw_add_finding(
        run, "A model of rank %zu predicts %s from %s%s. Its parameters take %.3g MB.",
        training->rank, aim, coding->origins ? "the features " : "", columns, megabytes));
    return mw_add_procedure(run,
                            "A second-order factorization machine of rank %zu (Rendle 2010, 2014) "
                            "was fitted to %zu rows with %zu features.",
                            training->rank, n_rows, n_known);
}

mw_status mw_fm_summarise(mw_run *run, const mw_fm_coding *coding, const mw_fm_training *training,
                          const mw_fm_outcome *outcome)
{
    const bool samples = training->options->solver == MW_FM_MCMC;
    MW_TRY(describe_model(run, coding, training, outcome));
    MW_TRY((samples ? describe_sampling : describe_descent)(run, training, outcome));
    MW_TRY(add_loss(run, training, outcome));
    MW_TRY(add_learning_curves(run, training, outcome));
    if (outcome->n_trial_epochs > 0) {
        MW_TRY(mw_fm_assess(run, training->target, mw_fm_held_out(training, outcome), "holdout_",
                            "held-out rows"));
        MW_TRY(
            mw_add_procedure(run,
                             "For the first %zu epochs, %zu random rows were held out to measure "
                             "accuracy; afterwards all rows were used.",
                             outcome->n_trial_epochs, training->n_held_out));
    }
    MW_TRY(add_regularisation(run, coding, training, "regularisation",
                              samples ? "Regularisation: prior precisions" : "Regularisation: L2",
                              outcome->l2));
    return add_regularisation(run, coding, training, "regularisation-l1", "Regularisation: L1",
                              outcome->l1);
}
