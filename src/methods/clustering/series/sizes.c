#include "methods/clustering/series/sizes.h"

#include "methods/clustering/mixture/classes.h"
#include "methods/clustering/series/seeds.h"

#include <math.h>
#include <string.h>

/* Few series have more optima, and cheaper starts. */
enum { FEW_SERIES = 200, STARTS_FOR_FEW = 48, STARTS = 24, STARTS_FOR_REGIMES = 8 };

static const double FINAL_TOLERANCE = 1e-8;

/* A fixed partition's own likelihood never stops rising with the number of classes, so it too is
 * judged by the mixture that its classes and their shares make. */
static mw_status judge(mw_run *run, const mw_fitted_size *fit, mw_mixture_size *size)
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

typedef struct sizing {
    mw_series_study *all;
    mw_series_search search;
    double tolerance;
} sizing;

/* A size's output, which goes on with the classes and then the starts' outcomes. */
typedef struct summary {
    size_t mixture, best_start, n_starts, n_agreeing;
    mw_mixture_size size;
    bool is_bounded;
} summary;

static mw_status pack(mw_run *run, size_t mixture, const mw_mixture_size *size,
                      const mw_series_solution *solution, mw_bytes *output)
{
    const mw_best_start *starts = &solution->starts;
    const size_t of_classes = size->n_classes * solution->classes.n_columns * sizeof(double);
    const size_t of_starts = starts->n_done * sizeof *starts->outcomes;
    char *bytes;
    MW_NEW(run, bytes, sizeof(summary) + of_classes + of_starts);
    *(summary *)bytes = (summary){mixture, starts->start,       starts->n_done, starts->n_agreeing,
                                  *size,   solution->is_bounded};
    memcpy(bytes + sizeof(summary), solution->classes.values, of_classes);
    memcpy(bytes + sizeof(summary) + of_classes, starts->outcomes, of_starts);
    *output = (mw_bytes){bytes, sizeof(summary) + of_classes + of_starts};
    return MW_OK;
}

/* The best of the competing mixtures; nothing if none can have so many classes. */
static mw_status fit_size(mw_run *run, const void *problem, size_t n_classes, mw_bytes *output)
{
    const sizing *job = problem;
    double least = INFINITY;
    *output = (mw_bytes){0};
    for (size_t m = 0; m < job->all->n_mixtures; m++) {
        mw_fitted_size fit = {job->search};
        mw_mixture_size size;
        fit.search.mixture = &job->all->mixtures[m];
        fit.search.n_classes = n_classes;
        MW_TRY(mw_search_series(run, &fit.search, job->tolerance, &fit.solution));
        if (!fit.solution.is_found)
            continue;
        MW_TRY(judge(run, &fit, &size));
        const double criterion = mw_mixture_criterion_of(&size, job->all->criterion);
        if (criterion < least)
            MW_TRY(pack(run, m, &size, &fit.solution, output));
        least = fmin(criterion, least);
    }
    return MW_OK;
}

static mw_status keep_size(mw_run *run, void *state, size_t n_classes, mw_bytes output,
                           bool *enough)
{
    const sizing *job = state;
    char *bytes;
    *enough = false;
    if (output.size == 0)
        return MW_OK;
    MW_NEW_UNSET(run, bytes, output.size);
    const summary *head = memcpy(bytes, output.data, output.size);
    mw_fitted_size *fit = &job->all->fits[job->all->n_sizes];
    job->all->sizes[job->all->n_sizes++] = head->size;
    fit->search = job->search;
    fit->search.mixture = &job->all->mixtures[head->mixture];
    fit->search.n_classes = n_classes;
    const mw_matrix classes =
        mw_matrix_view((const double *)(head + 1), n_classes, fit->search.mixture->size);
    fit->solution =
        (mw_series_solution){true,
                             head->is_bounded,
                             classes,
                             {classes.values, head->best_start, head->n_starts, head->n_agreeing,
                              (mw_iteration *)mw_row(classes, n_classes)}};
    return MW_OK;
}

/* Only the chosen size is taken to full precision, which can itself change a close choice. */
static mw_status choose(mw_run *run, mw_series_study *all)
{
    bool *is_final;
    MW_NEW(run, is_final, all->n_sizes);
    for (;;) {
        all->chosen = mw_choose_mixture(all->sizes, all->n_sizes, all->criterion);
        mw_fitted_size *fit = &all->fits[all->chosen];
        if (is_final[all->chosen])
            return MW_OK;
        is_final[all->chosen] = true;
        MW_TRY(mw_polish_series(run, &fit->search, FINAL_TOLERANCE, &fit->solution));
        MW_TRY(judge(run, fit, &all->sizes[all->chosen]));
    }
}

mw_status mw_fit_series_sizes(mw_run *run, mw_range range, mw_series_study *all)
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
    const bool has_choice = n_distinct > fewest || all->n_mixtures > 1;
    sizing job = {all, search, has_choice ? MW_SIZE_TOLERANCE : FINAL_TOLERANCE};
    MW_TRY(mw_run_tasks(run, &(mw_tasks){"sizes", fewest, n_distinct - fewest + 1, fit_size, &job},
                        keep_size, &job));
    if (all->n_sizes == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s does not support %zu classes of this model: in every start, one became "
                       "too small to be estimated. Lower --k, or choose a simpler model, such as "
                       "--variance common",
                       all->panel.source, fewest);
    if (has_choice)
        MW_TRY(choose(run, all));
    if (all->n_sizes > most - fewest || mw_out_of_time(run))
        return MW_OK;
    return mw_warn(run,
                   "Only %zu of the sizes from %zu to %zu could be fitted: the others would have a "
                   "class too small to be estimated.",
                   all->n_sizes, fewest, most);
}
