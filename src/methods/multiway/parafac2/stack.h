/* From the prepared array to the stacked slices that are fitted, and from a model back to its rows.
 */
#pragma once

#include "methods/multiway/parafac2/layout.h"
#include "methods/multiway/parafac2/model.h"

typedef struct mw_stack {
    const mw_grouped_array *grouped;
    mw_slices slices; /* the rows that have a value, or the roots of covariance matrices */
    double unit;      /* the slices are the data divided by this, and have a sum of squares of 1 */
    size_t *place;    /* of each stacked row among the array's rows */
    mw_labels slice_labels;
    double means_ss; /* in the data's units: what each slice's own column means explain */
} mw_stack;

/* Fails if a slice has fewer rows than `rank`. Missing cells start at zero. Raw data that the array
 * owns are stacked in place, so its values are of no further use. */
mw_status mw_stack_slices(mw_run *run, const mw_grouped_array *grouped, size_t rank,
                          mw_stack *stack);

typedef struct mw_slice_scores {
    mw_matrix scores;  /* P_s F for all stacked rows */
    mw_matrix weights; /* of each slice, in the data's units */
    /* Of each slice, over the array's observed cells. */
    double *residual_ss, *total_ss;
    double loss;
} mw_slice_scores;

/* `model` is in the data's units. The missing cells must hold its values, and are left as NaN. */
mw_status mw_score_slices(mw_run *run, const mw_stack *stack, const mw_components *model,
                          mw_slice_scores *scores);

/* Adds the table `name`: each row's label, scores and groups, in the order of the input. */
mw_status mw_write_row_scores(mw_run *run, const char *name, const mw_stack *stack,
                              mw_matrix scores);

/* Adds the table `groups`: each slice's rows, fit and the root mean squares of its scores. While
 * predicting, their weights go before it as `predictions`. */
mw_status mw_write_slice_fits(mw_run *run, const mw_stack *stack, const mw_slice_scores *scores);
