/* Planted models through the typed calls, so that every kernel set and the sanitisers see them. */
#include "core/run.h"
#include "methods/multiway/hiclas/hiclas.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { N_ROWS = 70, N_COLUMNS = 66, RANK = 4 };

typedef struct planted {
    double cells[N_ROWS * N_COLUMNS];
    double loss;
} planted;

/* Bundle p has the value 1 + p * step; a twentieth of the cells is raised by 1 or zeroed. */
static void plant(double step, planted *p)
{
    mw_random random = mw_random_from_seed(1);
    uint64_t patterns[N_ROWS + N_COLUMNS];
    for (size_t i = 0; i < MW_COUNT(patterns); i++) {
        patterns[i] = mw_random_below(&random, 1U << RANK);
        patterns[i] &= mw_random_bits(&random);
    }
    p->loss = 0.0;
    for (size_t cell = 0; cell < MW_COUNT(p->cells); cell++) {
        const uint64_t shared = patterns[cell / N_COLUMNS] & patterns[N_ROWS + cell % N_COLUMNS];
        const double value = shared ? 1.0 + step * (63 - __builtin_clzll(shared)) : 0.0;
        const size_t luck = mw_random_below(&random, 20);
        p->cells[cell] = luck == 0 ? NAN : luck == 1 ? value == 0.0 : value;
        p->loss += luck == 1 ? fabs(p->cells[cell] - value) : 0.0;
    }
}

static double fit(const planted *p, int n_modes, mw_hiclas_options options)
{
    const mw_array matrix = {2, {N_ROWS, N_COLUMNS}, {N_COLUMNS, 1}, p->cells};
    const mw_array cube = {3, {N_ROWS, 11, 6}, {N_COLUMNS, 6, 1}, p->cells};
    const mw_data data = {MW_ARRAY, .array = n_modes == 2 ? matrix : cube};
    mw_result *result;
    mw_error error;
    options.common.threads = (mw_maybe_integer){true, 1};
    assert_int_equal(mw_hiclas(&data, &options, NULL, &result, &error), MW_OK);
    const double loss = mw_result_statistic(result, "loss");
    mw_result_free(result);
    return loss;
}

static mw_hiclas_options options_for(const char *model, int n_starts)
{
    mw_hiclas_options options = mw_hiclas_defaults();
    options.model = model;
    options.rank = (mw_sizes){1, {{RANK, RANK}}};
    options.common.starts = (mw_maybe_integer){true, n_starts};
    return options;
}

static void finds_binary_bundles(void **state)
{
    (void)state;
    planted p;
    plant(0.0, &p);
    assert_true(fit(&p, 2, options_for("disjunctive", 2)) <= p.loss);

    /* The last two modes, left unreduced, are the columns again. */
    mw_hiclas_options folded = options_for("tucker2", 2);
    folded.unreduced = "2,3";
    assert_true(fit(&p, 3, folded) <= p.loss);
}

static void finds_valued_bundles(void **state)
{
    (void)state;
    planted p;
    plant(1.0, &p);
    mw_hiclas_options options = options_for("real", 2);
    options.loss = MW_HICLAS_L1;
    assert_true(fit(&p, 2, options) <= p.loss);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_binary_bundles),
                                       cmocka_unit_test(finds_valued_bundles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
