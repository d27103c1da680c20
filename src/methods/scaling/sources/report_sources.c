#include "core/result.h"
#include "methods/scaling/sources/report.h"

#include <math.h>

/* In the unit of the input. */
static mw_status add_weights(mw_run *run, const mw_source_model *model, const mw_sources *sources,
                             const mw_source_fit *fit)
{
    mw_matrix weights;
    MW_TRY(mw_scratch_copy(run, fit->weights, &weights));
    for (size_t at = 0; at < weights.n_rows * weights.n_columns; at++)
        weights.values[at] *= pow(sources->unit, model->unit_power);
    return mw_add_matrix(run, model->prefix, weights.values, weights.n_columns);
}

/* A source in which all pairs are equally alike has no fit. */
static mw_status add_fits(mw_run *run, const mw_source_model *model, const mw_sources *sources,
                          const mw_source_fit *fit)
{
    double *fits, *constants;
    MW_NEW(run, fits, sources->n_sources);
    MW_NEW(run, constants, sources->n_sources);
    for (size_t k = 0; k < sources->n_sources; k++) {
        fits[k] = fit->total_ss[k] > 0 ? fmin(fit->explained_ss[k] / fit->total_ss[k], 1) : NAN;
        constants[k] = sources->self_similarity[k] - sources->unit * fit->constants[k];
    }
    MW_TRY(mw_add_column_with_gaps(run, "fit", fits, 1));
    return model == &mw_indclus_model ? mw_add_column(run, "constant", constants, 1) : MW_OK;
}

static mw_status name_flat_sources(mw_run *run, const mw_sources *sources, const mw_source_fit *fit)
{
    enum { MOST_NAMED = 5 };
    const char **names, *listed;
    size_t count = 0;
    MW_NEW(run, names, sources->n_sources);
    for (size_t k = 0; k < sources->n_sources; k++)
        if (!(fit->total_ss[k] > 0))
            names[count++] = sources->sources.labels.text[k];
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, MOST_NAMED, &listed));
    return mw_warn(run,
                   "All pairs are equally alike in %s, so the weights there are 0 and the fit "
                   "is left empty.",
                   listed);
}

static mw_status add_weights_view(mw_run *run, const mw_source_model *model, bool is_panel)
{
    if (model == &mw_indclus_model)
        return mw_add_view(
            run, &(mw_view){.kind = "heatmap",
                            .title = "The weights",
                            .caption = "How much more alike each source finds two objects for "
                                       "sharing a cluster.",
                            .tables = MW_LABELS_OF("weights"),
                            .settings = MW_SETTINGS({"color-title", .text = "Weight"})});
    return mw_add_view(
        run,
        &(mw_view){.kind = "map",
                   .title = "The weights",
                   .caption = "A source that lies far along an axis attends to that dimension. "
                              "Sources in one direction from the origin see the same shape.",
                   .tables = MW_LABELS_OF("components-2", "sources"),
                   .settings = MW_SETTINGS({"axes", .text = "dim*"}, {"join", .text = "sources"},
                                           {"rule-x", .text = "0"}, {"rule-y", .text = "0"},
                                           {"color", .text = is_panel ? "variable" : NULL},
                                           {"path", .text = is_panel ? "variable" : NULL})});
}

mw_status mw_report_source_weights(mw_run *run, const mw_source_model *model,
                                   const mw_sources *sources, const mw_source_fit *fit)
{
    MW_TRY(mw_begin_mode_table(run, model->weights_table, &sources->sources));
    MW_TRY(add_weights(run, model, sources, fit));
    MW_TRY(mw_begin_mode_table(run, "sources", &sources->sources));
    if (sources->variable) {
        MW_TRY(mw_add_text_column(run, "variable", sources->variable, sources->variables));
        MW_TRY(mw_add_text_column(run, "period", sources->time, sources->times));
    }
    MW_TRY(add_fits(run, model, sources, fit));
    MW_TRY(name_flat_sources(run, sources, fit));
    return add_weights_view(run, model, sources->variable != NULL);
}

mw_status mw_add_source_fits_view(mw_run *run)
{
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "The fit of each source",
                        .caption = "The share of each source's sum of squares that the model "
                                   "explains, the least first.",
                        .tables = MW_LABELS_OF("sources"),
                        .settings =
                            MW_SETTINGS({"value", .text = "fit"}, {"sort", .text = "ascending"})});
}

/* Times that are numbers stay so, for the axis. Others are also counted, in the column `step`. */
static mw_status add_times(mw_run *run, const mw_sources *sources, const char **axis)
{
    double *numbers;
    bool are_numbers = true;
    MW_NEW(run, numbers, sources->n_sources);
    for (size_t k = 0; k < sources->n_sources; k++)
        are_numbers &= mw_parse_number(sources->times.text[sources->time[k]], &numbers[k]) &&
                       isfinite(numbers[k]);
    *axis = are_numbers ? "time" : "step";
    if (are_numbers)
        return mw_add_column(run, "time", numbers, 1);
    MW_TRY(mw_add_text_column(run, "time", sources->time, sources->times));
    return mw_add_integer_column(run, "step", sources->time, 1);
}

mw_status mw_report_weight_trajectories(mw_run *run, const mw_source_model *model,
                                        const mw_sources *single_times, const mw_source_fit *fit)
{
    mw_source_fit single;
    const char *axis = NULL, *columns;
    MW_TRY(mw_weigh_sources(run, model, single_times, fit->objects, &single));
    MW_TRY(mw_begin_mode_table(run, "trajectories", &single_times->sources));
    MW_TRY(mw_add_text_column(run, "variable", single_times->variable, single_times->variables));
    MW_TRY(add_times(run, single_times, &axis));
    MW_TRY(add_weights(run, model, single_times, &single));
    MW_TRY(add_fits(run, model, single_times, &single));
    MW_TRY(mw_add_procedure(
        run, "Weights for the single times were then fitted with the %ss fixed.", model->part));
    MW_TRY(mw_format(run, &columns, "%s*", model->prefix));
    if (model == &mw_indscal_model && fit->objects.n_columns > 1)
        MW_TRY(mw_add_view(
            run, &(mw_view){.kind = "map",
                            .title = "Trajectories of the weights",
                            .caption = "Each variable's weights from one time to the next, on the "
                                       "fixed common space.",
                            .tables = MW_LABELS_OF("trajectories"),
                            .settings = MW_SETTINGS(
                                {"axes", .text = columns}, {"label", .text = "time"},
                                {"color", .text = "variable"}, {"path", .text = "variable"},
                                {"rule-x", .text = "0"}, {"rule-y", .text = "0"})}));
    return mw_add_view(
        run, &(mw_view){.kind = "lines",
                        .title = "The weights over time",
                        .caption = "A rising line means that the variable comes to follow that "
                                   "pattern of places more closely.",
                        .tables = MW_LABELS_OF("trajectories"),
                        .settings = MW_SETTINGS({"x", .text = axis}, {"y", .text = columns},
                                                {"facet", .text = "variable"},
                                                {"y-title", .text = "Weight"})});
}
