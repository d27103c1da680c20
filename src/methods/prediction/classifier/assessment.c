#include "methods/prediction/classifier/assessment.h"

#include "core/result.h"
#include "methods/prediction/classifier/roc.h"
#include "numeric/vectors.h"

#include <math.h>

enum { PRECISION, RECALL, F_MEASURE, CASES, N_MEASURES };

/* Counts are means over the repeats. */
typedef struct tally {
    size_t n_classes;
    double *confusion; /* actual x predicted */
    double (*measures)[N_MEASURES];
    double n_cases, n_in_largest;
} tally;

static double accuracy_of_repeats(const mw_classes *classes, const mw_verdicts *verdicts,
                                  size_t begin, size_t end)
{
    size_t n_right = 0, n_judged = 0;
    for (size_t repeat = begin; repeat < end; repeat++)
        for (size_t i = 0; i < classes->n_known; i++) {
            const size_t row = (size_t)classes->known[i];
            const int32_t predicted = verdicts->predicted[repeat * verdicts->n_rows + row];
            n_judged += predicted != MW_MISSING_CODE;
            n_right += predicted == classes->of_row[row];
        }
    return (double)n_right / (double)n_judged;
}

double mw_accuracy(const mw_classes *classes, const mw_verdicts *verdicts)
{
    return accuracy_of_repeats(classes, verdicts, 0, verdicts->n_repeats);
}

/* Precision is undefined for a class that is never called, and recall for one without cases. */
static void measure_class(tally *counts, size_t k)
{
    const size_t n = counts->n_classes;
    const double n_right = counts->confusion[k * n + k];
    double n_cases = 0, n_calls = 0;
    for (size_t other = 0; other < n; other++) {
        n_cases += counts->confusion[k * n + other];
        n_calls += counts->confusion[other * n + k];
    }
    counts->measures[k][PRECISION] = n_calls > 0 ? n_right / n_calls : NAN;
    counts->measures[k][RECALL] = n_cases > 0 ? n_right / n_cases : NAN;
    counts->measures[k][F_MEASURE] = n_cases > 0 ? 2 * n_right / (n_cases + n_calls) : NAN;
    counts->measures[k][CASES] = round(n_cases);
    counts->n_cases += round(n_cases);
    counts->n_in_largest = fmax(counts->n_in_largest, round(n_cases));
}

static mw_status count_verdicts(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                                tally *counts)
{
    const size_t n = classes->labels.count;
    *counts = (tally){.n_classes = n};
    MW_NEW(run, counts->confusion, n * n);
    MW_NEW(run, counts->measures, n);
    for (size_t repeat = 0; repeat < verdicts->n_repeats; repeat++)
        for (size_t row = 0; row < verdicts->n_rows; row++) {
            const int32_t actual = classes->of_row[row];
            const int32_t predicted = verdicts->predicted[repeat * verdicts->n_rows + row];
            if (actual != MW_MISSING_CODE && predicted != MW_MISSING_CODE)
                counts->confusion[(size_t)actual * n + (size_t)predicted]++;
        }
    for (size_t cell = 0; cell < n * n; cell++)
        counts->confusion[cell] /= (double)verdicts->n_repeats;
    for (size_t k = 0; k < n; k++)
        measure_class(counts, k);
    return MW_OK;
}

mw_status mw_measure_retrieval(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                               mw_retrieval *retrieval)
{
    tally counts;
    MW_TRY(count_verdicts(run, classes, verdicts, &counts));
    const size_t first = counts.n_classes == 2, n = counts.n_classes - first;
    const double *measures = counts.measures[first];
    *retrieval = (mw_retrieval){mw_observed_mean(measures + PRECISION, n, N_MEASURES),
                                mw_observed_mean(measures + RECALL, n, N_MEASURES),
                                mw_observed_mean(measures + F_MEASURE, n, N_MEASURES)};
    return MW_OK;
}

static mw_status add_if_defined(mw_run *run, const char *prefix, const char *name, double value)
{
    MW_TRY(mw_format(run, &name, "%s%s", prefix, name));
    return isnan(value) ? MW_OK : mw_add_number(run, name, value);
}

static mw_status add_confusion(mw_run *run, mw_labels labels, const tally *counts,
                               const char *setting)
{
    MW_TRY(mw_begin_labelled_table(run, "confusion", labels));
    for (size_t k = 0; k < labels.count; k++)
        MW_TRY(mw_add_column(run, labels.text[k], counts->confusion + k, (ptrdiff_t)labels.count));
    const char *caption;
    MW_TRY(mw_format(run, &caption, "%s. The cases on the diagonal are classed rightly.", setting));
    return mw_add_view(run,
                       &(mw_view){.kind = "heatmap",
                                  .title = "Confusion table",
                                  .caption = caption,
                                  .tables = MW_LABELS_OF("confusion"),
                                  .settings = MW_SETTINGS({"x-title", .text = "Predicted class"},
                                                          {"y-title", .text = "Actual class"},
                                                          {"color-title", .text = "Cases"})});
}

static mw_status add_class_accuracy(mw_run *run, mw_labels labels, const tally *counts,
                                    const double *areas)
{
    const double *measures = *counts->measures;
    MW_TRY(mw_begin_labelled_table(run, "class-accuracy", labels));
    MW_TRY(mw_add_column(run, "cases", measures + CASES, N_MEASURES));
    MW_TRY(mw_add_column_with_gaps(run, "precision", measures + PRECISION, N_MEASURES));
    MW_TRY(mw_add_column_with_gaps(run, "recall", measures + RECALL, N_MEASURES));
    MW_TRY(mw_add_column_with_gaps(run, "f", measures + F_MEASURE, N_MEASURES));
    return mw_add_column_with_gaps(run, "auc", areas, 1);
}

mw_status mw_assess_classes(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                            const char *prefix, const char *setting)
{
    const size_t n = classes->labels.count;
    tally counts;
    double *areas;
    MW_TRY(count_verdicts(run, classes, verdicts, &counts));
    MW_TRY(add_confusion(run, classes->labels, &counts, setting));
    MW_TRY(mw_add_roc(run, classes, verdicts, setting, &areas));
    MW_TRY(add_class_accuracy(run, classes->labels, &counts, areas));

    const double accuracy = mw_accuracy(classes, verdicts), area = mw_observed_mean(areas, n, 1);
    const double *measures = *counts.measures;
    MW_TRY(add_if_defined(run, prefix, "accuracy", accuracy));
    MW_TRY(add_if_defined(run, prefix, "balanced_accuracy",
                          mw_observed_mean(measures + RECALL, n, N_MEASURES)));
    MW_TRY(add_if_defined(run, prefix, "macro_f",
                          mw_observed_mean(measures + F_MEASURE, n, N_MEASURES)));
    MW_TRY(add_if_defined(run, prefix, "auc", area));
    const char *about_area = "";
    if (!isnan(area))
        MW_TRY(mw_format(run, &about_area, " The %sAUC is %.3f.", n > 2 ? "mean " : "", area));
    return mw_add_finding(run,
                          "%s, %.1f%% of %.0f case%s are classed rightly; always naming the "
                          "largest class would give %.1f%%.%s",
                          setting, 100 * accuracy, counts.n_cases,
                          mw_plural((size_t)counts.n_cases),
                          100 * counts.n_in_largest / counts.n_cases, about_area);
}

static double spread_over_repeats(const mw_classes *classes, const mw_verdicts *verdicts)
{
    const double mean = mw_accuracy(classes, verdicts);
    double squares = 0;
    for (size_t repeat = 0; repeat < verdicts->n_repeats; repeat++)
        squares += pow(accuracy_of_repeats(classes, verdicts, repeat, repeat + 1) - mean, 2);
    return sqrt(squares / (double)(verdicts->n_repeats - 1));
}

mw_status mw_assess_folds(mw_run *run, const mw_classes *classes, const mw_folds *folds,
                          const mw_verdicts *verdicts)
{
    const char *name, *setting;
    MW_TRY(mw_name_folds(run, folds, &name));
    MW_TRY(mw_format(run, &setting, "In %s", name));
    MW_TRY(mw_assess_classes(run, classes, verdicts, "cv_", setting));
    MW_TRY(mw_add_count(run, "cv_folds", folds->n_folds));
    if (folds->n_repeats > 1)
        MW_TRY(mw_add_number(run, "cv_accuracy_sd", spread_over_repeats(classes, verdicts)));
    return mw_add_procedure(run,
                            "Accuracy was estimated by %s, with every step of selection repeated "
                            "on each fold's training cases alone.",
                            name);
}

static mw_status report_calls(mw_run *run, mw_labels labels, const mw_verdicts *verdicts)
{
    size_t *n_calls, count = 0;
    const char **phrases, *list;
    MW_NEW(run, n_calls, labels.count);
    MW_NEW(run, phrases, labels.count);
    for (size_t i = 0; i < verdicts->n_rows; i++)
        if (verdicts->predicted[i] != MW_MISSING_CODE)
            n_calls[verdicts->predicted[i]]++;
    for (size_t k = 0; k < labels.count; k++)
        if (n_calls[k] > 0)
            MW_TRY(mw_format(run, &phrases[count++], "%zu as %s", n_calls[k], labels.text[k]));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, phrases}, 10, &list));
    return mw_add_finding(run, "Classed %zu row%s: %s.", verdicts->n_rows,
                          mw_plural(verdicts->n_rows), list);
}

mw_status mw_assess_predictions(mw_run *run, const mw_data *data, const mw_column *target,
                                mw_labels labels, const mw_verdicts *verdicts)
{
    MW_TRY(report_calls(run, labels, verdicts));
    if (!target)
        return MW_OK;
    mw_classes classes;
    MW_TRY(mw_match_classes(run, data, target, labels, &classes));
    if (classes.n_known < classes.n_rows)
        MW_TRY(mw_warn(run,
                       "The target is empty or of an unknown class in %zu of the rows, which are "
                       "predicted but not scored.",
                       classes.n_rows - classes.n_known));
    return classes.n_known > 0 ? mw_assess_classes(run, &classes, verdicts, "", "In the new data")
                               : MW_OK;
}
