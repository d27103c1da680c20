#pragma once

#include "methods/prediction/dual_scaling/scoring.h"

#define MW_MIXED_FRAME_RULES .text_variables = true, .keeps_doubts = true

mw_status mw_dual_scaling_fit(mw_run *run, const mw_data *data, const void *argument);
mw_status mw_dual_scaling_predict(mw_run *run, const mw_data *data, const void *options);

/* Adds what `predict` needs, but for the labels of the classes. */
mw_status mw_save_dual_model(mw_run *run, const mw_dual_model *model, const mw_mixed_table *table,
                             mw_labels categories);

/* Classifies all rows, and adds the table `predictions`. */
mw_status mw_predict_coded(mw_run *run, const mw_dual_model *model, const int32_t *cells,
                           mw_labels rows, mw_labels classes,
                           mw_verdicts verdicts[MW_DUAL_CLASSIFIERS]);

/* The statistic `naive_bayes_` `prefix` `accuracy`, and a finding that sets it beside ours. */
mw_status mw_report_naive_bayes(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                                const char *prefix);
