/* The statistics, sentences and charts of a fit. */
#include "core/result.h"
#include "methods/simulation/response_surface/solution.h"

#include <math.h>

enum { MOST_NAMED = 12 };

/* They describe the first response; the table `models` has all. */
static mw_status add_statistics(mw_run *run, const mw_experiment *experiment,
                                const mw_surface *first)
{
    const char *model;
    MW_TRY(mw_name_model(run, experiment, first, &model));
    MW_TRY(mw_add_count(run, "runs", first->summary.n_runs));
    MW_TRY(mw_add_text(run, "terms", model));
    const mw_value numbers[] = {
        {"fit", .number = first->r2},
        {"loo_r2", .number = first->loo_r2},
        {"cv_r2", .number = first->cv_r2},
        {"cv_rmse", .number = first->cv_rmse},
        {"ceiling", .number = first->ceiling},
        {"residual_sd", .number = first->residual_sd},
        {"group_sd", .number = experiment->groups.codes ? first->theta * first->residual_sd : NAN},
        {"aic", .number = first->selection.aic},
        {"loss", .number = first->loss},
    };
    for (size_t i = 0; i < MW_COUNT(numbers); i++)
        if (!isnan(numbers[i].number))
            MW_TRY(mw_add_number(run, numbers[i].name, numbers[i].number));
    return MW_OK;
}

static mw_status describe_model(mw_run *run, const mw_experiment *experiment,
                                const mw_surface *surface)
{
    const char *name = surface->response->name, *model, *left_out = "", *ceiling = "";
    MW_TRY(surface->selection.n_kept > MOST_NAMED
               ? mw_format(run, &model, "%zu terms", surface->selection.n_kept - 1)
               : mw_name_model(run, experiment, surface, &model));
    if (!isnan(surface->cv_r2))
        MW_TRY(mw_format(run, &left_out, ", and %.2f in cross-validation", surface->cv_r2));
    else if (!isnan(surface->loo_r2))
        MW_TRY(mw_format(run, &left_out, ", and %.2f for runs left out", surface->loo_r2));
    if (!isnan(surface->ceiling))
        MW_TRY(mw_format(run, &ceiling, " Replicates cap the R² of the factors alone at %.2f.",
                         surface->ceiling));
    MW_TRY(mw_add_finding(run, "The model of %s%s is %s. Its R² is %.2f%s.%s",
                          surface->response->is_logged ? "log " : "", name, model, surface->r2,
                          left_out, ceiling));
    if (isnan(surface->loo_r2))
        MW_TRY(
            mw_warn(run,
                    "A term of %s rests on a single run, so there is no leave-one-out R². Repeat "
                    "the runs that lack a leave-one-out value.",
                    name));
    else if (surface->loo_r2 <= 0 || surface->cv_r2 <= 0)
        MW_TRY(mw_warn(run,
                       "The model predicts %s no better than its mean does, so its best settings "
                       "may be noise. Add replicates, or widen the ranges.",
                       name));
    if (surface->lack_of_fit_p < 0.01)
        MW_TRY(mw_warn(run,
                       "The surface of %s misses the replicates' means by more than they vary (p = "
                       "%.1g). Try --log, or a narrower region.",
                       name, surface->lack_of_fit_p));
    return MW_OK;
}

static bool matters(const mw_surface_solution *solution, size_t response, int32_t variable)
{
    const mw_experiment *experiment = &solution->experiment;
    for (size_t t = 0; t < experiment->term_names.count; t++)
        if (solution->surfaces[response].selection.kept[t] &&
            (experiment->terms[t].first == variable || experiment->terms[t].second == variable))
            return true;
    return false;
}

/* Names the factors that are in some model; NULL if none is. */
static mw_status list_settings(mw_run *run, const mw_surface_solution *solution, size_t row,
                               const char **text)
{
    const mw_experiment *experiment = &solution->experiment;
    const char **settings;
    size_t count = 0;
    MW_NEW(run, settings, experiment->n_factors);
    for (size_t j = 1; j <= experiment->n_factors; j++) {
        bool is_modelled = false;
        for (size_t r = 0; r < experiment->n_responses; r++)
            is_modelled |= matters(solution, r, (int32_t)j);
        const char *name = experiment->variables.text[j - 1];
        const mw_level_pair levels = experiment->levels[j - 1];
        const double value = mw_row(solution->optima, row)[j];
        if (is_modelled)
            MW_TRY(
                mw_has_levels(levels)
                    ? mw_format(run, &settings[count++], "%s = %s", name, levels.label[value > 0])
                    : mw_format(run, &settings[count++], "%s = %.5g", name, value));
    }
    *text = NULL;
    return count > 0 ? mw_list_in_words(run, (mw_labels){count, settings}, MOST_NAMED, text)
                     : MW_OK;
}

static mw_status describe_optimum(mw_run *run, const mw_surface_solution *solution, size_t row,
                                  const char *aim)
{
    const mw_experiment *experiment = &solution->experiment;
    const char *settings, *outcome, **values;
    MW_TRY(list_settings(run, solution, row, &settings));
    if (!settings)
        return row == 0 ? mw_add_finding(run, "No factor has a clear effect.") : MW_OK;
    MW_NEW(run, values, experiment->n_responses);
    for (size_t r = 0; r < experiment->n_responses; r++)
        MW_TRY(mw_format(
            run, &values[r], "%s = %.4g", experiment->responses[r].name,
            mw_unlog(experiment->responses[r].is_logged, mw_surface_at_optimum(solution, r, row))));
    MW_TRY(
        mw_list_in_words(run, (mw_labels){experiment->n_responses, values}, MOST_NAMED, &outcome));
    return mw_add_finding(run, "The %s, %s, is expected at %s%s.", aim, outcome, settings,
                          solution->on_edge[row] ? ", on the edge of the design" : "");
}

static mw_status describe_optima(mw_run *run, const mw_surface_solution *solution)
{
    if (solution->experiment.n_responses > 1)
        return describe_optimum(run, solution, 0, "best compromise");
    const bool is_maximised = solution->experiment.responses[0].is_maximised;
    static const char *const aims[] = {"lowest value", "highest value"};
    MW_TRY(describe_optimum(run, solution, 0, aims[is_maximised]));
    return describe_optimum(run, solution, mw_optimum_row(0, !is_maximised), aims[!is_maximised]);
}

static mw_status add_procedure(mw_run *run, const mw_surface_solution *solution)
{
    static const char *const selections[] = {
        "Terms were dropped and added one at a time by AIC, starting from all of them.",
        "Terms were added and dropped one at a time by AIC, starting from the intercept.",
        "All terms were kept."};
    static const char *const hierarchies[] = {"A product required both of its factors.",
                                              "A product or a square required its factors.",
                                              "No term required another."};
    const mw_response_surface_options *options = solution->options;
    const mw_experiment *experiment = &solution->experiment;
    const char *terms;
    MW_TRY(mw_list_in_words(run, experiment->term_names, 30, &terms));
    MW_TRY(mw_add_procedure(run, "The terms %s, in their own units, were fitted to %zu runs. %s",
                            terms, experiment->labels.count, selections[options->select]));
    if (options->select != MW_KEEP_ALL_TERMS)
        MW_TRY(mw_add_procedure(run, "%s", hierarchies[options->hierarchy]));
    if (experiment->groups.codes)
        MW_TRY(mw_add_procedure(run,
                                "Each %s had a random intercept. Models were compared by maximum "
                                "likelihood, and the last was estimated by REML.",
                                experiment->frame.group->name));
    if (run->common->cv)
        MW_TRY(
            mw_add_procedure(run,
                             "The whole analysis was repeated in each of %zu random folds of the "
                             "runs, for cross-validation.",
                             MW_MIN((size_t)run->common->cv, solution->surfaces->summary.n_runs)));
    return mw_add_procedure(run, "Optima were sought within the convex hull of the settings%s.",
                            options->covariates ? ", with the covariates at their means" : "");
}

static mw_status add_views(mw_run *run, const mw_experiment *experiment)
{
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "response-surface",
                        .title = "The fitted surface",
                        .caption = "Lines join settings with the same expected response. Circles "
                                   "are the settings that were run, and the cross is the best one. "
                                   "Beyond the circles the surface is a guess.",
                        .tables = MW_LABELS_OF("optimum", "settings"),
                        .parts = MW_LABELS_OF("variables", "levels", "targets", "logged", "terms",
                                              "coefficients", "ranges")}));
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "table",
                        .title = "Best settings",
                        .caption = "On the design's edge, still better settings may lie beyond it.",
                        .tables = MW_LABELS_OF("optimum"),
                        .settings = MW_SETTINGS({"wide", .text = "true"})}));
    MW_TRY(mw_add_view(run, &(mw_view){.kind = "table",
                                       .title = "Coefficients",
                                       .caption =
                                           "In the factors' own units. After a stepwise search, t "
                                           "overstates the evidence for a term.",
                                       .tables = MW_LABELS_OF("coefficients")}));
    if (experiment->n_responses > 1)
        return mw_add_view(
            run,
            &(mw_view){.kind = "histogram",
                       .title = "Residuals",
                       .caption = "In standard deviations. A run beyond 3 deserves a second look.",
                       .tables = MW_LABELS_OF("fitted"),
                       .settings = MW_SETTINGS({"value", .text = "standardised"},
                                               {"facet", .text = "target"},
                                               {"x-title", .text = "Standardised residual"})});
    return mw_add_view(
        run, &(mw_view){.kind = "scatter",
                        .title = "Observed against fitted",
                        .caption = "A point for each run, on the scale that was modelled. They "
                                   "should scatter evenly about the diagonal.",
                        .tables = MW_LABELS_OF("fitted"),
                        .settings = MW_SETTINGS({"x", .text = "fitted"}, {"y", .text = "observed"},
                                                {"slope", .text = "1"})});
}

mw_status mw_report_surfaces(mw_run *run, const mw_surface_solution *solution)
{
    const mw_experiment *experiment = &solution->experiment;
    MW_TRY(add_statistics(run, experiment, solution->surfaces));
    MW_TRY(describe_optima(run, solution));
    for (size_t r = 0; r < experiment->n_responses; r++)
        MW_TRY(describe_model(run, experiment, &solution->surfaces[r]));
    MW_TRY(add_procedure(run, solution));
    return add_views(run, experiment);
}
