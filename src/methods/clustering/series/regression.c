#include "methods/clustering/series/regression.h"

#include "methods/clustering/series/basis.h"
#include "methods/clustering/series/curve.h"
#include "methods/clustering/series/description.h"

#include <math.h>

/* Rounds in which a wave's frequency is sought everywhere, and steps for a linear variance. */
enum { SEARCHING_ROUNDS = 2, VARIANCE_STEPS = 10 };

/* With this share of all cells observed, statistics by time are quicker than the observations. */
static const double WELL_FILLED = 0.5;

/* A time's statistics, in the order of mw_time_sums. */
enum { IS_OBSERVED, VALUE, SQUARE, PER_TIME };

typedef mw_curve_regression regression;

static double share_at(const regression *self, size_t t)
{
    return mw_share_of_span(&self->model.design->axis, self->model.panel->axis.times[t]);
}

static double mean_at(const regression *self, const double *parameters, size_t t)
{
    if (self->basis.values)
        return mw_curve_at(self->basis, parameters, t);
    return self->model.design->options.mean == MW_MEAN_FREE
               ? parameters[t]
               : mw_wave_at(parameters, share_at(self, t));
}

static double variance_at(const regression *self, const double *parameters, size_t t)
{
    const double *variances = parameters + self->n_terms;
    const mw_series_variance form = self->model.design->options.variance;
    if (form != MW_VARIANCE_LINEAR)
        return variances[form == MW_VARIANCE_FREE ? t : 0];
    const double share = fmin(fmax(share_at(self, t), 0), 1);
    return (1 - share) * variances[0] + share * variances[1];
}

static mw_status fit_mean(mw_run *run, const regression *self, const mw_time_sums *sums, int round,
                          double *parameters)
{
    const mw_time_axis *axis = &self->model.panel->axis;
    double *variances = NULL;
    if (self->model.design->options.mean == MW_MEAN_FREE) {
        for (size_t t = 0; t < axis->count; t++)
            parameters[t] =
                sums[t].weight > 0 ? sums[t].values / sums[t].weight : parameters[t - (t > 0)];
        return MW_OK;
    }
    if (round > 0 && self->model.size > self->n_terms + 1) {
        MW_NEW_UNSET(run, variances, axis->count);
        for (size_t t = 0; t < axis->count; t++)
            variances[t] = variance_at(self, parameters, t);
    }
    if (self->basis.values)
        return mw_fit_curve(run, self->basis, sums, variances, parameters);
    return mw_fit_wave(run, axis, sums, variances, round < SEARCHING_ROUNDS ? self->most_cycles : 0,
                       parameters);
}

/* A minorise-maximise step, which keeps both ends positive. `sums` hold the squared residuals. */
static void improve_linear_variance(const regression *self, const mw_time_sums *sums,
                                    double *parameters)
{
    double observed[2] = {0}, expected[2] = {0}, *ends = parameters + self->n_terms;
    for (size_t t = 0; t < self->model.panel->axis.count; t++) {
        const double precision = 1 / variance_at(self, parameters, t);
        const double shares[2] = {1 - share_at(self, t), share_at(self, t)};
        for (size_t end = 0; end < 2; end++) {
            observed[end] += shares[end] * sums[t].squares * precision * precision;
            expected[end] += shares[end] * sums[t].weight * precision;
        }
    }
    for (size_t end = 0; end < 2; end++)
        if (expected[end] > 0)
            ends[end] = fmax(ends[end] * sqrt(observed[end] / expected[end]), MW_LEAST_VARIANCE);
}

static void fit_varying_variance(const regression *self, const mw_time_sums *sums, double average,
                                 int round, double *parameters)
{
    double *variances = parameters + self->n_terms;
    if (self->model.design->options.variance == MW_VARIANCE_FREE) {
        for (size_t t = 0; t < self->model.panel->axis.count; t++)
            variances[t] = (sums[t].squares + MW_BORROWED_WEIGHT * average) /
                           (sums[t].weight + MW_BORROWED_WEIGHT);
        return;
    }
    if (round == 0)
        variances[0] = variances[1] = average;
    for (int step = 0; step < VARIANCE_STEPS; step++)
        improve_linear_variance(self, sums, parameters);
}

static mw_status estimate(mw_run *run, const mw_class_model *model, mw_estimation *estimation)
{
    const regression *self = (const regression *)model;
    const bool varies = model->design->options.variance >= MW_VARIANCE_LINEAR;
    double *counts;
    MW_NEW(run, counts, estimation->weights.n_rows);
    for (size_t k = 0; k < estimation->weights.n_rows; k++) {
        double *parameters = mw_row(estimation->parameters, k), squares = 0;
        const size_t mark = mw_mark(run);
        mw_time_sums *sums = (mw_time_sums *)mw_row(estimation->sums, k);
        if (!model->statistics.values)
            MW_TRY(mw_sum_by_time(run, model->panel, mw_track_of(model),
                                  mw_row(estimation->weights, k), &sums));
        MW_TRY(fit_mean(run, self, sums, estimation->round, parameters));
        for (size_t t = 0; t < model->panel->axis.count; t++) {
            sums[t].squares = mw_squares_about(sums[t], mean_at(self, parameters, t));
            squares += sums[t].squares;
            counts[k] += sums[t].weight;
        }
        if (varies)
            fit_varying_variance(self, sums, mw_bound_variance(estimation, squares / counts[k]),
                                 estimation->round, parameters);
        else
            parameters[self->n_terms] = squares;
        mw_rewind(run, mark);
    }
    if (!varies)
        mw_divide_squares(model, estimation, self->n_terms, counts);
    return MW_OK;
}

typedef struct normal {
    double mean, precision, log_scale;
} normal;

/* Without statistics, the factors are a normal distribution for each time. */
static void weigh(const mw_class_model *model, const double *parameters, double *factors)
{
    const regression *self = (const regression *)model;
    normal *normals = (normal *)factors;
    double before = 0, log_scale = 0;
    for (size_t t = 0; t < model->panel->axis.count; t++) {
        const double variance = variance_at(self, parameters, t);
        if (variance != before)
            log_scale = log(2 * M_PI * variance);
        before = variance;
        normals[t] = (normal){mean_at(self, parameters, t), 1 / variance, log_scale};
    }
}

static void score(const mw_run *run, const mw_class_model *model, const double *factors,
                  size_t begin, size_t end, double *log_densities)
{
    (void)run;
    const mw_track *track = mw_track_of(model);
    for (size_t i = begin; i < end; i++) {
        double deviance = 0;
        for (size_t o = track->first[i]; o < track->first[i + 1]; o++) {
            const normal *at_time = (const normal *)factors + track->at[o];
            const double residual = track->values[o] - at_time->mean;
            deviance += at_time->log_scale + at_time->precision * residual * residual;
        }
        log_densities[i - begin] -= deviance / 2;
    }
}

static void weigh_by_time(const mw_class_model *model, const double *parameters, double *factors)
{
    weigh(model, parameters, factors);
    for (size_t t = 0; t < model->panel->axis.count; t++, factors += PER_TIME) {
        const normal at_time = *(const normal *)factors;
        factors[VALUE] = at_time.precision * at_time.mean;
        factors[IS_OBSERVED] = -(at_time.log_scale + factors[VALUE] * at_time.mean) / 2;
        factors[SQUARE] = -at_time.precision / 2;
    }
}

static mw_status summarise_by_time(mw_run *run, regression *self)
{
    const mw_track *track = mw_track_of(&self->model);
    const size_t n_series = self->model.panel->labels.count,
                 n_times = self->model.panel->axis.count;
    if ((double)track->first[n_series] < WELL_FILLED * (double)n_series * (double)n_times)
        return MW_OK;
    MW_TRY(mw_scratch_matrix(run, n_times * PER_TIME, n_series, &self->model.statistics));
    for (size_t i = 0; i < n_series; i++)
        for (size_t o = track->first[i]; o < track->first[i + 1]; o++) {
            const size_t first = (size_t)track->at[o] * PER_TIME;
            mw_row(self->model.statistics, first + IS_OBSERVED)[i] = 1;
            mw_row(self->model.statistics, first + VALUE)[i] = track->values[o];
            mw_row(self->model.statistics, first + SQUARE)[i] = track->values[o] * track->values[o];
        }
    self->model.weigh = weigh_by_time;
    return MW_OK;
}

/* As intercept + amplitude sin(phase + frequency x time). */
static mw_status describe_wave(mw_run *run, const mw_time_axis *axis, const double *wave,
                               mw_series_units units, mw_series_description *description)
{
    const double span = axis->times[axis->count - 1] - axis->times[0];
    const double frequency = 2 * M_PI * wave[MW_WAVE_CYCLES] / span;
    const double phase = atan2(wave[MW_WAVE_COSINE], wave[MW_WAVE_SINE]);
    const mw_value values[] = {
        {"intercept", .number = units.centre + units.scale * wave[MW_WAVE_LEVEL]},
        {"amplitude", .number = units.scale * hypot(wave[MW_WAVE_SINE], wave[MW_WAVE_COSINE])},
        {"phase", .number = remainder(phase - frequency * axis->times[0], 2 * M_PI)},
        {"frequency", .number = frequency},
        {"period", .number = frequency > 0 ? 2 * M_PI / frequency : 0}};
    for (size_t j = 0; j < MW_COUNT(values); j++)
        MW_TRY(mw_list_coefficient(run, description, values[j].number, "%s", values[j].name));
    return MW_OK;
}

static mw_status describe(mw_run *run, const mw_class_model *model, const double *parameters,
                          mw_series_description *description)
{
    const regression *self = (const regression *)model;
    const mw_series_design *design = model->design;
    const mw_series_units units = design->units[model->variable];
    const double *variances = parameters + self->n_terms;
    for (size_t g = 0; g < design->grid.count; g++) {
        description->means[g] = mean_at(self, parameters, (size_t)design->grid.at[g]);
        description->variances[g] = variance_at(self, parameters, (size_t)design->grid.at[g]);
    }
    if (self->basis.values)
        MW_TRY(mw_list_mean(run, description, "", units, parameters, self->n_terms));
    else if (design->options.mean == MW_MEAN_TRIGONOMETRIC)
        MW_TRY(describe_wave(run, &design->axis, parameters, units, description));
    if (design->options.variance < MW_VARIANCE_LINEAR)
        return mw_list_coefficient(run, description, units.scale * sqrt(*variances), "sd");
    const size_t last = model->size - self->n_terms - 1;
    MW_TRY(mw_list_coefficient(run, description, units.scale * sqrt(variances[0]), "sd_first"));
    return mw_list_coefficient(run, description, units.scale * sqrt(variances[last]), "sd_last");
}

mw_status mw_make_regression(mw_run *run, const mw_class_model *base, mw_class_model **model)
{
    const mw_series_options *options = &base->design->options;
    const mw_series_panel *panel = base->panel;
    const size_t n_times = panel->axis.count;
    regression *self;
    MW_NEW(run, self, 1);
    *self = (regression){*base, options->mean == MW_MEAN_FREE ? n_times : MW_WAVE_SIZE,
                         .most_cycles = (double)(base->design->grid.count - 1) / 2};
    if (options->mean < MW_MEAN_TRIGONOMETRIC) {
        MW_TRY(mw_evaluate_basis(run, base->design, options->mean, panel->axis.times, n_times,
                                 &self->basis));
        self->n_terms = self->basis.n_columns;
    }
    *model = &self->model;
    (*model)->size = self->n_terms + (options->variance == MW_VARIANCE_FREE     ? n_times
                                      : options->variance == MW_VARIANCE_LINEAR ? 2
                                                                                : 1);
    (*model)->n_common = options->variance == MW_VARIANCE_COMMON;
    (*model)->n_own = (*model)->size - (*model)->n_common;
    mw_size_by_observations(*model, self->n_terms);
    if (options->variance == MW_VARIANCE_FREE)
        (*model)->least_size = fmax((*model)->least_size, 3);
    (*model)->has_curve = true;
    (*model)->estimate = estimate;
    (*model)->n_factors = PER_TIME * n_times;
    (*model)->weigh = weigh;
    (*model)->score = score;
    (*model)->sketch = mw_sketch_curves;
    (*model)->describe = describe;
    bool has_shortcut;
    MW_TRY(mw_take_regression_shortcut(run, self, &has_shortcut));
    return has_shortcut ? MW_OK : summarise_by_time(run, self);
}
