/* The steps of `true-ratings`, and what they hand on. Matrices have a row for each item and a
 * column for each rating. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/true_ratings/scale.h"
#include "numeric/linalg.h"

typedef struct mw_reviews {
    mw_star_scale scale;
    mw_labels items; /* that have a rating */
    mw_matrix counts;
    /* How many said whether they recommend the item, and how many do. Without rows if none did. */
    mw_matrix answered, recommended;
} mw_reviews;

/* The frame, and its target as numbers. */
mw_status mw_read_posted(mw_run *run, const mw_data *data, const char *recommended, mw_frame *frame,
                         mw_column *posted);

mw_status mw_read_reviews(mw_run *run, const mw_data *data, const mw_true_ratings_options *options,
                          mw_reviews *reviews);

typedef enum mw_item_flag {
    MW_ITEM_REGULAR,
    MW_ITEM_UNDER_DISPERSED,
    MW_ITEM_UNANIMOUS,
    MW_ITEM_POLARISED,
    MW_N_ITEM_FLAGS,
} mw_item_flag;

/* Doubles alone, so that a member can be read as a strided column. NaN where one does not apply. */
typedef struct mw_item_fit {
    double n, mean; /* of the posted ratings, in stars */
    mw_true_line line, by_moments;
    double log_likelihood, chi_square, df, p_value, least_expected;
    double predicted, observed, recommendation_chi_square; /* among those who answered */
} mw_item_fit;

/* Percentile intervals: [0] is the lower end. */
typedef struct mw_item_intervals {
    mw_true_line *line[2];
    mw_matrix true_rating[2];
} mw_item_intervals;

typedef struct mw_ratings_analysis {
    const mw_true_ratings_options *options;
    mw_reviews reviews;
    mw_item_fit *fits;
    int32_t *flags;
    mw_matrix expected;
    mw_item_intervals intervals; /* with --bootstrap */
    int32_t *lenders;            /* of each item, or MW_MISSING_CODE; NULL if none can lend */
} mw_ratings_analysis;

mw_status mw_resample_reviews(mw_run *run, mw_ratings_analysis *analysis);
mw_status mw_find_lenders(mw_run *run, mw_ratings_analysis *analysis);
mw_status mw_add_rating_tables(mw_run *run, const mw_ratings_analysis *analysis);
mw_status mw_report_true_ratings(mw_run *run, const mw_ratings_analysis *analysis);

mw_status mw_fit_true_ratings(mw_run *run, const mw_data *data, const void *options);
mw_status mw_predict_true_ratings(mw_run *run, const mw_data *data, const void *options);
