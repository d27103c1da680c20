/* Weights that the user gives, and the names of subsets. */
#pragma once

#include "methods/prediction/choquet/measure.h"

/* "price+quality", or "{}" for the empty set. */
mw_status mw_name_subset(mw_run *run, mw_labels criteria, size_t subset, const char **name);

/* Reads --measure: a column of subsets, with their `weight` or their `mobius` value. Fails unless
 * the weights suit the model. */
mw_status mw_read_measure(mw_run *run, const mw_choquet_options *options, mw_labels criteria,
                          mw_measure *measure);
