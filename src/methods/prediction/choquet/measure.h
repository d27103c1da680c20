/* Weights on the subsets of criteria, and the two ways to aggregate a row with them. A subset is a
 * mask in which bit i stands for criterion i, and a row holds degrees from 0 to 1. */
#pragma once

#include "methods/prediction/choquet/choquet.h"
#include "numeric/linalg.h"

typedef struct mw_measure {
    mw_choquet_model model;
    size_t n_criteria;
    double *weight; /* of each subset */
} mw_measure;

static inline size_t mw_count_subsets(size_t n_criteria)
{
    return (size_t)1 << n_criteria;
}

static inline size_t mw_subset_size(size_t subset)
{
    return (size_t)__builtin_popcountll(subset);
}

/* The subsets of `most` criteria at most, the smaller ones first. */
mw_status mw_list_subsets(mw_run *run, size_t n_criteria, size_t most, int32_t **subsets,
                          size_t *count);

/* Equation (1), in place. */
void mw_weights_from_mobius(size_t n_criteria, double *values);

/* Equation (2), into new memory. */
mw_status mw_mobius_of(mw_run *run, const mw_measure *measure, double **mobius);

/* The Choquet integral of a row is the sum of step[s] times the weight of subset[s]. The subsets
 * grow from none to all, as the criteria join in falling order. */
typedef struct mw_level_sets {
    int32_t subset[MW_CHOQUET_MAX_CRITERIA + 1];
    double step[MW_CHOQUET_MAX_CRITERIA + 1];
} mw_level_sets;

void mw_find_level_sets(size_t n_criteria, const double *degrees, mw_level_sets *sets);

/* The factor of each subset's weight in the weighted DNF, equation (6). */
void mw_find_minterms(size_t n_criteria, const double *degrees, double *minterms);

/* The utility of each row. */
mw_status mw_aggregate(mw_run *run, const mw_measure *measure, mw_matrix degrees,
                       double *utilities);

/* Murofushi and Soneda's index for a pair, and Shapley's value for a single criterion. */
double mw_interaction_index(size_t n_criteria, const double *mobius, size_t subset);
