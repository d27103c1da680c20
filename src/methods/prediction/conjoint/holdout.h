/* How well ratings are predicted that the fit has not seen, and the choice of K by that. */
#pragma once

#include "methods/prediction/conjoint/posterior.h"

/* Deals each respondent's ratings evenly to the folds. `panel` is that of all ratings. */
mw_status mw_deal_ratings(mw_run *run, const mw_conjoint_study *study,
                          const mw_conjoint_panel *panel, size_t n_folds, mw_rating_folds *folds);

/* In standardised units. A choice set is what one respondent has in one fold, unless all tie. */
typedef struct mw_holdout_score {
    size_t n_ratings, n_choices;
    double rmse, hit_rate, chance_rate; /* NaN without ratings or choices */
} mw_holdout_score;

mw_holdout_score mw_score_holdout(const mw_conjoint_study *study, mw_rating_folds folds,
                                  const double *predicted);

/* The statistics holdout_rmse, holdout_hit_rate and holdout_chance_rate, and a finding. */
mw_status mw_report_holdout(mw_run *run, mw_holdout_score score, double rating_scale);

typedef struct mw_size_trial {
    size_t n_classes;
    double *predicted;     /* of each rating, when it was held out */
    double *log_densities; /* of each respondent's held-out ratings */
    double smallest_class; /* its expected members, averaged over the folds */
    mw_holdout_score score;
    double log_density, shortfall, shortfall_error; /* in all, and below that of the best size */
} mw_size_trial;

/* Fits a short chain to each fold, for each trial's number of classes, which rise. Chooses the
 * fewest classes whose log density is within one standard error of the best. Sizes that leave a
 * class all but empty do not compete. */
mw_status mw_try_sizes(mw_run *run, const mw_conjoint_study *study, mw_rating_folds folds,
                       mw_chain_plan plan, mw_size_trial *trials, size_t n_trials, size_t *chosen);
