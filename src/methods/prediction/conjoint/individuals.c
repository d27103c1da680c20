/* What is reported of each respondent: part-worths, importances and fit. */
#include "methods/prediction/conjoint/solution.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A row for each level, and a column for each respondent. */
static mw_status find_partworths(mw_run *run, const mw_conjoint_coding *coding,
                                 mw_matrix coefficients, mw_matrix *partworths, mw_labels *names)
{
    mw_matrix levels;
    MW_TRY(mw_code_levels(run, coding, &levels, names));
    MW_TRY(mw_scratch_matrix(run, levels.n_rows, coefficients.n_rows, partworths));
    mw_multiply(MW_A_BT, levels, coefficients, *partworths);
    return MW_OK;
}

/* The rating where the linear attributes are 0, averaged over the levels of the others. */
static double intercept_of(const mw_conjoint_coding *coding, const double *coefficients)
{
    double sum = coefficients[0];
    for (size_t a = 0; a < coding->names.count; a++) {
        const mw_attribute *attribute = &coding->attributes[a];
        if (mw_is_linear(attribute))
            sum -= coefficients[attribute->first_term] * attribute->standard.centre /
                   attribute->standard.scale;
    }
    return coding->rating.centre + coding->rating.scale * sum;
}

mw_status mw_add_individual_tables(mw_run *run, const mw_conjoint_coding *coding,
                                   mw_labels respondents, const mw_individuals *individuals,
                                   mw_classes *classes)
{
    const mw_matrix coefficients = individuals->coefficients;
    mw_matrix partworths;
    mw_labels names;
    double *column;
    MW_TRY(find_partworths(run, coding, coefficients, &partworths, &names));
    MW_NEW(run, column, respondents.count);
    for (size_t i = 0; i < respondents.count; i++)
        column[i] = intercept_of(coding, mw_row(coefficients, i));
    MW_TRY(mw_begin_labelled_table(run, "partworths", respondents));
    MW_TRY(mw_add_column(run, "intercept", column, 1));
    for (size_t a = 0, first = 0; a < coding->names.count; a++) {
        const mw_attribute *attribute = &coding->attributes[a];
        if (mw_is_linear(attribute)) {
            for (size_t i = 0; i < respondents.count; i++)
                column[i] = mw_row(coefficients, i)[attribute->first_term] * coding->rating.scale /
                            attribute->standard.scale;
            MW_TRY(mw_add_column(run, coding->names.text[a], column, 1));
        } else {
            for (size_t level = first; level < first + attribute->levels.count; level++)
                MW_TRY(mw_add_column(run, names.text[level], mw_row(partworths, level), 1));
        }
        first += attribute->levels.count;
    }
    MW_TRY(mw_summarise_classes(run, individuals->memberships, classes));
    return mw_add_class_tables(run, &(mw_mode){.labels = respondents}, classes);
}

/* Each attribute's share of the sum of a respondent's ranges of part-worths: a row for each. */
static mw_status find_importances(mw_run *run, const mw_conjoint_solution *solution,
                                  mw_matrix *importances)
{
    const mw_conjoint_coding *coding = &solution->coding;
    const size_t n = solution->study.respondents.count, n_attributes = coding->names.count;
    mw_matrix partworths;
    MW_TRY(find_partworths(run, coding, solution->individuals.coefficients, &partworths,
                           &(mw_labels){0}));
    MW_TRY(mw_scratch_matrix(run, n_attributes, n, importances));
    for (size_t i = 0; i < n; i++) {
        double total = 0;
        for (size_t a = 0, first = 0; a < n_attributes; a++) {
            double least, most;
            gsl_stats_minmax(&least, &most, mw_row(partworths, first) + i, n,
                             coding->attributes[a].levels.count);
            total += mw_row(*importances, a)[i] = most - least;
            first += coding->attributes[a].levels.count;
        }
        for (size_t a = 0; a < n_attributes; a++)
            mw_row(*importances, a)[i] /= total;
    }
    return MW_OK;
}

static mw_status name_most_important(mw_run *run, mw_labels attributes, const double *means)
{
    size_t order[4];
    const char *texts[MW_COUNT(order)], *list;
    const size_t count = MW_MIN(attributes.count, MW_COUNT(order));
    gsl_sort_largest_index(order, count, means, 1, attributes.count);
    for (size_t k = 0; k < count; k++)
        MW_TRY(mw_format(run, &texts[k], "%.100s (%.0f%%)", attributes.text[order[k]],
                         100 * means[order[k]]));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, texts}, count, &list));
    return mw_add_finding(run, "What matters most to the average respondent is %s.", list);
}

static mw_status report_importances(mw_run *run, const mw_conjoint_solution *solution,
                                    mw_matrix importances)
{
    const mw_classes *classes = &solution->classes;
    const size_t n = importances.n_columns;
    double *column;
    MW_NEW(run, column, importances.n_rows);
    for (size_t a = 0; a < importances.n_rows; a++)
        column[a] = gsl_stats_mean(mw_row(importances, a), 1, n);
    MW_TRY(name_most_important(run, solution->coding.names, column));
    MW_TRY(mw_begin_labelled_table(run, "importances", solution->coding.names));
    MW_TRY(mw_add_column(run, "importance", column, 1));
    for (size_t t = 0; t < classes->names.count; t++) {
        for (size_t a = 0; a < importances.n_rows; a++)
            column[a] = mw_dot(mw_row(importances, a), mw_row(classes->memberships, t), n) /
                        (classes->share[t] * (double)n);
        MW_TRY(mw_add_column_with_gaps(run, classes->names.text[t], column, 1));
    }
    return MW_OK;
}

/* Of the fitted ratings, in standardised units. */
typedef struct sums {
    double count, residual_ss, total_ss;
} sums;

static sums sum_squares(const mw_conjoint_solution *solution, size_t begin, size_t end)
{
    sums s = {0};
    double mean = 0;
    for (size_t k = begin; k < end; k++) {
        if (solution->holdout.count > 0 && solution->holdout.of_rating[k] == 0)
            continue;
        const double rating = solution->study.ratings[k], offset = rating - mean;
        mean += offset / ++s.count;
        s.total_ss += offset * (rating - mean);
        s.residual_ss += (rating - solution->predicted[k]) * (rating - solution->predicted[k]);
    }
    return s;
}

static double fit_of(sums s)
{
    return s.total_ss > 0 ? fmax(1 - s.residual_ss / s.total_ss, 0) : NAN;
}

static mw_status add_fit_columns(mw_run *run, const mw_conjoint_solution *solution)
{
    const mw_conjoint_study *study = &solution->study;
    mw_matrix rows;
    MW_TRY(mw_scratch_matrix(run, 3, study->respondents.count, &rows));
    double *counts = mw_row(rows, 0), *fits = mw_row(rows, 1), *errors = mw_row(rows, 2);
    for (size_t i = 0; i < study->respondents.count; i++) {
        const sums s = sum_squares(solution, study->start[i], study->start[i + 1]);
        counts[i] = s.count;
        fits[i] = fit_of(s);
        errors[i] =
            s.count > 0 ? solution->coding.rating.scale * sqrt(s.residual_ss / s.count) : NAN;
    }
    MW_TRY(mw_add_column(run, "ratings", counts, 1));
    MW_TRY(mw_add_column_with_gaps(run, "fit", fits, 1));
    return mw_add_column_with_gaps(run, "rmse", errors, 1);
}

mw_status mw_report_respondents(mw_run *run, const mw_conjoint_solution *solution)
{
    const mw_conjoint_study *study = &solution->study;
    const sums all = sum_squares(solution, 0, study->n_ratings);
    const double fit = fmax(fit_of(all), 0);
    MW_TRY(mw_add_count(run, "respondents", study->respondents.count));
    MW_TRY(mw_add_count(run, "ratings", (size_t)all.count));
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_number(run, "rmse",
                         solution->coding.rating.scale * sqrt(all.residual_ss / all.count)));
    MW_TRY(mw_add_finding(run,
                          "The part-worths of %zu respondent%s explain %.0f%% of the variance of "
                          "their %.0f ratings.",
                          study->respondents.count, mw_plural(study->respondents.count), 100 * fit,
                          all.count));

    mw_matrix importances;
    MW_TRY(find_importances(run, solution, &importances));
    MW_TRY(report_importances(run, solution, importances));
    MW_TRY(mw_begin_labelled_table(run, "respondents", study->respondents));
    MW_TRY(mw_add_integer_column(run, "cluster", solution->classes.cluster, 1));
    MW_TRY(add_fit_columns(run, solution));
    for (size_t a = 0; a < importances.n_rows; a++) {
        const char *name;
        MW_TRY(mw_format(run, &name, "importance_%s", solution->coding.names.text[a]));
        MW_TRY(mw_add_column(run, name, mw_row(importances, a), 1));
    }
    return MW_OK;
}
