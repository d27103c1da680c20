/* A finished fit, and the steps that report it. */
#pragma once

#include "methods/clustering/mixture/classes.h"
#include "methods/clustering/series/mixture.h"

typedef struct mw_series_analysis {
    const mw_series_mixture *mixture;
    mw_matrix solution;
    mw_classes classes;
} mw_series_analysis;

/* The tables of each class's parameters and course over time, with their views. */
mw_status mw_describe_series_classes(mw_run *run, const mw_series_analysis *analysis);

/* The main findings, and the sentences of procedure. */
mw_status mw_put_series_in_words(mw_run *run, const mw_series_analysis *analysis);

mw_status mw_save_series_model(mw_run *run, const mw_series_analysis *analysis);
