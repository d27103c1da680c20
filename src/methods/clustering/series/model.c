#include "methods/clustering/series/model.h"

#include "core/parallel.h"

#include <math.h>

enum { MOST_STRETCHES = 32 };

/* A block's statistics stay in the cache, and its series fill whole tiles of the products. */
enum { STATISTICS_A_BLOCK = 1 << 15, TILE = 192, MOST_TILES = 12, OBSERVATIONS_A_BLOCK = 1 << 13 };

size_t mw_series_per_block(const mw_class_model *model)
{
    const size_t n_series = model->panel->labels.count;
    if (model->statistics.values)
        return TILE * MW_MIN(MOST_TILES,
                             mw_count_blocks(STATISTICS_A_BLOCK, TILE * model->statistics.n_rows));
    /* A block may keep sums as many as the factors. */
    const size_t n_observations = MW_MAX(OBSERVATIONS_A_BLOCK, model->n_factors);
    return 1 + n_observations * n_series / (1 + mw_track_of(model)->first[n_series]);
}

void mw_size_by_observations(mw_class_model *model, size_t n_terms)
{
    const size_t n_series = model->panel->labels.count;
    double count = 0;
    for (size_t i = 0; i < n_series; i++)
        count +=
            mw_series_weight(model->panel, i) * (double)mw_series_length(mw_track_of(model), i);
    model->log_unit = count * log(model->design->units[model->variable].scale);
    if (model->design->options.variance != MW_VARIANCE_COMMON && count > 0)
        model->least_size = ceil((double)(n_terms + 1) * (double)n_series / count - 1e-9);
}

double mw_bound_variance(mw_estimation *estimation, double variance)
{
    if (variance > MW_LEAST_VARIANCE)
        return variance;
    estimation->is_bounded = true;
    return MW_LEAST_VARIANCE;
}

void mw_divide_squares(const mw_class_model *model, mw_estimation *estimation, size_t column,
                       const double *counts)
{
    const mw_matrix parameters = estimation->parameters;
    const bool is_common = model->design->options.variance == MW_VARIANCE_COMMON;
    double all_squares = 0, all_counts = 0;
    for (size_t k = 0; k < parameters.n_rows; k++) {
        all_squares += mw_row(parameters, k)[column];
        all_counts += counts[k];
    }
    for (size_t k = 0; k < parameters.n_rows; k++) {
        double *cell = &mw_row(parameters, k)[column];
        *cell = mw_bound_variance(estimation, is_common || counts[k] == 0 ? all_squares / all_counts
                                                                          : *cell / counts[k]);
    }
}

mw_status mw_sketch_curves(mw_run *run, const mw_class_model *model, mw_matrix *sketch)
{
    const mw_time_grid *grid = &model->design->grid;
    const size_t per_stretch = (grid->count - 1) / MOST_STRETCHES + 1;
    double *curve;
    MW_TRY(mw_scratch_matrix(run, model->panel->labels.count, (grid->count - 1) / per_stretch + 1,
                             sketch));
    MW_NEW_UNSET(run, curve, grid->count);
    for (size_t i = 0; i < sketch->n_rows; i++) {
        mw_interpolate_series(model->panel, mw_track_of(model), i, grid, curve);
        for (size_t s = 0, g = 0; s < sketch->n_columns; s++)
            for (; g < MW_MIN(grid->count, (s + 1) * per_stretch); g++)
                mw_row(*sketch, i)[s] += curve[g] / (double)per_stretch;
    }
    return MW_OK;
}
