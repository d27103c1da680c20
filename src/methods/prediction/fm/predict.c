#include "methods/prediction/classifier/verdicts.h"
#include "methods/prediction/fm/actions.h"
#include "methods/prediction/fm/assessment.h"
#include "methods/prediction/fm/catalogue.h"
#include "methods/prediction/fm/posterior.h"
#include "methods/prediction/fm/saved.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

typedef struct saved_model {
    mw_fm_coding coding;
    mw_fm_target target;
    mw_fm_draws draws;
} saved_model;

typedef struct predictions {
    size_t count;
    double *means;
    double *lower, *upper; /* NULL without intervals */
} predictions;

static mw_status add_classes(mw_run *run, mw_labels rows, mw_labels classes, predictions made)
{
    mw_verdicts verdicts;
    MW_TRY(mw_new_verdicts(run, 1, made.count, 2, &verdicts));
    for (size_t i = 0; i < made.count; i++) {
        verdicts.predicted[i] = made.means[i] > 0.5;
        verdicts.probabilities[2 * i] = 1 - made.means[i];
        verdicts.probabilities[2 * i + 1] = made.means[i];
    }
    return mw_add_predictions(run, rows, classes, &verdicts);
}

/* Intervals are normal, with the mean and the variance of the posterior predictive distribution. */
static mw_status add_numbers(mw_run *run, const saved_model *model, double level,
                             const double *deviations, predictions *made)
{
    const mw_fm_target *target = &model->target;
    if (model->draws.noise) {
        const double reach = gsl_cdf_ugaussian_Qinv((1 - level) / 2);
        MW_NEW_UNSET(run, made->lower, made->count);
        MW_NEW_UNSET(run, made->upper, made->count);
        for (size_t i = 0; i < made->count; i++) {
            made->lower[i] = mw_fm_clamp(target, made->means[i] - reach * deviations[i]);
            made->upper[i] = mw_fm_clamp(target, made->means[i] + reach * deviations[i]);
        }
    }
    for (size_t i = 0; i < made->count; i++)
        made->means[i] = mw_fm_clamp(target, made->means[i]);
    MW_TRY(mw_add_column(run, "prediction", made->means, 1));
    if (!made->lower)
        return MW_OK;
    MW_TRY(mw_add_column(run, "lower", made->lower, 1));
    return mw_add_column(run, "upper", made->upper, 1);
}

static mw_status report_unseen(mw_run *run, const mw_fm_features *features,
                               const mw_fm_design *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->n_rows; i++)
        count += mw_fm_has_unseen(features, mw_fm_row_at(rows, i));
    MW_TRY(mw_add_count(run, "rows_with_unseen", count));
    return mw_add_finding(
        run,
        "Predicted %zu row%s, of which %zu had a level that the fit never saw and "
        "so drew on its column's prior.",
        rows->n_rows, mw_plural(rows->n_rows), count);
}

static mw_status compare_with_target(mw_run *run, const mw_fm_target *target,
                                     const mw_fm_input *input, predictions made, double level)
{
    mw_column values;
    double *predicted, *actual, n_covered = 0;
    size_t count = 0;
    MW_TRY(mw_fm_read_target(run, input->table, input->target, target, &values));
    MW_NEW_UNSET(run, predicted, made.count);
    MW_NEW_UNSET(run, actual, made.count);
    for (size_t i = 0; i < made.count; i++) {
        const double value = mw_number_at(&values, i);
        if (isnan(value))
            continue;
        n_covered += made.lower && made.lower[i] <= value && value <= made.upper[i];
        predicted[count] = made.means[i];
        actual[count++] = value;
    }
    if (count < made.count)
        MW_TRY(mw_warn(
            run, "The target is empty%s in %zu of the rows, which are predicted but not scored.",
            mw_fm_classifies(target) ? " or of an unknown class" : "", made.count - count));
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_fm_assess(run, target, (mw_predicted){count, predicted, actual}, "",
                        "rows with a known target"));
    if (!made.lower)
        return MW_OK;
    MW_TRY(mw_add_number(run, "coverage", n_covered / (double)count));
    return mw_add_finding(run, "The %g%% intervals cover %.1f%% of them.", 100 * level,
                          100 * n_covered / (double)count);
}

static mw_status predict_rows(mw_run *run, const mw_data *data, const saved_model *model,
                              double level)
{
    const mw_fm_coding *coding = &model->coding;
    mw_fm_input input;
    MW_TRY((coding->origins ? mw_fm_encode_sparse : mw_fm_encode_table)(run, data, coding, &input));
    predictions made = {.count = input.rows.n_rows};
    double *deviations;
    MW_NEW_UNSET(run, made.means, made.count);
    MW_NEW_UNSET(run, deviations, made.count);
    MW_TRY(mw_fm_average_draws(run, &model->draws, &coding->features, &model->target, &input.rows,
                               made.means, deviations));
    if (mw_fm_classifies(&model->target)) {
        MW_TRY(add_classes(run, input.labels, model->target.classes, made));
    } else {
        MW_TRY(mw_begin_labelled_table(run, "predictions", input.labels));
        MW_TRY(add_numbers(run, model, level, deviations, &made));
    }
    MW_TRY(report_unseen(run, &coding->features, &input.rows));
    return input.target ? compare_with_target(run, &model->target, &input, made, level) : MW_OK;
}

static mw_status rank_items(mw_run *run, const mw_data *data, const saved_model *model,
                            size_t n_wanted)
{
    mw_fm_catalogue catalogue;
    MW_TRY(mw_fm_load_catalogue(run, &model->coding, &catalogue));
    if (data->kind != MW_TABLE)
        return mw_fail(run, MW_BAD_USAGE,
                       "--top needs a table that names the users, which %s is not",
                       mw_source_name(data));
    const mw_labels name = {1, &model->coding.groups.text[catalogue.pairing.user]};
    mw_column_list column;
    mw_factor users;
    MW_TRY(mw_find_fitted_columns(run, data, name, &column));
    MW_TRY(mw_column_as_factor(run, data, column.column[0], &users));
    return mw_fm_add_top(run, &model->coding, &model->target, &model->draws, &catalogue,
                         users.levels, n_wanted);
}

static mw_status has_all_columns(mw_run *run, const mw_data *table, mw_labels names, bool *has_all)
{
    *has_all = true;
    for (size_t g = 0; g < names.count && *has_all; g++) {
        const mw_column *column;
        MW_TRY(mw_look_up_column(run, table, names.text[g], &column));
        *has_all = column != NULL;
    }
    return MW_OK;
}

mw_status mw_fm_predict(mw_run *run, const mw_data *data, const void *predict_options)
{
    const mw_fm_predict_options *options = predict_options;
    saved_model model;
    MW_TRY(mw_fm_load_coding(run, &model.coding));
    MW_TRY(mw_fm_load_target(run, &model.target));
    MW_TRY(mw_fm_load_draws(run, &model.coding.features, &model.draws));
    bool has_rows = true; /* for --top, a list of users will do */
    if (options->top.given) {
        MW_TRY(rank_items(run, data, &model, (size_t)options->top.value));
        MW_TRY(has_all_columns(run, data, model.coding.groups, &has_rows));
    }
    return has_rows ? predict_rows(run, data, &model, options->level) : MW_OK;
}
