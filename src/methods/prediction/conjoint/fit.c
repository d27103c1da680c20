/* From the file to the result: choose K on held-out ratings, sample, report and save. */
#include "methods/prediction/conjoint/solution.h"

enum { SAVED_DRAWS = 200 };

static mw_status list_sizes(mw_run *run, mw_conjoint_solution *solution)
{
    const mw_sizes sizes = solution->options->k;
    const size_t n_respondents = solution->study.respondents.count;
    for (int k = 1; k <= MW_CONJOINT_MOST_CLASSES && (size_t)k <= n_respondents; k++) {
        bool is_listed = false;
        for (int r = 0; r < sizes.count; r++)
            is_listed |= k >= sizes.range[r].from && k <= sizes.range[r].to;
        if (is_listed)
            solution->trials[solution->n_trials++].n_classes = (size_t)k;
    }
    return solution->n_trials > 0
               ? MW_OK
               : mw_fail(run, MW_BAD_DATA,
                         "--k asks for more classes than the %zu respondent%s can fill. Lower it, "
                         "or check --id",
                         n_respondents, mw_plural(n_respondents));
}

static mw_status choose_folds(mw_run *run, const mw_conjoint_panel *panel,
                              mw_conjoint_solution *solution)
{
    const mw_conjoint_study *study = &solution->study;
    size_t longest = 2;
    for (size_t i = 0; i < panel->count; i++)
        longest = MW_MAX(longest, study->start[i + 1] - study->start[i]);
    const size_t n_folds = MW_MIN((size_t)run->common->cv, longest);
    solution->folds = solution->holdout;
    if (solution->folds.count > 0)
        return MW_OK;
    if (n_folds == 1 || (n_folds == 0 && solution->n_trials > 1))
        return mw_fail(
            run, MW_BAD_USAGE,
            "--cv needs 2 folds or more; 0 turns it off, but then --k cannot be a range");
    return n_folds > 0 ? mw_deal_ratings(run, study, panel, n_folds, &solution->folds) : MW_OK;
}

static mw_status warn_of_the_unrated(mw_run *run, const mw_conjoint_panel *panel)
{
    size_t count = 0;
    for (size_t place = 0; place < panel->count; place++)
        count += panel->sizes[place] == 0;
    return count == 0 ? MW_OK
                      : mw_warn(run,
                                "The market's mean part-worths stand in for %zu respondent%s "
                                "without a rating to fit.",
                                count, mw_plural(count));
}

static mw_status save_model(mw_run *run, const mw_conjoint_solution *solution)
{
    const mw_populations saved = solution->posterior.saved;
    const mw_matrix coefficients = solution->individuals.coefficients;
    MW_TRY(mw_save_coding(run, &solution->coding));
    MW_TRY(mw_add_labels_part(run, "respondents", solution->study.respondents));
    MW_TRY(mw_add_matrix_part(run, "coefficients", coefficients.values, coefficients.n_rows,
                              coefficients.n_columns));
    return mw_add_part(run, &(mw_part){"populations",
                                       MW_DOUBLES,
                                       3,
                                       {saved.count, saved.n_classes, saved.rows.n_columns},
                                       saved.rows.values});
}

static mw_status estimate(mw_run *run, mw_conjoint_solution *solution)
{
    const mw_conjoint_options *options = solution->options;
    const mw_conjoint_study *study = &solution->study;
    mw_chain_plan plan = {.n_chains = (size_t)options->chains,
                          .burn_in = (size_t)options->burn_in,
                          .n_draws = (size_t)options->draws};
    plan.n_saved = MW_MIN(plan.n_draws, (SAVED_DRAWS + plan.n_chains - 1) / plan.n_chains);
    mw_conjoint_panel panel;
    MW_TRY(mw_build_panel(run, study, solution->holdout, 0, &panel));
    solution->n_fitted = panel.n_ratings;
    MW_TRY(warn_of_the_unrated(run, &panel));
    MW_TRY(choose_folds(run, &panel, solution));
    if (solution->n_trials > 1 || solution->folds.count > 1)
        MW_TRY(mw_try_sizes(run, study, solution->folds, plan, solution->trials, solution->n_trials,
                            &solution->chosen));
    plan.n_classes = solution->trials[solution->chosen].n_classes;
    MW_TRY(mw_sample_posterior(run, &panel, plan, &solution->posterior));
    MW_TRY(mw_infer_individuals(run, &panel, solution->posterior.saved, false,
                                &solution->individuals));
    MW_NEW(run, solution->predicted, study->n_ratings);
    mw_predict_ratings(study, solution->individuals.coefficients, solution->predicted);
    return MW_OK;
}

mw_status mw_fit_conjoint(mw_run *run, const mw_data *data, const void *options)
{
    mw_conjoint_solution solution = {.options = options};
    MW_TRY(mw_read_study(run, data, options, &solution.coding, &solution.study, &solution.holdout));
    MW_TRY(list_sizes(run, &solution));
    MW_TRY(estimate(run, &solution));
    MW_TRY(mw_add_count(run, "k", solution.posterior.plan.n_classes));
    MW_TRY(mw_add_individual_tables(run, &solution.coding, solution.study.respondents,
                                    &solution.individuals, &solution.classes));
    MW_TRY(mw_report_respondents(run, &solution));
    MW_TRY(mw_report_conjoint(run, &solution));
    MW_TRY(mw_report_population(run, &solution));
    return save_model(run, &solution);
}
