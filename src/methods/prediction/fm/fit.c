/* From the data to the saved model. */
#include "methods/prediction/fm/actions.h"
#include "methods/prediction/fm/catalogue.h"
#include "methods/prediction/fm/saved.h"
#include "methods/prediction/fm/summary.h"

#include <math.h>

enum { MCMC_EPOCHS = 200, SGD_EPOCHS = 60 };

static mw_status check_options(mw_run *run, const mw_data *data, const mw_fm_options *options)
{
    const mw_common_options *common = &options->common;
    const bool has_own_target = data->kind == MW_SPARSE && data->sparse.target;
    if (options->rank.count != 1)
        return mw_fail(run, MW_BAD_USAGE, "--rank takes one number, or one range such as 2:8");
    if (options->solver == MW_FM_MCMC && (options->penalty != MW_FM_L2 || options->l2.given ||
                                          options->l1.given || options->step.given))
        return mw_fail(run, MW_BAD_USAGE,
                       "--penalty, --l2, --l1 and --step belong to gradient descent. Add --solver "
                       "sgda or sgd, or leave them out");
    if ((options->l1.given && options->penalty == MW_FM_L2) ||
        (options->l2.given && options->penalty == MW_FM_L1))
        return mw_fail(run, MW_BAD_USAGE,
                       "--%s does nothing under this penalty. Add --penalty %s or "
                       "elastic-net, or leave it out",
                       options->penalty == MW_FM_L2 ? "l1" : "l2",
                       options->penalty == MW_FM_L2 ? "l1" : "l2");
    if (options->solver == MW_FM_SGDA && options->holdout == 0)
        return mw_fail(run, MW_BAD_USAGE,
                       "sgda learns from held-out rows. Raise --holdout, or use --solver sgd");
    if (has_own_target &&
        (common->target || common->columns || common->drop || common->id || options->numeric ||
         options->categorical || options->sets || options->user || options->item))
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is a sparse matrix that brings its own target. Leave out --target and "
                       "the other options that name columns",
                       mw_source_name(data));
    if (!has_own_target && !common->target)
        return mw_fail(run, MW_BAD_USAGE, "fm needs --target, the column to predict");
    return MW_OK;
}

static mw_status drop_rows_without_target(mw_run *run, mw_fm_design *rows, size_t n_missing)
{
    int32_t *kept;
    size_t count = 0;
    MW_NEW_UNSET(run, kept, rows->n_rows);
    for (size_t i = 0; i < rows->n_rows; i++)
        if (!isnan(rows->targets[i]))
            kept[count++] = (int32_t)i;
    MW_TRY(mw_fm_reorder(run, rows, kept, count));
    mw_release(run, kept);
    MW_TRY(mw_add_procedure(run, "Rows with no target (%zu) were left out.", n_missing));
    return mw_warn(run, "The target is empty in %zu row%s, which the fit leaves out.", n_missing,
                   mw_plural(n_missing));
}

static mw_status attach_targets(mw_run *run, const mw_fm_target *target, mw_fm_input *input)
{
    mw_fm_design *rows = &input->rows;
    MW_NEW_UNSET(run, rows->targets, rows->n_rows);
    const size_t mark = mw_mark(run);
    mw_column values;
    size_t n_missing = 0;
    MW_TRY(mw_fm_read_target(run, input->table, input->target, target, &values));
    for (size_t i = 0; i < rows->n_rows; i++) {
        rows->targets[i] = mw_fm_standardise(target, mw_number_at(&values, i));
        n_missing += isnan(rows->targets[i]) != 0;
    }
    mw_rewind(run, mark);
    return n_missing > 0 ? drop_rows_without_target(run, rows, n_missing) : MW_OK;
}

static void count_rows(const mw_fm_design *rows, mw_fm_coding *coding)
{
    mw_fm_features *features = &coding->features;
    const size_t n_entries = mw_fm_count_entries(rows);
    for (size_t entry = 0; entry < n_entries; entry++)
        features->n_rows[rows->features[entry]]++;
    for (size_t g = 0; g < features->n_groups; g++) {
        size_t n_filled = 0;
        for (int32_t j = coding->first[g]; j < coding->first[g + 1]; j++)
            n_filled += (size_t)features->n_rows[j];
        features->has_mean[g] =
            coding->kinds[g] == MW_FM_CATEGORY && mw_fm_is_nearly_all(n_filled, rows->n_rows);
    }
}

static void set_epochs(mw_fm_training *training, size_t count)
{
    training->n_epochs = count;
    training->n_trial_epochs = training->options->solver == MW_FM_MCMC ? count / 4 : count * 2 / 3;
}

static mw_status train(mw_run *run, const mw_fm_training *training, mw_fm_outcome *outcome)
{
    const bool samples = training->options->solver == MW_FM_MCMC;
    mw_begin_stage(run, samples ? "sweeps" : "epochs");
    return (samples ? mw_fm_sample : mw_fm_descend)(run, training, outcome);
}

/* Without --epochs, plain descent has only stopping in time to keep it from overfitting. */
static bool stops_early(const mw_fm_options *options)
{
    return options->solver == MW_FM_SGD && !options->epochs.given;
}

/* Runs the trial alone, and gives the held-out loss of the epoch that a fit would end with. */
static mw_status try_out(mw_run *run, mw_fm_training trial, double *loss, size_t *n_epochs)
{
    const size_t mark = mw_mark(run);
    mw_fm_outcome outcome;
    trial.n_epochs = trial.n_trial_epochs;
    MW_TRY(train(run, &trial, &outcome));
    size_t best = outcome.n_trial_epochs - 1;
    for (size_t epoch = 0; epoch < outcome.n_trial_epochs && stops_early(trial.options); epoch++)
        best = outcome.held_out_loss[epoch] < outcome.held_out_loss[best] ? epoch : best;
    *loss = outcome.held_out_loss[best];
    *n_epochs = best + 1;
    mw_rewind(run, mark);
    return MW_OK;
}

/* Settles whatever the options left to the held-out rows: the rank, and when to stop. */
static mw_status choose_size(mw_run *run, mw_range ranks, mw_fm_training *training)
{
    const bool has_trial = training->n_held_out > 0 && training->n_trial_epochs > 0;
    const bool has_range = ranks.from < ranks.to;
    training->rank = (size_t)ranks.from;
    if (has_range && !has_trial)
        return mw_fail(run, MW_BAD_USAGE,
                       "a range of ranks is judged on held-out rows, and there are too few rows or "
                       "epochs for that. Give one --rank, or raise --holdout or --epochs");
    if (!has_trial || !(has_range || stops_early(training->options)))
        return MW_OK;
    mw_fm_training trial = *training;
    double losses[MW_FM_MAX_RANK + 1];
    size_t n_epochs[MW_FM_MAX_RANK + 1], count = 0, best = 0;
    do {
        MW_TRY(try_out(run, trial, &losses[count], &n_epochs[count]));
        best = losses[count] < losses[best] ? count : best;
        count++;
    } while (trial.rank++ < (size_t)ranks.to && !mw_out_of_time(run));
    training->rank += best;
    /* A little longer than the best, since the last third of the epochs take shrinking steps. */
    if (stops_early(training->options))
        set_epochs(training, n_epochs[best] + (n_epochs[best] + 3) / 4);
    return has_range ? mw_fm_add_selection(run, training, ranks.from, losses, count) : MW_OK;
}

mw_status mw_fm_fit(mw_run *run, const mw_data *data, const void *fit_options)
{
    const mw_fm_options *options = fit_options;
    mw_fm_coding coding;
    mw_fm_input input;
    mw_fm_target target;
    mw_fm_pairing pairing;
    MW_TRY(check_options(run, data, options));
    MW_TRY(options->common.target ? mw_fm_code_table(run, data, options, &coding, &input)
                                  : mw_fm_code_sparse(run, data, &coding, &input));
    MW_TRY(mw_fm_learn_target(run, input.table, input.target, options, &target));
    MW_TRY(attach_targets(run, &target, &input));
    count_rows(&input.rows, &coding);
    MW_TRY(mw_fm_choose_pairing(run, options, input.table, &coding, &pairing));
    MW_TRY(mw_fm_save_catalogue(run, &coding, pairing, &input.rows));

    mw_fm_training training = {.options = options,
                               .features = &coding.features,
                               .target = &target,
                               .users = pairing.user,
                               .rows = input.rows};
    mw_fm_outcome outcome;
    const int default_epochs = options->solver == MW_FM_MCMC ? MCMC_EPOCHS : SGD_EPOCHS;
    set_epochs(&training, (size_t)(options->epochs.given ? options->epochs.value : default_epochs));
    MW_TRY(mw_fm_arrange(run, &training));
    MW_TRY(choose_size(run, options->rank.range[0], &training));
    MW_TRY(mw_record_option(
        run, (mw_value){"epochs", MW_VALUE_INTEGER, .number = (double)training.n_epochs}));
    MW_TRY(train(run, &training, &outcome));

    MW_TRY(mw_fm_add_effects(run, &coding, &target, &outcome.draws, pairing.item));
    MW_TRY(mw_fm_summarise(run, &coding, &training, &outcome));
    MW_TRY(mw_fm_save_coding(run, &coding));
    MW_TRY(mw_fm_save_target(run, &target));
    return mw_fm_save_draws(run, &outcome.draws);
}
