/* Simulation-based calibration (Talts and others 2018): for parameters drawn from the priors and
 * ratings drawn from the model, the truth's rank among the sampler's draws is uniform. Two
 * arguments set the number of studies and the sweeps between draws; many studies need many sweeps,
 * or they detect the draws' autocorrelation. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#include <gsl/gsl_cdf.h>

#include "methods/prediction/conjoint/posterior.h"
#include "numeric/sampling.h"

enum { N = 19, M = 4, P = 2, K = 2, N_DRAWS = 7 };
enum { VARIANCE, MARKET, SPREAD = MARKET + P, LOG_DET, COUPLING, PURITY, FIT, N_QUANTITIES };

static const mw_conjoint_priors priors = {0.5, 6, 1, 3, 1};
static int n_studies = 200, thinning = 10;

/* The Wishart is a sum of outer products here, and not the sampler's Bartlett decomposition. */
static void draw_from_priors(mw_random *random, mw_matrix population)
{
    const double share = mw_random_uniform(random);
    const double variance = priors.noise_scale / mw_random_gamma(random, priors.noise_shape, 1);
    for (size_t t = 0; t < K; t++) {
        double *row = mw_row(population, t), *precision = row + MW_CLASS_MEAN + P;
        row[MW_CLASS_SHARE] = t ? 1 - share : share;
        row[MW_CLASS_VARIANCE] = variance;
        for (size_t a = 0; a < P; a++)
            row[MW_CLASS_MEAN + a] = sqrt(priors.mean_variance) * mw_random_normal(random);
        for (int d = 0; d < priors.wishart_df; d++) {
            double z[P];
            mw_random_normals(random, z, P);
            for (size_t a = 0; a < P; a++)
                mw_add_multiple(z[a] / priors.wishart_scale, z, precision + a * P, P);
        }
        row[MW_CLASS_LOG_DET] = log(precision[0] * precision[3] - precision[1] * precision[2]);
    }
}

/* Most respondents share a design, a few have their own, and the last has one rating. */
static mw_status draw_study(mw_run *run, mw_matrix population, mw_conjoint_study *study)
{
    int32_t respondents[N * M];
    double profiles[N * M][P], ratings[N * M];
    for (int i = 0; i < N; i++) {
        const double *row =
            mw_row(population, mw_random_uniform(&run->random) > *population.values);
        const double *mean = row + MW_CLASS_MEAN, *precision = mean + P;
        const double slope =
            mw_random_normal(&run->random) * sqrt(precision[0] / exp(row[MW_CLASS_LOG_DET]));
        const double level = mw_random_normal(&run->random) / sqrt(precision[0]) -
                             slope * precision[1] / precision[0];
        for (int k = i * M; k < (i + 1) * M; k++) {
            respondents[k] = i == N - 1 && k % M ? MW_MISSING_CODE : i;
            profiles[k][0] = 1;
            profiles[k][1] = i < 16 ? k % M - 1 : mw_random_normal(&run->random);
            ratings[k] = mean[0] + level + (mean[1] + slope) * profiles[k][1] +
                         sqrt(row[MW_CLASS_VARIANCE]) * mw_random_normal(&run->random);
        }
    }
    return mw_gather_study(run, (mw_factor){respondents, {N}}, mw_matrix_view(*profiles, N * M, P),
                           &(mw_column){"", ratings, 1}, (mw_standard){0, 1}, study);
}

/* Quantities that do not depend on the classes' labels. */
static mw_status measure(mw_run *run, const mw_conjoint_panel *panel, mw_matrix population,
                         double *values)
{
    mw_individuals individuals;
    MW_TRY(
        mw_infer_individuals(run, panel, (mw_populations){1, K, population}, true, &individuals));
    values[VARIANCE] = population.values[MW_CLASS_VARIANCE];
    mw_market_mean(population, P, values + MARKET);
    for (size_t t = 0; t < K; t++) {
        const double *row = mw_row(population, t), share = row[MW_CLASS_SHARE];
        values[SPREAD] += share * mw_dot(row + MW_CLASS_MEAN, row + MW_CLASS_MEAN, P);
        values[LOG_DET] += share * row[MW_CLASS_LOG_DET];
        values[COUPLING] += share * row[MW_CLASS_MEAN + P + 1];
        values[PURITY] += share * share;
    }
    for (size_t i = 0; i < N; i++)
        values[FIT] += individuals.log_likelihoods.values[i];
    return MW_OK;
}

static mw_status rank_the_truth(mw_run *run, int ranks[N_QUANTITIES])
{
    mw_matrix truth;
    mw_conjoint_study study;
    mw_conjoint_panel panel;
    mw_sampler sampler;
    double true_values[N_QUANTITIES] = {0};
    MW_TRY(mw_scratch_matrix(run, K, mw_population_width(P), &truth));
    draw_from_priors(&run->random, truth);
    MW_TRY(draw_study(run, truth, &study));
    MW_TRY(mw_build_panel(run, &study, (mw_rating_folds){0}, 0, &panel));
    MW_TRY(measure(run, &panel, truth, true_values));
    MW_TRY(mw_start_sampler(run, &panel, priors, K, &sampler));
    for (int draw = 0; draw < N_DRAWS; draw++) {
        double values[N_QUANTITIES] = {0};
        for (int sweep = 0; sweep < (draw ? 1 : 3) * thinning; sweep++)
            MW_TRY(mw_sweep(run, &sampler));
        MW_TRY(measure(run, &panel, sampler.pass.population, values));
        for (int q = 0; q < N_QUANTITIES; q++)
            ranks[q] += values[q] < true_values[q];
    }
    return MW_OK;
}

static mw_status calibrate(mw_run *run, void *argument)
{
    int(*counts)[N_DRAWS + 1] = argument;
    for (int study = 0; study < n_studies; study++) {
        const size_t mark = mw_mark(run);
        int ranks[N_QUANTITIES] = {0};
        MW_TRY(rank_the_truth(run, ranks));
        for (int q = 0; q < N_QUANTITIES; q++)
            counts[q][ranks[q]]++;
        mw_rewind(run, mark);
    }
    return MW_OK;
}

static void ranks_are_uniform(void **state)
{
    (void)state;
    int counts[N_QUANTITIES][N_DRAWS + 1] = {0};
    mw_error error;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &error, calibrate, counts), MW_OK);
    for (int q = 0; q < N_QUANTITIES; q++) {
        const double expected = (double)n_studies / (N_DRAWS + 1);
        double chi_square = 0;
        for (int rank = 0; rank <= N_DRAWS; rank++)
            chi_square += pow(counts[q][rank] - expected, 2) / expected;
        print_message("quantity %d: p = %.3f\n", q, gsl_cdf_chisq_Q(chi_square, N_DRAWS));
        assert_true(gsl_cdf_chisq_Q(chi_square, N_DRAWS) > 1e-4);
    }
}

int main(int n_arguments, char **arguments)
{
    if (n_arguments > 2) {
        n_studies = (int)strtol(arguments[1], NULL, 10);
        thinning = (int)strtol(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranks_are_uniform)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
