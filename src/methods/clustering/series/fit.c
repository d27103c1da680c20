/* Fits every size, chooses among them, and assesses the choice. */
#include "core/options.h"
#include "methods/clustering/mixture/criteria.h"
#include "methods/clustering/partition/stability.h"
#include "methods/clustering/series/actions.h"
#include "methods/clustering/series/analysis.h"
#include "methods/clustering/series/expansion.h"
#include "methods/clustering/series/input.h"
#include "methods/clustering/series/search.h"
#include "methods/clustering/series/seeds.h"

#include <math.h>

/* Few series have more optima, and cheaper starts. */
enum {
    FEW_SERIES = 200,
    STARTS_FOR_FEW = 48,
    STARTS = 24,
    STARTS_FOR_REGIMES = 8,
    STARTS_FOR_REPLICATES = 4
};

/* The best solution for one number of classes. */
typedef struct fitted_size {
    mw_series_search search;
    mw_series_solution solution;
} fitted_size;

typedef struct study {
    mw_panel panel;
    size_t n_mixtures; /* one, or one for each form of covariance that competes */
    mw_series_mixture mixtures[MW_COVARIANCE_CLASS];
    size_t n_sizes;
    fitted_size *fits;
    mw_mixture_size *sizes;
    mw_mixture_criterion criterion;
} study;

static mw_status prepare(mw_run *run, const mw_data *data, const mw_series_options *options,
                         study *all)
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

/* A fixed partition's own likelihood never stops rising with the number of classes, so it too is
 * judged by the mixture that its classes and their shares make. */
static mw_status judge(mw_run *run, const fitted_size *fit, mw_mixture_size *size)
{
    const mw_series_mixture *mixture = fit->search.mixture;
    const size_t n_classes = fit->search.n_classes, n_series = mixture->panel->labels.count;
    mw_matrix memberships;
    double loss;
    MW_TRY(mw_scratch_matrix(run, n_classes, n_series, &memberships));
    MW_TRY(mw_assign_series(run, mixture, fit->search.weights, fit->solution.classes, false,
                            memberships, &loss));
    *size =
        (mw_mixture_size){.n_classes = n_classes,
                          .n_parameters = n_classes * (mixture->n_own + 1) - 1 + mixture->n_common,
                          .n_units = n_series,
                          .log_likelihood = -loss - mixture->log_unit};
    for (size_t i = 0; i < n_series; i++)
        size->entropy += mw_series_weight(mixture->panel, i) *
                         mw_membership_entropy(mw_columns(memberships, i, i + 1));
    mw_release(run, memberships.values);
    return MW_OK;
}

/* Adds the best of the competing mixtures, unless none can have so many classes. */
static mw_status fit_size(mw_run *run, mw_series_search search, study *all)
{
    const size_t place = all->n_sizes;
    for (size_t m = 0; m < all->n_mixtures; m++) {
        fitted_size fit = {search};
        mw_mixture_size size;
        fit.search.mixture = &all->mixtures[m];
        MW_TRY(mw_search_series(run, &fit.search, &fit.solution));
        if (!fit.solution.is_found)
            continue;
        MW_TRY(judge(run, &fit, &size));
        if (all->n_sizes > place && mw_mixture_criterion_of(&size, all->criterion) >=
                                        mw_mixture_criterion_of(&all->sizes[place], all->criterion))
            continue;
        all->fits[place] = fit;
        all->sizes[place] = size;
        all->n_sizes = place + 1;
    }
    return MW_OK;
}

static mw_status fit_sizes(mw_run *run, mw_range range, study *all)
{
    const bool has_regimes = all->mixtures->design.options.model == MW_SERIES_REGIMES;
    const size_t fewest = (size_t)range.from, most = (size_t)range.to;
    mw_series_search search = {.weights = all->panel.traits.weights};
    size_t n_distinct;
    MW_TRY(mw_count_distinct_series(run, &all->panel, most, &n_distinct));
    if (n_distinct < fewest)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has only %zu distinct series, too few for %zu classes. Lower --k",
                       all->panel.source, n_distinct, fewest);
    MW_TRY(mw_count_starts(run,
                           has_regimes                             ? STARTS_FOR_REGIMES
                           : all->panel.labels.count <= FEW_SERIES ? STARTS_FOR_FEW
                                                                   : STARTS,
                           &search.n_starts));
    MW_TRY(mw_sketch_series(run, all->mixtures, n_distinct, &search.sketch));
    MW_NEW(run, all->fits, most);
    MW_NEW(run, all->sizes, most);
    for (search.n_classes = fewest; search.n_classes <= n_distinct; search.n_classes++)
        if (all->n_sizes == 0 || !mw_out_of_time(run))
            MW_TRY(fit_size(run, search, all));
    if (all->n_sizes == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s does not support %zu classes of this model: in every start, one became "
                       "too small to be estimated. Lower --k, or choose a simpler model, such as "
                       "--variance common",
                       all->panel.source, fewest);
    if (all->n_sizes > most - fewest || mw_out_of_time(run))
        return MW_OK;
    return mw_warn(run,
                   "Only %zu of the sizes from %zu to %zu could be fitted: the others would have a "
                   "class too small to be estimated.",
                   all->n_sizes, fewest, most);
}

/* A replicate keeps each size's form of covariance, and searches afresh. One that cannot support
 * so many classes counts as finding none. */
static mw_status refit(mw_run *run, const void *problem, const double *multipliers,
                       mw_partition *partitions)
{
    const study *all = problem;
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
            MW_TRY(mw_search_series(run, &search, &solution));
        if (solution.is_found)
            MW_TRY(mw_partition_series(run, search.mixture, solution.classes, &partitions[s]));
        else
            MW_TRY(mw_new_partition(run, partitions[s].n_units, 1, &partitions[s]));
    }
    return MW_OK;
}

static mw_status assess_stability(mw_run *run, const study *all, size_t chosen,
                                  mw_stability *stability)
{
    mw_partition *partitions;
    MW_NEW(run, partitions, all->n_sizes);
    for (size_t s = 0; run->common->bootstrap > 0 && s < all->n_sizes; s++) {
        const fitted_size *fit = &all->fits[s];
        MW_TRY(
            mw_new_partition(run, all->panel.labels.count, fit->search.n_classes, &partitions[s]));
        MW_TRY(
            mw_partition_series(run, fit->search.mixture, fit->solution.classes, &partitions[s]));
    }
    *stability = (mw_stability){.partitions = partitions,
                                .n_partitions = all->n_sizes,
                                .chosen = chosen,
                                .resampling = all->mixtures->design.options.resampling,
                                .refit = refit,
                                .problem = all};
    return mw_assess_stability(run, stability);
}

/* Also brings the solution's classes into their fixed order. */
static mw_status conclude(mw_run *run, const fitted_size *fit, mw_series_analysis *analysis)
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

static mw_status report_starts(mw_run *run, const fitted_size *fit)
{
    const mw_best_start *starts = &fit->solution.starts;
    for (size_t s = 0; s < starts->n_done; s++)
        starts->outcomes[s].loss += fit->search.mixture->log_unit;
    return mw_report_starts(run, starts, 0);
}

mw_status mw_series_fit(mw_run *run, const mw_data *data, const void *options)
{
    study all = {0};
    mw_series_analysis analysis;
    mw_stability stability;
    MW_TRY(prepare(run, data, options, &all));
    MW_TRY(fit_sizes(run, ((const mw_series_options *)options)->k.range[0], &all));
    const size_t chosen = mw_choose_mixture(all.sizes, all.n_sizes, all.criterion);
    MW_TRY(conclude(run, &all.fits[chosen], &analysis));
    MW_TRY(assess_stability(run, &all, chosen, &stability));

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
    MW_TRY(report_starts(run, &all.fits[chosen]));
    return mw_save_series_model(run, &analysis);
}
