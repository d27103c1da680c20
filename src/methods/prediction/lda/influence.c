#include "methods/prediction/lda/influence.h"

#include "core/parallel.h"

#include <math.h>

typedef struct measuring {
    const mw_lda_space *space;
    mw_matrix products, influence;
    double *mean_scores; /* with no case deleted */
    double *gap_sums;    /* of each class with all */
    double log_prior_sum;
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

/* By the update of mw_lda_leave_one_out. With p the case's products with the means, the squared
 * distance of classes k and l grows by stretch (p_k - p_l)^2, whose sum over l needs only the mean
 * and spread of p. It grows further for l = g, whose mean moves by -e / (n_g - 1). */
static void update_scores(const measuring *job, size_t g, size_t column, double *scores)
{
    const mw_lda_space *space = job->space;
    const mw_matrix products = job->products;
    const double n = (double)space->sizes[g], square = mw_row(products, space->n_classes)[column];
    const double n_classes = (double)space->n_classes, step = 1 / (n - 1);
    const double stretch = n / (n - 1 - n * square);
    const double half_freedom = ((double)mw_lda_freedom(space) - 1) / 2;
    double mean = 0, spread = 0;
    for (size_t k = 0; k < space->n_classes; k++)
        mean += scores[k] = mw_row(products, k)[column];
    mean /= n_classes;
    for (size_t k = 0; k < space->n_classes; k++)
        spread += (scores[k] - mean) * (scores[k] - mean);
    const double own = scores[g];
    for (size_t k = 0; k < space->n_classes; k++) {
        const double offset = scores[k] - mean, lean = scores[k] - own;
        const double further = step * (2 * lean + step * square) * (1 + stretch * square);
        const double distances = job->gap_sums[k] +
                                 stretch * (n_classes * offset * offset + spread) +
                                 (k == g ? 1 - n_classes : 1) * further;
        scores[k] =
            (n_classes * space->log_priors[k] - job->log_prior_sum + half_freedom * distances) /
            (n_classes - 1);
    }
}

/* For a case that is some direction's only source. */
static mw_status refit_scores(mw_run *run, const mw_lda_space *space, size_t column, double *scores)
{
    const size_t mark = mw_mark(run);
    double *densities, *x;
    mw_lda_rule rule;
    MW_NEW(run, densities, space->n_classes);
    MW_NEW(run, x, space->rows.n_rows);
    MW_TRY(mw_lda_refit(run, space, (mw_lda_list){1, &(int32_t){(int32_t)column}}, &rule));
    for (size_t k = 0; k < space->n_classes; k++) {
        mw_lda_locate(space, mw_lda_means_column(space) + k, x);
        mw_lda_score(&rule, space->log_priors, x, densities);
        scores[k] = mean_score(densities, space->n_classes, k);
    }
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status measure_case(mw_run *run, const measuring *job, size_t column)
{
    const mw_lda_space *space = job->space;
    const size_t g = mw_lda_class_at(space, column);
    const double n = (double)space->sizes[g];
    const double square = mw_row(job->products, space->n_classes)[column];
    const double prior_change = space->has_equal_priors ? 0 : log1p(-1 / n);
    const double others_change = -prior_change / (double)(space->n_classes - 1);
    double *scores = mw_row(job->influence, column);
    if (1 - n / (n - 1) * square < MW_LDA_SINGULAR)
        MW_TRY(refit_scores(run, space, column, scores));
    else
        update_scores(job, g, column, scores);
    for (size_t k = 0; k < space->n_classes; k++)
        scores[k] =
            -(n - 1) * (scores[k] + (k == g ? prior_change : others_change) - job->mean_scores[k]);
    return MW_OK;
}

static mw_status measure_cases(mw_run *run, void *argument, size_t begin, size_t end)
{
    const measuring *job = argument;
    for (size_t column = begin; column < end; column++)
        if (job->space->present[column] != 0)
            MW_TRY(measure_case(run, job, column));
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
    MW_NEW(run, job.gap_sums, n_classes);
    for (size_t k = 0; k < n_classes; k++) {
        for (size_t l = 0; l < n_classes; l++) {
            const double gap = mw_lda_gap(space, job.products, k, l);
            densities[l] = space->log_priors[l] - (double)mw_lda_freedom(space) / 2 * gap;
            job.gap_sums[k] += gap;
        }
        job.log_prior_sum += space->log_priors[k];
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
