/* What each class does over time: its curve or its states, and a sample of its series. */
#include "methods/clustering/series/analysis.h"
#include "methods/clustering/series/curve.h"
#include "methods/clustering/series/description.h"
#include "methods/clustering/series/expansion.h"
#include "numeric/order.h"

#include <math.h>
#include <stdlib.h>

/* The normal quantile that leaves 2.5% on either side. */
static const double BAND = 1.959963984540054;

/* A class has no course at a time where its series weigh less than this. */
static const double UNSEEN = 1e-3;

enum { CURVES_SHOWN = 12, SEQUENCES_SHOWN = 30, ROWS_SHOWN = 16000 };

/* The grid's nearest time to a place on the axis. */
static size_t grid_place(const mw_series_design *design, size_t at)
{
    const size_t last = MW_MAX(design->axis.count - 1, 1);
    return (at * (design->grid.count - 1) + last / 2) / last;
}

static mw_status observe_curve(mw_run *run, const mw_series_description *description)
{
    const mw_series_design *design = description->design;
    const mw_series_panel *panel = description->panel;
    mw_time_sums *sums, *binned;
    MW_TRY(mw_sum_by_time(run, panel, &panel->tracks[description->variable], description->weights,
                          &sums));
    MW_NEW(run, binned, design->grid.count);
    for (size_t t = 0; t < panel->axis.count; t++) {
        mw_time_sums *bin = &binned[grid_place(design, t)];
        *bin = (mw_time_sums){bin->weight + sums[t].weight, bin->values + sums[t].values,
                              bin->squares + sums[t].squares};
    }
    for (size_t g = 0; g < design->grid.count; g++) {
        const mw_time_sums bin = binned[g];
        description->means[g] = bin.weight > UNSEEN ? bin.values / bin.weight : NAN;
        description->variances[g] = mw_squares_about(bin, description->means[g]) / bin.weight;
    }
    return MW_OK;
}

static mw_status list_curve(mw_run *run, mw_series_description *description)
{
    const mw_time_grid *grid = &description->design->grid;
    const mw_series_units units = description->design->units[description->variable];
    for (size_t g = 0; g < grid->count; g++) {
        const double mean = units.centre + units.scale * description->means[g];
        const double reach = BAND * units.scale * sqrt(description->variances[g]);
        MW_TRY(MW_LIST_ROW(run, description, MW_CURVES_TABLE, grid->at[g],
                           (double)description->class, mean, mean - reach, mean + reach));
    }
    return MW_OK;
}

static mw_status list_states(mw_run *run, mw_series_description *description)
{
    const mw_time_grid *grid = &description->design->grid;
    const mw_track *track = &description->panel->tracks[description->variable];
    const size_t n_states = description->panel->states.count;
    mw_matrix counts; /* each time's total comes last */
    MW_TRY(mw_scratch_matrix(run, grid->count, n_states + 1, &counts));
    for (size_t i = 0; i < description->panel->labels.count; i++)
        for (size_t o = track->first[i]; o < track->first[i + 1]; o++) {
            double *row = mw_row(counts, grid_place(description->design, (size_t)track->at[o]));
            row[(size_t)track->values[o]] += description->weights[i];
            row[n_states] += description->weights[i];
        }
    for (size_t g = 0; g < grid->count; g++) {
        const double *row = mw_row(counts, g);
        for (size_t s = 0; s < n_states; s++)
            MW_TRY(MW_LIST_ROW(run, description, MW_STATES_TABLE, grid->at[g], (double)s,
                               row[n_states] > UNSEEN ? row[s] / row[n_states] : NAN));
    }
    return MW_OK;
}

/* By the last state, then the one before, which sets like sequences side by side. */
static int compare_endings(const void *left, const void *right, void *argument)
{
    const mw_track *track = argument;
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const size_t length = MW_MIN(mw_series_length(track, a), mw_series_length(track, b));
    for (size_t back = 1; back <= length; back++) {
        const int order = mw_compare_doubles(&track->values[track->first[a + 1] - back],
                                             &track->values[track->first[b + 1] - back]);
        if (order != 0)
            return order;
    }
    return mw_series_length(track, a) > length ? 1 : mw_series_length(track, b) > length ? -1 : 0;
}

static mw_status list_examples(mw_run *run, const mw_classes *classes,
                               mw_series_description *description)
{
    const mw_series_panel *panel = description->panel;
    mw_track *track = &panel->tracks[description->variable];
    const mw_series_units units = description->design->units[description->variable];
    const size_t size = (size_t)classes->size[description->class];
    const size_t room =
        ROWS_SHOWN / (mw_longest_series(panel) * classes->names.count * panel->variables.count);
    const size_t most = panel->states.count > 0 ? SEQUENCES_SHOWN : CURVES_SHOWN;
    const size_t n_shown = MW_MIN(size, MW_MIN(most, MW_MAX(room, 1)));
    size_t *members;
    MW_NEW_UNSET(run, members, size);
    for (size_t i = 0, count = 0; count < size; i++)
        if (classes->cluster[i] == (int32_t)description->class)
            members[count++] = i;
    if (panel->states.count > 0)
        qsort_r(members, size, sizeof *members, compare_endings, track);
    for (size_t shown = 0; shown < n_shown; shown++) {
        const size_t i = members[(2 * shown + 1) * size / (2 * n_shown)];
        for (size_t o = track->first[i]; o < track->first[i + 1]; o++)
            MW_TRY(MW_LIST_ROW(run, description, MW_EXAMPLES_TABLE, track->at[o], (double)i,
                               units.centre + units.scale * track->values[o]));
    }
    return MW_OK;
}

static mw_status describe_class(mw_run *run, const mw_series_analysis *analysis,
                                mw_series_description *description)
{
    const mw_series_mixture *mixture = analysis->mixture;
    const mw_series_panel *panel = mixture->panel;
    const size_t k = description->class, v = description->variable;
    for (size_t i = 0; i < panel->labels.count; i++)
        description->weights[i] =
            mw_series_weight(panel, i) * mw_row(analysis->classes.memberships, k)[i];
    if (v < mixture->n_models)
        MW_TRY(mixture->models[v]->describe(
            run, mixture->models[v], mw_row(mw_parameters_of(mixture, v, analysis->solution), k),
            description));
    MW_TRY(list_examples(run, &analysis->classes, description));
    if (panel->states.count > 0)
        return list_states(run, description);
    if (!mixture->models[0]->has_curve)
        MW_TRY(observe_curve(run, description));
    return list_curve(run, description);
}

static mw_status write_scores(mw_run *run, const mw_series_description *description)
{
    const double unit = mw_unit_of_coordinates(description->design, description->panel);
    mw_matrix scores;
    MW_TRY(mw_scratch_copy(run, description->coordinates, &scores));
    for (size_t cell = 0; cell < scores.n_rows * scores.n_columns; cell++)
        scores.values[cell] *= unit;
    MW_TRY(mw_begin_labelled_table(run, "scores", description->panel->labels));
    return mw_add_matrix(run, "score", scores.values, scores.n_columns);
}

mw_status mw_describe_series_classes(mw_run *run, const mw_series_analysis *analysis)
{
    const mw_series_panel *panel = analysis->mixture->panel;
    mw_series_description description = {&analysis->mixture->design, panel,
                                         analysis->classes.names};
    MW_NEW(run, description.weights, panel->labels.count);
    MW_NEW(run, description.means, description.design->grid.count);
    MW_NEW(run, description.variances, description.design->grid.count);
    for (; description.variable < panel->variables.count; description.variable++)
        for (description.class = 0; description.class < description.classes.count;
             description.class ++)
            MW_TRY(describe_class(run, analysis, &description));
    MW_TRY(mw_write_series_tables(run, &description));
    if (description.coordinates.values)
        MW_TRY(write_scores(run, &description));
    return mw_add_series_views(run, &description);
}
