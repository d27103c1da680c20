/* A Gibbs sweep must leave the joint distribution of parameters and targets as it is (Geweke 2004):
 * if targets are drawn afresh between sweeps, the parameters must follow their priors. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "methods/prediction/fm/sweep.h"
#include "numeric/sampling.h"

enum { N_ROWS = 24, LEVELS = 3, N_SWEEPS = 1500 };

static const double prior_mean = 0.1, prior_precision = 16, noise_precision = 0.5;

typedef struct shape {
    size_t rank, row_length;
} shape;

static mw_status make_rows(mw_run *run, size_t length, mw_fm_chain *chain)
{
    mw_fm_design *rows = &chain->rows;
    *rows = (mw_fm_design){.n_rows = N_ROWS, .row_length = length};
    MW_NEW(run, rows->features, N_ROWS * length);
    MW_NEW(run, rows->targets, N_ROWS);
    MW_NEW(run, chain->row_scales, N_ROWS);
    if (length > 2)
        MW_NEW(run, rows->values, N_ROWS * length);
    for (size_t entry = 0; entry < N_ROWS * length; entry++) {
        const size_t level =
            entry < LEVELS * length ? entry / length : mw_random_below(&run->random, LEVELS);
        rows->features[entry] = (int32_t)(entry % length * LEVELS + level);
        if (rows->values)
            rows->values[entry] = (float)mw_random_normal(&run->random);
        chain->row_scales[entry / length] = (float)(0.5 + mw_random_uniform(&run->random));
    }
    return MW_OK;
}

static mw_status make_chain(mw_run *run, shape size, mw_fm_features *features, mw_fm_chain *chain)
{
    *features = (mw_fm_features){.count = size.row_length * LEVELS, .n_groups = 1};
    MW_NEW(run, features->group, features->count);
    MW_NEW(run, features->n_rows, features->count);
    *chain = (mw_fm_chain){.features = features, .noise_precision = noise_precision};
    MW_TRY(mw_fm_new_model(run, features, size.rank, 0, &chain->model));
    MW_NEW(run, chain->means, mw_fm_slot_count(&chain->model));
    MW_NEW(run, chain->precisions, mw_fm_slot_count(&chain->model));
    for (size_t slot = 0; slot < mw_fm_slot_count(&chain->model); slot++) {
        chain->means[slot] = prior_mean;
        chain->precisions[slot] = prior_precision;
    }
    MW_TRY(make_rows(run, size.row_length, chain));
    return mw_fm_plan_sweeps(run, chain);
}

static void draw_targets(mw_run *run, mw_fm_chain *chain)
{
    float scores[N_ROWS];
    MW_DISPATCH(run, mw_fm_score)(&chain->model, &chain->rows, scores, chain->sums);
    for (size_t i = 0; i < N_ROWS; i++) {
        const double noise = mw_random_normal(&run->random) / sqrt(noise_precision);
        chain->rows.targets[i] = (float)(scores[i] + noise / chain->row_scales[i]);
        if (chain->scores)
            chain->scores[i] = scores[i];
    }
}

/* The residuals, times their precisions' roots, must be standard normal too. Kept scores must be
 * true. */
static double mean_square_residual(mw_run *run, const mw_fm_chain *chain)
{
    float scores[N_ROWS];
    double sum = 0;
    MW_DISPATCH(run, mw_fm_score)(&chain->model, &chain->rows, scores, NULL);
    for (size_t i = 0; i < N_ROWS; i++) {
        assert_true(!chain->scores || fabsf(chain->scores[i] - scores[i]) < 1e-4F);
        sum += pow((chain->rows.targets[i] - scores[i]) * chain->row_scales[i], 2);
    }
    return noise_precision * sum / N_ROWS;
}

static mw_status check_shape(mw_run *run, void *argument)
{
    const shape size = *(const shape *)argument;
    mw_fm_features features;
    mw_fm_chain chain;
    MW_TRY(make_chain(run, size, &features, &chain));
    assert_int_equal(chain.n_stages, 2 * size.row_length);
    const double n_values = (double)(N_SWEEPS * features.count * (size.rank + 1));
    double mean = 0, variance = 0, residual = 0;
    for (size_t sweep = 0; sweep < N_SWEEPS; sweep++) {
        draw_targets(run, &chain);
        const mw_random random = mw_random_branch(&run->random, "sweep", sweep);
        MW_TRY(mw_fm_sweep(run, &chain, &random));
        residual += mean_square_residual(run, &chain) / N_SWEEPS;
        for (size_t j = 0; j < features.count; j++)
            for (size_t f = 0; f <= size.rank; f++) {
                const double value =
                    f < size.rank ? mw_fm_factors_of(&chain.model, j)[f] : chain.model.weights[j];
                mean += value / n_values;
                variance += pow(value - prior_mean, 2) / n_values;
            }
    }
    assert_true(fabs(mean - prior_mean) < 0.01);
    assert_true(fabs(variance * prior_precision - 1) < 0.05);
    assert_true(fabs(residual - 1) < 0.03);
    return MW_OK;
}

static void sweeps_keep_the_joint_distribution(void **state)
{
    (void)state;
    shape shapes[] = {{0, 2}, {8, 2}, {16, 2}, {3, 3}, {9, 5}};
    for (size_t i = 0; i < MW_COUNT(shapes); i++)
        assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_shape, &shapes[i]),
                         MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sweeps_keep_the_joint_distribution)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
