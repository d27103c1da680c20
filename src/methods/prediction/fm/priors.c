#include "methods/prediction/fm/priors.h"

#include "numeric/sampling.h"

#include <math.h>

/* Keeps the precisions of parameters that the data have no use for within a float's reach. */
static const double least_prior_square = 1e-7;

double mw_fm_draw_precision(mw_random *random, double count, double squares, double prior_square)
{
    return mw_random_gamma(random, (1 + count) / 2, 2 / (prior_square + squares));
}

/* Of the parameters that have rows, by group and slot. */
typedef struct moments {
    double *counts, *sums, *squares;
} moments;

static void sum_moments(const mw_fm_chain *chain, moments totals)
{
    const mw_fm_model *model = &chain->model;
    for (size_t j = 0; j < chain->features->count; j++) {
        if (!mw_fm_has_rows(chain, j))
            continue;
        const size_t first = (size_t)chain->features->group[j] * mw_fm_slot_count(model);
        const float *factors = mw_fm_factors_of(model, j);
        for (size_t f = 0; f < model->rank; f++) {
            totals.counts[first + f]++;
            totals.sums[first + f] += factors[f];
            totals.squares[first + f] += (double)factors[f] * factors[f];
        }
        totals.counts[first + model->width]++;
        totals.squares[first + model->width] += (double)model->weights[j] * model->weights[j];
    }
}

static void move_to_means(const mw_fm_chain *chain)
{
    const mw_fm_model *model = &chain->model;
    for (size_t j = 0; j < chain->features->count; j++) {
        const double *means =
            chain->means + (size_t)chain->features->group[j] * mw_fm_slot_count(model);
        for (size_t f = 0; f < model->rank && !mw_fm_has_rows(chain, j); f++)
            mw_fm_factors_of(model, j)[f] = (float)means[f];
    }
}

static bool is_padding(const mw_fm_model *model, size_t slot)
{
    return slot >= model->rank && slot < model->width;
}

/* Equation 23 for each precision, and then the beta of their own prior, one for the weights and one
 * for the factors. Through it, columns with few features learn from each other how large their
 * parameters tend to be. Its prior is exponential, with mean 1. */
static void draw_precisions(mw_fm_chain *chain, mw_fm_grouping grouping, const double *counts,
                            const double *squares, mw_random *random)
{
    const size_t n_slots = mw_fm_slot_count(&chain->model);
    double shape[2] = {1, 1}, rate[2] = {1, 1};
    for (size_t i = 0; i < chain->features->n_groups * n_slots; i++) {
        const size_t slot = i % n_slots;
        const size_t first_sharer = (mw_fm_splits_columns(grouping) ? i - slot : 0) +
                                    (mw_fm_splits_factors(grouping) ? slot : 0);
        if (first_sharer < i) {
            chain->precisions[i] = chain->precisions[first_sharer];
        } else if (!is_padding(&chain->model, slot)) {
            const bool is_weight = slot == chain->model.width;
            chain->precisions[i] = mw_fm_draw_precision(random, counts[i], squares[i],
                                                        chain->prior_squares[is_weight]);
            shape[is_weight] += 0.5;
            rate[is_weight] += chain->precisions[i] / 2;
        }
    }
    for (size_t kind = 0; kind < 2; kind++)
        chain->prior_squares[kind] =
            fmax(mw_random_gamma(random, shape[kind], 1 / rate[kind]), least_prior_square);
}

/* A mean's own prior is worth one parameter at zero. The precisions are drawn with the means
 * integrated out. Weights need no mean: the bias serves as theirs. */
mw_status mw_fm_draw_priors(mw_run *run, mw_fm_chain *chain, mw_fm_grouping grouping,
                            mw_random *random)
{
    const size_t n_groups = chain->features->n_groups, n_slots = mw_fm_slot_count(&chain->model);
    const size_t size = n_groups * n_slots;
    const int32_t *has_mean = chain->features->has_mean;
    double *room;
    MW_NEW(run, room, 4 * size);
    const moments own = {room, room + size, room + 2 * size};
    double *pooled_counts = room + 3 * size;
    sum_moments(chain, own);
    for (size_t i = 0; i < size; i++) {
        pooled_counts[i] = own.counts[i];
        if (has_mean[i / n_slots])
            own.squares[i] -= own.sums[i] * own.sums[i] / (own.counts[i] + 1);
    }
    mw_fm_pool(grouping, n_groups, n_slots, pooled_counts);
    mw_fm_pool(grouping, n_groups, n_slots, own.squares);
    draw_precisions(chain, grouping, pooled_counts, own.squares, random);
    for (size_t i = 0; i < size; i++) {
        const double weight = own.counts[i] + 1;
        if (has_mean[i / n_slots] && i % n_slots < chain->model.rank)
            chain->means[i] = own.sums[i] / weight +
                              mw_random_normal(random) / sqrt(weight * chain->precisions[i]);
    }
    mw_release(run, room);
    move_to_means(chain);
    return MW_OK;
}
