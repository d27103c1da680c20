/* What a classifier says of rows: in the folds, in `predictions`, and for a new file. */
#pragma once

#include "core/text.h"
#include "methods/prediction/classifier/folds.h"

/* Cross-validation gives several repeats; otherwise there is one. */
typedef struct mw_verdicts {
    size_t n_repeats, n_rows, n_classes;
    int32_t *predicted;    /* n_repeats x n_rows; MW_MISSING_CODE for a row in no fold */
    double *probabilities; /* n_repeats x n_rows x n_classes */
} mw_verdicts;

/* Zeroed. */
mw_status mw_new_verdicts(mw_run *run, size_t n_repeats, size_t n_rows, size_t n_classes,
                          mw_verdicts *verdicts);

/* The first of those with the highest value. */
size_t mw_likeliest_class(const double *values, size_t n_classes);

/* Turns a row's log likelihoods, held in place of its probabilities, into those, and predicts the
 * first of the likeliest classes. At least one must be finite. */
void mw_settle_verdict(const mw_verdicts *verdicts, size_t row);

/* As mw_fold_work. Fills in verdicts[m] for each model m; its row i is the split's test[i]. */
typedef mw_status (*mw_fold_classifier)(mw_run *run, const void *problem, const mw_holdout *split,
                                        const mw_verdicts *verdicts);

typedef struct mw_contest {
    size_t n_classes, n_models; /* which are compared on the same folds */
    mw_fold_classifier classify;
    const void *problem;
} mw_contest;

/* Runs every split as a task, and sets verdicts[m] for each model m. */
mw_status mw_cross_classify(mw_run *run, const mw_folds *folds, mw_contest contest,
                            mw_verdicts *verdicts);

/* Adds a column of classes to the current table. Classes that are numbers are written as such. */
mw_status mw_add_class_column(mw_run *run, const char *name, const int32_t *codes, size_t n_rows,
                              mw_labels classes);

/* Adds prediction and probability_CLASS to the current table. */
mw_status mw_add_verdict_columns(mw_run *run, mw_labels classes, const mw_verdicts *verdicts);

/* Begins `predictions` with label, prediction and probability_CLASS. More columns may follow. */
mw_status mw_add_predictions(mw_run *run, mw_labels rows, mw_labels classes,
                             const mw_verdicts *verdicts);
