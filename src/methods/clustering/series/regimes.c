/* Section 5 (Samé and others 2011): at each time a series follows one of its class's regressions,
 * drawn with logistic probabilities. A class's parameters are the logits, and then each regime's
 * coefficients and variance. */
#include "methods/clustering/series/basis.h"
#include "methods/clustering/series/description.h"
#include "methods/clustering/series/switching.h"
#include "numeric/memberships.h"

#include <math.h>

/* At first a regime's log odds against the one before it rise by this much over a mean segment. */
static const double FIRST_STEEPNESS = 12;

/* A series with less weight in a class is not worth the cost of weighing its regimes. */
static const double SLIGHT_WEIGHT = 1e-9;

typedef struct regimes {
    mw_class_model model;
    size_t count, longest;
    mw_matrix basis;
} regimes;

/* One class's regimes at every time. */
typedef struct timetable {
    mw_matrix means, log_scales; /* regimes by times; a scale includes the regime's probability */
    double *precisions;
    mw_matrix odds; /* room for regimes by the observations of one series */
} timetable;

static size_t first_of_regime(const regimes *self, size_t regime)
{
    return 2 * self->count + regime * (self->basis.n_columns + 1);
}

static mw_status new_timetable(mw_run *run, const regimes *self, timetable *table)
{
    MW_TRY(mw_scratch_matrix(run, self->count, self->basis.n_rows, &table->means));
    MW_TRY(mw_scratch_matrix(run, self->count, self->basis.n_rows, &table->log_scales));
    MW_NEW(run, table->precisions, self->count);
    return mw_scratch_matrix(run, self->count, MW_MAX(self->longest, 1), &table->odds);
}

static void find_log_probabilities(const regimes *self, const double *parameters, size_t t,
                                   double *logs)
{
    mw_log_regime_probabilities(
        parameters, self->count,
        mw_share_of_span(&self->model.design->axis, self->model.panel->axis.times[t]), logs);
}

static void fill_timetable(const regimes *self, const double *parameters, const timetable *table)
{
    const size_t n_terms = self->basis.n_columns;
    for (size_t t = 0; t < self->basis.n_rows; t++) {
        find_log_probabilities(self, parameters, t, table->odds.values);
        for (size_t s = 0; s < self->count; s++)
            mw_row(table->log_scales, s)[t] = table->odds.values[s];
    }
    for (size_t s = 0; s < self->count; s++) {
        const double *own = parameters + first_of_regime(self, s);
        const double log_scale = -log(2 * M_PI * own[n_terms]) / 2;
        table->precisions[s] = 1 / own[n_terms];
        for (size_t t = 0; t < self->basis.n_rows; t++) {
            mw_row(table->means, s)[t] = mw_curve_at(self->basis, own, t);
            mw_row(table->log_scales, s)[t] += log_scale;
        }
    }
}

/* Equation 7. Leaves the posterior probability of each regime at each observation in `odds`. */
static double weigh_regimes(mw_run *run, const mw_track *track, size_t series,
                            const timetable *table)
{
    const mw_matrix odds = mw_columns(table->odds, 0, mw_series_length(track, series));
    const int32_t *at = track->at + track->first[series];
    const double *values = track->values + track->first[series];
    for (size_t s = 0; s < odds.n_rows; s++) {
        const double *means = mw_row(table->means, s), *scales = mw_row(table->log_scales, s);
        const double half_precision = table->precisions[s] / 2;
        double *row = mw_row(odds, s);
        for (size_t o = 0; o < odds.n_columns; o++) {
            const double residual = values[o] - means[at[o]];
            row[o] = scales[at[o]] - half_precision * residual * residual;
        }
    }
    return MW_DISPATCH(run, mw_posterior_memberships)(odds);
}

static mw_status score(mw_run *run, const mw_class_model *model, mw_matrix parameters,
                       mw_matrix log_densities)
{
    timetable table;
    MW_TRY(new_timetable(run, (const regimes *)model, &table));
    for (size_t k = 0; k < parameters.n_rows; k++) {
        fill_timetable((const regimes *)model, mw_row(parameters, k), &table);
        for (size_t i = 0; i < log_densities.n_columns; i++)
            mw_row(log_densities, k)[i] += weigh_regimes(run, mw_track_of(model), i, &table);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

/* The regimes take turns over segments of the span. Their variances are so wide that only the time
 * decides to which of them a value first goes. */
static mw_status begin_with_segments(mw_run *run, const regimes *self, const double *weights,
                                     double *parameters)
{
    const mw_panel *panel = self->model.panel;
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

static void sum_by_regime(mw_run *run, const regimes *self, const double *weights,
                          const timetable *table, mw_time_sums *sums)
{
    const mw_track *track = mw_track_of(&self->model);
    for (size_t i = 0; i < self->model.panel->labels.count; i++) {
        if (weights[i] < SLIGHT_WEIGHT)
            continue;
        weigh_regimes(run, track, i, table);
        for (size_t s = 0; s < self->count; s++)
            for (size_t o = track->first[i]; o < track->first[i + 1]; o++)
                mw_add_observation(&sums[s * self->basis.n_rows + (size_t)track->at[o]],
                                   weights[i] * mw_row(table->odds, s)[o - track->first[i]],
                                   track->values[o]);
    }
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
    timetable table;
    MW_TRY(new_timetable(run, self, &table));
    for (size_t k = 0; k < estimation->parameters.n_rows; k++) {
        double *parameters = mw_row(estimation->parameters, k);
        mw_time_sums *sums;
        MW_NEW(run, sums, self->count * self->basis.n_rows);
        if (estimation->round == 0)
            MW_TRY(begin_with_segments(run, self, mw_row(estimation->weights, k), parameters));
        fill_timetable(self, parameters, &table);
        sum_by_regime(run, self, mw_row(estimation->weights, k), &table, sums);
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
    *self = (regimes){*base, (size_t)options->regimes.value, mw_longest_series(base->panel)};
    MW_TRY(mw_evaluate_basis(run, base->design, options->mean, base->panel->axis.times,
                             base->panel->axis.count, &self->basis));
    *model = &self->model;
    (*model)->size = first_of_regime(self, self->count);
    (*model)->n_own = (*model)->size - 2;
    mw_size_by_observations(*model, self->count * (self->basis.n_columns + 1));
    (*model)->has_curve = true;
    (*model)->estimate = estimate;
    (*model)->score = score;
    (*model)->sketch = mw_sketch_curves;
    (*model)->describe = describe;
    return MW_OK;
}
