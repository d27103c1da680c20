/* What is to be predicted: scores, or ordered classes, which have scores too. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/choquet/criteria.h"
#include "methods/prediction/classifier/classes.h"

typedef struct mw_ordered_target {
    const char *name;
    mw_classes classes;   /* no labels, for scores */
    bool lacks_order;     /* the classes are words, which the criteria must put in order */
    double *scores;       /* of each row, or NaN: its number, or else its class's rank from 1 */
    mw_row_choice scored; /* the rows that have one */
    bool has_range;
    double low, high;
} mw_ordered_target;

mw_status mw_read_ordered_target(mw_run *run, const mw_frame *frame,
                                 const mw_choquet_options *options, const mw_criteria *criteria,
                                 mw_ordered_target *target);

/* Each class's rank, from 0. Those that lack an order get that of their mean degrees in `rows`. */
mw_status mw_rank_classes(mw_run *run, const mw_ordered_target *target, mw_row_choice rows,
                          mw_matrix degrees, int32_t **rank);

/* Sets `scores` and `scored` from a column of numbers, which may have gaps. */
mw_status mw_read_scores(mw_run *run, const mw_frame *frame, mw_ordered_target *target);

/* The error of scores for all rows, which lie `stride` apart. Those that are NaN are passed over.
 */
double mw_rmse_of_scores(const mw_ordered_target *target, const double *scores, size_t stride);

/* The standard deviation of the target's own. */
double mw_spread_of_scores(const mw_ordered_target *target);
