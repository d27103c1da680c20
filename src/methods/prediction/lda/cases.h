/* The input as cases by variables, whether it holds measurements or curves. */
#pragma once

#include "core/frame.h"

typedef struct mw_lda_cases {
    const mw_data *data; /* a row for each case; of its columns only the target is used */
    const mw_column *target;
    mw_labels labels, names;
    const mw_column *variables;
    mw_labels curves;    /* whose sections are the first variables */
    bool is_complete;    /* known to have no missing value */
    const mw_column *id; /* if there is one, and a row is a case */
} mw_lda_cases;

/* How curves become variables. Without `curves` and `centre_line` there are none. */
typedef struct mw_lda_curving {
    const char *curves, *centre_line, *along; /* as in the options */
    int32_t n_sections, n_intervals, takes_mean;
} mw_lda_curving;

/* When predicting, `measured` names the columns to read besides any curves; otherwise it is NULL.
 */
mw_status mw_lda_read_cases(mw_run *run, const mw_data *data, const mw_lda_curving *curving,
                            const mw_labels *measured, mw_lda_cases *cases);
