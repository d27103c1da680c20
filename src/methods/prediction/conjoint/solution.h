/* A finished fit, and the steps that report it. */
#pragma once

#include "methods/clustering/mixture/classes.h"
#include "methods/prediction/conjoint/holdout.h"

typedef struct mw_conjoint_solution {
    const mw_conjoint_options *options;
    mw_conjoint_coding coding;
    mw_conjoint_study study;
    mw_rating_folds holdout, folds; /* `folds` are the holdout's one, or those of --cv, or none */
    mw_size_trial trials[MW_CONJOINT_MOST_CLASSES];
    size_t n_trials, chosen;
    size_t n_fitted; /* ratings, less those of --holdout */
    mw_conjoint_posterior posterior;
    mw_individuals individuals;
    mw_classes classes;
    double *predicted; /* of each rating, by the final model */
} mw_conjoint_solution;

/* The tables `partworths`, `memberships` and `clusters`. */
mw_status mw_add_individual_tables(mw_run *run, const mw_conjoint_coding *coding,
                                   mw_labels respondents, const mw_individuals *individuals,
                                   mw_classes *classes);

/* The tables `importances` and `respondents`, the statistics of fit, and their findings. */
mw_status mw_report_respondents(mw_run *run, const mw_conjoint_solution *solution);

/* The tables `levels`, `classes`, `convergence` and `trace`, with their statistics and sentences.
 */
mw_status mw_report_population(mw_run *run, const mw_conjoint_solution *solution);

/* The table `selection`, the holdout's figures, the procedure and all views. */
mw_status mw_report_conjoint(mw_run *run, const mw_conjoint_solution *solution);

mw_status mw_fit_conjoint(mw_run *run, const mw_data *data, const void *options);
mw_status mw_predict_conjoint(mw_run *run, const mw_data *data, const void *options);
