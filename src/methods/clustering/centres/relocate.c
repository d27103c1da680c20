#include "methods/clustering/centres/relocate.h"

#include "core/parallel.h"
#include "methods/clustering/centres/distances.h"
#include "methods/clustering/centres/sums.h"

#include <math.h>

/* Of two-means within every cluster. A halfway cut starts close to where it ends. */
static const int ROUNDS[] = {[MW_CUT_AT_CENTRE] = 4, [MW_CUT_HALFWAY] = 1};

typedef struct prospect {
    size_t partner; /* with which merging costs least */
    double cost, gain;
    double far_mass;
    bool may_split, is_taken;
} prospect;

typedef struct relocation {
    const mw_points *points;
    const mw_partition *partition;
    mw_centres *centres;
    prospect *prospects;
    mw_cuts_of_clusters cuts; /* a direction leads from the centre to its far side's */
} relocation;

static mw_status find_partners(mw_run *run, const relocation *job, double *least_cost)
{
    const mw_matrix means = job->centres->means;
    mw_matrix targets;
    double *squares, *inverse, least = INFINITY;
    MW_TRY(mw_new_targets(run, means.n_columns, means.n_rows, &targets));
    MW_NEW_UNSET(run, squares, targets.stride);
    MW_NEW_UNSET(run, inverse, means.n_rows);
    mw_transpose(means, targets);
    for (size_t a = 0; a < means.n_rows; a++) {
        inverse[a] = 1 / job->centres->mass[a];
        job->prospects[a].cost = INFINITY;
        MW_DISPATCH(run, mw_distances_to_targets)
        (mw_rows(means, a, a + 1), NULL, 1, mw_columns(targets, 0, a), squares);
        for (size_t b = 0; b < a; b++) {
            const double cost = squares[b] / (inverse[a] + inverse[b]);
            if (cost < job->prospects[a].cost)
                job->prospects[a] = (prospect){b, cost};
            if (cost < job->prospects[b].cost)
                job->prospects[b] = (prospect){a, cost};
            least = MW_MIN(least, cost);
        }
    }
    *least_cost = least;
    return MW_OK;
}

/* Puts the cut at `share` of the cluster's direction. */
static void set_cut(const relocation *job, size_t k, double share)
{
    const size_t p = job->cuts.directions.n_columns;
    const double *direction = mw_row(job->cuts.directions, k);
    job->cuts.thresholds[k] = mw_dot(direction, mw_row(job->centres->means, k), p) +
                              share * mw_dot(direction, direction, p);
}

static mw_status aim_at_farthest(mw_run *run, const relocation *job, const double *reach,
                                 double share)
{
    const mw_matrix means = job->centres->means;
    size_t *farthest; /* from 1 */
    MW_NEW(run, farthest, means.n_rows);
    for (size_t i = 0; i < job->partition->n_units; i++) {
        size_t *own = &farthest[job->partition->cluster[i]];
        if (mw_mass(job->points, i) > 0 && (*own == 0 || reach[i] > reach[*own - 1]))
            *own = i + 1;
    }
    for (size_t k = 0; k < means.n_rows; k++) {
        if (!job->prospects[k].may_split)
            continue;
        mw_add_offset(1, mw_row(job->points->rows, farthest[k] - 1), mw_row(means, k),
                      mw_row(job->cuts.directions, k), means.n_columns);
        set_cut(job, k, share);
    }
    return MW_OK;
}

static mw_status sum_far_sides(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const relocation *job = argument;
    MW_DISPATCH(run, mw_add_far_sides)
    (job->points, job->partition->cluster, &job->cuts, begin, end, sums);
    return MW_OK;
}

static mw_status improve_cuts(mw_run *run, relocation *job)
{
    const size_t n_clusters = job->cuts.directions.n_rows, p = job->cuts.directions.n_columns;
    double *sums;
    for (size_t k = 0; k < n_clusters; k++)
        if (!job->prospects[k].may_split)
            job->cuts.thresholds[k] = INFINITY;
    MW_NEW_UNSET(run, sums, n_clusters * (p + 1));
    MW_TRY(mw_parallel_sum(run, job->partition->n_units, mw_points_per_block(job->points),
                           sum_far_sides, job, n_clusters * (p + 1), sums));
    for (size_t k = 0; k < n_clusters; k++) {
        prospect *cut = &job->prospects[k];
        const double mass = job->centres->mass[k], far = sums[k * (p + 1)], near = mass - far;
        cut->may_split &= far > 0 && near > 1e-9 * mass;
        if (!cut->may_split)
            continue;
        double *direction = mw_row(job->cuts.directions, k);
        for (size_t j = 0; j < p; j++)
            direction[j] = sums[k * (p + 1) + 1 + j] / far;
        cut->far_mass = far;
        cut->gain = mw_dot(direction, direction, p) * far * (mass / near);
        set_cut(job, k, (1 - far / near) / 2);
    }
    return MW_OK;
}

/* Makes the best trade among the clusters that none has touched yet, if it pays. */
static bool trade(const relocation *job)
{
    const mw_matrix means = job->centres->means;
    const double *mass = job->centres->mass;
    prospect *prospects = job->prospects;
    double best = 1e-9 * job->centres->loss;
    size_t split = 0, freed = 0;
    for (size_t k = 0; k < means.n_rows; k++)
        for (size_t a = 0; a < means.n_rows && prospects[k].may_split; a++) {
            const size_t b = prospects[a].partner;
            if (a != k && b != k && !prospects[a].is_taken && !prospects[b].is_taken &&
                prospects[k].gain - prospects[a].cost > best)
                best = prospects[k].gain - prospects[a].cost, split = k, freed = a;
        }
    if (split == freed)
        return false;
    const size_t kept = prospects[freed].partner;
    const double far = prospects[split].far_mass, share = mass[freed] / (mass[freed] + mass[kept]);
    for (size_t j = 0; j < means.n_columns; j++) {
        const double step = mw_row(job->cuts.directions, split)[j];
        mw_row(means, kept)[j] += share * (mw_row(means, freed)[j] - mw_row(means, kept)[j]);
        mw_row(means, freed)[j] = mw_row(means, split)[j] + step;
        mw_row(means, split)[j] -= step * far / (mass[split] - far);
    }
    prospects[split] = prospects[freed] = prospects[kept] = (prospect){.is_taken = true};
    return true;
}

mw_status mw_relocate_centres(mw_run *run, const mw_points *points, const mw_partition *partition,
                              const double *reach, mw_first_cut first_cut, mw_centres *centres,
                              bool *has_moved)
{
    const size_t n_clusters = partition->n_clusters;
    *has_moved = false;
    if (n_clusters < 3)
        return MW_OK;
    relocation job = {points, partition, centres, .cuts.means = centres->means};
    MW_NEW(run, job.prospects, n_clusters);
    MW_NEW(run, job.cuts.thresholds, n_clusters);
    MW_TRY(mw_scratch_matrix(run, n_clusters, points->rows.n_columns, &job.cuts.directions));
    double least_cost;
    MW_TRY(find_partners(run, &job, &least_cost));
    for (size_t k = 0; k < n_clusters; k++)
        job.prospects[k].may_split = centres->within[k] > least_cost;
    MW_TRY(aim_at_farthest(run, &job, reach, first_cut == MW_CUT_HALFWAY ? 0.5 : 0));
    for (int round = 0; round < ROUNDS[first_cut]; round++)
        MW_TRY(improve_cuts(run, &job));
    while (trade(&job))
        *has_moved = true;
    return MW_OK;
}
