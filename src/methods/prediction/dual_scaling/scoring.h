/* The paper's up-grading: category scores, distance scores and their cut-off, for each pair of
 * classes; and naive Bayes from the same counts. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"
#include "methods/prediction/dual_scaling/binning.h"
#include "numeric/linalg.h"
#include "numeric/order.h"

/* Some rows of a categorised table. */
typedef struct mw_coded_rows {
    const int32_t *cells; /* of all rows */
    size_t count;
    const int32_t *rows;     /* for classifying, NULL means the first `count` */
    const int32_t *class_of; /* of all rows; needed for learning only */
} mw_coded_rows;

/* The log odds of a pair's later class are slope * (distance score - cutoff) + offset. The offset
 * is 0 unless the scores say nothing. A row of the saved model. */
typedef struct mw_pair_rule {
    double cutoff, slope, offset, n_errors, n_variables;
} mw_pair_rule;

enum { MW_PAIR_RULE_SIZE = sizeof(mw_pair_rule) / sizeof(double) };

typedef struct mw_dual_model {
    mw_binning binning;
    size_t n_classes;
    mw_matrix counts;    /* categories by classes */
    mw_pair_rule *rules; /* in the order of mw_pair_number */
    double smoothing;    /* of naive Bayes */

    /* Set by mw_score_categories. */
    double *sizes;   /* of the classes */
    mw_matrix terms; /* pairs by categories: what a category adds to a distance score */
} mw_dual_model;

/* For earlier < later. The number of all pairs is that of (0, n_classes). */
static inline size_t mw_pair_number(size_t earlier, size_t later)
{
    return later * (later - 1) / 2 + earlier;
}

/* How many rows of any class fell in a category. */
static inline double mw_category_size(const mw_dual_model *model, size_t category)
{
    double sum = 0;
    for (size_t k = 0; k < model->n_classes; k++)
        sum += mw_row(model->counts, category)[k];
    return sum;
}

/* Equation (2), from the counts. Also sets the rules' `n_variables`. */
mw_status mw_score_categories(mw_run *run, mw_dual_model *model);

/* The model comes with its binning, number of classes and smoothing. Its rules are left zero. */
mw_status mw_count_categories_by_class(mw_run *run, mw_coded_rows training, mw_dual_model *model);

/* Counts, scores, and finds each pair's rule. */
mw_status mw_learn_dual_model(mw_run *run, mw_coded_rows training, mw_dual_model *model);

#define MW_SAME_SCORE 1e-12 /* no cut falls between closer scores */

/* A pair's rows by rising distance score. An item's index is its row. */
mw_status mw_rank_pair(mw_run *run, const mw_dual_model *model, mw_coded_rows training,
                       size_t earlier, size_t later, mw_keyed **ranked, size_t *count);

enum { MW_BY_DUAL_SCALING, MW_BY_NAIVE_BAYES, MW_DUAL_CLASSIFIERS };

/* Fills in the verdicts of both classifiers and, unless NULL, the first pair's distance scores. */
mw_status mw_classify_coded(mw_run *run, const mw_dual_model *model, mw_coded_rows cases,
                            const mw_verdicts verdicts[MW_DUAL_CLASSIFIERS], double *scores);
