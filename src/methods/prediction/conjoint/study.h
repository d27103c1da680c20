/* The ratings of a conjoint study, coded and gathered by respondent. */
#pragma once

#include "methods/prediction/conjoint/coding.h"

/* Respondent i has the ratings start[i] to start[i + 1] - 1, in an order that depends on the
 * profiles alone. Rows without a rating, or with an attribute missing, are left out. */
typedef struct mw_conjoint_study {
    mw_labels respondents;
    size_t n_ratings;
    size_t *start;
    int32_t *row; /* of each rating, in the file */
    mw_matrix profiles;
    double *ratings;      /* standardised */
    double *fingerprints; /* equal for equal profiles */
} mw_conjoint_study;

/* `profiles` are those of mw_code_profiles, and `ratings` is numeric. A row whose respondent is
 * MW_MISSING_CODE is left out. */
mw_status mw_gather_study(mw_run *run, mw_factor respondents, mw_matrix profiles,
                          const mw_column *ratings, mw_standard standard, mw_conjoint_study *study);

/* Each rating's fold, in which it is held out; MW_MISSING_CODE if it never is. */
typedef struct mw_rating_folds {
    size_t count;
    int32_t *of_rating;
} mw_rating_folds;

/* Reads the input of a fit, and fails unless its design identifies every attribute. `holdout` is
 * the one fold of --holdout, or none. */
mw_status mw_read_study(mw_run *run, const mw_data *data, const mw_conjoint_options *options,
                        mw_conjoint_coding *coding, mw_conjoint_study *study,
                        mw_rating_folds *holdout);

/* The attributes: those of --columns, or else the columns that could be. */
mw_status mw_find_attributes(mw_run *run, const mw_data *data, const mw_conjoint_options *options,
                             mw_labels *names);

/* Each rating's prediction, from a row of coefficients for each respondent. */
void mw_predict_ratings(const mw_conjoint_study *study, mw_matrix coefficients, double *predicted);
