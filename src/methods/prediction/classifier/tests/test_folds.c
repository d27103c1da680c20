#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/text.h"
#include "methods/prediction/classifier/verdicts.h"

enum { MOST_ROWS = 60, N_CLASSES = 3, MOST_FOLDS = 12 };

static void assert_even(const size_t *counts, size_t n_folds)
{
    for (size_t a = 0; a < n_folds; a++)
        for (size_t b = 0; b < n_folds; b++)
            assert_true(counts[a] <= counts[b] + 1);
}

/* Its verdict on a row is the row's number and the size of the training set. */
static mw_status note_rows(mw_run *run, const void *problem, const mw_holdout *split,
                           const mw_verdicts *verdicts)
{
    (void)run, (void)problem;
    for (size_t i = 0; i < split->n_test; i++) {
        verdicts[0].predicted[i] = split->test[i];
        verdicts[1].probabilities[i * N_CLASSES + 2] = (double)(split->n_train + split->n_test);
        for (size_t j = 0; j < split->n_train; j++)
            if (split->train[j] == split->test[i])
                return MW_BAD_DATA;
    }
    return MW_OK;
}

static mw_status check_plan(mw_run *run, mw_fold_plan plan)
{
    mw_folds folds, again;
    mw_verdicts verdicts[2];
    MW_TRY(mw_deal_folds(run, plan, &folds));
    MW_TRY(mw_deal_folds(run, plan, &again));
    assert_memory_equal(folds.of_row, again.of_row, folds.n_repeats * plan.n_rows * 4);
    assert_int_equal(folds.n_repeats, plan.n_folds >= plan.n_dealt ? 1 : plan.n_repeats);
    MW_TRY(mw_cross_classify(run, &folds, (mw_contest){N_CLASSES, 2, note_rows}, verdicts));
    for (size_t repeat = 0, at = 0; repeat < folds.n_repeats; repeat++) {
        size_t counts[N_CLASSES + 1][MOST_FOLDS] = {0};
        for (size_t i = 0; i < plan.n_rows; i++, at++) {
            if (plan.strata[i] == MW_MISSING_CODE) {
                assert_int_equal(verdicts[0].predicted[at], MW_MISSING_CODE);
                continue;
            }
            assert_int_equal(verdicts[0].predicted[at], i);
            assert_true(verdicts[1].probabilities[at * N_CLASSES + 2] == (double)plan.n_dealt);
            counts[plan.strata[i]][folds.of_row[at]]++;
            counts[N_CLASSES][folds.of_row[at]]++;
        }
        for (size_t k = 0; k <= N_CLASSES; k++)
            assert_even(counts[k], folds.n_folds);
    }
    return MW_OK;
}

static mw_status check_plans(mw_run *run, void *unused)
{
    (void)unused;
    for (size_t trial = 0; trial < 100; trial++) {
        int32_t strata[MOST_ROWS], dealt[MOST_ROWS];
        mw_fold_plan plan = {2 + trial % (MOST_ROWS - 1), strata, 0, dealt, 2 + trial % 11, 3};
        for (size_t i = 0; i < plan.n_rows; i++) {
            strata[i] = i < 2 ? 0 : (int32_t)mw_random_below(&run->random, N_CLASSES + 1) - 1;
            if (strata[i] != MW_MISSING_CODE)
                dealt[plan.n_dealt++] = (int32_t)i;
        }
        MW_TRY(check_plan(run, plan));
    }
    return MW_OK;
}

/* Over shuffles of the labels, a class's first row visits every fold, whatever the class's name. */
static mw_status check_shuffles(mw_run *run, void *unused)
{
    (void)unused;
    int32_t strata[MOST_ROWS], renamed[MOST_ROWS];
    size_t visits[MOST_FOLDS] = {0};
    for (size_t trial = 0; trial < 20 * (size_t)MOST_FOLDS; trial++) {
        mw_folds folds, of_renamed;
        mw_fold_plan plan = {MOST_ROWS, strata, .n_folds = MOST_FOLDS, .n_repeats = 1};
        for (int32_t i = 0; i < MOST_ROWS; i++)
            strata[i] = i % N_CLASSES;
        mw_random_shuffle(&run->random, strata + 1, MOST_ROWS - 1);
        for (size_t i = 0; i < MOST_ROWS; i++)
            renamed[i] = N_CLASSES - 1 - strata[i];
        MW_TRY(mw_deal_folds(run, plan, &folds));
        plan.strata = renamed;
        MW_TRY(mw_deal_folds(run, plan, &of_renamed));
        assert_memory_equal(folds.of_row, of_renamed.of_row, sizeof strata);
        visits[folds.of_row[0]]++;
    }
    for (size_t fold = 0; fold < MOST_FOLDS; fold++)
        assert_in_range(visits[fold], 3, 45);
    return MW_OK;
}

static mw_status check_spellings(mw_run *run, void *unused)
{
    (void)unused;
    const mw_column typed = {.codes = (const int32_t[]){0, 1, 2, 3, 2, MW_MISSING_CODE},
                             .levels = MW_LABELS_OF("YES", "no", "yes", "NA")};
    const mw_data data = {.table = {6, 1, &typed}};
    mw_labels labels;
    mw_classes classes;
    MW_TRY(mw_list_classes(run, &data, &typed, &labels));
    assert_int_equal(labels.count, 2);
    assert_string_equal(labels.text[1], "yes");
    MW_TRY(mw_match_classes(run, &data, &typed, labels, &classes));
    assert_memory_equal(classes.of_row, ((const int32_t[]){1, 0, 1, -1, 1, -1}), 24);

    mw_column genotypes = typed;
    genotypes.levels = MW_LABELS_OF("AA", "Aa", "aa", "NA");
    MW_TRY(mw_list_classes(run, &data, &genotypes, &labels));
    assert_int_equal(labels.count, 3);
    return MW_OK;
}

static void folds_are_even_repeatable_and_keep_rows_apart(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_plans, NULL), MW_OK);
}

static void folds_follow_neither_row_order_nor_class_names(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_shuffles, NULL), MW_OK);
}

static void spellings_of_a_class_are_merged(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_spellings, NULL),
                     MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_are_even_repeatable_and_keep_rows_apart),
        cmocka_unit_test(folds_follow_neither_row_order_nor_class_names),
        cmocka_unit_test(spellings_of_a_class_are_merged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
