#include "methods/clustering/centres/points.h"

#include "core/hash.h"
#include "core/parallel.h"
#include "methods/clustering/centres/sums.h"

#include <string.h>

mw_status mw_reweight_points(mw_run *run, const mw_points *points, const double *multipliers,
                             mw_points *reweighted)
{
    double *masses;
    MW_NEW_UNSET(run, masses, points->rows.n_rows);
    for (size_t i = 0; i < points->rows.n_rows; i++)
        masses[i] = mw_mass(points, i) * multipliers[i];
    *reweighted = *points;
    reweighted->masses = masses;
    return MW_OK;
}

static bool are_equal(const double *a, const double *b, size_t count)
{
    for (size_t j = 0; j < count; j++)
        if (a[j] != b[j])
            return false;
    return true;
}

mw_status mw_count_distinct(mw_run *run, const mw_points *points, size_t enough, int32_t *twins,
                            size_t *count)
{
    const mw_matrix rows = points->rows;
    const size_t mark = mw_mark(run), n_slots = 2 * MW_MIN(enough, rows.n_rows) + 1;
    int32_t *slots; /* a row's number from 1 */
    double *key;
    MW_NEW(run, slots, n_slots);
    MW_NEW(run, key, rows.n_columns);
    *count = 0;
    for (size_t i = 0; i < rows.n_rows && *count < enough; i++) {
        if (mw_mass(points, i) == 0)
            continue;
        for (size_t j = 0; j < rows.n_columns; j++)
            key[j] = mw_row(rows, i)[j] + 0.0; /* -0 equals 0, and must hash like it */
        size_t slot = mw_hash(key, rows.n_columns * sizeof *key) % n_slots;
        while (slots[slot] && !are_equal(key, mw_row(rows, slots[slot] - 1), rows.n_columns))
            slot = (slot + 1) % n_slots;
        if (!slots[slot]) {
            slots[slot] = (int32_t)i + 1;
            ++*count;
        }
        if (twins)
            twins[i] = slots[slot] - 1;
    }
    mw_rewind(run, mark);
    return MW_OK;
}

/* Moments are taken about a member of each cluster: one pass is then accurate, and a cluster of
 * equal points has no spread at all. */
typedef struct summing {
    const mw_points *points;
    const int32_t *cluster;
    const double **pivots;
} summing;

static mw_status add_moments(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const summing *job = argument;
    MW_DISPATCH(run, mw_add_moments)(job->points, job->cluster, job->pivots, begin, end, sums);
    return MW_OK;
}

static void finish_centre(const double *sums, const double *pivot, size_t k, mw_centres *centres)
{
    const size_t p = centres->means.n_columns;
    centres->mass[k] = sums[0];
    for (size_t j = 0; j < p; j++) {
        const double shift = sums[1 + j] / sums[0];
        const double squares = sums[1 + p + j] - shift * sums[1 + j];
        mw_row(centres->means, k)[j] = pivot[j] + shift;
        centres->within[k] += squares < 0 ? 0 : squares;
        centres->column_loss[j] += squares < 0 ? 0 : squares;
    }
}

/* Equation 3 of Mucha (2014). */
static void sum_over_pairs(const mw_points *points, const mw_partition *partition,
                           mw_centres *centres)
{
    memset(centres->within, 0, partition->n_clusters * sizeof *centres->within);
    for (size_t i = 0; i < partition->n_units; i++) {
        const size_t k = partition->cluster[i];
        centres->within[k] += mw_mass(points, i) * mw_row(centres->means, k)[i] / 2;
    }
}

mw_status mw_find_centres(mw_run *run, const mw_points *points, const mw_partition *partition,
                          mw_centres *centres)
{
    const size_t n_clusters = partition->n_clusters, p = points->rows.n_columns;
    *centres = (mw_centres){0};
    MW_NEW(run, centres->mass, n_clusters);
    MW_NEW(run, centres->within, n_clusters);
    MW_NEW(run, centres->column_loss, p);
    MW_TRY(mw_scratch_matrix(run, n_clusters, p, &centres->means));

    const size_t mark = mw_mark(run), n_sums = mw_times(n_clusters, 2 * p + 1);
    summing job = {points, partition->cluster};
    double *sums;
    MW_NEW(run, job.pivots, n_clusters);
    MW_NEW_UNSET(run, sums, n_sums);
    for (size_t i = 0; i < partition->n_units; i++)
        if (!job.pivots[partition->cluster[i]] && mw_mass(points, i) > 0)
            job.pivots[partition->cluster[i]] = mw_row(points->rows, i);
    MW_TRY(mw_parallel_sum(run, partition->n_units, mw_points_per_block(points), add_moments, &job,
                           n_sums, sums));
    for (size_t k = 0; k < n_clusters; k++)
        if (job.pivots[k])
            finish_centre(sums + k * (2 * p + 1), job.pivots[k], k, centres);
    if (points->are_distances)
        sum_over_pairs(points, partition, centres);
    for (size_t k = 0; k < n_clusters; k++)
        centres->loss += centres->within[k];
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_find_centre_of_all(mw_run *run, const mw_points *points, mw_centres *centre)
{
    mw_partition all;
    MW_TRY(mw_new_partition(run, points->rows.n_rows, 1, &all));
    return mw_find_centres(run, points, &all, centre);
}
