#include "methods/prediction/choquet/measure.h"

#include "core/parallel.h"

#include <string.h>

mw_status mw_list_subsets(mw_run *run, size_t n_criteria, size_t most, int32_t **subsets,
                          size_t *count)
{
    MW_NEW(run, *subsets, mw_count_subsets(n_criteria));
    *count = 1;
    /* Each listed subset begets those with one later criterion more. */
    for (size_t parent = 0; parent < *count && mw_subset_size((size_t)(*subsets)[parent]) < most;
         parent++)
        for (size_t i = 0; i < n_criteria; i++)
            if ((1 << i) > (*subsets)[parent])
                (*subsets)[(*count)++] = (*subsets)[parent] | 1 << i;
    return MW_OK;
}

static void sum_over_subsets(size_t n_criteria, double sign, double *values)
{
    const size_t count = mw_count_subsets(n_criteria);
    for (size_t bit = 1; bit < count; bit *= 2)
        for (size_t base = 0; base < count; base += 2 * bit)
            for (size_t without = base; without < base + bit; without++)
                values[without + bit] += sign * values[without];
}

void mw_weights_from_mobius(size_t n_criteria, double *values)
{
    sum_over_subsets(n_criteria, 1, values);
}

mw_status mw_mobius_of(mw_run *run, const mw_measure *measure, double **mobius)
{
    const size_t count = mw_count_subsets(measure->n_criteria);
    MW_NEW_UNSET(run, *mobius, count);
    memcpy(*mobius, measure->weight, count * sizeof **mobius);
    sum_over_subsets(measure->n_criteria, -1, *mobius);
    return MW_OK;
}

void mw_find_level_sets(size_t n_criteria, const double *degrees, mw_level_sets *sets)
{
    /* Ranks by counting, since a sort this short is all mispredicted branches. */
    int32_t falling[MW_CHOQUET_MAX_CRITERIA] = {0};
    for (size_t i = 0; i < n_criteria; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < i; j++)
            rank += degrees[j] >= degrees[i];
        for (size_t j = i + 1; j < n_criteria; j++)
            rank += degrees[j] > degrees[i];
        falling[rank] = (int32_t)i;
    }
    double above = 1;
    sets->subset[0] = 0;
    for (size_t s = 0; s < n_criteria; s++) {
        sets->step[s] = above - degrees[falling[s]];
        sets->subset[s + 1] = sets->subset[s] | 1 << falling[s];
        above = degrees[falling[s]];
    }
    sets->step[n_criteria] = above;
}

void mw_find_minterms(size_t n_criteria, const double *degrees, double *minterms)
{
    minterms[0] = 1;
    for (size_t i = 0; i < n_criteria; i++) {
        const size_t bit = (size_t)1 << i;
        const double degree = degrees[i];
        for (size_t without = 0; without < bit; without++) {
            minterms[without + bit] = minterms[without] * degree;
            minterms[without] *= 1 - degree;
        }
    }
}

typedef struct aggregation {
    const mw_measure *measure;
    mw_matrix degrees;
    double *utilities;
} aggregation;

static mw_status integrate_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const aggregation *job = argument;
    for (size_t i = begin; i < end; i++) {
        mw_level_sets sets;
        mw_find_level_sets(job->measure->n_criteria, mw_row(job->degrees, i), &sets);
        double sum = 0;
        for (size_t s = 0; s <= job->measure->n_criteria; s++)
            sum += sets.step[s] * job->measure->weight[sets.subset[s]];
        job->utilities[i] = sum;
    }
    return MW_OK;
}

static mw_status weigh_minterms(mw_run *run, void *argument, size_t begin, size_t end)
{
    const aggregation *job = argument;
    const size_t count = mw_count_subsets(job->measure->n_criteria);
    double *minterms;
    MW_NEW_UNSET(run, minterms, count);
    for (size_t i = begin; i < end; i++) {
        mw_find_minterms(job->measure->n_criteria, mw_row(job->degrees, i), minterms);
        job->utilities[i] = mw_dot(minterms, job->measure->weight, count);
    }
    return MW_OK;
}

mw_status mw_aggregate(mw_run *run, const mw_measure *measure, mw_matrix degrees, double *utilities)
{
    return mw_parallel_for(run, degrees.n_rows, 2048,
                           measure->model == MW_WEIGHTED_DNF ? weigh_minterms : integrate_rows,
                           &(aggregation){measure, degrees, utilities});
}

/* Grabisch's (1997) form of both indices. */
double mw_interaction_index(size_t n_criteria, const double *mobius, size_t subset)
{
    double sum = 0;
    for (size_t superset = subset; superset < mw_count_subsets(n_criteria);
         superset = (superset + 1) | subset)
        sum += mobius[superset] / (double)(mw_subset_size(superset ^ subset) + 1);
    return sum;
}
