#include "methods/clustering/series/description.h"

#include <string.h>

enum { MOST_SETTINGS = 16 };

static const char ROWS[] = "20000";

static const char *panel_column(const mw_series_description *description)
{
    return description->panel->variables.count > 1 ? "panel" : "class";
}

/* Adds the settings that all charts over time share. Charts space dates evenly, so other dates are
 * drawn as days. */
static mw_status add_over_time(mw_run *run, const mw_series_description *description, mw_view view)
{
    const mw_time_axis *axis = &description->design->axis;
    const double step = mw_whole_cycle(axis) / (double)axis->count;
    bool shows_dates = axis->dates && description->design->grid.count == axis->count;
    for (size_t t = 1; t < axis->count; t++)
        shows_dates &= axis->times[t] - axis->times[t - 1] < 4 * step;
    mw_value settings[MOST_SETTINGS] = {
        {"x", .text = shows_dates && strcmp(view.kind, "lines") == 0 ? "date" : "time"},
        {"x-title", .text = axis->name},
        {"rows", .text = ROWS},
        {"wide", .text = "true"}};
    if (axis->dates && strcmp(settings[0].text, "time") == 0)
        settings[1].text = "days since 1970";
    memcpy(settings + 4, view.settings.item, view.settings.count * sizeof *settings);
    view.settings = (mw_values){view.settings.count + 4, settings};
    return mw_add_view(run, &view);
}

static mw_status add_curves(mw_run *run, const mw_series_description *description)
{
    const mw_labels variables = description->panel->variables;
    const char *title = variables.count == 1 ? variables.text[0] : "value";
    MW_TRY(add_over_time(
        run, description,
        (mw_view){"lines", "The classes over time",
                  "Each class's mean, within a band that would hold 95% of its values if they were "
                  "normal.",
                  MW_LABELS_OF("curves"),
                  .settings = MW_SETTINGS(
                      {"y", .text = "value"}, {"y-title", .text = title},
                      {"color", .text = "class"}, {"low", .text = "low"}, {"high", .text = "high"},
                      {"facet", .text = variables.count > 1 ? "variable" : NULL})}));
    return add_over_time(
        run, description,
        (mw_view){"lines", "Series by class",
                  "Thin lines are a sample of the class's series, and the thick one is its mean.",
                  MW_LABELS_OF("curves", "examples"),
                  .settings = MW_SETTINGS({"y", .text = "value"}, {"y-title", .text = title},
                                          {"series", .text = "series"}, {"color", .text = "class"},
                                          {"behind", .text = "examples"},
                                          {"facet", .text = panel_column(description)})});
}

static mw_status add_regimes(mw_run *run, const mw_series_description *description)
{
    static const char *const texts[][3] = {
        {"mean", "The regimes' curves", "Each is drawn where its probability is 5% or more."},
        {"probability", "Which regime holds when",
         "Steep crossings are switches that the class's series make at the same time."}};
    for (size_t v = 0; v < MW_COUNT(texts); v++)
        MW_TRY(add_over_time(run, description,
                             (mw_view){"lines", texts[v][1], texts[v][2], MW_LABELS_OF("regimes"),
                                       .settings = MW_SETTINGS(
                                           {"y", .text = texts[v][0]}, {"color", .text = "regime"},
                                           {"facet", .text = panel_column(description)})}));
    return MW_OK;
}

static mw_status add_chains(mw_run *run, const mw_series_description *description)
{
    const mw_value facet = {"facet", .text = panel_column(description)};
    MW_TRY(add_over_time(
        run, description,
        (mw_view){"heatmap", "Sequences by class",
                  "Each row is one of a sample of the class's sequences, ordered by how they end.",
                  MW_LABELS_OF("examples"),
                  .settings =
                      MW_SETTINGS({"y", .text = "series"}, {"value", .text = "state"}, facet)}));
    MW_TRY(add_over_time(
        run, description,
        (mw_view){"lines", "States over time", "The share of the class that is in each state.",
                  MW_LABELS_OF("states"),
                  .settings =
                      MW_SETTINGS({"y", .text = "share"}, {"color", .text = "state"}, facet)}));
    return mw_add_view(
        run, &(mw_view){"heatmap", "Transition matrices",
                        "The probability of going from a row's state to a column's in one step. An "
                        "even row can mean that the class is never in that state.",
                        MW_LABELS_OF("transitions"),
                        .settings = MW_SETTINGS({"x", .text = "to"}, {"y", .text = "from"},
                                                {"value", .text = "probability"}, facet,
                                                {"rows", .text = ROWS}, {"wide", .text = "true"})});
}

static mw_status add_coefficients(mw_run *run, const mw_series_description *description)
{
    const bool has_variables = description->panel->variables.count > 1;
    return mw_add_view(
        run,
        &(mw_view){"bars", "The classes' dynamics",
                   "A lag's coefficient is how much of that earlier value carries over; sd is "
                   "the size of the new shocks.",
                   MW_LABELS_OF("coefficients"),
                   .settings = MW_SETTINGS({"label", .text = "term"}, {"value", .text = "value"},
                                           {"color", .text = "class"},
                                           {"facet", .text = has_variables ? "variable" : NULL})});
}

static mw_status add_scores(mw_run *run)
{
    return mw_add_view(
        run, &(mw_view){"scatter", "The series' coefficients",
                        "Each point is a series, placed by its coefficients in the expansion.",
                        MW_LABELS_OF("scores", "clusters"),
                        .settings = MW_SETTINGS(
                            {"x", .text = "score1"}, {"y", .text = "score2"},
                            {"axes", .text = "score*"}, {"join", .text = "clusters"},
                            {"color", .text = "cluster"}, {"ellipses", .text = "color"})});
}

mw_status mw_add_series_views(mw_run *run, const mw_series_description *description)
{
    const mw_series_options *options = &description->design->options;
    if (options->model == MW_SERIES_MARKOV)
        return add_chains(run, description);
    MW_TRY(add_curves(run, description));
    if (options->model == MW_SERIES_REGIMES)
        return add_regimes(run, description);
    if (options->model == MW_SERIES_AUTOREGRESSIVE && !options->cholesky)
        return add_coefficients(run, description);
    return description->coordinates.n_columns >= 2 ? add_scores(run) : MW_OK;
}
