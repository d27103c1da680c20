/* How well a classifier does: statistics, the confusion table and the ROC curve. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"

/* The share classed rightly, over all repeats, of the rows that have a class and a verdict. */
double mw_accuracy(const mw_classes *classes, const mw_verdicts *verdicts);

/* Of the positive class or, with more than two, the means over the classes. NaN if undefined. */
typedef struct mw_retrieval {
    double precision, recall, f;
} mw_retrieval;

mw_status mw_measure_retrieval(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                               mw_retrieval *retrieval);

/* Once for each result, on its most honest verdicts. Adds the tables of MW_ASSESSMENT_OUTPUTS with
 * their views, a finding, and the statistics `accuracy`, `balanced_accuracy`, `macro_f` and `auc`
 * after `prefix`. `setting` starts a sentence: "On the training cases". */
mw_status mw_assess_classes(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                            const char *prefix, const char *setting);

/* The same for --cv, with the prefix "cv_". Also adds `cv_folds`, `cv_accuracy_sd` over repeats,
 * and a sentence of procedure. */
mw_status mw_assess_folds(mw_run *run, const mw_classes *classes, const mw_folds *folds,
                          const mw_verdicts *verdicts);

/* Ends `predict`, after mw_add_predictions: says how many rows fell in each class and, if the new
 * table has the target, assesses the verdicts with no prefix. `target` may be NULL. */
mw_status mw_assess_predictions(mw_run *run, const mw_data *data, const mw_column *target,
                                mw_labels labels, const mw_verdicts *verdicts);

/* For the outputs of both actions. */
#define MW_ASSESSMENT_OUTPUTS                                                                      \
    {"confusion", "cases by actual class (rows) and predicted class; the mean over repeats"},      \
        {"class-accuracy", "each class's size, precision, recall, F and AUC"},                     \
    {                                                                                              \
        "roc", "the ROC curve of the positive class, or of each class against the rest"            \
    }
