/* The held-out figures, the methods paragraph and the views. */
#include "methods/prediction/conjoint/solution.h"

#include <math.h>

static mw_status report_selection(mw_run *run, const mw_conjoint_solution *solution)
{
    enum { K, RMSE, HIT_RATE, LOG_DENSITY, SHORTFALL, ERROR, SMALLEST, CHOSEN, N_COLUMNS };
    static const char *const names[] = {
        "k",         "holdout_rmse", "holdout_hit_rate", "holdout_log_density",
        "shortfall", "shortfall_se", "smallest_class",   "chosen"};
    const double scale = solution->coding.rating.scale;
    double columns[N_COLUMNS][MW_CONJOINT_MOST_CLASSES];
    for (size_t size = 0; size < solution->n_trials; size++) {
        const mw_size_trial *trial = &solution->trials[size];
        columns[K][size] = (double)trial->n_classes;
        columns[RMSE][size] = trial->score.rmse * scale;
        columns[HIT_RATE][size] = trial->score.hit_rate;
        columns[LOG_DENSITY][size] =
            trial->log_density - (double)trial->score.n_ratings * log(scale);
        columns[SHORTFALL][size] = trial->shortfall;
        columns[ERROR][size] = trial->shortfall_error;
        columns[SMALLEST][size] = trial->smallest_class;
        columns[CHOSEN][size] = size == solution->chosen;
    }
    MW_TRY(mw_begin_table(run, "selection", solution->n_trials));
    for (size_t column = 0; column < N_COLUMNS; column++)
        MW_TRY(mw_add_column_with_gaps(run, names[column], columns[column], 1));
    MW_TRY(mw_add_procedure(run, "The number of classes was the least whose log predictive density "
                                 "for held-out ratings came within one standard error of the "
                                 "best, among those that left no class empty."));
    MW_TRY(mw_add_finding(run, "Of %zu to %zu classes, held-out ratings support %zu.",
                          solution->trials[0].n_classes,
                          solution->trials[solution->n_trials - 1].n_classes,
                          solution->trials[solution->chosen].n_classes));
    return mw_add_view(
        run, &(mw_view){.kind = "selection",
                        .title = "How many classes?",
                        .caption = "A higher log density and a lower RMSE are better. The fewest "
                                   "classes whose density is not clearly below the best are kept, "
                                   "unless one of them is empty.",
                        .tables = MW_LABELS_OF("selection"),
                        .settings = MW_SETTINGS({"y", .text = "holdout_log_density,holdout_rmse"},
                                                {"x-title", .text = "Classes"})});
}

static mw_status add_procedure(mw_run *run, const mw_conjoint_solution *solution)
{
    const mw_chain_plan plan = solution->posterior.plan;
    const size_t p = solution->coding.n_terms;
    const mw_conjoint_priors priors = mw_default_conjoint_priors(p);
    MW_TRY(mw_add_procedure(
        run,
        "A hierarchical Bayes metric conjoint model with %zu latent class%s (Baier 2014) and %zu "
        "coefficients a respondent was estimated by Gibbs sampling, in %zu chain%s of %zu draws "
        "after %zu of burn-in, with class labels aligned across draws and chains.",
        plan.n_classes, plan.n_classes == 1 ? "" : "es", p, plan.n_chains, mw_plural(plan.n_chains),
        plan.n_draws, plan.burn_in));
    MW_TRY(mw_add_procedure(
        run,
        "For standardised ratings and terms, the priors were N(0, %g I) for class means, inverse "
        "Wishart(%g, %.3g I) for their covariances, inverse gamma(%g, %g) for the error variance, "
        "and uniform for the shares.",
        priors.mean_variance, priors.wishart_df, priors.wishart_scale, priors.noise_shape,
        priors.noise_scale));
    if (solution->folds.count < 2)
        return MW_OK;
    return mw_add_procedure(run,
                            "Prediction was assessed by dealing each respondent's ratings to %zu "
                            "folds, and fitting the whole model anew without each.",
                            solution->folds.count);
}

static mw_status add_preference_views(mw_run *run, bool has_classes)
{
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Part-worths in the whole market",
                        .caption = "What each level adds to a product's rating, against its "
                                   "attribute's average, with 95% credible intervals.",
                        .tables = MW_LABELS_OF("levels"),
                        .settings = MW_SETTINGS(
                            {"value", .text = "partworth"}, {"low", .text = "low"},
                            {"high", .text = "high"}, {"color", .text = "attribute"},
                            {"limit", .text = "100"}, {"x-title", .text = "Rating points"})}));
    if (has_classes)
        MW_TRY(mw_add_view(
            run, &(mw_view){.kind = "heatmap",
                            .title = "Part-worths by class",
                            .caption = "Each class's mean part-worths, in rating points. The "
                                       "largest class comes first.",
                            .tables = MW_LABELS_OF("levels"),
                            .settings = MW_SETTINGS({"columns", .text = "class*"},
                                                    {"color-title", .text = "Part-worth"})}));
    return mw_add_view(
        run,
        &(mw_view){.kind = "bars",
                   .title = "Importance of the attributes",
                   .caption = "The gap between an attribute's best and worst level, as a share "
                              "of all such gaps, averaged over the respondents.",
                   .tables = MW_LABELS_OF("importances"),
                   .settings = MW_SETTINGS({"value", .text = has_classes ? "class*" : "importance"},
                                           {"x-title", .text = "Importance"})});
}

static mw_status add_other_views(mw_run *run, const mw_conjoint_solution *solution)
{
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "histogram",
                        .title = "Each respondent's fit",
                        .caption = "The share of the variance of a respondent's ratings that the "
                                   "part-worths explain. Near 0, the answers may be careless.",
                        .tables = MW_LABELS_OF("respondents"),
                        .settings = MW_SETTINGS({"value", .text = "fit"},
                                                {"x-title", .text = "Share explained"},
                                                {"y-title", .text = "Respondents"})}));
    const char *error_sd;
    MW_TRY(mw_format(run, &error_sd, "%.17g",
                     mw_error_sd(solution->posterior.saved) * solution->coding.rating.scale));
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "market",
                        .title = "Market simulator",
                        .caption = "Compose products, and see how the respondents would divide. By "
                                   "first choice each takes the best; the logit rule allows for "
                                   "the noise in their ratings.",
                        .tables = MW_LABELS_OF("partworths", "levels", "clusters"),
                        .settings = MW_SETTINGS({"error-sd", .text = error_sd})}));
    return mw_add_view(
        run,
        &(mw_view){.kind = "lines",
                   .title = "The chains",
                   .caption = "After burn-in, chains that have converged wander about one "
                              "level. convergence.csv has R-hat for every quantity.",
                   .tables = MW_LABELS_OF("trace"),
                   .settings = MW_SETTINGS({"x", .text = "draw"}, {"y", .text = "log_likelihood"},
                                           {"series", .text = "chain"}, {"x-title", .text = "Draw"},
                                           {"y-title", .text = "Log-likelihood"})});
}

mw_status mw_report_conjoint(mw_run *run, const mw_conjoint_solution *solution)
{
    const mw_holdout_score score =
        solution->holdout.count > 0
            ? mw_score_holdout(&solution->study, solution->holdout, solution->predicted)
            : solution->trials[solution->chosen].score;
    MW_TRY(mw_report_holdout(run, score, solution->coding.rating.scale));
    MW_TRY(add_procedure(run, solution));
    MW_TRY(add_preference_views(run, solution->posterior.plan.n_classes > 1));
    MW_TRY(add_other_views(run, solution));
    return solution->n_trials > 1 ? report_selection(run, solution) : MW_OK;
}
