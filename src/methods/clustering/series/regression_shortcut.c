#include "methods/clustering/series/regression.h"

#include "core/parallel.h"
#include "methods/clustering/series/curve.h"
#include "methods/clustering/series/statistics.h"
#include "numeric/skinny.h"

#include <math.h>

/* The statistics that follow B'y. GRAM begins the lower triangle of B'B, row by row. */
enum { SQUARES, LENGTH, GRAM };

/* Going through an observation costs about as much as this many statistics. */
enum { STATISTICS_AN_OBSERVATION = 3 };

enum { VALUES_A_BLOCK = 1 << 15 };

static bool has_gaps(const mw_curve_regression *self)
{
    return self->model.statistics.n_rows > self->n_terms + GRAM;
}

static mw_status solve_with_gaps(mw_run *run, const double *sum, mw_matrix mean)
{
    const double *triangle = sum + mean.n_columns + GRAM;
    mw_matrix gram;
    MW_TRY(mw_scratch_matrix(run, mean.n_columns, mean.n_columns, &gram));
    for (size_t a = 0; a < gram.n_rows; a++) {
        mean.values[a] = sum[a];
        for (size_t b = 0; b <= a; b++)
            mw_row(gram, a)[b] = mw_row(gram, b)[a] = *triangle++;
    }
    return mw_solve_gram(run, gram, mean);
}

static mw_status solve_means(mw_run *run, const mw_curve_regression *self, mw_matrix sums,
                             mw_matrix means)
{
    const double n_times = (double)self->model.panel->axis.count;
    for (size_t k = 0; k < sums.n_rows; k++) {
        const double *sum = mw_row(sums, k), n_series = sum[self->n_terms + LENGTH] / n_times;
        if (has_gaps(self))
            MW_TRY(solve_with_gaps(run, sum, mw_rows(means, k, k + 1)));
        else
            for (size_t j = 0; j < self->n_terms; j++)
                mw_row(means, k)[j] = sum[j] / n_series;
    }
    return self->gram.values ? mw_solve_gram(run, self->gram, means) : MW_OK;
}

static mw_status estimate(mw_run *run, const mw_class_model *model, mw_estimation *estimation)
{
    const mw_curve_regression *self = (const mw_curve_regression *)model;
    const size_t n_terms = self->n_terms;
    const mw_matrix means = mw_columns(estimation->parameters, 0, n_terms);
    const mw_matrix sums = estimation->sums;
    double *counts;
    MW_NEW_UNSET(run, counts, sums.n_rows);
    MW_TRY(solve_means(run, self, sums, means));
    for (size_t k = 0; k < sums.n_rows; k++) {
        const double *sum = mw_row(sums, k);
        mw_row(means, k)[n_terms] = sum[n_terms + SQUARES] - mw_dot(mw_row(means, k), sum, n_terms);
        counts[k] = sum[n_terms + LENGTH];
    }
    mw_divide_squares(model, estimation, n_terms, counts);
    return MW_OK;
}

static double mean_square_of_curve(const mw_curve_regression *self, const double *mean)
{
    const size_t n_times = self->model.panel->axis.count;
    double squares = 0;
    for (size_t t = 0; t < n_times; t++)
        squares += pow(self->basis.values ? mw_curve_at(self->basis, mean, t) : mean[t], 2);
    return squares / (double)n_times;
}

static void weigh(const mw_class_model *model, const double *mean, double *factors)
{
    const mw_curve_regression *self = (const mw_curve_regression *)model;
    const size_t n_terms = self->n_terms;
    const double variance = mean[n_terms];
    double *triangle = factors + n_terms + GRAM;
    mw_add_multiple(1 / variance, mean, factors, n_terms);
    factors[n_terms + SQUARES] = -0.5 / variance;
    factors[n_terms + LENGTH] = -log(2 * M_PI * variance) / 2;
    if (!has_gaps(self)) {
        factors[n_terms + LENGTH] -= mean_square_of_curve(self, mean) / variance / 2;
        return;
    }
    for (size_t a = 0; a < n_terms; a++)
        for (size_t b = 0; b <= a; b++)
            *triangle++ = -mean[a] * mean[b] / variance / (a == b ? 2 : 1);
}

static mw_matrix complete_values(const mw_class_model *model)
{
    return mw_matrix_view(mw_track_of(model)->values, model->panel->labels.count,
                          model->panel->axis.count);
}

/* Each series' own fitted curve, in orthonormal coordinates. */
static mw_status sketch_complete(mw_run *run, const mw_class_model *model, mw_matrix *sketch)
{
    const mw_curve_regression *self = (const mw_curve_regression *)model;
    mw_matrix axes;
    *sketch = complete_values(model);
    if (!self->basis.values)
        return MW_OK;
    MW_TRY(mw_scratch_copy(run, self->basis, &axes));
    MW_TRY(mw_orthonormalise_columns(run, axes));
    MW_TRY(mw_scratch_matrix(run, sketch->n_rows, self->n_terms, sketch));
    return mw_multiply_in_parallel(run, MW_A_B, complete_values(model), axes, *sketch);
}

static mw_status summarise_series(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_curve_regression *self = argument;
    const mw_matrix values = mw_rows(complete_values(&self->model), begin, end);
    const mw_matrix statistics = mw_columns(self->model.statistics, begin, end);
    mw_matrix products = values;
    if (self->basis.values) {
        MW_TRY(mw_scratch_matrix(run, values.n_rows, self->n_terms, &products));
        mw_multiply_skinny(run, MW_A_B, values, self->basis, products);
    }
    mw_transpose(products, mw_rows(statistics, 0, self->n_terms));
    for (size_t i = 0; i < values.n_rows; i++) {
        mw_row(statistics, self->n_terms + SQUARES)[i] =
            mw_dot(mw_row(values, i), mw_row(values, i), values.n_columns);
        mw_row(statistics, self->n_terms + LENGTH)[i] = (double)values.n_columns;
    }
    return MW_OK;
}

static mw_status summarise_complete(mw_run *run, mw_curve_regression *self)
{
    const mw_matrix values = complete_values(&self->model);
    MW_TRY(mw_scratch_matrix(run, self->n_terms + GRAM, values.n_rows, &self->model.statistics));
    if (self->basis.values) {
        MW_TRY(mw_scratch_matrix(run, self->n_terms, self->n_terms, &self->gram));
        mw_gram_of_columns(self->basis, self->gram);
    }
    self->model.sketch = sketch_complete;
    return mw_parallel_for(run, values.n_rows, 8 + VALUES_A_BLOCK / values.n_columns,
                           summarise_series, self);
}

static mw_status summarise_with_gaps(mw_run *run, size_t n_statistics, mw_curve_regression *self)
{
    const mw_track *track = mw_track_of(&self->model);
    const size_t n_terms = self->n_terms;
    MW_TRY(mw_scratch_matrix(run, self->model.panel->labels.count, n_statistics,
                             &self->model.statistics));
    for (size_t i = 0; i < self->model.statistics.n_rows; i++) {
        double *restrict own = mw_row(self->model.statistics, i);
        own[n_terms + LENGTH] = (double)mw_series_length(track, i);
        for (size_t o = track->first[i]; o < track->first[i + 1]; o++) {
            const double *terms = mw_row(self->basis, (size_t)track->at[o]);
            own[n_terms + SQUARES] += track->values[o] * track->values[o];
            for (size_t a = 0, cell = n_terms + GRAM; a < n_terms; a++) {
                own[a] += terms[a] * track->values[o];
                for (size_t b = 0; b <= a; b++)
                    own[cell++] += terms[a] * terms[b];
            }
        }
    }
    return mw_lay_out_statistics(run, &self->model.statistics);
}

mw_status mw_take_regression_shortcut(mw_run *run, mw_curve_regression *self, bool *is_taken)
{
    const mw_series_options *options = &self->model.design->options;
    const size_t n_series = self->model.panel->labels.count;
    const size_t n_observations = mw_track_of(&self->model)->first[n_series];
    const size_t n_statistics = self->n_terms + GRAM + self->n_terms * (self->n_terms + 1) / 2;
    const bool is_complete = n_observations == n_series * self->model.panel->axis.count;
    const bool pays_with_gaps =
        self->basis.values && n_statistics * n_series <= STATISTICS_AN_OBSERVATION * n_observations;
    *is_taken = options->mean != MW_MEAN_TRIGONOMETRIC && options->variance < MW_VARIANCE_LINEAR &&
                (is_complete || pays_with_gaps);
    if (!*is_taken)
        return MW_OK;
    self->model.estimate = estimate;
    self->model.weigh = weigh;
    return is_complete ? summarise_complete(run, self)
                       : summarise_with_gaps(run, n_statistics, self);
}
