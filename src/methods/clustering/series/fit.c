/* A fit from reading to reporting. */
#include "core/options.h"
#include "methods/clustering/partition/stability.h"
#include "methods/clustering/series/actions.h"
#include "methods/clustering/series/analysis.h"
#include "methods/clustering/series/expansion.h"
#include "methods/clustering/series/input.h"
#include "methods/clustering/series/sizes.h"

#include <math.h>

enum { STARTS_FOR_REPLICATES = 4 };

static mw_status prepare(mw_run *run, const mw_data *data, const mw_series_options *options,
                         mw_series_study *all)
{
    const mw_panel_request request = {options->time, options->covariates,
                                      options->model == MW_SERIES_ANY_MODEL ? MW_ANY_VALUES
                                      : options->model == MW_SERIES_MARKOV  ? MW_STATES
                                                                            : MW_NUMBERS};
    mw_series_design design;
    MW_TRY(mw_read_panel(run, data, &request, &all->panel));
    MW_TRY(mw_design_series_model(run, options, &all->panel, &design));
    if (design.options.model == MW_SERIES_FUNCTIONAL)
        MW_TRY(mw_choose_expansion(run, &all->panel, &design));
    const bool competes = design.options.variant == MW_VARIANT_EXPANSION && !options->covariance;
    all->n_mixtures = competes ? MW_COUNT(all->mixtures) : 1;
    for (size_t m = 0; m < all->n_mixtures; m++) {
        design.options.covariance = competes ? (mw_series_covariance)(m + 1) : options->covariance;
        MW_TRY(mw_make_series_mixture(run, &design, &all->panel, &all->mixtures[m]));
    }
    all->criterion = options->criterion == MW_SERIES_ICL ? MW_BY_ICL : MW_BY_BIC;
    return MW_OK;
}

/* A replicate keeps each size's form of covariance, and searches afresh. One that cannot support
 * so many classes counts as finding none. */
static mw_status refit(mw_run *run, const void *problem, const double *multipliers,
                       mw_partition *partitions)
{
    const mw_series_study *all = problem;
    double *weights;
    MW_NEW_UNSET(run, weights, all->panel.labels.count);
    size_t n_drawn = 0;
    for (size_t i = 0; i < all->panel.labels.count; i++) {
        weights[i] = multipliers[i] * mw_series_weight(&all->panel, i);
        n_drawn += weights[i] > 0;
    }
    for (size_t s = 0; s < all->n_sizes; s++) {
        mw_series_search search = all->fits[s].search;
        mw_series_solution solution = {0};
        search.weights = weights;
        search.n_starts =
            MW_MAX(search.n_starts / 2, MW_MIN(search.n_starts, STARTS_FOR_REPLICATES));
        if (n_drawn >= search.n_classes)
            MW_TRY(mw_search_series(run, &search, MW_SIZE_TOLERANCE, &solution));
        if (solution.is_found)
            MW_TRY(mw_partition_series(run, search.mixture, solution.classes, &partitions[s]));
        else
            MW_TRY(mw_new_partition(run, partitions[s].n_units, 1, &partitions[s]));
    }
    return MW_OK;
}

static mw_status assess_stability(mw_run *run, const mw_series_study *all, mw_stability *stability)
{
    mw_partition *partitions;
    MW_NEW(run, partitions, all->n_sizes);
    for (size_t s = 0; run->common->bootstrap > 0 && s < all->n_sizes; s++) {
        const mw_fitted_size *fit = &all->fits[s];
        MW_TRY(
            mw_new_partition(run, all->panel.labels.count, fit->search.n_classes, &partitions[s]));
        MW_TRY(
            mw_partition_series(run, fit->search.mixture, fit->solution.classes, &partitions[s]));
    }
    *stability = (mw_stability){.partitions = partitions,
                                .n_partitions = all->n_sizes,
                                .chosen = all->chosen,
                                .resampling = all->mixtures->design.options.resampling,
                                .refit = refit,
                                .problem = all};
    return mw_assess_stability(run, stability);
}

/* Also brings the solution's classes into their fixed order. */
static mw_status conclude(mw_run *run, const mw_fitted_size *fit, mw_series_analysis *analysis)
{
    const mw_series_mixture *mixture = fit->search.mixture;
    mw_matrix memberships;
    int32_t *order;
    double loss;
    *analysis = (mw_series_analysis){mixture, fit->solution.classes};
    MW_TRY(
        mw_scratch_matrix(run, fit->search.n_classes, mixture->panel->labels.count, &memberships));
    MW_TRY(mw_assign_series(run, mixture, fit->search.weights, analysis->solution,
                            mixture->design.options.partition, memberships, &loss));
    MW_TRY(mw_order_classes(run, memberships, &order));
    MW_TRY(mw_reorder_rows(run, order, analysis->solution));
    MW_TRY(mw_summarise_classes(run, memberships, &analysis->classes));
    for (size_t k = 0; fit->search.weights && k < memberships.n_rows; k++)
        analysis->classes.share[k] = exp(*mw_row(analysis->solution, k));
    MW_TRY(mw_add_number(run, "loss", loss + mixture->log_unit));
    MW_TRY(mw_add_count(run, "series", memberships.n_columns));
    MW_TRY(mw_add_count(run, "times", mixture->panel->axis.count));
    MW_TRY(mw_add_number(run, "certainty", analysis->classes.certainty));
    if (fit->solution.is_bounded)
        MW_TRY(mw_warn(run,
                       "A class fits its series exactly, so its variance was held at %g of that of "
                       "all values. The likelihood and the choice of size depend on this bound. "
                       "Look for constant or repeated series.",
                       MW_LEAST_VARIANCE));
    return mw_record_options(run, mw_series_method.fit.options, &mixture->design.options);
}

static mw_status report_starts(mw_run *run, const mw_fitted_size *fit)
{
    const mw_best_start *starts = &fit->solution.starts;
    for (size_t s = 0; s < starts->n_done; s++)
        starts->outcomes[s].loss += fit->search.mixture->log_unit;
    return mw_report_starts(run, starts, 0);
}

mw_status mw_series_fit(mw_run *run, const mw_data *data, const void *options)
{
    mw_series_study all = {0};
    mw_series_analysis analysis;
    mw_stability stability;
    MW_TRY(prepare(run, data, options, &all));
    MW_TRY(mw_fit_series_sizes(run, ((const mw_series_options *)options)->k.range[0], &all));
    MW_TRY(conclude(run, &all.fits[all.chosen], &analysis));
    MW_TRY(assess_stability(run, &all, &stability));

    const mw_classes *classes = &analysis.classes;
    MW_TRY(mw_add_class_tables(run, &(mw_mode){"series", all.panel.labels}, classes));
    MW_TRY(mw_add_reliability_column(run, &stability));
    MW_TRY(mw_begin_classes_table(run, classes));
    MW_TRY(mw_put_series_in_words(run, &analysis));
    MW_TRY(mw_describe_series_classes(run, &analysis));
    MW_TRY(mw_report_mixture_choice(run, all.sizes, all.n_sizes, all.criterion));
    MW_TRY(mw_report_stability(run, &stability));
    if (all.panel.traits.columns.count > 0)
        MW_TRY(mw_report_profiles(
            run, &all.panel.traits,
            &(mw_partition){all.panel.labels.count, classes->names.count, classes->cluster}));
    MW_TRY(report_starts(run, &all.fits[all.chosen]));
    return mw_save_series_model(run, &analysis);
}
