/* Saving a model, and assigning new series by it. Its options are saved with every result. */
#include "core/dictionary.h"
#include "core/options.h"
#include "methods/clustering/series/actions.h"
#include "methods/clustering/series/analysis.h"
#include "methods/clustering/series/input.h"
#include "methods/clustering/series/pass.h"
#include "numeric/saved_matrix.h"

#include <math.h>

mw_status mw_save_series_model(mw_run *run, const mw_series_analysis *analysis)
{
    const mw_series_design *design = &analysis->mixture->design;
    const mw_series_panel *panel = analysis->mixture->panel;
    const mw_matrix projection = design->projection, classes = analysis->solution;
    MW_TRY(mw_add_labels_part(run, "variables", panel->variables));
    MW_TRY(mw_add_labels_part(run, "covariates", panel->covariates));
    MW_TRY(mw_add_labels_part(run, "states", panel->states));
    MW_TRY(mw_add_matrix_part(run, "times", design->axis.times, 1, design->axis.count));
    MW_TRY(mw_add_matrix_part(run, "grid", design->grid.times, 1, design->grid.count));
    MW_TRY(mw_add_matrix_part(run, "step", &design->step, 1, 1));
    MW_TRY(mw_add_matrix_part(run, "units", (const double *)design->units,
                              panel->variables.count + panel->covariates.count, 2));
    if (design->mean_curve)
        MW_TRY(mw_add_matrix_part(run, "mean-curve", design->mean_curve, panel->variables.count,
                                  design->grid.count));
    if (projection.values)
        MW_TRY(mw_add_matrix_part(run, "projection", projection.values, projection.n_rows,
                                  projection.n_columns));
    return mw_add_matrix_part(run, "classes", classes.values, classes.n_rows, classes.n_columns);
}

static mw_status load_options(mw_run *run, size_t n_times, mw_series_options *options)
{
    *options = mw_series_defaults();
    for (const mw_option *row = mw_series_method.fit.options; row->name; row++) {
        const mw_value *saved = mw_value_find(run->fitted->options, row->name);
        char number[MW_NUMBER_TEXT_SIZE];
        if (!saved || saved->kind == MW_VALUE_NONE)
            continue;
        mw_format_number(saved->number, number);
        const char *text = saved->kind == MW_VALUE_TEXT   ? saved->text
                           : saved->kind != MW_VALUE_FLAG ? number
                           : saved->number != 0           ? "true"
                                                          : "false";
        if (mw_option_parse(row, text, options, &(mw_error){0}) != MW_OK)
            return mw_fail_damaged_model(run, row->name);
    }
    MW_TRY(mw_check_options(run, mw_series_method.fit.options, options));
    return options->model ? mw_settle_series_options(run, n_times, options)
                          : mw_fail_damaged_model(run, "model");
}

static mw_status load_design(mw_run *run, mw_series_panel *fitted, mw_series_design *design)
{
    mw_matrix times, grid, step, units, mean;
    MW_TRY(mw_get_labels_part(run, "variables", &fitted->variables));
    MW_TRY(mw_get_labels_part(run, "covariates", &fitted->covariates));
    MW_TRY(mw_get_labels_part(run, "states", &fitted->states));
    const size_t n_variables = fitted->variables.count;
    MW_TRY(mw_get_matrix(run, "times", 1, 0, &times));
    MW_TRY(mw_get_matrix(run, "grid", 1, 0, &grid));
    MW_TRY(mw_get_matrix(run, "step", 1, 1, &step));
    MW_TRY(mw_get_matrix(run, "units", n_variables + fitted->covariates.count, 2, &units));
    *design = (mw_series_design){.axis = {"time", times.n_columns, times.values},
                                 .grid = {grid.n_columns, NULL, grid.values},
                                 .step = *step.values,
                                 .units = (mw_series_units *)units.values};
    MW_TRY(load_options(run, grid.n_columns, &design->options));
    if (n_variables == 0 ||
        (design->options.model == MW_SERIES_MARKOV) != (fitted->states.count > 0))
        return mw_fail_damaged_model(run, "states");
    if (design->options.model != MW_SERIES_FUNCTIONAL)
        return MW_OK;
    MW_TRY(mw_get_matrix(run, "mean-curve", n_variables, grid.n_columns, &mean));
    design->mean_curve = mean.values;
    if (!design->options.basis)
        return MW_OK;
    return mw_get_matrix(run, "projection", n_variables * grid.n_columns, 0, &design->projection);
}

/* A lone variable needs no matching name, since a wide table gives it none. */
static mw_status match_variables(mw_run *run, const mw_series_panel *fitted, mw_series_panel *panel)
{
    int32_t *position;
    mw_track *tracks;
    if (panel->covariates.count != fitted->covariates.count)
        return mw_fail(run, MW_BAD_DATA, "%s lacks the fit's covariates. Give it in long form",
                       panel->source);
    if (fitted->variables.count == 1 && panel->variables.count == 1)
        return MW_OK;
    MW_TRY(mw_match_labels(run, fitted->variables, panel->variables, &position));
    MW_NEW(run, tracks, fitted->variables.count);
    for (size_t v = 0; v < fitted->variables.count; v++) {
        if (position[v] == MW_MISSING_CODE)
            return mw_fail(run, MW_BAD_DATA,
                           "%s lacks the fit's variable \"%.100s\". Give it in the form of the "
                           "fitted data",
                           panel->source, fitted->variables.text[v]);
        tracks[v] = panel->tracks[position[v]];
    }
    panel->variables = fitted->variables;
    panel->tracks = tracks;
    return MW_OK;
}

static mw_status move_to_fitted_times(mw_run *run, const mw_time_axis *fitted,
                                      mw_series_panel *panel)
{
    for (size_t v = 0; v < panel->variables.count; v++) {
        const mw_track *track = &panel->tracks[v];
        for (size_t o = 0; o < track->first[panel->labels.count]; o++) {
            const double time = panel->axis.times[track->at[o]];
            track->at[o] = mw_find_time(fitted, time);
            if (track->at[o] == MW_MISSING_CODE)
                return mw_fail(run, MW_BAD_DATA,
                               "%s has values at the time %g, for which the fit has no parameters. "
                               "Leave them out, or fit a smooth mean and variance",
                               panel->source, time);
        }
    }
    panel->axis = *fitted;
    return MW_OK;
}

static mw_status check_times(mw_run *run, const mw_series_design *design, mw_series_panel *panel)
{
    const double first = panel->axis.times[0], last = panel->axis.times[panel->axis.count - 1];
    const double from = design->axis.times[0], to = design->axis.times[design->axis.count - 1];
    const bool ignores_time = design->options.model == MW_SERIES_MARKOV ||
                              (design->options.mean == MW_MEAN_CONSTANT &&
                               design->options.variance < MW_VARIANCE_LINEAR &&
                               design->options.model != MW_SERIES_REGIMES);
    if (mw_is_tied_to_times(&design->options))
        return move_to_fitted_times(run, &design->axis, panel);
    if (ignores_time || (first >= from && last <= to))
        return MW_OK;
    return mw_warn(run,
                   "These series run from %g to %g, beyond the fitted times %g to %g, where the "
                   "classes' curves are only a guess.",
                   first, last, from, to);
}

static mw_status write_predictions(mw_run *run, const mw_series_panel *panel, mw_matrix memberships)
{
    mw_classes classes;
    MW_TRY(mw_summarise_classes(run, memberships, &classes));
    MW_TRY(mw_begin_labelled_table(run, "predictions", panel->labels));
    MW_TRY(mw_add_integer_column(run, "prediction", classes.cluster, 1));
    MW_TRY(mw_add_membership_columns(run, &classes));
    MW_TRY(mw_add_count(run, "series", panel->labels.count));
    MW_TRY(mw_add_number(run, "certainty", classes.certainty));
    MW_TRY(mw_add_finding(run, "%zu series were assigned to the fit's %zu classes.",
                          panel->labels.count, classes.names.count));
    return mw_add_view(run, &(mw_view){.kind = "heatmap",
                                       .title = "Memberships",
                                       .caption = "Each new series' probability of each class.",
                                       .tables = MW_LABELS_OF("predictions"),
                                       .settings = MW_SETTINGS({"columns", .text = "class*"},
                                                               {"sort", .text = "largest"})});
}

mw_status mw_series_predict(mw_run *run, const mw_data *data, const void *options)
{
    mw_series_panel fitted = {0}, panel;
    mw_series_design design;
    mw_series_mixture mixture;
    mw_matrix solution, memberships;
    double loss;
    MW_TRY(load_design(run, &fitted, &design));
    const mw_panel_request request = {.time = ((const mw_series_predict_options *)options)->time,
                                      .values = fitted.states.count > 0 ? MW_STATES : MW_NUMBERS,
                                      .fitted = &fitted};
    MW_TRY(mw_read_panel(run, data, &request, &panel));
    MW_TRY(match_variables(run, &fitted, &panel));
    MW_TRY(check_times(run, &design, &panel));
    mw_standardise_panel(&design, &panel);
    MW_TRY(mw_make_series_mixture(run, &design, &panel, &mixture));
    MW_TRY(mw_get_matrix(run, "classes", 0, mixture.size, &solution));
    MW_TRY(mw_scratch_matrix(run, solution.n_rows, panel.labels.count, &memberships));
    MW_TRY(mw_assign_series(run, &mixture, NULL, solution, design.options.partition, memberships,
                            &loss));
    if (!isfinite(loss))
        return mw_fail(run, MW_BAD_DATA,
                       "%s has values far outside those that were fitted. Give them in the same "
                       "units",
                       panel.source);
    return write_predictions(run, &panel, memberships);
}
