/* The screened scans against brute force, on small tables with ties, zeros and negative values. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "methods/prediction/fold_change/learn.h"

enum { MOST_GENES = 140, MOST_CASES = 30, SIZE = 3 };

typedef struct trial {
    double values[MOST_GENES][MOST_CASES];
    mw_column columns[MOST_GENES];
    int32_t classes[MOST_CASES], rows[MOST_CASES];
    size_t sizes[2];
    mw_fc_problem problem;
} trial;

static void draw_trial(mw_run *run, size_t number, trial *t)
{
    const size_t n_cases = 8 + number % 23,
                 n_genes = number % 8 == 0 ? MOST_GENES : 4 + number % 17;
    const size_t n_values = number % 3 ? 9 : 1000;
    for (size_t i = 0; i < n_cases; i++) {
        t->rows[i] = (int32_t)i;
        t->sizes[t->classes[i] = i % 3 == 0]++;
    }
    for (size_t j = 0; j < n_genes; j++) {
        t->columns[j] = (mw_column){.numbers = t->values[j], .stride = 1};
        for (size_t i = 0; i < n_cases; i++)
            t->values[j][i] =
                (double)mw_random_below(&run->random, n_values) - 0.25 * (double)(n_values - 1);
    }
    t->problem = (mw_fc_problem){.profiles = {{n_genes}, t->columns, t->columns},
                                 .classes = {{2}, n_cases, t->classes, t->sizes, n_cases, t->rows},
                                 .has_pairs = true,
                                 .has_rays = number % 5 == 0,
                                 .searches_threshold = number % 2,
                                 .threshold = number % 4 ? 0.5 : 1,
                                 .size = SIZE};
}

static int weight(const trial *t, size_t s)
{
    return t->classes[s] ? (int)t->sizes[0] : -(int)t->sizes[1];
}

/* |TPR - FPR| times both classes' sizes, at the threshold a / b. These products are exact. */
static int score_at(const trial *t, int32_t i, int32_t j, double a, double b)
{
    int sum = 0;
    for (size_t s = 0; s < t->problem.classes.n_rows; s++)
        sum += b * t->values[i][s] >= a * (i == j ? 1 : t->values[j][s]) ? weight(t, s) : 0;
    return abs(sum);
}

static int score(const trial *t, const mw_fc_rule *rule)
{
    int sum = 0;
    for (size_t s = 0; s < t->problem.classes.n_rows; s++)
        sum += mw_fc_holds(&t->problem.profiles, rule, s) ? weight(t, s) : 0;
    return abs(sum);
}

static int best_of_order(const trial *t, int32_t i, int32_t j)
{
    if (i != j && !t->problem.searches_threshold)
        return score_at(t, i, j, t->problem.threshold, 1);
    int best = -1;
    for (size_t s = 0; s < t->problem.classes.n_rows; s++) {
        const double a = t->values[i][s], b = t->values[j][s];
        if (i == j)
            best = MW_MAX(best, score_at(t, i, j, a, 1));
        else if (a * b > 0)
            best = MW_MAX(best, score_at(t, i, j, fabs(a), fabs(b)));
    }
    return best;
}

static void check_scores(const trial *t, const mw_fc_ensemble *ensemble)
{
    int best[SIZE] = {-1, -1, -1};
    for (int32_t i = 0; i < (int32_t)t->problem.profiles.genes.count; i++)
        for (int32_t j = 0; j < i + t->problem.has_rays; j++) {
            int found = MW_MAX(best_of_order(t, i, j), best_of_order(t, j, i));
            for (int r = 0; r < SIZE; r++) {
                const int lower = MW_MIN(found, best[r]);
                best[r] = MW_MAX(found, best[r]);
                found = lower;
            }
        }
    assert_int_equal(ensemble->size, SIZE);
    for (int r = 0; r < SIZE; r++)
        assert_int_equal(score(t, &ensemble->rules[r]), best[r]);
}

/* The single pass must give each fold the verdicts of a fit to its training rows alone. */
static mw_status check_fold(mw_run *run, const trial *t, const mw_holdout *split,
                            const mw_verdicts *held_out)
{
    mw_fc_problem alone = t->problem;
    mw_fc_ensemble ensemble;
    mw_verdicts verdicts;
    alone.classes.known = split->train;
    alone.classes.n_known = split->n_train;
    MW_TRY(mw_fc_learn(run, &alone, NULL, &ensemble, NULL));
    MW_TRY(mw_new_verdicts(run, 1, split->n_test, 2, &verdicts));
    mw_fc_vote(&alone.profiles, &ensemble, split->test, &verdicts);
    for (size_t i = 0; i < split->n_test; i++) {
        const size_t at = split->repeat * held_out->n_rows + (size_t)split->test[i];
        assert_true(held_out->probabilities[2 * at] == verdicts.probabilities[2 * i]);
    }
    return MW_OK;
}

static mw_status check_trials(mw_run *run, void *unused)
{
    (void)unused;
    for (size_t number = 0; number < 40; number++) {
        trial *t;
        mw_folds folds;
        mw_fc_ensemble ensemble;
        mw_verdicts held_out;
        MW_NEW(run, t, 1);
        draw_trial(run, number, t);
        MW_TRY(mw_deal_class_folds(run, &t->problem.classes, 3, 2, &folds));
        MW_TRY(mw_fc_learn(run, &t->problem, &folds, &ensemble, &held_out));
        check_scores(t, &ensemble);
        for (size_t s = 0; s < mw_count_splits(&folds); s++) {
            mw_holdout split;
            MW_TRY(mw_take_split(run, &folds, s, &split));
            MW_TRY(check_fold(run, t, &split, &held_out));
        }
    }
    return MW_OK;
}

static void scans_find_the_best_rules_of_every_fold(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_trials, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(scans_find_the_best_rules_of_every_fold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
