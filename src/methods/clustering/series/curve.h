/* Fitting one curve to weighted observations, which enter only through their sums at each time. */
#pragma once

#include "methods/clustering/series/panel.h"

/* Series with less weight than this in a class are passed over in its sums. */
#define MW_NEGLIGIBLE_WEIGHT 1e-13

typedef struct mw_time_sums {
    double weight, values, squares;
} mw_time_sums;

static inline void mw_add_observation(mw_time_sums *sums, double weight, double value)
{
    sums->weight += weight;
    sums->values += weight * value;
    sums->squares += weight * value * value;
}

static inline double mw_squares_about(mw_time_sums sums, double mean)
{
    return MW_MAX(0, sums.squares - mean * (2 * sums.values - mean * sums.weight));
}

/* A basis has too few functions to repay a call of BLAS. */
static inline double mw_curve_at(mw_matrix basis, const double *coefficients, size_t t)
{
    double sum = 0;
    for (size_t j = 0; j < basis.n_columns; j++)
        sum += mw_row(basis, t)[j] * coefficients[j];
    return sum;
}

/* Also gives the total `weight`. */
double mw_squares_about_curve(mw_matrix basis, const double *coefficients, const mw_time_sums *sums,
                              double *weight);

/* `weights` are the series'. */
mw_status mw_sum_by_time(mw_run *run, const mw_series_panel *panel, const mw_track *track,
                         const double *weights, mw_time_sums **sums);

/* Weighted least squares; `variances`, for each time, may be NULL. */
mw_status mw_fit_curve(mw_run *run, mw_matrix basis, const mw_time_sums *sums,
                       const double *variances, double *coefficients);

/* level + sine sin(angle) + cosine cos(angle), where the angle is 2 pi cycles x the share of the
 * fitted span. */
enum { MW_WAVE_LEVEL, MW_WAVE_SINE, MW_WAVE_COSINE, MW_WAVE_CYCLES, MW_WAVE_SIZE };

double mw_wave_at(const double *wave, double share);

/* Improves the wave, after looking at all frequencies up to `most_cycles` unless that is 0. */
mw_status mw_fit_wave(mw_run *run, const mw_time_axis *axis, const mw_time_sums *sums,
                      const double *variances, double most_cycles, double *wave);
