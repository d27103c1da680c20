#include "methods/clustering/series/search.h"

#include "methods/clustering/centres/search.h"
#include "methods/clustering/mixture/classes.h"

#include <float.h>
#include <math.h>

/* Starts are taken far enough to be compared; only the best goes on to full precision. */
static const double START_TOLERANCE = 1e-5, FINAL_TOLERANCE = 1e-9, AGREEMENT = 2e-5;
enum { START_ITERATIONS = 80, LLOYD_ROUNDS = 10, ATTEMPTS = 4 };

/* With many series, where starts are dear and optima few, this many in agreement are enough. */
enum { MANY_SERIES = 1000, ENOUGH_AGREEING = 5 };

static const double COLLAPSED = DBL_MAX;

mw_status mw_sketch_series(mw_run *run, const mw_series_mixture *mixture, mw_matrix *sketch)
{
    for (size_t m = 0; m < mixture->n_models; m++) {
        mw_matrix own;
        MW_TRY(mixture->models[m]->sketch(run, mixture->models[m], &own));
        if (m == 0)
            MW_TRY(mw_scratch_matrix(run, own.n_rows, mixture->n_models * own.n_columns, sketch));
        mw_copy_matrix(own, mw_columns(*sketch, m * own.n_columns, (m + 1) * own.n_columns));
    }
    return MW_OK;
}

/* The sketch's columns at random scales, so that classes which differ only in a direction of little
 * variance get their turn. */
static mw_status rescale_at_random(mw_run *run, mw_matrix sketch, mw_matrix *rescaled)
{
    MW_TRY(mw_scratch_copy(run, sketch, rescaled));
    const double n = (double)sketch.n_rows;
    for (size_t j = 0; j < sketch.n_columns; j++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < sketch.n_rows; i++) {
            sum += mw_row(sketch, i)[j];
            squares += pow(mw_row(sketch, i)[j], 2);
        }
        const double scale = pow(mw_random_uniform(&run->random), 2) /
                             sqrt(fmax(squares / n - pow(sum / n, 2), 0) + MW_LEAST_VARIANCE);
        for (size_t i = 0; i < sketch.n_rows; i++)
            mw_row(*rescaled, i)[j] *= scale;
    }
    return MW_OK;
}

/* Starts take turns: k-means on the sketch, twice on a rescaled one, and a deal of equal shares,
 * which outliers cannot spoil. */
static mw_status draw_partition(mw_run *run, const mw_series_search *search, size_t turn,
                                mw_partition *partition)
{
    mw_points points = {search->sketch, search->weights};
    MW_TRY(mw_new_partition(run, points.rows.n_rows, search->n_classes, partition));
    if (search->n_classes == 1)
        return MW_OK;
    if (turn % 4 == 3) {
        mw_random_permutation(&run->random, partition->cluster, partition->n_units);
        for (size_t i = 0; i < partition->n_units; i++)
            partition->cluster[i] %= (int32_t)search->n_classes;
        return MW_OK;
    }
    if (turn % 4 > 0)
        MW_TRY(rescale_at_random(run, search->sketch, &points.rows));
    return mw_start_kmeans(run, &points, partition, &(mw_iteration){.limit = LLOYD_ROUNDS});
}

static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    const mw_series_search *search = problem;
    const mw_series_mixture *mixture = search->mixture;
    const mw_matrix classes = mw_matrix_view(model, search->n_classes, mixture->size);
    const int limit = MW_MIN(START_ITERATIONS, mixture->design.options.iterations);
    for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        const size_t mark = mw_mark(run);
        mw_partition partition;
        mw_series_descent descent;
        MW_TRY(draw_partition(run, search, start + attempt, &partition));
        MW_TRY(mw_begin_descent(run, mixture, search->weights, &partition, classes, &descent));
        descent.estimation.is_rational = start == 0;
        *outcome = (mw_iteration){.limit = limit, .tolerance = START_TOLERANCE};
        MW_TRY(mw_descend(run, &descent, outcome));
        mw_rewind(run, mark);
        if (!descent.has_collapsed)
            return MW_OK;
    }
    outcome->loss = COLLAPSED;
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

/* If a class collapses on the way, the start's own solution stands. */
static mw_status polish(mw_run *run, const mw_series_search *search, mw_series_solution *solution)
{
    mw_iteration *outcome = &solution->starts.outcomes[solution->starts.start];
    mw_iteration further = {search->mixture->design.options.iterations, FINAL_TOLERANCE};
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

mw_status mw_search_series(mw_run *run, const mw_series_search *search,
                           mw_series_solution *solution)
{
    const mw_series_mixture *mixture = search->mixture;
    const bool has_one_optimum =
        search->n_classes == 1 && mixture->design.options.model != MW_SERIES_REGIMES;
    const bool may_stop = !run->common->starts.given && search->sketch.n_rows >= MANY_SERIES;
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
    return solution->is_found ? polish(run, search, solution) : MW_OK;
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
