#include "methods/prediction/choquet/grades.h"

#include "numeric/linalg.h"

#include <math.h>
#include <string.h>

/* Rows of one class are pooled within narrow bands of utility, so that a step's cost is fixed. */
enum { N_BANDS = 256, MOST_STEPS = 100, MOST_HALVINGS = 30 };
static const double PRIOR_ROWS = 0.05;    /* in each class, so that none is impossible */
static const double SLOPE_PENALTY = 1e-4; /* keeps it finite when the classes lie apart */
static const double CONVERGED = 1e-6;     /* the gain in log likelihood that is still to be had */
static const double MOST_CORRELATION = 0.95; /* that the first guess believes */

typedef struct pool {
    double n_rows, utility;
    size_t rank;
} pool;

typedef struct likelihood {
    const pool *pools;
    size_t n_pools, n_classes;
    const mw_run *run;
    double *chances; /* for each pool: of lying below its class, and of not lying above */
    double *gradient;
    mw_matrix information; /* its lower triangle */
} likelihood;

/* The log odds of reaching `rank`. */
static double log_odds_of(size_t n_classes, const double *parameters, size_t rank, double utility)
{
    if (rank == 0 || rank == n_classes)
        return rank == 0 ? INFINITY : -INFINITY;
    return parameters[n_classes - 1] * utility - parameters[rank - 1];
}

static void find_chances(const likelihood *problem, const double *parameters)
{
    for (size_t i = 0; i < 2 * problem->n_pools; i++) {
        const pool *p = &problem->pools[i / 2];
        problem->chances[i] =
            log_odds_of(problem->n_classes, parameters, p->rank + i % 2, p->utility);
    }
    MW_DISPATCH(problem->run, mw_chances_against)(problem->chances, 2 * problem->n_pools);
}

/* Also sets the derivatives. It is not finite if the thresholds are out of order. */
static double log_likelihood(const likelihood *problem, const double *parameters)
{
    const size_t n = problem->n_classes, slope = n - 1;
    double *gradient = problem->gradient, *by_slope = mw_row(problem->information, slope);
    memset(gradient, 0, n * sizeof *gradient);
    memset(problem->information.values, 0, n * n * sizeof *gradient);
    double sum = -SLOPE_PENALTY * parameters[slope] * parameters[slope] / 2;
    gradient[slope] = -SLOPE_PENALTY * parameters[slope];
    by_slope[slope] = SLOPE_PENALTY;
    find_chances(problem, parameters);
    const double *chances = problem->chances;
    for (const pool *p = problem->pools; p < problem->pools + problem->n_pools; p++, chances += 2) {
        const double low = chances[0], high = chances[1];
        const double low_density = low * (1 - low), high_density = high * (1 - high);
        const double down = low_density / (high - low), up = high_density / (high - low);
        sum += p->n_rows * log(high - low);
        gradient[slope] += p->n_rows * p->utility * (down - up);
        by_slope[slope] += p->n_rows * p->utility * p->utility * (low_density + high_density);
        if (p->rank > 0) {
            const size_t t = p->rank - 1;
            gradient[t] -= p->n_rows * down;
            mw_row(problem->information, t)[t] += p->n_rows * (low_density + up * down);
            by_slope[t] -= p->n_rows * p->utility * low_density;
        }
        if (p->rank < slope) {
            const size_t t = p->rank;
            gradient[t] += p->n_rows * up;
            mw_row(problem->information, t)[t] += p->n_rows * (high_density + up * down);
            by_slope[t] -= p->n_rows * p->utility * high_density;
            if (t > 0)
                mw_row(problem->information, t)[t - 1] -= p->n_rows * up * down;
        }
    }
    return sum;
}

/* As if rank and utility were jointly normal, which halves the number of steps. */
static void guess_parameters(const likelihood *problem, double most_correlation, double *parameters)
{
    static const double LOGISTIC_SD = 1.7;
    const pool *pools = problem->pools, *end = pools + problem->n_pools;
    double n = 0, u = 0, k = 0, uu = 0, kk = 0, uk = 0, below = 0;
    for (const pool *p = pools; p < end; p++) {
        n += p->n_rows;
        u += p->n_rows * p->utility;
        k += p->n_rows * (double)p->rank;
    }
    for (const pool *p = pools; p < end; p++) {
        const double du = p->utility - u / n, dk = (double)p->rank - k / n;
        uu += p->n_rows * du * du;
        kk += p->n_rows * dk * dk;
        uk += p->n_rows * du * dk;
    }
    const double sd = fmax(sqrt(uu / n), 1.0 / N_BANDS);
    const double correlation = fmax(fmin(uk / sd / sqrt(n * kk), most_correlation), 0);
    const double stretch = 1 / sqrt(1 - correlation * correlation);
    const double slope = LOGISTIC_SD * stretch * correlation / sd;
    parameters[problem->n_classes - 1] = slope;
    for (const pool *p = pools; p + 1 < end; p++) {
        below += p->n_rows;
        if (p[1].rank > p->rank)
            parameters[p->rank] = slope * u / n + stretch * log(below / (n - below));
    }
}

/* Newton's method, with its steps halved until they gain. */
static mw_status maximise(mw_run *run, likelihood *problem, double *parameters)
{
    const size_t n = problem->n_classes;
    double *step, *trial;
    MW_NEW_UNSET(run, problem->chances, 2 * problem->n_pools);
    MW_NEW(run, problem->gradient, n);
    MW_NEW(run, step, n);
    MW_NEW(run, trial, n);
    MW_TRY(mw_scratch_matrix(run, n, n, &problem->information));
    guess_parameters(problem, MOST_CORRELATION, parameters);
    double best = log_likelihood(problem, parameters);
    if (!isfinite(best)) { /* a row lies so far from its class that its chance rounds to 0 */
        guess_parameters(problem, 0, parameters);
        best = log_likelihood(problem, parameters);
    }
    for (int count = 0; count < MOST_STEPS && mw_cholesky(problem->information); count++) {
        memcpy(step, problem->gradient, n * sizeof *step);
        mw_cholesky_solve(problem->information, mw_matrix_view(step, 1, n));
        if (mw_dot(step, problem->gradient, n) < CONVERGED)
            break;
        double reached = NAN;
        for (int halvings = 0; !(reached > best); halvings++) {
            if (halvings == MOST_HALVINGS)
                return MW_OK;
            for (size_t t = 0; t < n; t++)
                trial[t] = parameters[t] + ldexp(step[t], -halvings);
            reached = log_likelihood(problem, trial);
        }
        best = reached;
        memcpy(parameters, trial, n * sizeof *trial);
    }
    return MW_OK;
}

/* A class's prior rows lie at its mean utility. */
static size_t close_pools(size_t n_classes, pool *pools)
{
    size_t count = 0;
    for (size_t rank = 0; rank < n_classes; rank++) {
        double n_rows = PRIOR_ROWS;
        double sum = PRIOR_ROWS * (double)rank / (double)(n_classes - 1);
        for (size_t band = 0; band < N_BANDS; band++) {
            const pool open = pools[rank * (N_BANDS + 1) + band];
            n_rows += open.n_rows;
            sum += open.utility;
            if (open.n_rows > 0)
                pools[count++] = (pool){open.n_rows, open.utility / open.n_rows, rank};
        }
        pools[count++] = (pool){PRIOR_ROWS, sum / n_rows, rank};
    }
    return count;
}

mw_status mw_fit_grading(mw_run *run, size_t n_rows, const double *utilities,
                         const int32_t *classes, mw_grading *grading)
{
    const size_t n = grading->n_classes;
    pool *pools;
    MW_NEW(run, pools, n * (N_BANDS + 1));
    MW_NEW(run, grading->parameters, n);
    for (size_t i = 0; i < n_rows; i++) {
        const size_t rank = (size_t)grading->rank[classes[i]];
        pool *open = &pools[rank * (N_BANDS + 1) + (size_t)(utilities[i] * (N_BANDS - 1) + 0.5)];
        open->n_rows++;
        open->utility += utilities[i];
    }
    return maximise(run, &(likelihood){pools, close_pools(n, pools), n, run}, grading->parameters);
}

mw_status mw_grade(mw_run *run, const mw_grading *grading, const double *utilities,
                   mw_verdicts verdicts)
{
    const size_t n = grading->n_classes;
    double *below; /* for each row, the chance of lying below each rank and below none */
    MW_NEW_UNSET(run, below, verdicts.n_rows * (n + 1));
    for (size_t i = 0; i < verdicts.n_rows; i++)
        for (size_t rank = 0; rank <= n; rank++)
            below[i * (n + 1) + rank] = log_odds_of(n, grading->parameters, rank, utilities[i]);
    MW_DISPATCH(run, mw_chances_against)(below, verdicts.n_rows * (n + 1));
    for (size_t i = 0; i < verdicts.n_rows; i++) {
        double *probabilities = verdicts.probabilities + i * n;
        for (size_t k = 0; k < n; k++) {
            const double *own = below + i * (n + 1) + grading->rank[k];
            probabilities[k] = MW_MAX(own[1] - own[0], 0);
        }
        verdicts.predicted[i] = (int32_t)mw_likeliest_class(probabilities, n);
    }
    mw_release(run, below);
    return MW_OK;
}
