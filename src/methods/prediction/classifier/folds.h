/* Stratified, repeatable folds for cross-validation. */
#pragma once

#include "methods/prediction/classifier/classes.h"

typedef struct mw_folds {
    size_t n_rows, n_folds, n_repeats;
    const int32_t *of_row; /* n_repeats x n_rows; MW_MISSING_CODE for a row that takes no part */
} mw_folds;

typedef struct mw_fold_plan {
    size_t n_rows;
    const int32_t *strata; /* for each row, from 0: its class, or the band of its score; or NULL */
    size_t n_dealt;        /* at least 2 */
    const int32_t *dealt;  /* the rows that take part, as a split's `train`; NULL for all n_rows */
    size_t n_folds, n_repeats;
} mw_fold_plan;

/* Folds differ in size by one row at most, in all and within each stratum. Asking for as many folds
 * as rows, or more, gives leave-one-out, once. It draws on a branch of the run's stream, so it
 * changes no other draw, and a task may call it for inner folds. */
mw_status mw_deal_folds(mw_run *run, mw_fold_plan plan, mw_folds *folds);

/* The usual case: the rows that have a class, by class. Fails on a class of one case, which no fold
 * could both learn and test. */
mw_status mw_deal_class_folds(mw_run *run, const mw_classes *classes, int n_folds, int n_repeats,
                              mw_folds *folds);

/* One fold of one repeat, held out. Rows are in their own order. */
typedef struct mw_holdout {
    size_t number, repeat, n_train, n_test;
    const int32_t *train, *test;
} mw_holdout;

static inline size_t mw_count_splits(const mw_folds *folds)
{
    return folds->n_repeats * folds->n_folds;
}

/* Split `number` is fold number % n_folds of repeat number / n_folds. */
static inline bool mw_is_held_out(const mw_folds *folds, size_t number, size_t row)
{
    return folds->of_row[number / folds->n_folds * folds->n_rows + row] ==
           (int32_t)(number % folds->n_folds);
}

mw_status mw_take_split(mw_run *run, const mw_folds *folds, size_t number, mw_holdout *split);

/* Learns from the split's training rows alone, selection included, and fills `outputs`, which is
 * zeroed and has a row for each test row. It runs as a task, so it cannot add to the result. */
typedef mw_status (*mw_fold_work)(mw_run *run, const void *problem, const mw_holdout *split,
                                  double *outputs);

/* Runs every split as a task. `*outputs` is n_repeats x n_rows x width, and NaN for a row that
 * takes no part. This serves scores and inner folds; verdicts.h has the same for classes. */
mw_status mw_cross_validate(mw_run *run, const mw_folds *folds, size_t width, mw_fold_work work,
                            const void *problem, double **outputs);

/* "stratified 10-fold cross-validation, repeated 10 times", or "leave-one-out cross-validation". */
mw_status mw_name_folds(mw_run *run, const mw_folds *folds, const char **name);

/* Fails if --repeats was given where there are no folds to repeat. */
mw_status mw_check_repeats(mw_run *run, int n_repeats, bool has_folds);

/* Warns if cases of one class share an id, as replicates do, since held-out cases then have twins
 * among the training ones. `id` may be NULL; `remedy` is a sentence without its full stop. */
mw_status mw_warn_of_repeated_ids(mw_run *run, const mw_data *data, const mw_column *id,
                                  const mw_classes *classes, const char *remedy);

/* The row of --repeats, for an `int repeats` in the options struct `type`. */
#define MW_REPEATS_OPTION(type)                                                                    \
    {                                                                                              \
        "repeats", "how often to repeat --cv, with new folds", MW_FIELD(type, repeats),            \
            .fallback = "1", .min = 1, .max = 1000                                                 \
    }
