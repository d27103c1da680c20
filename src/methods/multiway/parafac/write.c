/* The result of a PARAFAC analysis. */
#include "core/result.h"
#include "methods/multiway/components/diagnostics.h"
#include "methods/multiway/parafac/analysis.h"

#include <math.h>

static const double LOW_CORE_CONSISTENCY = 50, GOOD_AGREEMENT = 0.95;

static mw_status describe_model(mw_run *run, const mw_parafac_analysis *a, size_t rank)
{
    const mw_tensor *tensor = &a->array.tensor;
    const char *names;
    MW_TRY(mw_modes_in_words(run, tensor, mw_all_modes(tensor->n_modes), &names));
    MW_TRY(
        mw_add_procedure(run,
                         "A PARAFAC model with %zu component%s was fitted by least squares to the "
                         "%zu observed cells of the array of %s.",
                         rank, mw_plural(rank), tensor->n_cells - tensor->n_missing, names));
    const unsigned constrained[] = {a->problem.nonnegative, a->problem.orthogonal};
    static const char *const constraints[] = {"non-negative", "orthogonal"};
    for (size_t i = 0; i < MW_COUNT(constraints); i++)
        if (constrained[i]) {
            MW_TRY(mw_modes_in_words(run, tensor, constrained[i], &names));
            MW_TRY(
                mw_add_procedure(run, "The loadings of %s were kept %s.", names, constraints[i]));
        }
    int n_varying = 0;
    for (int n = 0; n < tensor->n_modes; n++)
        n_varying += tensor->extent[n] > 1;
    if (rank > 1 && n_varying < 3)
        MW_TRY(mw_warn(run, "Only two modes have more than one level, so the components are not "
                            "unique: many rotations of them fit as well."));
    return mw_save_modes(run, "nonnegative-modes", a->problem.nonnegative);
}

static mw_status write_core_consistency(mw_run *run, const mw_parafac_solution *solution)
{
    const double consistency = solution->core_consistency;
    if (solution->rank > 1 && isnan(consistency))
        return mw_add_finding(run, "Core consistency is not defined, since a mode has fewer levels "
                                   "than there are components.");
    MW_TRY(mw_add_number(run, "core_consistency", consistency));
    if (solution->rank == 1)
        return MW_OK;
    if (consistency < 0)
        return mw_add_finding(run, "Core consistency is below zero, which suggests too many "
                                   "components, or components that interact as in a Tucker model.");
    return mw_add_finding(run, "Core consistency is %.1f%%, which %s.", consistency,
                          consistency < LOW_CORE_CONSISTENCY
                              ? "suggests too many components, or components that interact as in a "
                                "Tucker model"
                              : "speaks for a PARAFAC model of this rank");
}

static mw_status write_split_half(mw_run *run, const mw_parafac_analysis *a,
                                  const mw_parafac_solution *solution)
{
    const mw_tensor *tensor = &a->array.tensor;
    const mw_matrix halves = solution->halves;
    const char *split = tensor->modes[a->split_mode].name;
    if (halves.n_rows == 0 || tensor->extent[a->split_mode] / 2 < solution->rank)
        MW_TRY(mw_warn(run,
                       "Half of %s is too little for a split-half test of %zu component%s%s. Split "
                       "a longer mode with --split-mode.",
                       split, solution->rank, mw_plural(solution->rank),
                       halves.n_rows ? ", so low agreement means little" : ""));
    if (halves.n_rows == 0)
        return MW_OK;
    mw_labels components;
    MW_TRY(mw_numbered_labels(run, "component", solution->rank, &components));
    MW_TRY(mw_begin_labelled_table(run, "split-half", components));
    MW_TRY(mw_add_column(run, "agreement", halves.values + a->split_mode, tensor->n_modes));
    for (int n = 0; n < tensor->n_modes; n++)
        if (n != a->split_mode)
            MW_TRY(mw_add_column(run, tensor->modes[n].name, halves.values + n, tensor->n_modes));
    MW_TRY(mw_add_number(run, "split_half", solution->split_half));
    MW_TRY(mw_add_finding(
        run, "Fitted apart, the two halves of %s give %s (lowest agreement %.3f).", split,
        solution->split_half >= GOOD_AGREEMENT ? "the same components" : "components that differ",
        solution->split_half));
    MW_TRY(
        mw_add_procedure(run,
                         "For split-half validation, alternate levels of %s were fitted apart and "
                         "compared by the product of the other modes' congruences.",
                         split));
    return mw_add_view(
        run,
        &(mw_view){
            .kind = "bars",
            .title = "Split-half agreement",
            .caption = "A component that both halves find lies beyond the line.",
            .tables = MW_LABELS_OF("split-half"),
            .settings = MW_SETTINGS({"value", .text = "agreement"}, {"rule-x", .text = "0.95"}),
        });
}

static mw_status write_selection(mw_run *run, const mw_parafac_analysis *a)
{
    const size_t count = a->n_solutions;
    const ptrdiff_t stride = sizeof *a->solutions / sizeof(double);
    int32_t *ranks, *is_degenerate;
    double *losses, *floored; /* core consistency can be minus millions, which no chart shows */
    MW_NEW(run, floored, count);
    MW_NEW(run, ranks, count);
    MW_NEW(run, is_degenerate, count);
    MW_NEW(run, losses, count);
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (int32_t)a->solutions[i].rank;
        is_degenerate[i] = a->solutions[i].lowest_congruence < MW_DEGENERATE_CONGRUENCE;
        losses[i] = a->solutions[i].fit.loss;
        floored[i] = a->solutions[i].core_consistency < 0 ? 0 : a->solutions[i].core_consistency;
    }
    MW_TRY(mw_begin_table(run, "selection", count));
    MW_TRY(mw_add_integer_column(run, "rank", ranks, 0));
    MW_TRY(mw_add_selection_columns(run, losses, count, a->cells.total_ss, &a->hull));
    MW_TRY(
        mw_add_column_with_gaps(run, "core_consistency", &a->solutions->core_consistency, stride));
    MW_TRY(mw_add_column_with_gaps(run, "consistency_from_0", floored, 1));
    MW_TRY(mw_add_integer_column(run, "degenerate", is_degenerate, 0));
    if (a->splits)
        MW_TRY(mw_add_column_with_gaps(run, "split_half", &a->solutions->split_half, stride));
    MW_TRY(
        mw_add_procedure(run,
                         "Of ranks %d to %d, the one after which the fit levels off most sharply "
                         "was chosen (convex hull), leaving degenerate solutions aside.",
                         ranks[0], ranks[count - 1]));
    return mw_add_view(
        run,
        &(mw_view){
            .kind = "selection",
            .title = "Choice of rank",
            .caption = "Beyond the right rank the fit levels off and core consistency drops.",
            .tables = MW_LABELS_OF("selection"),
            .settings = MW_SETTINGS({"y", .text = a->splits ? "fit,consistency_from_0,split_half"
                                                            : "fit,consistency_from_0"},
                                    {"axis-titles", .text = "Fit,Core consistency (%)"}),
        });
}

mw_status mw_write_parafac(mw_run *run, const mw_parafac_analysis *a)
{
    const mw_parafac_solution *solution = &a->solutions[a->hull.chosen];
    const mw_components *model = &solution->fit.components;
    const mw_tensor *tensor = &a->array.tensor;
    const char *title;
    mw_level_residuals residuals;
    mw_expansion expansion;
    MW_TRY(mw_expand_parafac(run, &a->cells, model, &expansion));
    MW_TRY(mw_finish_with_cells(run, &a->array, &a->cells, &expansion, a->options->residuals,
                                &residuals));
    MW_TRY(mw_format(run, &title, "%zu component%s", solution->rank, mw_plural(solution->rank)));
    MW_TRY(mw_add_count(run, "rank", solution->rank));
    MW_TRY(mw_report_fit(run, &a->array, title, residuals.loss));
    MW_TRY(describe_model(run, a, solution->rank));
    MW_TRY(write_core_consistency(run, solution));
    MW_TRY(mw_report_degeneracy(run, model));
    for (int n = 0; n < tensor->n_modes; n++)
        MW_TRY(mw_add_components(run, n, &tensor->modes[n], model->factor[n]));
    MW_TRY(mw_draw_components(run, tensor, mw_all_modes(tensor->n_modes)));
    if (a->n_solutions > 1)
        MW_TRY(write_selection(run, a));
    if (a->splits)
        MW_TRY(write_split_half(run, a, solution));
    MW_TRY(mw_report_starts(run, &solution->fit.starts, a->cells.total_ss));
    return mw_write_diagnostics(run, tensor, model, &residuals);
}
