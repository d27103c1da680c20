/* The parameters of equation 2, and the score that they give a row. */
#pragma once

#include "methods/prediction/fm/design.h"
#include "methods/prediction/fm/fm.h"
#include "numeric/kernel.h"

/* Factors are worked on eight at a time, so a feature's are padded with zeros to `width`. */
enum { MW_FM_OCTET = 8 };

typedef struct mw_fm_model {
    size_t rank, width;
    float bias;
    float *weights; /* one for each feature */
    float *factors; /* `width` for each feature */
} mw_fm_model;

static inline size_t mw_fm_width(size_t rank)
{
    return (rank + MW_FM_OCTET - 1) / MW_FM_OCTET * MW_FM_OCTET;
}

static inline float *mw_fm_factors_of(const mw_fm_model *model, size_t feature)
{
    return model->factors + feature * model->width;
}

/* Regularisation values are held as a row for each group: `width` for the factors, and then one
 * for the weight. */
static inline size_t mw_fm_slot_count(const mw_fm_model *model)
{
    return model->width + 1;
}

/* The features fall into groups, one for each column of a table. A feature that no row has stays at
 * its prior mean. */
typedef struct mw_fm_features {
    size_t count, n_groups;
    int32_t *group;
    int32_t *n_rows;
    /* By group: whether its factors' prior has a mean of its own, or else zero. Categories that
     * nearly every row has do, which lets one user feel an item's merit more than another does. */
    int32_t *has_mean;
} mw_fm_features;

static inline bool mw_fm_has_unseen(const mw_fm_features *features, mw_fm_row row)
{
    for (size_t entry = 0; entry < row.length; entry++)
        if (features->n_rows[row.features[entry]] == 0)
            return true;
    return false;
}

/* The saved model: posterior draws, or the one estimate of gradient descent. */
typedef struct mw_fm_draws {
    size_t count, n_features, n_groups, rank;
    float *biases, *weights, *factors;
    /* From sampling only: the variance of the noise, and of the priors by group and slot. */
    float *noise, *priors;
    double *noise_ratios; /* by feature: what it multiplies the noise's variance by */
} mw_fm_draws;

static inline size_t mw_fm_draw_bytes(const mw_fm_draws *draws)
{
    const size_t n_slots = mw_fm_width(draws->rank) + 1;
    return ((draws->n_features + draws->n_groups) * n_slots + 2) * sizeof(float);
}

static inline double mw_fm_mean_noise(const mw_fm_draws *draws)
{
    double mean = 0;
    for (size_t d = 0; d < draws->count && draws->noise; d++)
        mean += draws->noise[d] / (double)draws->count;
    return mean;
}

static inline mw_fm_model mw_fm_draw_at(const mw_fm_draws *draws, size_t d)
{
    const size_t width = mw_fm_width(draws->rank), first = d * draws->n_features;
    return (mw_fm_model){draws->rank, width, draws->biases[d], draws->weights + first,
                         draws->factors + first * width};
}

/* Zero weights, and small random factors for the features that rows have. */
mw_status mw_fm_new_model(mw_run *run, const mw_fm_features *features, size_t rank, double spread,
                          mw_fm_model *model);

/* The partition function of section 2.2.1. */
static inline bool mw_fm_splits_columns(mw_fm_grouping grouping)
{
    return grouping == MW_FM_BY_BOTH || grouping == MW_FM_BY_COLUMN;
}

static inline bool mw_fm_splits_factors(mw_fm_grouping grouping)
{
    return grouping == MW_FM_BY_BOTH || grouping == MW_FM_BY_FACTOR;
}

/* Replaces each of the table's entries by the total of
 * those that share its regularisation value. */
void mw_fm_pool(mw_fm_grouping grouping, size_t n_groups, size_t n_slots, double *table);

/* Scores every row. `sums`, unless NULL, gets each row's sum of x_j v_j, `width` wide. */
MW_DECLARE_KERNEL(void, mw_fm_score,
                  (const mw_fm_model *model, const mw_fm_design *rows, float *scores, float *sums));

/* The same over the run's threads. */
mw_status mw_fm_score_in_parallel(mw_run *run, const mw_fm_model *model, const mw_fm_design *rows,
                                  float *scores, float *sums);
