/* From utilities to ordered classes, by cumulative logits (McCullagh 1980): the log odds that a row
 * lies above rank r are slope * utility - threshold[r]. */
#pragma once

#include "core/run.h"

typedef struct mw_grading {
    size_t n_classes;
    int32_t *rank;      /* of each class, from 0 for the lowest */
    double *parameters; /* the n_classes - 1 thresholds, rising, and then the slope */
} mw_grading;

/* Sets the parameters from rows with utilities from 0 to 1. A class may have no rows. */
mw_status mw_fit_grading(mw_run *run, size_t n_rows, const double *utilities,
                         const int32_t *classes, mw_grading *grading);

/* Sets each class's probability, and returns the first of the likeliest. */
int32_t mw_grade(const mw_grading *grading, double utility, double *probabilities);
