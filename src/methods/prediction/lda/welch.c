/* Welch's tests of equal means, which do not assume equal variances. */
#include "core/result.h"
#include "methods/prediction/lda/report.h"
#include "numeric/regression.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { STATISTIC, FREEDOM, P_VALUE, N_FIGURES };

/* The variance of a class's mean; 0 if it is only rounding, on this scale from -1 to 1. */
static double squared_error(const mw_lda_sample *sample, size_t v, size_t k)
{
    const double n = (double)sample->space.sizes[k];
    const double variance = mw_row(sample->squares, v)[k] / (n - 1);
    return variance > 1e-24 ? variance / n : 0;
}

static void test_two(const mw_lda_sample *sample, size_t v, double figures[N_FIGURES])
{
    const mw_lda_space *space = &sample->space;
    const double *means = mw_row(sample->means, v);
    const double a = squared_error(sample, v, 0), b = squared_error(sample, v, 1);
    figures[STATISTIC] = a + b > 0 ? (means[0] - means[1]) / sqrt(a + b) : NAN;
    figures[FREEDOM] =
        (a + b) * (a + b) /
        (a * a / (double)(space->sizes[0] - 1) + b * b / (double)(space->sizes[1] - 1));
    figures[P_VALUE] = mw_t_test(figures[STATISTIC], figures[FREEDOM]);
}

/* Welch (1951). It is undefined if a class has no variance. */
static void test_many(const mw_lda_sample *sample, size_t v, double figures[N_FIGURES])
{
    const mw_lda_space *space = &sample->space;
    const double *means = mw_row(sample->means, v), n_classes = (double)space->n_classes;
    double total = 0, centre = 0, between = 0, imbalance = 0;
    for (size_t k = 0; k < space->n_classes; k++) {
        const double weight = 1 / squared_error(sample, v, k);
        total += weight;
        centre += weight * means[k];
    }
    for (size_t k = 0; k < space->n_classes; k++) {
        const double weight = 1 / squared_error(sample, v, k);
        between += weight * pow(means[k] - centre / total, 2) / (n_classes - 1);
        imbalance += pow(1 - weight / total, 2) / (double)(space->sizes[k] - 1);
    }
    imbalance /= n_classes * n_classes - 1;
    figures[STATISTIC] = between / (1 + 2 * (n_classes - 2) * imbalance);
    figures[FREEDOM] = 1 / (3 * imbalance);
    figures[P_VALUE] = isfinite(total)
                           ? gsl_cdf_fdist_Q(figures[STATISTIC], n_classes - 1, figures[FREEDOM])
                           : NAN;
}

static mw_status add_tests(mw_run *run, mw_labels classes, const mw_lda_sample *sample,
                           const char *suffix)
{
    const size_t n_variables = sample->variables.count;
    const char *const names[] = {classes.count == 2 ? "t" : "f", "df", "p_value"}, *name;
    double *means, (*figures)[N_FIGURES];
    MW_NEW(run, means, n_variables);
    MW_NEW(run, figures, n_variables);
    for (size_t k = 0; k < classes.count; k++) {
        for (size_t v = 0; v < n_variables; v++)
            means[v] = sample->centres[v] + sample->scales[v] * mw_row(sample->means, v)[k];
        MW_TRY(mw_format(run, &name, "mean_%s%s", classes.text[k], suffix));
        MW_TRY(mw_add_column(run, name, means, 1));
    }
    for (size_t v = 0; v < n_variables; v++)
        (classes.count == 2 ? test_two : test_many)(sample, v, figures[v]);
    for (size_t f = 0; f < N_FIGURES; f++) {
        MW_TRY(mw_format(run, &name, "%s%s", names[f], suffix));
        MW_TRY(mw_add_column_with_gaps(run, name, *figures + f, N_FIGURES));
    }
    return MW_OK;
}

mw_status mw_lda_add_welch_tests(mw_run *run, const mw_lda_data *data, const mw_lda_sample *whole,
                                 const mw_lda_sample *kept)
{
    mw_labels names;
    MW_TRY(mw_lda_name_items(run, data->cases.names, whole->variables, &names));
    MW_TRY(mw_begin_labelled_table(run, "welch", names));
    MW_TRY(add_tests(run, data->classes.labels, whole, ""));
    if (kept->space.n_cases < whole->space.n_cases)
        MW_TRY(add_tests(run, data->classes.labels, kept, "_after_deletion"));
    return mw_add_view(
        run, &(mw_view){.kind = "table",
                        .title = "Welch tests",
                        .caption = "Whether each variable's mean differs between the classes. The "
                                   "p-values allow neither for the number of tests nor for any "
                                   "search, and are empty where classes have no variance.",
                        .tables = MW_LABELS_OF("welch"),
                        .settings = MW_SETTINGS({"columns", .text = "label,mean_*,p_value*"})});
}
