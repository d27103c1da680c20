/* Fits each rank, chooses one, and writes the result. */
#include "core/result.h"
#include "methods/multiway/components/diagnostics.h"
#include "methods/multiway/components/selection.h"
#include "methods/multiway/parafac2/actions.h"
#include "methods/multiway/parafac2/parafac2.h"
#include "methods/multiway/parafac2/search.h"
#include "methods/multiway/parafac2/stack.h"

#include <float.h>
#include <math.h>

enum {
    FEWEST_STARTS = 20,
    MOST_STARTS = 150,
    GROUP_STARTS = 2000,
    GROUPS_FOR_UNIQUENESS = 4,
    MOST_PROFILES = 6
};

typedef struct analysis {
    mw_grouped_array grouped;
    mw_stack stack;
    mw_parafac2_settings settings;
} analysis;

static mw_status find_nonnegative_modes(mw_run *run, const char *list,
                                        const mw_grouped_array *grouped, unsigned *modes)
{
    if (list && mw_same_ignoring_case(list, "weights")) {
        *modes = mw_all_modes(grouped->n_groupings);
        return MW_OK;
    }
    MW_TRY(mw_find_modes(run, &grouped->array.tensor, "nonnegative", list, modes));
    if (mw_has_mode(*modes, grouped->n_groupings) && !mw_same_ignoring_case(list, "all"))
        return mw_fail(run, MW_BAD_USAGE,
                       "--nonnegative: the scores of %s differ from group to group and cannot be "
                       "constrained. Name the groupings (or say weights) or the variables.",
                       grouped->array.tensor.modes[grouped->n_groupings].name);
    *modes &= ~(1U << grouped->n_groupings);
    return MW_OK;
}

static mw_status settle_options(mw_run *run, const mw_parafac2_options *options, analysis *a)
{
    mw_parafac2_settings *settings = &a->settings;
    *settings =
        (mw_parafac2_settings){.is_indirect = options->fitting == MW_PARAFAC2_UNSAID
                                                  ? a->grouped.holds_covariances
                                                  : options->fitting == MW_PARAFAC2_INDIRECT};
    if (settings->is_indirect && a->stack.slices.n_missing > 0)
        return mw_fail(run, MW_BAD_DATA,
                       "indirect fitting needs complete cross-products, but %zu cells are missing. "
                       "Use --fitting direct, which fits the observed cells.",
                       a->stack.slices.n_missing);
    MW_TRY(find_nonnegative_modes(run, options->nonnegative, &a->grouped, &settings->nonnegative));
    MW_TRY(
        mw_record_option(run, (mw_value){"fitting", MW_VALUE_TEXT,
                                         .text = settings->is_indirect ? "indirect" : "direct"}));
    /* Few groups have the most local minima, and the cheapest starts. */
    const size_t n_starts = GROUP_STARTS / a->stack.slices.groups.count;
    return mw_plan_search(run, (int)MW_MAX(FEWEST_STARTS, MW_MIN(n_starts, MOST_STARTS)),
                          options->iterations, &settings->effort);
}

/* Brings the criterion, and the weights, into the data's units. */
static mw_status fit_rank(mw_run *run, const analysis *a, size_t rank, mw_parafac2_fit *fit)
{
    mw_parafac2_settings settings = a->settings;
    settings.rank = rank;
    MW_TRY(mw_search_parafac2(run, &a->stack.slices, &settings, fit));
    fit->criterion_ss *= pow(a->stack.unit, settings.is_indirect ? 4 : 2);
    for (size_t start = 0; start < fit->starts.n_done; start++)
        fit->starts.outcomes[start].loss *= fit->criterion_ss;
    const mw_components model = mw_parafac2_in(&a->stack.slices, rank, fit->parameters);
    for (size_t r = 0; r < rank; r++)
        mw_scale_column(model.factor[0], r, a->stack.unit);
    return mw_arrange_parafac2(run, a->grouped.n_groupings, &model);
}

static double loss_of(const mw_parafac2_fit *fit)
{
    return fit->starts.outcomes[fit->starts.start].loss;
}

static mw_status choose_rank(mw_run *run, const analysis *a, const mw_parafac2_fit *fits,
                             size_t lowest, size_t count, size_t *chosen)
{
    double *ranks, *losses, *congruences;
    MW_NEW(run, ranks, count);
    MW_NEW(run, losses, count);
    MW_NEW(run, congruences, count);
    for (size_t i = 0; i < count; i++) {
        const mw_components model =
            mw_parafac2_in(&a->stack.slices, lowest + i, fits[i].parameters);
        ranks[i] = (double)(lowest + i);
        losses[i] = loss_of(&fits[i]);
        MW_TRY(mw_lowest_congruence(run, &model, &congruences[i]));
    }
    const mw_candidates models = {count, ranks, losses, .next_complexity = (double)(lowest + count),
                                  .next_loss = losses[count - 1] * (1 - fits[count - 1].next_gain)};
    /* The means of the rows are the baseline of the direct criterion alone. */
    const mw_prepared baseline = {
        .tensor.extent = {a->stack.slices.rows.n_rows},
        .total_ss = fits->criterion_ss,
        .means_fit = a->settings.is_indirect ? 0 : a->stack.means_ss / fits->criterion_ss};
    mw_hull hull;
    MW_TRY(mw_choose_model(run, &baseline, &models, &hull));
    *chosen = hull.chosen;
    MW_TRY(mw_begin_table(run, "selection", count));
    MW_TRY(mw_add_column(run, "rank", ranks, 1));
    MW_TRY(mw_add_selection_columns(run, losses, count, fits->criterion_ss, &hull));
    MW_TRY(mw_add_column(run, "triple_congruence", congruences, 1));
    return mw_add_procedure(run,
                            "The rank was chosen from %zu to %zu by the convex hull of the loss.",
                            lowest, lowest + count - 1);
}

static mw_status draw_selection(mw_run *run)
{
    return mw_add_view(
        run,
        &(mw_view){.kind = "selection",
                   .title = "Choice of rank",
                   .caption = "The chosen rank is the one after which the fit levels off most.",
                   .tables = MW_LABELS_OF("selection"),
                   .settings = MW_SETTINGS({"x", .text = "rank"}, {"y", .text = "fit"})});
}

/* The baseline of raw data is each group's own means, since groups need not share their rows. */
static mw_status report_fit(mw_run *run, const analysis *a, const mw_parafac2_fit *fit, size_t rank,
                            double residual_ss)
{
    mw_prepared array = a->grouped.array;
    const char *model;
    if (!a->grouped.holds_covariances) {
        const double share = a->stack.means_ss / array.total_ss;
        array.means_fit = share > DBL_EPSILON ? fmin(share, 1) : 0;
        MW_TRY(mw_format(run, &array.tensor.modes[0].name, "%s within each group",
                         array.tensor.modes[a->grouped.n_groupings].name));
        MW_TRY(mw_add_number(run, "means_fit", array.means_fit));
    }
    MW_TRY(mw_add_count(run, "missing_cells", a->stack.slices.n_missing));
    MW_TRY(mw_add_count(run, "rank", rank));
    MW_TRY(mw_add_count(run, "groups", a->stack.slices.groups.count));
    MW_TRY(mw_format(run, &model, "%zu component%s in %zu group%s", rank, mw_plural(rank),
                     a->stack.slices.groups.count, mw_plural(a->stack.slices.groups.count)));
    MW_TRY(mw_report_fit(run, &array, model, residual_ss));
    if (a->settings.is_indirect == a->grouped.holds_covariances)
        return MW_OK;
    MW_TRY(mw_add_number(run, "loss", loss_of(fit)));
    return mw_add_number(run, a->settings.is_indirect ? "cross_product_fit" : "variance_fit",
                         1 - loss_of(fit) / fit->criterion_ss);
}

static mw_status describe_model(mw_run *run, const analysis *a, size_t rank)
{
    const mw_tensor *tensor = &a->grouped.array.tensor;
    const char *groupings, *constrained;
    MW_TRY(mw_modes_in_words(run, tensor, mw_all_modes(a->grouped.n_groupings), &groupings));
    MW_TRY(mw_add_procedure(run,
                            "A PARAFAC2 model with %zu component%s was fitted %s, in groups by %s.",
                            rank, mw_plural(rank),
                            a->settings.is_indirect ? "indirectly, to the cross-products"
                                                    : "directly, by alternating least squares",
                            groupings));
    if (a->grouped.holds_covariances)
        MW_TRY(mw_add_finding(
            run, "Every group's matrix is symmetric, so they were taken as covariances."));
    if (a->settings.nonnegative) {
        MW_TRY(mw_modes_in_words(run, tensor, a->settings.nonnegative, &constrained));
        MW_TRY(mw_add_procedure(run, "The components of %s were kept non-negative.", constrained));
    }
    if (rank > 1 && a->stack.slices.columns.n_modes == 1 &&
        a->stack.slices.groups.count < GROUPS_FOR_UNIQUENESS)
        MW_TRY(mw_warn(
            run,
            "With fewer than four groups, other rotations of the components may fit as "
            "well. Compare the loadings from several values of --seed before you interpret them."));
    return MW_OK;
}

static mw_status report_signs(mw_run *run, mw_matrix weights)
{
    size_t n_mixed = 0;
    for (size_t s = 0; s < weights.n_rows; s++) {
        bool has_negative = false;
        for (size_t r = 0; r < weights.n_columns; r++)
            has_negative |= mw_row(weights, s)[r] < 0;
        n_mixed += has_negative;
    }
    MW_TRY(mw_add_count(run, "groups_with_negative_weights", n_mixed));
    if (n_mixed == 0)
        return mw_add_finding(
            run, "No group has a negative weight, which fixes the signs of the scores.");
    return mw_add_finding(
        run,
        "In %zu of the %zu groups a weight is negative: there the component's "
        "correlations with the others are reversed. If --nonnegative weights fits "
        "nearly as well, these signs are chance.",
        n_mixed, weights.n_rows);
}

/* Rows that are points on a common axis, such as times or wavelengths, are drawn as profiles. */
static mw_status draw_profiles(mw_run *run, const char *table, const mw_mode *rows, size_t rank)
{
    mw_labels names;
    MW_TRY(mw_numbered_labels(run, "component", MW_MIN(rank, MOST_PROFILES), &names));
    for (size_t r = 0; r < names.count; r++) {
        mw_view view = {
            .kind = "lines",
            .caption = "A curve of length 1 for each group.",
            .tables = MW_LABELS_OF(table),
            .settings = MW_SETTINGS({"x", .text = "label"}, {"y", .text = names.text[r]},
                                    {"series", .text = "group"}, {"x-title", .text = rows->name},
                                    {"y-title", .text = "Score"})};
        MW_TRY(mw_format(run, &view.title, "Profiles of component %zu over %s", r + 1, rows->name));
        MW_TRY(mw_add_view(run, &view));
    }
    return MW_OK;
}

static bool is_numbered(mw_labels labels)
{
    double number;
    for (size_t i = 0; i < labels.count; i++)
        if (!mw_parse_number(labels.text[i], &number))
            return false;
    return true;
}

static mw_status write_scores(mw_run *run, const analysis *a, mw_matrix scores)
{
    const mw_mode_name name = mw_name_for_mode("components", a->grouped.n_groupings);
    const mw_mode *rows = &a->grouped.array.tensor.modes[a->grouped.n_groupings];
    MW_TRY(mw_write_row_scores(run, name.text, &a->stack, scores));
    if (!a->grouped.is_nested && a->grouped.n_groupings == 1 && is_numbered(rows->labels))
        return draw_profiles(run, name.text, rows, scores.n_columns);
    return mw_add_view(run,
                       &(mw_view){.kind = "scatter",
                                  .title = "Scores of the rows",
                                  .caption = "Each group's scores have length 1 on every "
                                             "component; its weights give their size.",
                                  .tables = MW_LABELS_OF(name.text),
                                  .settings = MW_SETTINGS(
                                      {"x", .text = "component1"},
                                      {"y", .text = scores.n_columns > 1 ? "component2" : NULL},
                                      {"color", .text = "group"}, {"axes", .text = "component*"})});
}

static mw_status write_model(mw_run *run, const analysis *a, const mw_components *model,
                             mw_matrix scores)
{
    const int rows_mode = a->grouped.n_groupings;
    const mw_matrix f = model->factor[rows_mode];
    for (int n = 0; n < model->n_modes; n++)
        if (n != rows_mode)
            MW_TRY(mw_add_components(run, n, &a->grouped.array.tensor.modes[n], model->factor[n]));
        else if (!a->grouped.holds_covariances)
            MW_TRY(write_scores(run, a, scores));
    MW_TRY(mw_draw_components(run, &a->grouped.array.tensor,
                              mw_all_modes(model->n_modes) & ~(1U << rows_mode)));
    MW_TRY(mw_write_correlations(run, f));
    MW_TRY(mw_add_matrix_part(run, "f", f.values, f.n_rows, f.n_columns));
    return mw_save_modes(run, "nonnegative-modes", a->settings.nonnegative);
}

static mw_status report(mw_run *run, const analysis *a, const mw_parafac2_fit *fit, size_t rank)
{
    const mw_slices *slices = &a->stack.slices;
    const mw_components model = mw_parafac2_in(slices, rank, fit->parameters);
    mw_slice_scores scores;
    MW_TRY(mw_fill_missing(run, slices, rank, fit->parameters));
    MW_TRY(mw_score_slices(run, &a->stack, &model, &scores));
    MW_TRY(report_fit(run, a, fit, rank, scores.loss));
    MW_TRY(describe_model(run, a, rank));
    if (fit->had_chance_signs)
        MW_TRY(mw_add_procedure(run, "The weights were kept non-negative, since negative ones "
                                     "improved the fit no more than noise would."));
    MW_TRY(report_signs(run, scores.weights));
    MW_TRY(mw_report_degeneracy(run, &model));
    MW_TRY(write_model(run, a, &model, scores.scores));
    MW_TRY(mw_write_slice_fits(run, &a->stack, &scores));
    return mw_report_starts(run, &fit->starts, fit->criterion_ss);
}

mw_status mw_fit_parafac2(mw_run *run, const mw_data *data, const void *any_options)
{
    const mw_parafac2_options *options = any_options;
    if (options->rank.count != 1)
        return mw_fail(run, MW_BAD_USAGE,
                       "--rank takes one number, such as 3, or one range, such as 1:6.");
    const size_t lowest = (size_t)options->rank.range[0].from,
                 highest = (size_t)options->rank.range[0].to;
    analysis a;
    MW_TRY(mw_read_groups(run, data, &options->preparation, &a.grouped));
    MW_TRY(mw_stack_slices(run, &a.grouped, highest, &a.stack));
    MW_TRY(settle_options(run, options, &a));

    mw_parafac2_fit *fits;
    size_t count = 0, chosen = 0;
    MW_NEW(run, fits, highest - lowest + 1);
    for (; lowest + count <= highest && (count == 0 || !mw_out_of_time(run)); count++)
        MW_TRY(fit_rank(run, &a, lowest + count, &fits[count]));
    if (count > 1)
        MW_TRY(choose_rank(run, &a, fits, lowest, count, &chosen));
    MW_TRY(report(run, &a, &fits[chosen], lowest + chosen));
    return count > 1 ? draw_selection(run) : MW_OK;
}
