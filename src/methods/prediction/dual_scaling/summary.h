/* The tables and views of a fitted model. */
#pragma once

#include "methods/prediction/dual_scaling/scoring.h"

typedef struct mw_dual_fit {
    mw_dual_model model;
    mw_coded_rows training;
    mw_labels rows, variables, categories, classes;
    const char *class_title; /* the target's name, or "cluster" */
} mw_dual_fit;

/* `variables` and `scores`. */
mw_status mw_report_category_scores(mw_run *run, const mw_dual_fit *fit);

/* `cutoffs` and `error-curve`. */
mw_status mw_report_cutoffs(mw_run *run, const mw_dual_fit *fit);

/* The rows in the space of their scores: `distances` and `coordinates`. */
mw_status mw_report_geometry(mw_run *run, const mw_dual_fit *fit);
