/* A whole fit, and the calls that carry it out and put it into the result. */
#pragma once

#include "methods/multiway/tsom/groups.h"
#include "methods/multiway/tsom/holdout.h"
#include "methods/multiway/tsom/item_info.h"
#include "methods/multiway/tsom/mixes.h"

typedef struct mw_tsom_analysis {
    const mw_tsom_options *options;
    mw_tsom_survey survey;
    mw_tsom_scaling scaling;
    mw_tsom_item_columns item_columns;
    mw_tsom_answers answers;
    mw_tsom_model model;
    mw_best_start starts;
    mw_tsom_groups groups;   /* with --group */
    mw_tsom_holdout holdout; /* with --validate */
    mw_tsom_mix_tests tests; /* with both */
} mw_tsom_analysis;

mw_status mw_tsom_fit(mw_run *run, const mw_data *data, const void *options);
mw_status mw_tsom_predict(mw_run *run, const mw_data *data, const void *options);

/* The statistics, the findings and the methods paragraph. */
mw_status mw_tsom_add_summary(mw_run *run, const mw_tsom_analysis *analysis);

/* The report's charts, and the parts that only they need. */
mw_status mw_tsom_add_views(mw_run *run, const mw_tsom_analysis *analysis);
