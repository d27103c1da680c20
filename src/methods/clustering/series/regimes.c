/* Section 5 (Samé and others 2011): at each time a series follows one of its class's regressions,
 * drawn with logistic probabilities. A class's parameters are the logits, and then each regime's
 * coefficients and variance. */
#include "core/parallel.h"
#include "methods/clustering/series/basis.h"
#include "methods/clustering/series/description.h"
#include "methods/clustering/series/switching.h"
#include "methods/clustering/series/weighing.h"

#include <math.h>

/* At first a regime's log odds against the one before it rise by this much over a mean segment. */
static const double FIRST_STEEPNESS = 12;

/* A series with less weight in a class is not worth the cost of weighing its regimes. */
static const double SLIGHT_WEIGHT = 1e-9;

typedef struct regimes {
    mw_class_model model;
    size_t count;
    mw_matrix basis;
} regimes;

static size_t first_of_regime(const regimes *self, size_t regime)
{
    return 2 * self->count + regime * (self->basis.n_columns + 1);
}

/* A class's factors are its timetable. */
static mw_timetable timetable_in(const regimes *self, const double *factors)
{
    const size_t n_times = self->basis.n_rows;
    const mw_matrix both = mw_matrix_view(factors, 2 * self->count, n_times);
    return (mw_timetable){mw_rows(both, 0, self->count), mw_rows(both, self->count, both.n_rows),
                          mw_row(both, both.n_rows)};
}

static void find_log_probabilities(const regimes *self, const double *parameters, size_t t,
                                   double *logs)
{
    mw_log_regime_probabilities(
        parameters, self->count,
        mw_share_of_span(&self->model.design->axis, self->model.panel->axis.times[t]), logs);
}

static void weigh(const mw_class_model *model, const double *parameters, double *factors)
{
    const regimes *self = (const regimes *)model;
    const mw_timetable table = timetable_in(self, factors);
    const size_t n_terms = self->basis.n_columns;
    for (size_t t = 0; t < self->basis.n_rows; t++) {
        double logs[MW_MOST_REGIMES];
        find_log_probabilities(self, parameters, t, logs);
        for (size_t s = 0; s < self->count; s++)
            mw_row(table.log_scales, s)[t] = logs[s];
    }
    for (size_t s = 0; s < self->count; s++) {
        const double *own = parameters + first_of_regime(self, s);
        const double log_scale = -log(2 * M_PI * own[n_terms]) / 2;
        table.half_precisions[s] = 0.5 / own[n_terms];
        for (size_t t = 0; t < self->basis.n_rows; t++) {
            mw_row(table.means, s)[t] = mw_curve_at(self->basis, own, t);
            mw_row(table.log_scales, s)[t] += log_scale;
        }
    }
}

static void score(const mw_run *run, const mw_class_model *model, const double *factors,
                  size_t begin, size_t end, double *log_densities)
{
    const mw_timetable table = timetable_in((const regimes *)model, factors);
    MW_DISPATCH(run, mw_score_regimes)(mw_track_of(model), &table, begin, end, log_densities);
}

/* The regimes take turns over segments of the span. Their variances are so wide that only the time
 * decides to which of them a value first goes. */
static mw_status begin_with_segments(mw_run *run, const regimes *self, const double *weights,
                                     double *parameters)
{
    const mw_series_panel *panel = self->model.panel;
    const double slope = FIRST_STEEPNESS * (double)self->count;
    mw_time_sums *sums;
    double *cuts;
    MW_TRY(mw_sum_by_time(run, panel, mw_track_of(&self->model), weights, &sums));
    MW_NEW(run, cuts, self->count);
    MW_TRY(mw_draw_segments(run, &panel->axis, self->basis, sums, self->count, cuts));
    for (size_t s = 0; s < self->count; s++)
        parameters[first_of_regime(self, s) + self->basis.n_columns] = 1;
    for (size_t s = 1; s < self->count; s++) {
        parameters[2 * s] = parameters[2 * s - 2] - slope * cuts[s - 1];
        parameters[2 * s + 1] = slope * (double)s;
    }
    return MW_OK;
}

typedef struct summing {
    const mw_track *track;
    const double *weights;
    mw_timetable table;
} summing;

static mw_status sum_block(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const summing *job = argument;
    const mw_matrix means = job->table.means;
    const mw_matrix rows = mw_matrix_view(sums, 3 * means.n_rows, means.n_columns);
    for (size_t i = begin; i < end; i++) {
        if (job->weights[i] < SLIGHT_WEIGHT)
            continue;
        MW_DISPATCH(run, mw_sum_by_regime)(job->track, &job->table, i, job->weights[i], rows);
    }
    return MW_OK;
}

static mw_status sum_by_regime(mw_run *run, const regimes *self, const double *weights,
                               const double *factors, mw_time_sums *sums)
{
    const size_t n_times = self->basis.n_rows;
    summing job = {mw_track_of(&self->model), weights, timetable_in(self, factors)};
    mw_matrix rows;
    MW_TRY(mw_scratch_matrix(run, 3 * self->count, n_times, &rows));
    MW_TRY(mw_parallel_sum(run, self->model.panel->labels.count, mw_series_per_block(&self->model),
                           sum_block, &job, rows.n_rows * n_times, rows.values));
    for (size_t s = 0; s < self->count; s++)
        mw_transpose(mw_rows(rows, 3 * s, 3 * s + 3),
                     mw_matrix_view((double *)(sums + s * n_times), n_times, 3));
    mw_release(run, rows.values);
    return MW_OK;
}

/* Each variance borrows one observation from the average of the class's regimes. A regime could
 * otherwise close in on a few values, and its likelihood grow without bound. */
static mw_status fit_regressions(mw_run *run, const regimes *self, const mw_time_sums *sums,
                                 mw_estimation *estimation, double *parameters)
{
    const size_t n_terms = self->basis.n_columns, n_times = self->basis.n_rows;
    double *counts, all_squares = 0, all_counts = 0;
    MW_NEW(run, counts, self->count);
    for (size_t s = 0; s < self->count; s++, sums += n_times) {
        double *own = parameters + first_of_regime(self, s);
        MW_TRY(mw_fit_curve(run, self->basis, sums, NULL, own));
        own[n_terms] = mw_squares_about_curve(self->basis, own, sums, &counts[s]);
        all_squares += own[n_terms];
        all_counts += counts[s];
    }
    const double average = mw_bound_variance(estimation, all_squares / all_counts);
    for (size_t s = 0; s < self->count; s++) {
        double *variance = &parameters[first_of_regime(self, s) + n_terms];
        *variance = (*variance + average) / (counts[s] + 1);
    }
    return MW_OK;
}

static mw_status estimate(mw_run *run, const mw_class_model *model, mw_estimation *estimation)
{
    const regimes *self = (const regimes *)model;
    double *factors;
    MW_NEW_UNSET(run, factors, model->n_factors);
    for (size_t k = 0; k < estimation->parameters.n_rows; k++) {
        double *parameters = mw_row(estimation->parameters, k);
        mw_time_sums *sums;
        MW_NEW(run, sums, self->count * self->basis.n_rows);
        if (estimation->round == 0)
            MW_TRY(begin_with_segments(run, self, mw_row(estimation->weights, k), parameters));
        weigh(model, parameters, factors);
        MW_TRY(sum_by_regime(run, self, mw_row(estimation->weights, k), factors, sums));
        MW_TRY(fit_regressions(run, self, sums, estimation, parameters));
        MW_TRY(mw_improve_switching(run, &model->panel->axis, sums, self->count, parameters));
    }
    return MW_OK;
}

static mw_status describe_over_time(mw_run *run, const regimes *self, const double *parameters,
                                    mw_series_description *description)
{
    const mw_time_grid *grid = &self->model.design->grid;
    const mw_series_units units = self->model.design->units[self->model.variable];
    const size_t n_terms = self->basis.n_columns;
    double *logs;
    MW_NEW(run, logs, self->count);
    for (size_t g = 0; g < grid->count; g++) {
        const size_t t = (size_t)grid->at[g];
        double overall = 0, squares = 0;
        find_log_probabilities(self, parameters, t, logs);
        for (size_t s = 0; s < self->count; s++) {
            const double *own = parameters + first_of_regime(self, s), probability = exp(logs[s]);
            const double mean = mw_curve_at(self->basis, own, t);
            overall += probability * mean;
            squares += probability * (own[n_terms] + mean * mean);
            MW_TRY(MW_LIST_ROW(run, description, MW_REGIMES_TABLE, (double)t, (double)s + 1,
                               probability,
                               probability >= 0.05 ? units.centre + units.scale * mean : NAN));
        }
        description->means[g] = overall;
        description->variances[g] = fmax(squares - overall * overall, 0);
    }
    return MW_OK;
}

static mw_status describe(mw_run *run, const mw_class_model *model, const double *parameters,
                          mw_series_description *description)
{
    const regimes *self = (const regimes *)model;
    const mw_time_axis *axis = &model->design->axis;
    const mw_series_units units = model->design->units[model->variable];
    const double per_time =
        mw_share_of_span(axis, axis->times[0] + mw_whole_cycle(axis)) / mw_whole_cycle(axis);
    for (size_t s = 0; s < self->count; s++) {
        const double *own = parameters + first_of_regime(self, s);
        const double slope = parameters[2 * s + 1] * per_time;
        const char *prefix;
        MW_TRY(mw_format(run, &prefix, "regime%zu_", s + 1));
        MW_TRY(mw_list_mean(run, description, prefix, units, own, self->basis.n_columns));
        MW_TRY(mw_list_coefficient(run, description, units.scale * sqrt(own[self->basis.n_columns]),
                                   "%ssd", prefix));
        MW_TRY(mw_list_coefficient(run, description, parameters[2 * s] - slope * axis->times[0],
                                   "%slogit_intercept", prefix));
        MW_TRY(mw_list_coefficient(run, description, slope, "%slogit_slope", prefix));
    }
    return describe_over_time(run, self, parameters, description);
}

mw_status mw_make_regimes(mw_run *run, const mw_class_model *base, mw_class_model **model)
{
    const mw_series_options *options = &base->design->options;
    regimes *self;
    MW_NEW(run, self, 1);
    *self = (regimes){*base, (size_t)options->regimes.value};
    MW_TRY(mw_evaluate_basis(run, base->design, options->mean, base->panel->axis.times,
                             base->panel->axis.count, &self->basis));
    *model = &self->model;
    (*model)->size = first_of_regime(self, self->count);
    (*model)->n_own = (*model)->size - 2;
    mw_size_by_observations(*model, self->count * (self->basis.n_columns + 1));
    (*model)->has_curve = true;
    (*model)->estimate = estimate;
    (*model)->n_factors = self->count * (2 * self->basis.n_rows + 1);
    (*model)->weigh = weigh;
    (*model)->score = score;
    (*model)->sketch = mw_sketch_curves;
    (*model)->describe = describe;
    return MW_OK;
}
