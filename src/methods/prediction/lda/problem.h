/* Reading and checking what is to be fitted. */
#pragma once

#include "methods/prediction/lda/choice.h"

static inline bool mw_lda_searches(const mw_lda_options *options)
{
    return options->select != MW_LDA_NONE || options->n_deletable > 0;
}

static inline bool mw_lda_has_folds(const mw_lda_options *options)
{
    return mw_lda_searches(options) || options->common.cv > 0;
}

mw_lda_curving mw_lda_curving_of(const mw_lda_options *options);

mw_status mw_lda_pose_problem(mw_run *run, const mw_data *input, const mw_lda_options *options,
                              mw_lda_problem *problem);

/* Fails if no variable is of use, and warns of those that were left out or decide alone. */
mw_status mw_lda_check_model(mw_run *run, const mw_lda_data *data, const mw_lda_model *model);
