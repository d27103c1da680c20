/* What the descriptor runs, and the parts of a fit. */
#pragma once

#include "methods/prediction/documents/judgement.h"
#include "methods/prediction/documents/training.h"

static const char *const MW_KERNEL_NAMES[] = {"linear", "polynomial", "rbf", NULL};

mw_status mw_fit_documents(mw_run *run, const mw_data *data, const void *argument);
mw_status mw_predict_documents(mw_run *run, const mw_data *data, const void *options);

/* Runs the 24 tests of the paper's Table 1 on `folds`, and adds the table `grid`. */
mw_status mw_run_papers_grid(mw_run *run, mw_labels texts, mw_features features,
                             mw_training training, const mw_folds *folds);

/* The table `terms`, the choice of C, and what was done. */
mw_status mw_describe_text_classifier(mw_run *run, const mw_text_classifier *classifier,
                                      const mw_training *training, const mw_tuning *tuning);
