#include "methods/multiway/hidden_parafac2/report.h"

#include "methods/clustering/mixture/classes.h"
#include "numeric/chi_square.h"

#include <math.h>

/* Classes are absent above this p, and weak if the rows' highest memberships have on average gone
 * less than this share of the way from chance to 1. */
static const double ABSENT_P = 0.01, WEAK_SEPARATION = 0.5;

/* The ratio of mixtures' likelihoods is not chi-square on the usual degrees of freedom. Wolfe
 * found it near to one on twice as many, not counting the shares. */
static double p_of_one_class(const mw_hidden_evidence *e)
{
    const size_t n_more =
        e->chosen.n_parameters - e->single.n_parameters - (e->chosen.n_classes - 1);
    return mw_chi_square_test(2 * fmax(e->chosen.log_likelihood - e->single.log_likelihood, 0),
                              2 * (double)n_more);
}

static mw_status say(mw_run *run, const char *identification, const char *sentence)
{
    MW_TRY(mw_add_text(run, "identification", identification));
    MW_TRY(mw_add_finding(run, "%s", sentence));
    return mw_warn(run, "%s", sentence);
}

mw_status mw_report_hidden_evidence(mw_run *run, const mw_hidden_evidence *e)
{
    const size_t n_classes = e->chosen.n_classes;
    const char *sentence;
    if (n_classes == 1) {
        MW_TRY(mw_add_text(run, "identification", "absent"));
        return mw_add_finding(
            run, "Hidden classes are absent from this model: all rows share one covariance.");
    }
    const double p = p_of_one_class(e), chance = 1 / (double)n_classes;
    const double bic_gain = mw_mixture_criterion_of(&e->single, MW_BY_BIC) -
                            mw_mixture_criterion_of(&e->chosen, MW_BY_BIC);
    MW_TRY(mw_add_number(run, "p_one_class", p));
    MW_TRY(mw_add_number(run, "bic_gain", bic_gain));
    MW_TRY(mw_add_number(run, "certainty", e->certainty));
    if (p > ABSENT_P) {
        MW_TRY(
            mw_format(run, &sentence,
                      "Hidden classes appear to be absent: %zu classes fit no better than chance "
                      "would make them (p = %.2f). Do not interpret the memberships.",
                      n_classes, p));
        return say(run, "absent", sentence);
    }
    if (bic_gain < 0 || e->certainty - chance < WEAK_SEPARATION * (1 - chance)) {
        MW_TRY(
            mw_format(run, &sentence,
                      "The classes are only weakly identified: %s. At best %.0f%% of the rows are "
                      "in their right class, against %.0f%% by chance.",
                      bic_gain < 0 ? "BIC prefers a single class" : "they overlap heavily",
                      100 * e->certainty, 100 * chance));
        return say(run, "weak", sentence);
    }
    MW_TRY(mw_add_text(run, "identification", "clear"));
    return mw_add_finding(run,
                          "The classes are clear: BIC is %.0f lower than for one class, and about "
                          "%.0f%% of the rows are in their right class.",
                          bic_gain, 100 * e->certainty);
}

static mw_status add_class_views(mw_run *run, size_t rank, size_t n_classes)
{
    MW_TRY(mw_add_view(
        run,
        &(mw_view){.kind = "scatter",
                   .title = "Memberships on the component scores",
                   .caption = "The classes share their centre and differ in their spread along "
                              "each component, so rows near the centre are the least certain.",
                   .tables = MW_LABELS_OF("components-1", "clusters"),
                   .settings = MW_SETTINGS(
                       {"join", .text = "clusters"}, {"x", .text = "component1"},
                       {"y", .text = rank > 1 ? "component2" : "certainty"},
                       {"axes", .text = rank > 2 ? "component*" : NULL},
                       {"color", .text = "cluster,certainty"}, {"size", .text = "certainty"})}));
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Weights of the classes",
                        .caption = "Each component's standard deviation within each class.",
                        .tables = MW_LABELS_OF("weights"),
                        .settings = MW_SETTINGS({"x-title", .text = "Weight"})}));
    if (n_classes == 1)
        return MW_OK;
    return mw_add_view(
        run, &(mw_view){.kind = "heatmap",
                        .title = "Memberships",
                        .caption =
                            "Rows are grouped by their class. Clear classes show as solid blocks.",
                        .tables = MW_LABELS_OF("memberships"),
                        .settings = MW_SETTINGS({"sort", .text = "largest"},
                                                {"color-title", .text = "Membership"})});
}

static mw_status write_classes(mw_run *run, const mw_mode *rows, const mw_hidden_fit *fit)
{
    const mw_matrix weights = fit->model.components.factor[0];
    int32_t *order;
    mw_classes classes;
    double *certainty;
    MW_TRY(mw_order_classes(run, fit->memberships, &order));
    MW_TRY(mw_reorder_rows(run, order, weights));
    MW_TRY(mw_reorder_rows(run, order, mw_matrix_view(fit->model.shares, weights.n_rows, 1)));
    MW_TRY(mw_summarise_classes(run, fit->memberships, &classes));
    MW_NEW_UNSET(run, certainty, rows->labels.count);
    for (size_t i = 0; i < rows->labels.count; i++)
        certainty[i] = mw_row(fit->memberships, (size_t)classes.cluster[i])[i];
    MW_TRY(mw_add_class_tables(run, rows, &classes));
    MW_TRY(mw_add_column(run, "certainty", certainty, 1));
    MW_TRY(mw_begin_classes_table(run, &classes));
    MW_TRY(mw_begin_labelled_table(run, "weights", classes.names));
    return mw_add_matrix(run, "component", weights.values, weights.n_columns);
}

static mw_status save_model(mw_run *run, const mw_hidden_model *model)
{
    const mw_matrix weights = model->components.factor[0], f = model->components.factor[1];
    MW_TRY(mw_add_matrix_part(run, "weights", weights.values, weights.n_rows, weights.n_columns));
    MW_TRY(mw_add_matrix_part(run, "f", f.values, f.n_rows, f.n_columns));
    MW_TRY(mw_add_matrix_part(run, "shares", model->shares, 1, weights.n_rows));
    return mw_add_matrix_part(run, "noise", &model->noise, 1, 1);
}

mw_status mw_report_hidden_fit(mw_run *run, const mw_hidden_data *data, const mw_hidden_fit *fit)
{
    const mw_components *components = &fit->model.components;
    const size_t n_classes = fit->memberships.n_rows, rank = components->factor[0].n_columns;
    mw_matrix scores;
    double residual_ss;
    MW_TRY(mw_hidden_scores(run, data, &fit->model, &scores, &residual_ss));
    MW_TRY(mw_add_number(run, "loss", fit->loss));
    MW_TRY(mw_add_number(run, "fit", 1 - residual_ss / data->total_ss));
    MW_TRY(mw_add_number(run, "noise_variance", fit->model.noise));
    MW_TRY(mw_add_finding(
        run, "%zu component%s in %zu class%s: %.1f%% of the sum of squares is explained.", rank,
        mw_plural(rank), n_classes, n_classes == 1 ? "" : "es",
        100 * (1 - residual_ss / data->total_ss)));
    if (rank > 1 && n_classes > 1 && n_classes < 4 && data->columns.n_modes == 1)
        MW_TRY(mw_add_procedure(
            run, "With fewer than four classes other rotations of the components may "
                 "fit as well; the memberships do not depend on that."));

    MW_TRY(write_classes(run, &data->tensor->modes[0], fit));
    MW_TRY(mw_begin_mode_table(run, "components-1", &data->tensor->modes[0]));
    MW_TRY(mw_add_matrix(run, "component", scores.values, rank));
    MW_TRY(add_class_views(run, rank, fit->memberships.n_rows));
    for (int mode = 1; mode < data->tensor->n_modes; mode++)
        MW_TRY(
            mw_add_components(run, mode, &data->tensor->modes[mode], components->factor[mode + 1]));
    MW_TRY(mw_draw_components(run, data->tensor, mw_all_modes(data->tensor->n_modes) & ~1U));
    MW_TRY(mw_write_correlations(run, components->factor[1]));
    MW_TRY(mw_report_degeneracy(run, components));
    MW_TRY(save_model(run, &fit->model));
    return mw_report_starts(run, &fit->starts, fit->weighted_ss);
}
