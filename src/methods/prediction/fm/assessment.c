#include "methods/prediction/fm/assessment.h"

#include "core/result.h"

#include <math.h>

enum { MOST_BINS = 20, CASES_PER_BIN = 50, FEWEST_BINS = 2 };

static mw_status add_statistic(mw_run *run, const char *prefix, const char *name, double value)
{
    const char *full_name;
    MW_TRY(mw_format(run, &full_name, "%s%s", prefix, name));
    return mw_add_number(run, full_name, value);
}

static mw_status assess_numbers(mw_run *run, const mw_fm_target *target, mw_predicted cases,
                                const char *prefix, const char *rows)
{
    double squares = 0;
    for (size_t i = 0; i < cases.count; i++)
        squares += (cases.actual[i] - target->centre) * (cases.actual[i] - target->centre);
    const double rmse = mw_root_mean_square_error(cases);
    MW_TRY(add_statistic(run, prefix, "rmse", rmse));
    MW_TRY(add_statistic(run, prefix, "mae", mw_mean_absolute_error(cases)));
    return mw_add_finding(run, "On %zu %s the RMSE is %.4g, against %.4g for the training mean.",
                          cases.count, rows, rmse, sqrt(squares / (double)cases.count));
}

static mw_status assess_classes(mw_run *run, mw_predicted cases, const char *prefix,
                                const char *rows)
{
    double area, n_right = 0;
    for (size_t i = 0; i < cases.count; i++)
        n_right += (cases.predicted[i] > 0.5) == (cases.actual[i] > 0);
    const double accuracy = n_right / (double)cases.count;
    MW_TRY(mw_area_under_roc(run, cases, &area));
    MW_TRY(add_statistic(run, prefix, "accuracy", accuracy));
    MW_TRY(add_statistic(run, prefix, "log_loss", mw_log_loss(cases)));
    if (isnan(area))
        return mw_add_finding(run,
                              "Of %zu %s, %.1f%% are classed rightly. They are all of one class, "
                              "so there is no AUC.",
                              cases.count, rows, 100 * accuracy);
    MW_TRY(add_statistic(run, prefix, "auc", area));
    return mw_add_finding(run, "On %zu %s the AUC is %.3f, and %.1f%% are classed rightly.",
                          cases.count, rows, area, 100 * accuracy);
}

static mw_status add_calibration(mw_run *run, const mw_fm_target *target, mw_predicted cases,
                                 const char *rows)
{
    const size_t n_bins =
        MW_MIN(cases.count, MW_MIN(MOST_BINS, FEWEST_BINS + cases.count / CASES_PER_BIN));
    double predicted[MOST_BINS], observed[MOST_BINS];
    MW_TRY(mw_calibration_bins(run, cases, n_bins, predicted, observed));
    MW_TRY(mw_begin_table(run, "calibration", n_bins));
    MW_TRY(mw_add_column(run, "predicted", predicted, 1));
    MW_TRY(mw_add_column(run, "observed", observed, 1));
    const char *caption;
    MW_TRY(mw_format(run, &caption,
                     "The %s, in groups of equal size by their prediction. Points on the diagonal "
                     "mean that predictions can be taken at face value.",
                     rows));
    const bool classifies = mw_fm_classifies(target);
    return mw_add_view(
        run, &(mw_view){
                 .kind = "lines",
                 .title = "Calibration",
                 .caption = caption,
                 .tables = MW_LABELS_OF("calibration"),
                 .settings = MW_SETTINGS(
                     {"x", .text = "predicted"}, {"y", .text = "observed"},
                     {"points", .text = "true"}, {"slope", .text = "1"},
                     {"x-title", .text = classifies ? "Predicted probability" : "Mean prediction"},
                     {"y-title", .text = classifies ? "Observed share" : "Observed mean"})});
}

mw_status mw_fm_assess(mw_run *run, const mw_fm_target *target, mw_predicted cases,
                       const char *prefix, const char *rows)
{
    MW_TRY(mw_fm_classifies(target) ? assess_classes(run, cases, prefix, rows)
                                    : assess_numbers(run, target, cases, prefix, rows));
    return add_calibration(run, target, cases, rows);
}
