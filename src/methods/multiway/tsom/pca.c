/* Alternating least squares. Scores have unit variance and a ridge of the error variance, as in
 * probabilistic PCA, so that a member with few answers cannot ruin the comparison. */
#include "methods/multiway/tsom/pca.h"

#include "core/parallel.h"
#include "core/starts.h"

#include <math.h>

enum { MOST_ITERATIONS = 100, CELLS_PER_BLOCK = 1 << 16, LEAST_BLOCK = 256 };

static const double TOLERANCE = 1e-5, LEAST_RIDGE = 1e-4;

/* The normal equations for regressing x on two variables a and b. */
enum { XA, XB, AA, AB, BB, N_SUMS };

typedef struct alternation {
    mw_float_matrix rows;
    size_t n_cells;
    const mw_tsom_pca *pca;
    double ridge;
} alternation;

/* Returns the sum of squares that is explained. */
static double solve(const double sums[N_SUMS], double ridge, float *weights)
{
    const double aa = sums[AA] + ridge, bb = sums[BB] + ridge;
    const double determinant = aa * bb - sums[AB] * sums[AB];
    const double a = (bb * sums[XA] - sums[AB] * sums[XB]) / determinant;
    const double b = (aa * sums[XB] - sums[AB] * sums[XA]) / determinant;
    weights[0] = (float)a;
    weights[1] = (float)b;
    return a * sums[XA] + b * sums[XB];
}

static void add_cell(double x, double weight, const float *pair, double sums[N_SUMS])
{
    const double a = pair[0], b = pair[1];
    sums[XA] += x * a;
    sums[XB] += x * b;
    sums[AA] += weight * a * a;
    sums[AB] += weight * a * b;
    sums[BB] += weight * b * b;
}

/* Solves for the members' scores, and adds them to the normal equations of every cell's loadings.
 */
static mw_status score_members(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const alternation *job = argument;
    for (size_t i = begin; i < end; i++) {
        const float *x = mw_float_row(job->rows, i), *weights = x + job->n_cells;
        float *scores = mw_float_row(job->pca->scores, i);
        double own[N_SUMS] = {0};
        for (size_t c = 0; c < job->n_cells; c++)
            add_cell(x[c], weights[c], mw_float_row(job->pca->loadings, c), own);
        solve(own, job->ridge, scores);
        for (size_t c = 0; c < job->n_cells; c++)
            add_cell(x[c], weights[c], scores, sums + c * N_SUMS);
    }
    return MW_OK;
}

/* Gives the two scores unit variance and no correlation, and keeps the model as it is. */
static void whiten(const mw_tsom_pca *pca)
{
    double sums[N_SUMS] = {0};
    for (size_t i = 0; i < pca->scores.n_rows; i++)
        add_cell(0.0, 1.0 / (double)pca->scores.n_rows, mw_float_row(pca->scores, i), sums);
    const double first = sqrt(sums[AA] + LEAST_RIDGE), shared = sums[AB] / first;
    const double second = sqrt(sums[BB] - shared * shared + LEAST_RIDGE);
    for (size_t i = 0; i < pca->scores.n_rows; i++) {
        float *scores = mw_float_row(pca->scores, i);
        scores[0] = (float)(scores[0] / first);
        scores[1] = (float)((scores[1] - shared * scores[0]) / second);
    }
    for (size_t c = 0; c < pca->loadings.n_rows; c++) {
        float *loadings = mw_float_row(pca->loadings, c);
        loadings[0] = (float)(first * loadings[0] + shared * loadings[1]);
        loadings[1] = (float)(second * loadings[1]);
    }
}

mw_status mw_tsom_fit_pca(mw_run *run, const mw_tsom_cube *x, double total_ss, size_t n_observed,
                          mw_tsom_pca *pca)
{
    alternation job = {mw_tsom_rows(x), mw_tsom_cells_after(x, MW_TSOM_MEMBERS), pca, .ridge = 1.0};
    double *sums;
    MW_NEW(run, sums, job.n_cells * N_SUMS);
    MW_TRY(mw_scratch_floats(run, job.rows.n_rows, 2, &pca->scores));
    MW_TRY(mw_scratch_floats(run, job.n_cells, 2, &pca->loadings));
    mw_random random = mw_random_branch(&run->random, "pca", 0);
    for (size_t i = 0; i < 2 * job.n_cells; i++)
        pca->loadings.values[i] = (float)(mw_random_uniform(&random) - 0.5);

    const size_t block_size = MW_MAX(CELLS_PER_BLOCK / job.n_cells, (size_t)LEAST_BLOCK);
    mw_iteration iteration = {.limit = MOST_ITERATIONS, .tolerance = TOLERANCE};
    while (mw_keep_iterating(run, &iteration)) {
        MW_TRY(mw_parallel_sum(run, job.rows.n_rows, block_size, score_members, &job,
                               job.n_cells * N_SUMS, sums));
        double error_ss = total_ss;
        for (size_t c = 0; c < job.n_cells; c++)
            error_ss -= solve(sums + c * N_SUMS, LEAST_RIDGE, mw_float_row(pca->loadings, c));
        whiten(pca);
        job.ridge = fmax(error_ss / (double)n_observed, LEAST_RIDGE);
        MW_TRY(mw_record_loss(run, &iteration, error_ss));
    }
    return MW_OK;
}

double mw_tsom_pca_squared_error(const mw_tsom_cube *x, const mw_tsom_pca *pca)
{
    const size_t n_cells = pca->loadings.n_rows;
    double sum = 0.0;
    for (size_t i = 0; i < pca->scores.n_rows; i++) {
        const float *values = mw_float_row(mw_tsom_rows(x), i),
                    *scores = mw_float_row(pca->scores, i);
        for (size_t c = 0; c < n_cells; c++) {
            const float *loadings = mw_float_row(pca->loadings, c);
            const double error = values[c] - scores[0] * loadings[0] - scores[1] * loadings[1];
            sum += values[n_cells + c] * error * error;
        }
    }
    return sum;
}
