/* A whole model, from measurements to scores and classes: learning it, applying it, saving it. */
#pragma once

#include "methods/prediction/choquet/grades.h"
#include "methods/prediction/choquet/programme.h"
#include "methods/prediction/choquet/target.h"
#include "methods/prediction/classifier/verdicts.h"

typedef struct mw_utility {
    mw_criterion_scale scales[MW_CHOQUET_MAX_CRITERIA];
    mw_measure measure;
    double intercept, slope; /* from a utility to a score */
    mw_grading grading;      /* of no classes, for scores */
} mw_utility;

typedef struct mw_utility_problem {
    mw_criteria criteria;
    mw_ordered_target target; /* without `scores` if there is none */
    mw_measure given;         /* without `weight` if it is to be learned */
} mw_utility_problem;

typedef struct mw_utility_kind {
    mw_choquet_model model;
    bool is_monotone;
    size_t k;
    double smoothing;
    bool is_given;
} mw_utility_kind;

/* Of each row. */
typedef struct mw_appraisal {
    double *utilities, *scores;
    mw_verdicts verdicts; /* if there are classes */
} mw_appraisal;

/* Learns from these rows alone. */
mw_status mw_learn_utility(mw_run *run, const mw_utility_problem *problem, mw_utility_kind kind,
                           mw_row_choice rows, mw_utility *model);

mw_status mw_appraise(mw_run *run, const mw_utility *model, mw_matrix values, mw_row_choice rows,
                      mw_appraisal *appraisal);

/* The table `predictions`, to which more columns may be added. */
mw_status mw_add_appraisal(mw_run *run, mw_labels rows, mw_labels classes,
                           const mw_appraisal *appraisal);

mw_status mw_save_utility(mw_run *run, const mw_utility *model, mw_labels criteria);
mw_status mw_load_utility(mw_run *run, mw_utility *model, mw_labels *criteria, mw_labels *classes);
