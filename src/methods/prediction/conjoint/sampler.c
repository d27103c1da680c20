#include "methods/prediction/conjoint/sampler.h"

#include "numeric/sampling.h"

#include <math.h>
#include <string.h>

enum { PILOTS_PER_EXTRA_CLASS = 4, SWEEPS_OF_MEANS = 4, PILOT_SWEEPS = 12 };

static mw_status fail_numerically(mw_run *run)
{
    return mw_fail(run, MW_BAD_DATA,
                   "the sampler met a singular covariance matrix. Leave out attributes that are "
                   "nearly confounded, or extreme values of linear ones");
}

static mw_matrix precision_of(const mw_sampler *sampler, size_t t)
{
    const size_t p = sampler->square.n_rows;
    return mw_matrix_view(mw_row(sampler->pass.population, t) + MW_CLASS_MEAN + p, p, p);
}

/* Step 2. */
static void draw_shares(mw_random *random, mw_matrix sums, mw_matrix population)
{
    double total = 0;
    for (size_t t = 0; t < population.n_rows; t++)
        total += mw_row(population, t)[MW_CLASS_SHARE] =
            mw_random_gamma(random, 1 + mw_row(sums, t)[MW_SUM_COUNT], 1);
    for (size_t t = 0; t < population.n_rows; t++)
        mw_row(population, t)[MW_CLASS_SHARE] /= total;
}

/* Step 3, where X'V^-1 X = H^-1 - H^-1 P^-1 H^-1, and X'V^-1 y = H^-1 P^-1 X'y / sigma^2. */
static mw_status draw_class_mean(mw_run *run, mw_sampler *sampler, size_t t)
{
    const size_t p = sampler->square.n_rows;
    const double *sums = mw_row(sampler->pass.sums, t);
    const mw_matrix within = precision_of(sampler, t), precision = sampler->square;
    double *mean = mw_row(sampler->pass.population, t) + MW_CLASS_MEAN;
    mw_multiply(MW_A_B, mw_matrix_view(sums + MW_SUM_VECTOR + p, p, p), within,
                sampler->other_square);
    mw_copy_matrix(within, precision);
    mw_multiply_add(MW_A_B, -1, within, sampler->other_square, sums[MW_SUM_COUNT], precision);
    for (size_t a = 0; a < p; a++)
        mw_row(precision, a)[a] += 1 / sampler->priors.mean_variance;
    if (!mw_cholesky(precision))
        return fail_numerically(run);

    /* Noise with the covariance of the precision, added before solving, comes out as wanted. */
    double *noise = sampler->other_square.values;
    mw_random_normals(&run->random, noise, p);
    for (size_t a = 0; a < p; a++)
        mean[a] = mw_dot(mw_row(within, a), sums + MW_SUM_VECTOR, p) +
                  mw_dot(mw_row(precision, a), noise, a + 1);
    mw_cholesky_solve(precision, mw_matrix_view(mean, 1, p));
    return MW_OK;
}

/* Step 5 for H, by Bartlett's decomposition: H^-1 = (W'A)(W'A)', where W'W inverts the scale. */
static mw_status draw_class_precision(mw_run *run, mw_sampler *sampler, size_t t)
{
    const size_t p = sampler->square.n_rows;
    double *sums = mw_row(sampler->pass.sums, t), log_det = 0;
    const mw_matrix scale = mw_matrix_view(sums + MW_SUM_VECTOR + p, p, p);
    const mw_matrix bartlett = sampler->square, root = sampler->other_square;
    const double df = sampler->priors.wishart_df + sums[MW_SUM_COUNT];
    for (size_t a = 0; a < p; a++)
        mw_row(scale, a)[a] += sampler->priors.wishart_scale;
    if (!mw_whitening(scale))
        return fail_numerically(run);
    memset(bartlett.values, 0, p * p * sizeof(double));
    for (size_t a = 0; a < p; a++) {
        mw_random_normals(&run->random, mw_row(bartlett, a), a);
        mw_row(bartlett, a)[a] = sqrt(mw_random_gamma(&run->random, (df - (double)a) / 2, 2));
        log_det += 2 * log(mw_row(bartlett, a)[a] * mw_row(scale, a)[a]);
    }
    mw_multiply(MW_AT_B, scale, bartlett, root);
    mw_multiply(MW_A_BT, root, root, precision_of(sampler, t));
    mw_row(sampler->pass.population, t)[MW_CLASS_LOG_DET] = log_det;
    return MW_OK;
}

/* Step 5 for sigma^2. */
static void draw_error_variance(mw_run *run, mw_sampler *sampler, double residual_ss)
{
    const double shape = sampler->priors.noise_shape + (double)sampler->pass.panel->n_ratings / 2;
    const double variance =
        (sampler->priors.noise_scale + residual_ss / 2) / mw_random_gamma(&run->random, shape, 1);
    for (size_t t = 0; t < sampler->pass.population.n_rows; t++)
        mw_row(sampler->pass.population, t)[MW_CLASS_VARIANCE] = variance;
}

static mw_status draw_classes_and_means(mw_run *run, mw_sampler *sampler)
{
    sampler->log_likelihood = MW_DISPATCH(run, mw_draw_classes)(&sampler->pass);
    draw_shares(&run->random, sampler->pass.sums, sampler->pass.population);
    for (size_t t = 0; t < sampler->pass.population.n_rows; t++)
        MW_TRY(draw_class_mean(run, sampler, t));
    return mw_poll(run);
}

mw_status mw_sweep(mw_run *run, mw_sampler *sampler)
{
    MW_TRY(draw_classes_and_means(run, sampler));
    const double residual_ss = MW_DISPATCH(run, mw_draw_partworths)(&sampler->pass);
    for (size_t t = 0; t < sampler->pass.population.n_rows; t++)
        MW_TRY(draw_class_precision(run, sampler, t));
    draw_error_variance(run, sampler, residual_ss);
    return MW_OK;
}

mw_status mw_new_expectations(mw_run *run, const mw_conjoint_panel *panel, size_t n_classes,
                              mw_expectations *expectations)
{
    MW_NEW(run, expectations->log_likelihoods, panel->padded);
    MW_TRY(mw_scratch_matrix(run, n_classes, panel->padded, &expectations->memberships));
    return mw_scratch_matrix(run, panel->n_terms, panel->padded, &expectations->coefficients);
}

/* Equal classes at the origin, with H = `spread` I, and a quarter of the variance as error. */
static void reset_population(mw_sampler *sampler, double spread)
{
    const mw_matrix population = sampler->pass.population;
    const size_t p = sampler->square.n_rows;
    memset(population.values, 0, population.n_rows * population.stride * sizeof(double));
    for (size_t t = 0; t < population.n_rows; t++) {
        double *row = mw_row(population, t);
        row[MW_CLASS_SHARE] = 1 / (double)population.n_rows;
        row[MW_CLASS_LOG_DET] = -(double)p * log(spread);
        row[MW_CLASS_VARIANCE] = 0.25;
        for (size_t a = 0; a < p; a++)
            mw_row(precision_of(sampler, t), a)[a] = 1 / spread;
    }
}

/* Puts each class on a respondent, drawn in proportion to the squared distance from the nearest
 * class so far. */
static void scatter_classes(mw_random *random, mw_matrix rough, double *distances, size_t count,
                            mw_matrix population)
{
    size_t chosen = mw_random_below(random, count);
    for (size_t t = 0; t < population.n_rows; t++) {
        double *mean = mw_row(population, t) + MW_CLASS_MEAN, total = 0;
        for (size_t a = 0; a < rough.n_rows; a++)
            mean[a] = mw_row(rough, a)[chosen];
        for (size_t i = 0; i < count; i++) {
            double distance = 0;
            for (size_t a = 0; a < rough.n_rows; a++)
                distance += (mw_row(rough, a)[i] - mean[a]) * (mw_row(rough, a)[i] - mean[a]);
            total += distances[i] = t == 0 ? distance : fmin(distance, distances[i]);
        }
        double rest = total * mw_random_uniform(random);
        for (chosen = 0; chosen + 1 < count && rest > distances[chosen]; chosen++)
            rest -= distances[chosen];
    }
}

/* H stays narrow at first, since one wide class would swallow the others. */
static mw_status run_pilots(mw_run *run, mw_sampler *sampler)
{
    const mw_conjoint_panel *panel = sampler->pass.panel;
    const mw_matrix population = sampler->pass.population;
    const double p = (double)panel->n_terms;
    mw_expectations rough;
    mw_matrix best;
    double highest = -INFINITY;
    reset_population(sampler, 1 / p);
    MW_TRY(mw_scratch_copy(run, population, &best));
    MW_TRY(mw_new_expectations(run, panel, population.n_rows, &rough));
    MW_DISPATCH(run, mw_add_expectations)(&sampler->pass, 0, panel->count, &rough);
    for (size_t pilot = 0; pilot < PILOTS_PER_EXTRA_CLASS * (population.n_rows - 1); pilot++) {
        reset_population(sampler, 0.25 / p);
        scatter_classes(&run->random, rough.coefficients, rough.log_likelihoods, panel->count,
                        population);
        for (int sweep = 0; sweep < PILOT_SWEEPS; sweep++)
            MW_TRY((sweep < SWEEPS_OF_MEANS ? draw_classes_and_means : mw_sweep)(run, sampler));
        if (sampler->log_likelihood > highest) {
            highest = sampler->log_likelihood;
            mw_copy_matrix(population, best);
        }
    }
    mw_copy_matrix(best, population);
    return MW_OK;
}

mw_status mw_start_sampler(mw_run *run, const mw_conjoint_panel *panel, mw_conjoint_priors priors,
                           size_t n_classes, mw_sampler *sampler)
{
    const size_t p = panel->n_terms;
    *sampler = (mw_sampler){.pass = {.panel = panel, .random = &run->random}, .priors = priors};
    MW_NEW(run, sampler->pass.workspace, mw_pass_workspace(p, n_classes));
    MW_NEW(run, sampler->pass.classes, panel->padded);
    MW_TRY(mw_scratch_matrix(run, n_classes, mw_population_width(p), &sampler->pass.population));
    MW_TRY(mw_scratch_matrix(run, n_classes, mw_sums_width(p), &sampler->pass.sums));
    MW_TRY(mw_scratch_matrix(run, p, p, &sampler->square));
    MW_TRY(mw_scratch_matrix(run, p, p, &sampler->other_square));
    return run_pilots(run, sampler);
}
