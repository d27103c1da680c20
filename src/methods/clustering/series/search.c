#include "methods/clustering/series/search.h"

#include "methods/clustering/mixture/classes.h"
#include "methods/clustering/series/descent.h"
#include "methods/clustering/series/seeds.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Starts are taken far enough to be compared. */
static const double START_TOLERANCE = 5e-5, AGREEMENT = 2e-5;
enum { START_ITERATIONS = 80, ATTEMPTS = 4 };

/* With many series, as many starts in agreement as there are kinds of start are enough. */
enum { ENOUGH_AGREEING = 3, MOST_RELOCATIONS = 12 };

static const double COLLAPSED = DBL_MAX;

static mw_status descend_from(mw_run *run, const mw_series_search *search,
                              const mw_partition *partition, void *model, mw_iteration *outcome)
{
    const mw_series_mixture *mixture = search->mixture;
    mw_series_descent descent;
    MW_TRY(mw_begin_descent(run, mixture, search->weights, partition,
                            mw_matrix_view(model, search->n_classes, mixture->size), &descent));
    *outcome = (mw_iteration){MW_MIN(START_ITERATIONS, mixture->design.options.iterations),
                              START_TOLERANCE};
    MW_TRY(mw_descend(run, &descent, outcome));
    if (descent.has_collapsed)
        outcome->loss = COLLAPSED;
    return MW_OK;
}

static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    const mw_series_search *search = problem;
    mw_partition partition;
    MW_TRY(mw_new_partition(run, search->sketch.n_rows, search->n_classes, &partition));
    const size_t mark = mw_mark(run);
    outcome->loss = COLLAPSED;
    for (size_t turn = start; outcome->loss == COLLAPSED && turn < start + ATTEMPTS; turn++) {
        MW_TRY(
            mw_seed_partition(run, (mw_points){search->sketch, search->weights}, turn, &partition));
        MW_TRY(descend_from(run, search, &partition, model, outcome));
        mw_rewind(run, mark);
    }
    return MW_OK;
}

/* A start often ends with two classes sharing one true class, while another holds two. Relocation
 * dissolves the class that is least missed, and tries splitting each of the others. */
typedef struct relocation {
    const mw_series_search *search;
    mw_matrix others;
    size_t round;
} relocation;

static mw_status run_split(mw_run *run, const void *problem, size_t class, void *model,
                           mw_iteration *outcome)
{
    const relocation *move = problem;
    const mw_series_search *search = move->search;
    mw_partition partition;
    run->random = mw_random_branch(&run->random, "relocation", move->round);
    MW_TRY(mw_new_partition(run, search->sketch.n_rows, search->n_classes, &partition));
    MW_TRY(mw_partition_series(run, search->mixture, move->others, &partition));
    MW_TRY(mw_split_class(run, (mw_points){search->sketch, search->weights}, move->round % 2, class,
                          &partition));
    return descend_from(run, search, &partition, model, outcome);
}

static void leave_out(mw_matrix classes, size_t class, mw_matrix others)
{
    mw_copy_matrix(mw_rows(classes, 0, class), mw_rows(others, 0, class));
    mw_copy_matrix(mw_rows(classes, class + 1, classes.n_rows),
                   mw_rows(others, class, others.n_rows));
}

static mw_status dissolve_least_missed(mw_run *run, const mw_series_search *search,
                                       mw_matrix classes, mw_matrix *others)
{
    mw_matrix memberships;
    size_t least_missed = 0;
    double least = INFINITY, loss;
    MW_TRY(mw_scratch_matrix(run, classes.n_rows - 1, classes.n_columns, others));
    MW_TRY(mw_scratch_matrix(run, others->n_rows, search->sketch.n_rows, &memberships));
    for (size_t k = 0; k < classes.n_rows; k++) {
        leave_out(classes, k, *others);
        MW_TRY(mw_assign_series(run, search->mixture, search->weights, *others, true, memberships,
                                &loss));
        least_missed = loss < least ? k : least_missed;
        least = fmin(loss, least);
    }
    leave_out(classes, least_missed, *others);
    return MW_OK;
}

/* Improves the best start until a plain and a rescaled round of splits have both failed. */
static mw_status relocate(mw_run *run, const mw_series_search *search, size_t model_size,
                          mw_series_solution *solution)
{
    mw_iteration *outcome = &solution->starts.outcomes[solution->starts.start];
    relocation move = {search};
    const mw_starts splits = {search->n_classes - 1, model_size, run_split, &move};
    for (int n_failed = 0; n_failed < 2 && move.round < MOST_RELOCATIONS && !mw_out_of_time(run);
         move.round++) {
        const size_t mark = mw_mark(run);
        mw_best_start best;
        MW_TRY(dissolve_least_missed(run, search, solution->classes, &move.others));
        MW_TRY(mw_best_of_starts(run, &splits, &best));
        n_failed++;
        if (best.outcomes[best.start].loss < outcome->loss - AGREEMENT * fabs(outcome->loss)) {
            memcpy(solution->classes.values, best.model, splits.model_size);
            *outcome = best.outcomes[best.start];
            solution->starts.n_agreeing = 1;
            n_failed = 0;
        }
        mw_rewind(run, mark);
    }
    return MW_OK;
}

static void drop_collapsed(mw_best_start *starts)
{
    size_t n_kept = 0;
    for (size_t s = 0, best = starts->start; s < starts->n_done; s++) {
        if (s == best)
            starts->start = n_kept;
        if (starts->outcomes[s].loss < COLLAPSED)
            starts->outcomes[n_kept++] = starts->outcomes[s];
    }
    starts->n_done = n_kept;
}

mw_status mw_polish_series(mw_run *run, const mw_series_search *search, double tolerance,
                           mw_series_solution *solution)
{
    mw_iteration *outcome = &solution->starts.outcomes[solution->starts.start];
    mw_iteration further = {search->mixture->design.options.iterations, tolerance};
    const size_t mark = mw_mark(run);
    mw_series_descent descent;
    mw_matrix classes;
    MW_TRY(mw_scratch_copy(run, solution->classes, &classes));
    MW_TRY(mw_begin_descent(run, search->mixture, search->weights, NULL, classes, &descent));
    MW_TRY(mw_descend(run, &descent, &further));
    if (!descent.has_collapsed) {
        mw_copy_matrix(classes, solution->classes);
        further.count += outcome->count;
        *outcome = further;
    }
    solution->is_bounded = descent.estimation.is_bounded;
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_search_series(mw_run *run, const mw_series_search *search, double tolerance,
                           mw_series_solution *solution)
{
    const mw_series_mixture *mixture = search->mixture;
    const bool has_one_optimum =
        search->n_classes == 1 && mixture->design.options.model != MW_SERIES_REGIMES;
    const bool may_stop = !run->common->starts.given && search->sketch.n_rows >= MW_MANY_SERIES;
    const mw_starts starts = {.count = has_one_optimum ? 1 : search->n_starts,
                              .model_size = search->n_classes * mixture->size * sizeof(double),
                              .work = run_start,
                              .problem = search,
                              .enough_agreeing = may_stop ? ENOUGH_AGREEING : 0,
                              .agreement = AGREEMENT};
    *solution = (mw_series_solution){0};
    MW_TRY(mw_best_of_starts(run, &starts, &solution->starts));
    drop_collapsed(&solution->starts);
    solution->is_found = solution->starts.n_done > 0;
    solution->classes = mw_matrix_view(solution->starts.model, search->n_classes, mixture->size);
    if (!solution->is_found)
        return MW_OK;
    if (search->n_classes > 2 &&
        (solution->starts.n_agreeing < solution->starts.n_done || solution->starts.n_done == 1))
        MW_TRY(relocate(run, search, starts.model_size, solution));
    return mw_polish_series(run, search, tolerance, solution);
}

mw_status mw_partition_series(mw_run *run, const mw_series_mixture *mixture, mw_matrix classes,
                              mw_partition *partition)
{
    const size_t mark = mw_mark(run);
    mw_matrix memberships;
    mw_classes summary;
    MW_TRY(mw_scratch_matrix(run, classes.n_rows, partition->n_units, &memberships));
    MW_TRY(mw_assign_series(run, mixture, NULL, classes, mixture->design.options.partition,
                            memberships, &(double){0}));
    MW_TRY(mw_summarise_classes(run, memberships, &summary));
    for (size_t i = 0; i < partition->n_units; i++)
        partition->cluster[i] = summary.cluster[i];
    mw_rewind(run, mark);
    return MW_OK;
}
