/* The downdated rule, by which folds judge a subset, against a fit to the remaining cases. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "methods/prediction/lda/judge.h"
#include "methods/prediction/lda/model.h"
#include "numeric/sampling.h"

enum { N_CASES = 37, N_VARIABLES = 4, N_CLASSES = 3, N_FOLDS = 5 };

static mw_status count_fold_errors(mw_run *run, const mw_lda_data *data, const mw_lda_sample *whole,
                                   mw_lda_list fold, double *n_errors)
{
    int32_t train[N_CASES], test[N_CASES];
    size_t n_train = 0;
    bool is_held[N_CASES] = {0};
    for (size_t h = 0; h < fold.count; h++)
        is_held[test[h] = whole->row_at[fold.items[h]]] = true;
    for (int32_t row = 0; row < N_CASES; row++)
        if (!is_held[row])
            train[n_train++] = row;
    mw_lda_sample sample;
    mw_lda_model model;
    mw_verdicts verdicts;
    MW_TRY(
        mw_lda_take_sample(run, data, (mw_lda_list){n_train, train}, data->all_variables, &sample));
    MW_TRY(mw_lda_fit_model(run, &sample, &model));
    MW_TRY(mw_new_verdicts(run, 1, fold.count, N_CLASSES, &verdicts));
    MW_TRY(mw_lda_classify(run, &model, data->cases.variables, test, &verdicts));
    for (size_t h = 0; h < fold.count; h++)
        *n_errors += verdicts.predicted[h] != data->classes.of_row[test[h]];
    return MW_OK;
}

static mw_status check_sample(mw_run *run, const mw_lda_data *data)
{
    mw_lda_list rows;
    mw_lda_analysis analysis;
    mw_lda_judge judge;
    mw_lda_loss loss;
    double by_class[N_CLASSES], n_errors = 0;
    MW_TRY(mw_lda_count_up(run, N_CASES, &rows));
    MW_TRY(mw_lda_analyse(run, data, rows, data->all_variables, &analysis));
    MW_TRY(mw_lda_appoint_judge(run, &analysis.space, N_FOLDS, &judge));
    MW_TRY(mw_lda_find_loss(run, &judge, &analysis.space, analysis.products, by_class, &loss));
    for (size_t f = 0; f < N_FOLDS; f++)
        MW_TRY(count_fold_errors(run, data, &analysis.sample, judge.folds[f], &n_errors));
    assert_true(loss.error == n_errors / N_CASES);
    return MW_OK;
}

static mw_status check_samples(mw_run *run, void *unused)
{
    (void)unused;
    double values[N_VARIABLES][N_CASES];
    int32_t classes[N_CASES];
    mw_column columns[N_VARIABLES];
    mw_lda_data data = {.cases.variables = columns,
                        .classes = {{N_CLASSES}, N_CASES, classes},
                        .has_equal_priors = true};
    MW_TRY(mw_lda_count_up(run, N_VARIABLES, &data.all_variables));
    for (size_t trial = 0; trial < 50; trial++) {
        for (size_t v = 0; v < N_VARIABLES; v++) {
            columns[v] = (mw_column){.numbers = values[v], .stride = 1};
            for (size_t i = 0; i < N_CASES; i++) {
                classes[i] = (int32_t)(i % N_CLASSES);
                values[v][i] = mw_random_normal(&run->random) + (i % N_CLASSES == v);
            }
        }
        MW_TRY(check_sample(run, &data));
    }
    return MW_OK;
}

static void folds_count_the_errors_of_refitting(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_samples, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(folds_count_the_errors_of_refitting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
