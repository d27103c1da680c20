/* Reading and checking what is to be fitted. */
#pragma once

#include "methods/prediction/lda/choice.h"

mw_lda_curving mw_lda_curving_of(const mw_lda_options *options);

mw_status mw_lda_pose_problem(mw_run *run, const mw_data *data, const mw_lda_options *options,
                              mw_lda_problem *problem);

/* Fails if no variable is of use, and warns of those that were left out or decide alone. */
mw_status mw_lda_check_model(mw_run *run, const mw_lda_data *data, const mw_lda_model *model);
