/* One Gibbs pass over the features. The score is linear in a feature's weight and factors together:
 * it is z'(v_j, w_j) plus the rest, where z = x_j (h, 1) and h is the sum of x v over the row's
 * other features. So the whole block is normal, with precision alpha Z'Z + diag(lambda). */
#pragma once

#include "core/parallel.h"
#include "methods/prediction/fm/model.h"

enum { MW_FM_BLOCK_ROWS = 8192 };

typedef struct mw_fm_chain {
    mw_fm_model model;
    const mw_fm_features *features;
    double noise_precision;     /* alpha */
    double *means, *precisions; /* of the priors, by group and slot */
    double prior_squares[2];    /* the beta of equation 23, for the factors and for the weights */

    mw_fm_design rows; /* for classes, the targets are latent normals */
    float *row_scales; /* the root of each row's noise precision over alpha; NULL if all are 1 */
    /* Kept for long rows only, since short ones are scored anew in less time and no memory: each
     * row's score without the bias, and its sum of x_j v_j. */
    float *scores, *sums;

    /* The design by feature: feature j has the entries start[j] to start[j + 1] - 1. */
    size_t *start;
    int32_t *entry_row;
    float *entry_value; /* NULL if all are 1 */

    /* The features, in stages whose members share no row; the stages are cut into tasks. Threads
     * share the tasks of an odd stage. An even one has common features, in tasks of one batch, and
     * threads share their rows. */
    int32_t *order;
    size_t n_stages, *first_task, *task_start;
} mw_fm_chain;

/* Fills in the rest of a chain whose model, features and rows are set. */
mw_status mw_fm_plan_sweeps(mw_run *run, mw_fm_chain *chain);

/* Leaves the kept scores and sums out of date. */
mw_status mw_fm_sweep(mw_run *run, mw_fm_chain *chain, const mw_random *random);

/* Rows to a block: of equal size, and a power of two in number, `most` at most. */
static inline size_t mw_fm_row_block(size_t n_rows, size_t most)
{
    size_t count = 1;
    while (count < most && n_rows > count * MW_FM_BLOCK_ROWS)
        count *= 2;
    return mw_count_blocks(n_rows, count);
}

static inline bool mw_fm_has_rows(const mw_fm_chain *chain, size_t feature)
{
    return chain->start[feature + 1] > chain->start[feature];
}

static inline void mw_fm_reset_row_scales(mw_fm_chain *chain)
{
    for (size_t i = 0; i < chain->rows.n_rows; i++)
        chain->row_scales[i] = 1;
}

/* The kernels work with the products [Z e]'[Z e], where e holds the residuals: the lower triangle
 * of a square whose side is padded to whole vectors. */
enum { MW_FM_BATCH = 16, MW_FM_TILE_ROWS = 64, MW_FM_SPARE_ENTRIES = 64 };

static inline size_t mw_fm_side(size_t rank)
{
    return (rank + 2 + MW_FM_BATCH - 1) / MW_FM_BATCH * MW_FM_BATCH;
}

/* Some of one feature's entries. */
typedef struct mw_fm_span {
    size_t feature, begin, end;
} mw_fm_span;

/* Sets `products`, unless there is no entry. `tile` is zeroed room for MW_FM_TILE_ROWS rows of the
 * square. */
MW_DECLARE_KERNEL(void, mw_fm_sum_products,
                  (const mw_fm_chain *chain, mw_fm_span span, float *tile, float *products));

/* For up to MW_FM_BATCH squares [P b], one after another, with P = LL': replaces each one's
 * `rank` + 1 values n in `changes` by P^-1 b + L'^-1 n. `room` is as large as MW_FM_BATCH squares.
 */
MW_DECLARE_KERNEL(void, mw_fm_solve_blocks,
                  (size_t rank, size_t count, const float *products, float *changes, float *room));

/* Brings the kept scores and sums up to date with a change that the feature is about to get. */
MW_DECLARE_KERNEL(void, mw_fm_update_rows,
                  (const mw_fm_chain *chain, mw_fm_span span, const float *change));
