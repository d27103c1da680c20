#include "methods/prediction/lda/influence.h"

#include "core/parallel.h"

#include <math.h>

typedef struct measuring {
    const mw_lda_space *space;
    mw_matrix products, influence;
    double *mean_scores; /* with no case deleted */
} measuring;

/* Scores are linear, so a class's mean score is the score at its mean, for which `densities` holds
 * the log of prior times density in each class. */
static double mean_score(const double *densities, size_t n_classes, size_t k)
{
    double sum = 0;
    for (size_t l = 0; l < n_classes; l++)
        sum += densities[k] - densities[l];
    return sum / (double)(n_classes - 1);
}

/* By the update of mw_lda_leave_one_out; the mean of class g moves by -e / (n_g - 1). */
static void update_densities(const measuring *job, size_t g, size_t column, size_t k,
                             double *densities)
{
    const mw_lda_space *space = job->space;
    const mw_matrix products = job->products;
    const double n = (double)space->sizes[g], square = mw_row(products, space->n_classes)[column];
    const double stretch = n / (n - 1 - n * square);
    for (size_t l = 0; l < space->n_classes; l++) {
        const double step = l == g ? 1 / (n - 1) : 0;
        const double lean = mw_row(products, k)[column] - mw_row(products, l)[column];
        const double along = lean + step * square;
        const double distance =
            mw_lda_gap(space, products, k, l) + step * (lean + along) + stretch * along * along;
        densities[l] = space->log_priors[l] - ((double)mw_lda_freedom(space) - 1) / 2 * distance;
    }
}

static mw_status measure_case(mw_run *run, const measuring *job, size_t column, double *densities,
                              double *x)
{
    const mw_lda_space *space = job->space;
    const size_t mark = mw_mark(run), g = mw_lda_class_at(space, column);
    const double n = (double)space->sizes[g];
    const double square = mw_row(job->products, space->n_classes)[column];
    const bool is_singular = 1 - n / (n - 1) * square < MW_LDA_SINGULAR;
    const double prior_change = space->has_equal_priors ? 0 : log1p(-1 / n);
    mw_lda_rule rule;
    if (is_singular)
        MW_TRY(mw_lda_refit(run, space, (mw_lda_list){1, &(int32_t){(int32_t)column}}, &rule));
    for (size_t k = 0; k < space->n_classes; k++) {
        if (is_singular) {
            mw_lda_locate(space, mw_lda_means_column(space) + k, x);
            mw_lda_score(&rule, space->log_priors, x, densities);
        } else {
            update_densities(job, g, column, k, densities);
        }
        densities[g] += prior_change;
        mw_row(job->influence, column)[k] =
            -(n - 1) * (mean_score(densities, space->n_classes, k) - job->mean_scores[k]);
    }
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status measure_cases(mw_run *run, void *argument, size_t begin, size_t end)
{
    const measuring *job = argument;
    double *densities, *x;
    MW_NEW(run, densities, job->space->n_classes);
    MW_NEW(run, x, job->space->rows.n_rows);
    for (size_t column = begin; column < end; column++)
        if (job->space->present[column] != 0)
            MW_TRY(measure_case(run, job, column, densities, x));
    return MW_OK;
}

mw_status mw_lda_influence(mw_run *run, const mw_lda_analysis *analysis, mw_matrix *influence)
{
    const mw_lda_space *space = &analysis->space;
    const size_t n_classes = space->n_classes;
    measuring job = {space, analysis->products};
    double *densities;
    MW_NEW(run, densities, n_classes);
    MW_NEW(run, job.mean_scores, n_classes);
    for (size_t k = 0; k < n_classes; k++) {
        for (size_t l = 0; l < n_classes; l++)
            densities[l] = space->log_priors[l] - (double)mw_lda_freedom(space) / 2 *
                                                      mw_lda_gap(space, job.products, k, l);
        job.mean_scores[k] = mean_score(densities, n_classes, k);
    }
    MW_TRY(mw_scratch_matrix(run, mw_lda_means_column(space), n_classes, &job.influence));
    *influence = job.influence;
    return mw_parallel_for(run, influence->n_rows, 1024, measure_cases, &job);
}

double mw_lda_harm(mw_matrix influence, size_t column)
{
    double lowest = INFINITY;
    for (size_t k = 0; k < influence.n_columns; k++)
        lowest = fmin(lowest, mw_row(influence, column)[k]);
    return lowest;
}
