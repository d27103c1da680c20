/* The steps of preparation.h. Each saves what its repetition on new samples needs. */
#pragma once

#include "methods/multiway/components/preparation.h"

/* Marks the levels that `exclude` names, and adds them to the procedure. It needs no values. */
mw_status mw_find_exclusions(mw_run *run, const mw_tensor *tensor, const char *exclude,
                             bool **dropped);

/* Also saves the modes and the levels that are left. */
mw_status mw_exclude_levels(mw_run *run, const char *exclude, mw_prepared *array);

/* `whole` is the tensor before levels were excluded. */
mw_status mw_mask_cells(mw_run *run, const mw_preparation_options *options, const mw_tensor *whole,
                        mw_prepared *array);
mw_status mw_mask_new_samples(mw_run *run, bool has_labels, mw_prepared *array);

mw_status mw_standardise(mw_run *run, const mw_preparation_options *options, mw_prepared *array);
mw_status mw_standardise_new_samples(mw_run *run, mw_prepared *array);

/* Sets the number of missing cells, the sum of squares and the fit of the means. */
mw_status mw_survey(mw_run *run, mw_prepared *array);
