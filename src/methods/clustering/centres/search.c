/* A start seeds by greedy k-means++ (Arthur and Vassilvitskii 2007), then alternates Lloyd's method
 * with relocation. Large data take their seeds from such a fit to a sample. */
#include "methods/clustering/centres/search.h"

#include "methods/clustering/centres/distances.h"
#include "methods/clustering/centres/exchange.h"
#include "methods/clustering/centres/lloyd.h"
#include "methods/clustering/centres/relocate.h"

enum { LEAST_SAMPLE = 2000, SAMPLE_PER_CLUSTER = 200 };
enum { SAMPLE_LIMIT = 100, FEW_ROUNDS = 12 };

static size_t sample_size(size_t n_clusters)
{
    return MW_MAX(LEAST_SAMPLE, SAMPLE_PER_CLUSTER * n_clusters);
}

/* The first place at which the running sums pass a random share of their last. */
static size_t draw(mw_random *random, const double *running, size_t count)
{
    const double mark = mw_random_uniform(random) * running[count - 1];
    size_t low = 0, high = count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (running[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static size_t find_best_trial(const mw_points *points, const double *nearest,
                              const double (*distances)[MW_TARGETS_AT_ONCE], size_t n_trials)
{
    double losses[MW_TARGETS_AT_ONCE] = {0};
    for (size_t i = 0; i < points->rows.n_rows; i++)
        for (size_t t = 0; t < MW_TARGETS_AT_ONCE; t++)
            losses[t] += mw_mass(points, i) * MW_MIN(distances[i][t], nearest[i]);
    size_t best = 0;
    for (size_t t = 1; t < n_trials; t++)
        best = losses[t] < losses[best] ? t : best;
    return best;
}

static mw_status seed(mw_run *run, const mw_points *points, mw_matrix means)
{
    const mw_matrix rows = points->rows;
    const size_t mark = mw_mark(run), n = rows.n_rows;
    const size_t most_trials = MW_MIN(MW_TARGETS_AT_ONCE, 2 + (size_t)log((double)means.n_rows));
    double *nearest, *running, (*distances)[MW_TARGETS_AT_ONCE];
    mw_matrix trials;
    MW_NEW(run, nearest, n);
    MW_NEW_UNSET(run, running, n);
    MW_NEW(run, distances, n);
    MW_TRY(mw_new_targets(run, rows.n_columns, most_trials, &trials));
    for (size_t k = 0; k < means.n_rows; k++) {
        const size_t n_trials = k == 0 ? 1 : most_trials;
        double sum = 0;
        for (size_t i = 0; i < n; i++)
            running[i] = sum += mw_mass(points, i) * (k == 0 ? 1 : nearest[i]);
        for (size_t t = 0; t < n_trials; t++)
            mw_set_target(trials, t, mw_row(rows, draw(&run->random, running, n)));
        MW_DISPATCH(run, mw_distances_to_targets)(rows, NULL, n, trials, *distances);
        const size_t best = find_best_trial(points, nearest, (const void *)distances, n_trials);
        mw_transpose(mw_columns(trials, best, best + 1), mw_rows(means, k, k + 1));
        for (size_t i = 0; i < n; i++)
            nearest[i] = k == 0 ? distances[i][best] : MW_MIN(nearest[i], distances[i][best]);
        MW_TRY(mw_poll(run));
    }
    mw_rewind(run, mark);
    return MW_OK;
}

/* Leaves the centres in `means`. A sample's fit can be wrong in two ways. It may miss a small,
 * outlying cluster. Or it may have split a large one by chance, which shows as slow convergence: so
 * relocation gets its turn after a few rounds, and is thorough only if those did not suffice. */
static mw_status descend(mw_run *run, const mw_points *points, bool is_from_sample, mw_matrix means,
                         mw_partition *partition, mw_iteration *outcome)
{
    double *reach;
    MW_NEW_UNSET(run, reach, partition->n_units);
    const size_t mark = mw_mark(run);
    outcome->loss = INFINITY;
    for (bool goes_on = true, is_brief = is_from_sample; goes_on; mw_rewind(run, mark)) {
        const int n_left = outcome->limit - outcome->count;
        mw_iteration rounds = {.limit = is_brief ? MW_MIN(FEW_ROUNDS, n_left) : n_left};
        mw_centres centres;
        MW_TRY(mw_run_lloyd(run, points, means, partition, reach, &rounds));
        MW_TRY(mw_find_centres(run, points, partition, &centres));
        const bool may_go_on =
            rounds.count < n_left && centres.loss < outcome->loss && !mw_out_of_time(run);
        outcome->count += rounds.count;
        outcome->converged = rounds.converged;
        outcome->loss = centres.loss;
        bool has_moved = false;
        mw_first_cut cut = is_brief && rounds.converged ? MW_CUT_HALFWAY : MW_CUT_AT_CENTRE;
        for (; may_go_on && !has_moved && cut <= MW_CUT_HALFWAY; cut++)
            MW_TRY(mw_relocate_centres(run, points, partition, reach, cut, &centres, &has_moved));
        mw_copy_matrix(centres.means, means);
        goes_on = has_moved || (may_go_on && !rounds.converged);
        is_brief &= has_moved;
    }
    mw_release(run, reach);
    return MW_OK;
}

/* Moving a single point shifts the centres enough to matter only where clusters are small. */
static mw_status polish(mw_run *run, const mw_points *points, mw_partition *partition,
                        mw_iteration *outcome)
{
    if (!outcome->converged || partition->n_units > sample_size(partition->n_clusters))
        return MW_OK;
    mw_iteration sweeps = {.limit = outcome->limit};
    MW_TRY(mw_exchange(run, points, (mw_criterion){0}, partition, &sweeps));
    outcome->loss = sweeps.loss;
    return MW_OK;
}

/* One row from each of `count` stretches. */
static mw_status take_sample(mw_run *run, const mw_points *points, size_t count, mw_points *sample)
{
    const size_t n = points->rows.n_rows;
    double *masses;
    MW_NEW(run, masses, count);
    *sample = (mw_points){.masses = masses};
    MW_TRY(mw_scratch_matrix(run, count, points->rows.n_columns, &sample->rows));
    for (size_t s = 0; s < count; s++) {
        const size_t begin = s * n / count, end = (s + 1) * n / count;
        const size_t i = begin + mw_random_below(&run->random, end - begin);
        mw_copy_matrix(mw_rows(points->rows, i, i + 1), mw_rows(sample->rows, s, s + 1));
        masses[s] = mw_mass(points, i);
    }
    return MW_OK;
}

static mw_status seed_from_sample(mw_run *run, const mw_points *points, mw_matrix means,
                                  bool *is_seeded)
{
    const size_t count = sample_size(means.n_rows);
    size_t n_distinct = 0;
    mw_points sample;
    if (points->rows.n_rows >= 4 * count) {
        MW_TRY(take_sample(run, points, count, &sample));
        MW_TRY(mw_count_distinct(run, &sample, means.n_rows, NULL, &n_distinct));
    }
    *is_seeded = n_distinct == means.n_rows;
    if (!*is_seeded)
        return MW_OK;
    mw_partition partition;
    MW_TRY(mw_new_partition(run, count, means.n_rows, &partition));
    MW_TRY(seed(run, &sample, means));
    return descend(run, &sample, false, means, &partition, &(mw_iteration){.limit = SAMPLE_LIMIT});
}

mw_status mw_start_kmeans(mw_run *run, const mw_points *points, mw_partition *partition,
                          mw_iteration *outcome)
{
    const size_t mark = mw_mark(run);
    mw_matrix means;
    bool is_from_sample;
    MW_TRY(mw_scratch_matrix(run, partition->n_clusters, points->rows.n_columns, &means));
    MW_TRY(seed_from_sample(run, points, means, &is_from_sample));
    if (!is_from_sample)
        MW_TRY(seed(run, points, means));
    MW_TRY(descend(run, points, is_from_sample, means, partition, outcome));
    mw_rewind(run, mark);
    return polish(run, points, partition, outcome);
}

mw_status mw_improve_kmeans(mw_run *run, const mw_points *points, mw_partition *partition,
                            mw_iteration *outcome)
{
    const size_t mark = mw_mark(run);
    mw_centres centres;
    MW_TRY(mw_find_centres(run, points, partition, &centres));
    MW_TRY(descend(run, points, false, centres.means, partition, outcome));
    mw_rewind(run, mark);
    return polish(run, points, partition, outcome);
}
