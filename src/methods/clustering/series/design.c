#include "methods/clustering/series/design.h"

#include "core/options.h"
#include "core/result.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Steps up to this many times the usual one are no gaps, as with months of unequal length. */
static const double LONGEST_STEP = 1.5;

/* The scale is 0 if all values are equal, or if there are none. */
static mw_series_units measure(const double *values, size_t count, size_t stride)
{
    double least = INFINITY, most = -INFINITY, n = 0, sum = 0, squares = 0;
    for (size_t o = 0; o < count; o++) {
        least = values[o * stride] < least ? values[o * stride] : least;
        most = values[o * stride] > most ? values[o * stride] : most;
    }
    const double middle = least / 2 + most / 2, inverse = 1 / (most / 2 - least / 2);
    if (!(most > least) || !isfinite(inverse))
        return (mw_series_units){0};
    for (size_t o = 0; o < count; o++) {
        const double x = (values[o * stride] - middle) * inverse;
        if (isnan(x))
            continue;
        n++;
        sum += x;
        squares += x * x;
    }
    return (mw_series_units){middle + sum / n / inverse,
                             sqrt(squares / n - sum / n * sum / n) / inverse};
}

static mw_status measure_units(mw_run *run, const mw_series_panel *panel, mw_series_units **units)
{
    const size_t n_variables = panel->variables.count, n_covariates = panel->covariates.count;
    MW_NEW(run, *units, n_variables + n_covariates);
    for (size_t v = 0; v < n_variables + n_covariates; v++) {
        const bool is_covariate = v >= n_variables;
        const mw_track *track = &panel->tracks[is_covariate ? 0 : v];
        const size_t count = track->first[panel->labels.count];
        (*units)[v] = panel->states.count > 0 ? (mw_series_units){0, 1}
                      : is_covariate
                          ? measure(track->covariates + (v - n_variables), count, n_covariates)
                          : measure(track->values, count, 1);
        if (!((*units)[v].scale > 0))
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" never varies, so it cannot tell classes apart. Check "
                           "the columns that were read, or leave it out",
                           panel->source,
                           is_covariate ? panel->covariates.text[v - n_variables]
                                        : panel->variables.text[v]);
    }
    return MW_OK;
}

static void standardise(mw_series_units units, double *values, size_t count, size_t stride)
{
    const double inverse = 1 / units.scale;
    for (size_t o = 0; o < count; o++)
        values[o * stride] = (values[o * stride] - units.centre) * inverse;
}

void mw_standardise_panel(const mw_series_design *design, mw_series_panel *panel)
{
    const size_t n_variables = panel->variables.count, n_covariates = panel->covariates.count;
    for (size_t v = 0; v < n_variables; v++) {
        const mw_track *track = &panel->tracks[v];
        const size_t count = track->first[panel->labels.count];
        standardise(design->units[v], track->values, count, 1);
        for (size_t c = 0; c < n_covariates; c++)
            standardise(design->units[n_variables + c], track->covariates + c, count, n_covariates);
    }
}

bool mw_follows_directly(const mw_series_design *design, const mw_series_panel *panel,
                         const mw_track *track, size_t observation)
{
    const double before = panel->axis.times[track->at[observation - 1]];
    const double now = panel->axis.times[track->at[observation]];
    if (now - before <= LONGEST_STEP * design->step)
        return true;
    const int32_t place = mw_find_time(&design->axis, now);
    return place > 0 && design->axis.times[place - 1] == before;
}

static mw_status measure_step(mw_run *run, const mw_series_panel *panel, mw_series_design *design)
{
    const mw_track *track = panel->tracks;
    double *steps;
    size_t n_steps = 0, n_uneven = 0;
    MW_NEW_UNSET(run, steps, track->first[panel->labels.count]);
    for (size_t i = 0; i < panel->labels.count; i++)
        for (size_t o = track->first[i] + 1; o < track->first[i + 1]; o++)
            steps[n_steps++] =
                panel->axis.times[track->at[o]] - panel->axis.times[track->at[o - 1]];
    design->step = gsl_stats_median(steps, 1, n_steps);
    mw_release(run, steps);
    for (size_t t = 1; t < panel->axis.count; t++)
        n_uneven += fabs(panel->axis.times[t] - panel->axis.times[t - 1] - design->step) >
                    0.2 * design->step;
    if (n_steps == 0 || n_uneven == 0 || design->options.cholesky)
        return MW_OK;
    return mw_warn(run, "The times are not equally spaced, but this model treats every step alike. "
                        "Regression and functional models use the times as they are.");
}

/* Parameters for each time need several series at each. */
static mw_status check_shared_times(mw_run *run, const mw_series_panel *panel)
{
    const size_t n_series = panel->labels.count;
    if (panel->tracks->first[n_series] >= MW_MIN(3, n_series) * panel->axis.count)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "the series of %s have few times in common, so --cholesky and a free mean or "
                   "variance cannot be estimated. Round the times, or choose --mean spline and "
                   "--variance linear",
                   panel->source);
}

mw_status mw_design_series_model(mw_run *run, const mw_series_options *options,
                                 mw_series_panel *panel, mw_series_design *design)
{
    *design = (mw_series_design){.options = *options, .axis = panel->axis};
    mw_series_model *model = &design->options.model;
    if (*model == MW_SERIES_ANY_MODEL)
        *model = panel->states.count > 0 ? MW_SERIES_MARKOV : MW_SERIES_REGRESSION;
    MW_TRY(
        mw_thin_axis(run, &panel->axis, MW_MAX(100, 4 * mw_longest_series(panel)), &design->grid));
    MW_TRY(mw_settle_series_options(run, design->grid.count, &design->options));
    if (mw_is_tied_to_times(&design->options))
        MW_TRY(check_shared_times(run, panel));
    if (*model == MW_SERIES_AUTOREGRESSIVE || *model == MW_SERIES_MARKOV)
        MW_TRY(measure_step(run, panel, design));
    MW_TRY(measure_units(run, panel, &design->units));
    mw_standardise_panel(design, panel);
    return MW_OK;
}
