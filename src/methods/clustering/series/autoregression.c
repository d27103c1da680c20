/* Section 4: a value is regressed on the values before it, on covariates and on functions of time,
 * given the first values of its series and those that follow a gap. One equation serves all times
 * or, in the modified Cholesky form, each time has its own. A class's parameters are each
 * equation's coefficients and then its variance. */
#include "core/memory.h"
#include "methods/clustering/series/basis.h"
#include "methods/clustering/series/description.h"
#include "methods/clustering/series/statistics.h"

#include <math.h>
#include <string.h>

typedef struct equation {
    size_t n_lags, width;   /* its regressors are the basis, the covariates and the lags */
    size_t first_statistic; /* a count, then the lower triangle of the cross-products */
    size_t first_parameter;
} equation;

typedef struct autoregression {
    mw_class_model model;
    mw_matrix basis;
    size_t n_equations;
    equation *equations;
} autoregression;

/* Fills `row` with the regressors and then the value. False if a covariate is missing. */
static bool fill_row(const autoregression *self, const equation *eq, size_t observation,
                     double *row)
{
    const mw_track *track = mw_track_of(&self->model);
    const size_t n_covariates = self->model.panel->covariates.count;
    memcpy(row, mw_row(self->basis, (size_t)track->at[observation]),
           self->basis.n_columns * sizeof *row);
    row += self->basis.n_columns;
    for (size_t c = 0; c < n_covariates; c++) {
        row[c] = track->covariates[observation * n_covariates + c];
        if (isnan(row[c]))
            return false;
    }
    for (size_t lag = 1; lag <= eq->n_lags; lag++)
        row[n_covariates + lag - 1] = track->values[observation - lag];
    row[n_covariates + eq->n_lags] = track->values[observation];
    return true;
}

/* Returns how many of the series' observations could be used. */
static size_t tally_series(const autoregression *self, size_t series, double *row)
{
    const mw_class_model *model = &self->model;
    const mw_track *track = mw_track_of(model);
    const bool is_cholesky = model->design->options.cholesky;
    size_t n_used = 0, n_before = 0;
    for (size_t o = track->first[series]; o < track->first[series + 1]; o++) {
        const bool follows =
            o > track->first[series] &&
            (is_cholesky ? track->at[o] == track->at[o - 1] + 1
                         : mw_follows_directly(model->design, model->panel, track, o));
        n_before = follows ? n_before + 1 : 0;
        const equation *eq = &self->equations[is_cholesky ? track->at[o] : 0];
        if (n_before < eq->n_lags || !fill_row(self, eq, o, row))
            continue;
        double *sum = mw_row(self->model.statistics, series) + eq->first_statistic;
        *sum++ += 1;
        for (size_t a = 0; a <= eq->width; a++)
            for (size_t b = 0; b <= a; b++)
                *sum++ += row[a] * row[b];
        n_used++;
    }
    return n_used;
}

/* Sets the coefficients, and after them the sum of the squared residuals. */
static mw_status solve_equation(mw_run *run, size_t width, const double *sums, double *parameters)
{
    const size_t mark = mw_mark(run);
    mw_matrix gram;
    MW_TRY(mw_scratch_matrix(run, width, width, &gram));
    sums++;
    for (size_t a = 0; a < width; a++)
        for (size_t b = 0; b <= a; b++)
            mw_row(gram, a)[b] = mw_row(gram, b)[a] = *sums++;
    memcpy(parameters, sums, width * sizeof *sums);
    MW_TRY(mw_solve_gram(run, gram, mw_matrix_view(parameters, 1, width)));
    parameters[width] = fmax(sums[width] - mw_dot(parameters, sums, width), 0);
    mw_rewind(run, mark);
    return MW_OK;
}

static void divide_squares_by_time(const autoregression *self, const double *sums,
                                   mw_estimation *estimation, double *parameters)
{
    const equation *const end = self->equations + self->n_equations;
    double squares = 0, count = 0;
    for (const equation *eq = self->equations; eq < end; eq++) {
        squares += parameters[eq->first_parameter + eq->width];
        count += sums[eq->first_statistic];
    }
    const double average = mw_bound_variance(estimation, squares / count);
    for (const equation *eq = self->equations; eq < end; eq++) {
        double *variance = &parameters[eq->first_parameter + eq->width];
        *variance = (*variance + MW_BORROWED_WEIGHT * average) /
                    (sums[eq->first_statistic] + MW_BORROWED_WEIGHT);
    }
}

static mw_status estimate(mw_run *run, const mw_class_model *model, mw_estimation *estimation)
{
    const autoregression *self = (const autoregression *)model;
    const mw_matrix sums = estimation->sums;
    double *counts;
    MW_NEW_UNSET(run, counts, sums.n_rows);
    for (size_t k = 0; k < sums.n_rows; k++) {
        double *parameters = mw_row(estimation->parameters, k);
        for (const equation *eq = self->equations; eq < self->equations + self->n_equations; eq++)
            MW_TRY(solve_equation(run, eq->width, mw_row(sums, k) + eq->first_statistic,
                                  parameters + eq->first_parameter));
        counts[k] = *mw_row(sums, k);
        if (model->design->options.cholesky)
            divide_squares_by_time(self, mw_row(sums, k), estimation, parameters);
    }
    if (!model->design->options.cholesky)
        mw_divide_squares(model, estimation, self->equations->width, counts);
    return MW_OK;
}

/* What each of an equation's statistics counts for in the log density. */
static void weigh_statistics(size_t width, const double *parameters, double *factors)
{
    const double variance = parameters[width];
    *factors++ = -log(2 * M_PI * variance) / 2;
    for (size_t a = 0; a <= width; a++)
        for (size_t b = 0; b <= a; b++)
            *factors++ = (a < width ? parameters[a] : -1) * (b < width ? parameters[b] : -1) *
                         (a == b ? -0.5 : -1) / variance;
}

static void weigh(const mw_class_model *model, const double *parameters, double *factors)
{
    const autoregression *self = (const autoregression *)model;
    for (const equation *eq = self->equations; eq < self->equations + self->n_equations; eq++)
        weigh_statistics(eq->width, parameters + eq->first_parameter,
                         factors + eq->first_statistic);
}

/* Each series' own coefficients and log deviation, steadied by one average observation. */
static mw_status sketch(mw_run *run, const mw_class_model *model, mw_matrix *rows)
{
    const autoregression *self = (const autoregression *)model;
    const mw_matrix statistics = self->model.statistics;
    const size_t width = self->equations->width;
    double *all, *own;
    MW_NEW(run, all, statistics.n_rows);
    MW_NEW(run, own, statistics.n_rows);
    MW_TRY(mw_scratch_matrix(run, statistics.n_columns, width + 1, rows));
    for (size_t s = 0; s < statistics.n_rows; s++)
        for (size_t i = 0; i < rows->n_rows; i++)
            all[s] += mw_row(statistics, s)[i];
    for (size_t i = 0; i < rows->n_rows; i++) {
        double *row = mw_row(*rows, i);
        for (size_t s = 0; s < statistics.n_rows; s++)
            own[s] = mw_row(statistics, s)[i] + all[s] / all[0];
        MW_TRY(solve_equation(run, width, own, row));
        row[width] = log(fmax(row[width] / own[0], MW_LEAST_VARIANCE)) / 2;
    }
    return MW_OK;
}

static mw_status describe_equation(mw_run *run, const autoregression *self, const equation *eq,
                                   const double *parameters, const char *prefix,
                                   mw_series_description *description)
{
    const mw_series_panel *panel = self->model.panel;
    const mw_series_units *all_units = self->model.design->units;
    const mw_series_units own = all_units[self->model.variable];
    const double *effects = parameters + self->basis.n_columns;
    const double *lags = effects + panel->covariates.count;
    mw_series_units of_mean = own;
    for (size_t lag = 0; lag < eq->n_lags; lag++) {
        of_mean.centre -= lags[lag] * own.centre;
        MW_TRY(mw_list_coefficient(run, description, lags[lag], "%slag%zu", prefix, lag + 1));
    }
    for (size_t c = 0; c < panel->covariates.count; c++) {
        const mw_series_units covariate = all_units[panel->variables.count + c];
        const double effect = effects[c] * own.scale / covariate.scale;
        of_mean.centre -= effect * covariate.centre;
        MW_TRY(mw_list_coefficient(run, description, effect, "%s%s", prefix,
                                   panel->covariates.text[c]));
    }
    MW_TRY(mw_list_mean(run, description, prefix, of_mean, parameters, self->basis.n_columns));
    return mw_list_coefficient(run, description, own.scale * sqrt(parameters[eq->width]), "%ssd",
                               prefix);
}

static mw_status describe(mw_run *run, const mw_class_model *model, const double *parameters,
                          mw_series_description *description)
{
    const autoregression *self = (const autoregression *)model;
    for (size_t e = 0; e < self->n_equations; e++) {
        const equation *eq = &self->equations[e];
        const char *prefix = "";
        if (model->design->options.cholesky)
            MW_TRY(mw_format(run, &prefix, "time%zu_", e + 1));
        MW_TRY(describe_equation(run, self, eq, parameters + eq->first_parameter, prefix,
                                 description));
    }
    return MW_OK;
}

static mw_status lay_out_equations(mw_run *run, autoregression *self)
{
    mw_class_model *model = &self->model;
    const size_t order = (size_t)model->design->options.order.value;
    const size_t n_series = model->panel->labels.count;
    const bool is_cholesky = model->design->options.cholesky;
    size_t n_statistics = 0;
    self->n_equations = is_cholesky ? model->panel->axis.count : 1;
    MW_NEW(run, self->equations, self->n_equations);
    for (size_t e = 0; e < self->n_equations; e++) {
        const size_t n_lags = is_cholesky ? MW_MIN(order, e) : order;
        const size_t width = self->basis.n_columns + model->panel->covariates.count + n_lags;
        self->equations[e] = (equation){n_lags, width, n_statistics, model->size};
        n_statistics += 1 + (width + 1) * (width + 2) / 2;
        model->size += width + 1;
    }
    MW_TRY(mw_check_memory(run, 16.0 * (double)n_series * (double)n_statistics,
                           "an autoregression of --order %zu on %zu series", order, n_series));
    return mw_scratch_matrix(run, n_series, n_statistics, &self->model.statistics);
}

static mw_status tally_panel(mw_run *run, autoregression *self)
{
    mw_class_model *model = &self->model;
    const size_t n_series = model->panel->labels.count;
    const size_t width = self->equations[self->n_equations - 1].width;
    double *row, count = 0;
    MW_NEW_UNSET(run, row, width + 1);
    for (size_t i = 0; i < n_series; i++)
        count += (double)tally_series(self, i, row) * mw_series_weight(model->panel, i);
    if (!run->fitted && count <= (double)model->size)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has only %.0f values that follow %d others without a gap, too few for "
                       "an autoregression. Lower --order, or choose --model regression",
                       model->panel->source, count, model->design->options.order.value);
    model->log_unit = count * log(model->design->units[model->variable].scale);
    model->least_size = model->design->options.cholesky ? (double)width + 2
                        : model->n_common > 0           ? 0
                                              : (double)(width + 1) * (double)n_series / count;
    return MW_OK;
}

mw_status mw_make_autoregression(mw_run *run, const mw_class_model *base, mw_class_model **model)
{
    const mw_series_options *options = &base->design->options;
    autoregression *self;
    MW_NEW(run, self, 1);
    self->model = *base;
    *model = &self->model;
    MW_TRY(mw_evaluate_basis(run, base->design,
                             options->cholesky ? MW_MEAN_CONSTANT : options->mean,
                             base->panel->axis.times, base->panel->axis.count, &self->basis));
    MW_TRY(lay_out_equations(run, self));
    (*model)->n_common = options->variance == MW_VARIANCE_COMMON;
    (*model)->n_own = (*model)->size - (*model)->n_common;
    (*model)->estimate = estimate;
    (*model)->weigh = weigh;
    (*model)->sketch = options->cholesky ? mw_sketch_curves : sketch;
    (*model)->describe = describe;
    MW_TRY(tally_panel(run, self));
    return mw_lay_out_statistics(run, &self->model.statistics);
}
