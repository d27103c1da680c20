#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "numeric/multinomial.h"
#include "numeric/normals.h"
#include "numeric/sampling.h"

enum { N_DRAWS = 20000, N_BINS = 20 };

/* Draws put through their own distribution function are uniform: Pearson's test, at 1 in 10,000. */
static void assert_uniform(double (*transformed_draw)(mw_random *, double), double parameter)
{
    mw_random random = mw_random_from_seed(1);
    int counts[N_BINS] = {0};
    for (int i = 0; i < N_DRAWS; i++) {
        const double u = transformed_draw(&random, parameter);
        assert_true(u >= 0 && u <= 1);
        counts[(int)fmin(u * N_BINS, N_BINS - 1)]++;
    }
    const double expected = (double)N_DRAWS / N_BINS;
    double chi_square = 0;
    for (int bin = 0; bin < N_BINS; bin++)
        chi_square += pow(counts[bin] - expected, 2) / expected;
    assert_true(chi_square < 50.8);
}

static double normal_tail(mw_random *random, double bound)
{
    return erfc(mw_random_normal_above(random, bound) / M_SQRT2) / erfc(bound / M_SQRT2);
}

static double gamma_of_shape_half(mw_random *random, double scale)
{
    return erf(sqrt(mw_random_gamma(random, 0.5, scale) / scale));
}

static double gamma_of_shape_two(mw_random *random, double scale)
{
    const double x = mw_random_gamma(random, 2, scale) / scale;
    return (1 + x) * exp(-x);
}

static double beta_with_b_one(mw_random *random, double a)
{
    return pow(mw_random_beta(random, a, 1), a);
}

static void normals_follow_their_distribution_above_any_bound(void **state)
{
    (void)state;
    const double bounds[] = {-INFINITY, -1, 0, 0.7, 1, 8};
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++)
        assert_uniform(normal_tail, bounds[i]);
    mw_random random = mw_random_from_seed(1);
    assert_true(isnan(mw_random_normal_above(&random, NAN)));
}

static void gammas_and_betas_follow_their_distributions(void **state)
{
    (void)state;
    assert_uniform(gamma_of_shape_half, 3);
    assert_uniform(gamma_of_shape_two, 0.25);
    assert_uniform(beta_with_b_one, 0.3);
    assert_uniform(beta_with_b_one, 40);
}

static void many_normals_are_single_normals_in_turn(void **state)
{
    (void)state;
    mw_random together = mw_random_from_seed(7), singly = together;
    double values[50];
    mw_random_normals(&together, values, 50);
    for (int i = 0; i < 50; i++)
        assert_true(values[i] == mw_random_normal(&singly));
}

/* The sum is normal only if the values are also independent. */
static double sum_of_bulk_normals(mw_random *random, double count)
{
    double values[20] = {0}, sum = 0;
    mw_fill_with_normals_portable(random, values, (size_t)count);
    for (size_t i = 0; i < MW_COUNT(values); i++)
        sum += values[i];
    return erfc(sum / sqrt(2 * count)) / 2;
}

static void bulk_normals_are_independent_normals(void **state)
{
    (void)state;
    for (int count = 1; count < 20; count += 3)
        assert_uniform(sum_of_bulk_normals, count);
}

/* Pearson's statistic of a multinomial sample has a mean of one less than the cells in use. */
static void redrawn_counts_are_multinomial(void **state)
{
    (void)state;
    enum { N_CELLS = 600, N_SAMPLES = 100, CYCLE = 4 };
    static const double units[] = {1, 9, 0.7, 1000}; /* by urn, by both, and by binomials alone */
    mw_random random = mw_random_from_seed(1);
    for (size_t u = 0; u < sizeof units / sizeof *units; u++) {
        const double n_cases = round(1.5 * units[u] * N_CELLS);
        double chi_square = 0, values[N_CELLS];
        for (int sample = 0; sample < N_SAMPLES; sample++) {
            double total = 0;
            for (int i = 0; i < N_CELLS; i++)
                values[i] = units[u] * (i % CYCLE);
            mw_redraw_counts(&random, values, N_CELLS, (unsigned)n_cases);
            for (int i = 0; i < N_CELLS; i++) {
                const double expected = units[u] * (i % CYCLE);
                assert_true(expected > 0 || values[i] == 0);
                chi_square += expected > 0 ? pow(values[i] - expected, 2) / expected : 0;
                total += values[i];
            }
            assert_true(total == n_cases);
        }
        assert_true(fabs(chi_square / N_SAMPLES - (0.75 * N_CELLS - 1)) < 14);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normals_follow_their_distribution_above_any_bound),
        cmocka_unit_test(gammas_and_betas_follow_their_distributions),
        cmocka_unit_test(bulk_normals_are_independent_normals),
        cmocka_unit_test(many_normals_are_single_normals_in_turn),
        cmocka_unit_test(redrawn_counts_are_multinomial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
