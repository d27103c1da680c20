/* From utilities to ordered classes, by cumulative logits (McCullagh 1980): the log odds that a row
 * lies above rank r are slope * utility - threshold[r]. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"
#include "numeric/kernel.h"

typedef struct mw_grading {
    size_t n_classes;
    int32_t *rank;      /* of each class, from 0 for the lowest */
    double *parameters; /* the n_classes - 1 thresholds, rising, and then the slope */
} mw_grading;

/* Sets the parameters from rows with utilities from 0 to 1. A class may have no rows. */
mw_status mw_fit_grading(mw_run *run, size_t n_rows, const double *utilities,
                         const int32_t *classes, mw_grading *grading);

/* Fills in the verdicts, which have a row for each utility. */
mw_status mw_grade(mw_run *run, const mw_grading *grading, const double *utilities,
                   mw_verdicts verdicts);

/* Turns each log odds into 1 / (1 + odds). */
MW_DECLARE_KERNEL(void, mw_chances_against, (double *log_odds, size_t count));
