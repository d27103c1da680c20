#include "methods/clustering/centres/exchange.h"

#include "methods/clustering/centres/distances.h"

typedef struct exchanger {
    const mw_points *points;
    mw_criterion criterion;
    mw_partition *partition;
    mw_centres centres;
    mw_matrix targets; /* for coordinates: the means again */
    int32_t *n_members;
    double *distances; /* squared, from the point at hand to each centre */
    /* For coordinates, those of the next few points are measured with it, and hold until a move. */
    double *ahead;
    size_t measured_until;
} exchanger;

double mw_criterion_of(mw_criterion criterion, const mw_centres *centres)
{
    double sum = 0;
    for (size_t k = 0; k < centres->means.n_rows; k++)
        sum += mw_cluster_cost(criterion, centres->mass[k], centres->within[k]);
    return sum;
}

static void measure(const mw_run *run, exchanger *job, size_t i)
{
    const mw_centres *centres = &job->centres;
    const mw_matrix rows = job->points->rows;
    if (!job->points->are_distances) {
        const size_t place = i % MW_ROWS_AT_ONCE;
        job->distances = job->ahead + place * job->targets.stride;
        if (i < job->measured_until)
            return;
        job->measured_until = MW_MIN(i - place + MW_ROWS_AT_ONCE, rows.n_rows);
        MW_DISPATCH(run, mw_distances_to_targets)
        (mw_rows(rows, i, rows.n_rows), NULL, job->measured_until - i, job->targets,
         job->distances);
        return;
    }
    for (size_t k = 0; k < centres->means.n_rows; k++)
        job->distances[k] = mw_row(centres->means, k)[i] - centres->within[k] / centres->mass[k];
}

/* Here and below, a negative `mass` leaves cluster k. */
static double change_in_squares(const exchanger *job, size_t k, double mass)
{
    return mass * job->centres.mass[k] / (job->centres.mass[k] + mass) * job->distances[k];
}

static double change_in_cost(const exchanger *job, size_t k, double mass)
{
    const double squares = change_in_squares(job, k, mass);
    if (!job->criterion.is_log)
        return squares;
    const double old_mass = job->centres.mass[k], within = job->centres.within[k];
    return mw_cluster_cost(job->criterion, old_mass + mass, MW_MAX(0, within + squares)) -
           mw_cluster_cost(job->criterion, old_mass, within);
}

static void change_cluster(exchanger *job, size_t k, size_t i, double mass)
{
    mw_centres *centres = &job->centres;
    const double *x = mw_row(job->points->rows, i);
    double *mean = mw_row(centres->means, k);
    centres->within[k] = MW_MAX(0, centres->within[k] + change_in_squares(job, k, mass));
    centres->mass[k] += mass;
    job->measured_until = 0;
    job->n_members[k] += mass > 0 ? 1 : -1;
    const double share = mass / centres->mass[k];
    for (size_t j = 0; j < centres->means.n_columns; j++)
        mean[j] += share * (x[j] - mean[j]);
    if (!job->points->are_distances)
        mw_set_target(job->targets, k, mean);
}

static size_t find_best_cluster(const mw_run *run, const exchanger *job, size_t own, double mass)
{
    size_t best = own;
    double least = mass > 0 ? -change_in_cost(job, own, -mass) : job->distances[own];
    /* Its own cluster is always one of the cheaper. */
    if (mass > 0 && least > 0 && !job->criterion.is_log &&
        MW_DISPATCH(run, mw_count_cheaper)(job->distances, job->centres.mass,
                                           job->partition->n_clusters, mass,
                                           (1 + 1e-11) * least) < 2)
        return own;
    least -= 1e-11 * fabs(least);
    for (size_t k = 0; k < job->partition->n_clusters; k++) {
        const double cost = mass > 0 ? change_in_cost(job, k, mass) : job->distances[k];
        if (k != own && cost < least)
            least = cost, best = k;
    }
    return best;
}

static mw_status sweep(mw_run *run, exchanger *job, bool *is_settled)
{
    *is_settled = true;
    job->measured_until = 0;
    if (!job->points->are_distances)
        mw_transpose(job->centres.means, job->targets);
    for (size_t i = 0; i < job->partition->n_units; i++) {
        const size_t own = job->partition->cluster[i];
        const double mass = mw_mass(job->points, i);
        if (mass > 0 && (job->n_members[own] == 1 || mass >= job->centres.mass[own]))
            continue;
        measure(run, job, i);
        const size_t best = find_best_cluster(run, job, own, mass);
        job->partition->cluster[i] = (int32_t)best;
        if (best != own && mass > 0) {
            change_cluster(job, own, i, -mass);
            change_cluster(job, best, i, mass);
            *is_settled = false;
        }
        if (i % 4096 == 4095)
            MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

mw_status mw_exchange(mw_run *run, const mw_points *points, mw_criterion criterion,
                      mw_partition *partition, mw_iteration *outcome)
{
    const size_t mark = mw_mark(run);
    exchanger job = {points, criterion, partition};
    MW_TRY(mw_new_targets(run, points->rows.n_columns, partition->n_clusters, &job.targets));
    MW_NEW(run, job.ahead, MW_ROWS_AT_ONCE * job.targets.stride);
    job.distances = job.ahead;
    MW_NEW(run, job.n_members, partition->n_clusters);
    for (size_t i = 0; i < partition->n_units; i++)
        job.n_members[partition->cluster[i]] += mw_mass(points, i) > 0;
    for (const size_t round_mark = mw_mark(run); !outcome->converged; mw_rewind(run, round_mark)) {
        MW_TRY(mw_find_centres(run, points, partition, &job.centres));
        MW_TRY(mw_record_loss(run, outcome, mw_criterion_of(criterion, &job.centres)));
        if (!mw_keep_iterating(run, outcome))
            break;
        MW_TRY(sweep(run, &job, &outcome->converged));
    }
    mw_rewind(run, mark);
    return MW_OK;
}
