#include "methods/prediction/fm/posterior.h"

#include "core/parallel.h"

#include <math.h>

enum { ROWS_PER_BLOCK = 2048 };

typedef struct averaging {
    const mw_fm_draws *draws;
    const mw_fm_features *features;
    const mw_fm_target *target;
    const mw_fm_design *rows;
    double *means, *deviations;
} averaging;

/* The variance that a row's unseen features add to its score in draw `d`: through their weights,
 * their products with the known features (whose sum is `sum`), and their products with each other.
 */
static double prior_variance(const averaging *job, size_t d, mw_fm_row row, const float *sum)
{
    const size_t rank = job->draws->rank, width = mw_fm_width(rank);
    const float *priors = job->draws->priors + d * job->draws->n_groups * (width + 1);
    double variance = 0, partners[MW_FM_MAX_RANK];
    for (size_t f = 0; f < rank; f++)
        partners[f] = (double)sum[f] * sum[f];
    for (size_t entry = 0; entry < row.length; entry++) {
        const int32_t j = row.features[entry];
        if (job->features->n_rows[j] > 0)
            continue;
        const float *prior = priors + (size_t)job->features->group[j] * (width + 1);
        const double square = (double)mw_fm_value(row, entry) * mw_fm_value(row, entry);
        variance += square * prior[width];
        for (size_t f = 0; f < rank; f++) {
            variance += square * prior[f] * partners[f];
            partners[f] += square * prior[f];
        }
    }
    return variance;
}

static double noise_ratio(const mw_fm_draws *draws, mw_fm_row row)
{
    double ratio = 1;
    for (size_t entry = 0; entry < row.length && draws->noise_ratios; entry++)
        ratio *= draws->noise_ratios[row.features[entry]];
    return ratio;
}

static mw_status average_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const averaging *job = argument;
    const mw_fm_draws *draws = job->draws;
    const mw_fm_design rows = mw_fm_slice(job->rows, begin, end);
    const bool classifies = mw_fm_classifies(job->target);
    const size_t width = mw_fm_width(draws->rank);
    float *scores, *sums;
    double *totals, *squares;
    bool *is_uncertain;
    MW_NEW_UNSET(run, scores, rows.n_rows);
    MW_NEW_UNSET(run, sums, rows.n_rows * width);
    MW_NEW(run, totals, rows.n_rows);
    MW_NEW(run, squares, rows.n_rows);
    MW_NEW(run, is_uncertain, rows.n_rows);
    for (size_t i = 0; i < rows.n_rows && draws->priors; i++)
        is_uncertain[i] = mw_fm_has_unseen(job->features, mw_fm_row_at(&rows, i));
    for (size_t d = 0; d < draws->count; d++) {
        const mw_fm_model model = mw_fm_draw_at(draws, d);

        MW_DISPATCH(run, mw_fm_score)(&model, &rows, scores, sums);
        for (size_t i = 0; i < rows.n_rows; i++) {
            const double score = scores[i];
            const double variance =
                is_uncertain[i] ? prior_variance(job, d, mw_fm_row_at(&rows, i), sums + i * width)
                                : 0;
            totals[i] += classifies ? mw_fm_expect(job->target, score / sqrt(1 + variance)) : score;
            squares[i] += score * score + variance;
        }
    }
    const double noise = mw_fm_mean_noise(draws);
    for (size_t i = 0; i < rows.n_rows; i++) {
        const double mean = totals[i] / (double)draws->count;
        job->means[begin + i] = classifies ? mean : mw_fm_expect(job->target, mean);
        const double variance = fmax(squares[i] / (double)draws->count - mean * mean, 0);
        job->deviations[begin + i] =
            job->target->scale *
            sqrt(variance + noise * noise_ratio(draws, mw_fm_row_at(&rows, i)));
    }
    return MW_OK;
}

mw_status mw_fm_average_draws(mw_run *run, const mw_fm_draws *draws, const mw_fm_features *features,
                              const mw_fm_target *target, const mw_fm_design *rows, double *means,
                              double *deviations)
{
    return mw_parallel_for(run, rows->n_rows, ROWS_PER_BLOCK, average_block,
                           &(averaging){draws, features, target, rows, means, deviations});
}
