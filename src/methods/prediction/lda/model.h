/* A rule fitted to a sample, and its verdicts. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"
#include "methods/prediction/lda/rule.h"

/* All that classing a case takes. */
typedef struct mw_lda_model {
    mw_lda_list variables;
    const double *centres, *scales, *log_priors;
    mw_lda_moments moments;
    mw_lda_rule rule;
} mw_lda_model;

mw_status mw_lda_fit_model(mw_run *run, const mw_lda_sample *sample, mw_lda_model *model);

/* For each row of `verdicts`: `rows` says which it is, unless that is NULL. A case that lacks some
 * variables is classed by the rule on the others. */
mw_status mw_lda_classify(mw_run *run, const mw_lda_model *model, const mw_column *variables,
                          const int32_t *rows, const mw_verdicts *verdicts);

/* A fitted model, with its own cases on its axes, which overwrite the rows of the sample's space.
 */
typedef struct mw_lda_analysis {
    mw_lda_sample sample;
    mw_lda_model model;
    mw_lda_space space;
    mw_matrix products;
} mw_lda_analysis;

mw_status mw_lda_analyse(mw_run *run, const mw_lda_data *data, mw_lda_list rows,
                         mw_lda_list variables, mw_lda_analysis *analysis);

/* Rows outside the sample get no verdict. */
mw_status mw_lda_left_out_verdicts(mw_run *run, const mw_lda_analysis *analysis, size_t n_rows,
                                   mw_verdicts *verdicts);
