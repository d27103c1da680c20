/* Variable projection (Golub and Pereyra 1973), for a long mode with missing cells. Each level is a
 * mix of a few patterns, which the other modes' parameters make. The levels' scores are solved
 * exactly wherever the loss is needed, so the search is over those few parameters alone. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/components/long_mode.h"

/* Patterns have a row for each cell of a level, and a column for each of the `rank` scores. */
typedef struct mw_pattern_model {
    const mw_shortened *shortened;
    size_t rank, n_parameters;
    mw_status (*expand)(mw_run *run, const void *shape, const double *parameters,
                        mw_matrix patterns);
    /* Turns a gradient in the patterns into one in the parameters, which starts at zero. */
    mw_status (*pull_back)(mw_run *run, const void *shape, const double *parameters,
                           mw_matrix slopes, double *gradient);
    const void *shape;
} mw_pattern_model;

/* Improves the parameters until `iteration` ends, of which three passes over the array make one.
 * `gram`, unless it is NULL, gets the cross-products of their scores. */
mw_status mw_fit_patterns(mw_run *run, const mw_pattern_model *model, double *parameters,
                          mw_iteration *iteration, mw_matrix *gram);

/* Sets a row of `scores` for each level of the long mode. */
mw_status mw_score_patterns(mw_run *run, const mw_pattern_model *model, const double *parameters,
                            mw_matrix scores);
