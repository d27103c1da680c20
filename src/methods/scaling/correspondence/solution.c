#include "methods/scaling/correspondence/solution.h"

#include "core/parallel.h"
#include "core/result.h"
#include "numeric/singular.h"

#include <math.h>

/* Below this, the inertia is rounding error. */
static const double LEAST_INERTIA = 1e-13;

static mw_status sum_over_other(mw_run *run, mw_stored cells, mw_side side, mw_matrix of_other,
                                mw_matrix *sums)
{
    MW_TRY(mw_scratch_matrix(run, side == MW_ROWS ? cells.n_rows : cells.n_columns,
                             of_other.n_columns, sums));
    return mw_multiply_stored(run, side == MW_ROWS ? MW_A_B : MW_AT_B, cells, of_other, *sums);
}

mw_status mw_place_points(mw_run *run, mw_stored cells, mw_side side, const mw_cloud *other,
                          mw_cloud *cloud)
{
    const size_t n_dims = other->standard.n_columns - 1;
    mw_matrix sums;
    MW_TRY(sum_over_other(run, cells, side, other->standard, &sums));
    cloud->count = sums.n_rows;
    MW_NEW_UNSET(run, cloud->total, cloud->count);
    for (size_t i = 0; i < cloud->count; i++) {
        double *row = mw_row(sums, i);
        cloud->total[i] = row[n_dims];
        for (size_t k = 0; k < n_dims; k++)
            row[k] = row[n_dims] > 0 ? row[k] / row[n_dims] : NAN;
    }
    cloud->principal = mw_columns(sums, 0, n_dims);
    return MW_OK;
}

/* Sums each point's squared profile over the other side's masses. */
typedef struct profile_sum {
    mw_stored cells;
    const double *inverse_total, *inverse_mass;
    double *of_rows;
} profile_sum;

static mw_status sum_row_profiles(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const profile_sum *job = argument;
    const mw_stored x = job->cells;
    for (size_t i = begin; i < end; i++) {
        double sum = 0;
        for (size_t at = mw_row_start(x, i); at < mw_row_start(x, i + 1); at++) {
            const double share = x.values[at] * job->inverse_total[i];
            sum += share * job->inverse_mass[mw_column_at(x, i, at)] * share;
        }
        job->of_rows[i] = sum;
    }
    return MW_OK;
}

static mw_status sum_column_profiles(mw_run *run, void *argument, size_t begin, size_t end,
                                     double *sums)
{
    (void)run;
    const profile_sum *job = argument;
    const mw_stored x = job->cells;
    for (size_t i = begin; i < end; i++) {
        const double inverse_mass = job->inverse_mass[i];
        for (size_t at = mw_row_start(x, i); at < mw_row_start(x, i + 1); at++) {
            const size_t j = mw_column_at(x, i, at);
            const double share = x.values[at] * job->inverse_total[j];
            sums[j] += share * inverse_mass * share;
        }
    }
    return MW_OK;
}

/* 0 stays 0. */
static mw_status invert(mw_run *run, const double *values, size_t count, const double **inverses)
{
    double *made;
    MW_NEW_UNSET(run, made, count);
    for (size_t i = 0; i < count; i++)
        made[i] = values[i] > 0 ? 1 / values[i] : 0;
    *inverses = made;
    return MW_OK;
}

mw_status mw_measure_distances(mw_run *run, mw_stored cells, mw_side side, const mw_cloud *other,
                               mw_cloud *cloud)
{
    double *squares;
    MW_NEW_UNSET(run, squares, cloud->count);
    profile_sum job = {cells, .of_rows = squares};
    MW_TRY(invert(run, cloud->total, cloud->count, &job.inverse_total));
    MW_TRY(invert(run, other->mass, other->count, &job.inverse_mass));
    const size_t block = mw_stored_block(cells);
    MW_TRY(side == MW_ROWS ? mw_parallel_for(run, cells.n_rows, block, sum_row_profiles, &job)
                           : mw_parallel_sum(run, cells.n_rows, block, sum_column_profiles, &job,
                                             cloud->count, squares));
    for (size_t i = 0; i < cloud->count; i++)
        squares[i] = fmax(squares[i] - 1, 0);
    cloud->squared_distance = squares;
    return MW_OK;
}

static mw_status weigh_points(mw_run *run, const mw_counts *counts, mw_side side,
                              mw_correspondence *solution)
{
    mw_cloud *cloud = &solution->clouds[side];
    mw_matrix is_counted, totals;
    MW_TRY(mw_scratch_matrix(run, counts->labels[!side].count, 1, &is_counted));
    for (size_t j = 0; j < is_counted.n_rows; j++)
        is_counted.values[j] = !counts->is_supplementary[!side][j];
    MW_TRY(sum_over_other(run, counts->cells, side, is_counted, &totals));
    *cloud = (mw_cloud){totals.n_rows, .mass = totals.values};
    solution->total = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        cloud->mass[i] *= !counts->is_supplementary[side][i];
        solution->total += cloud->mass[i];
        solution->n_active[side] += cloud->mass[i] > 0;
    }
    if (solution->n_active[side] < 2)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu %s%s with counts to analyse, and a map needs two. Give a larger "
                       "table; `manyway inspect` shows how a file was read",
                       counts->source, solution->n_active[side], mw_side_name(side),
                       mw_plural(solution->n_active[side]));
    for (size_t i = 0; i < cloud->count; i++)
        cloud->mass[i] /= solution->total;
    return MW_OK;
}

static mw_status decompose(mw_run *run, mw_stored cells, const mw_correspondence *solution,
                           size_t n_dims, mw_triplets *triplets)
{
    double *root[2], *scale[2];
    for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++) {
        const mw_cloud *cloud = &solution->clouds[side];
        MW_NEW_UNSET(run, root[side], cloud->count);
        MW_NEW_UNSET(run, scale[side], cloud->count);
        for (size_t i = 0; i < cloud->count; i++) {
            root[side][i] = sqrt(cloud->mass[i]);
            scale[side][i] = cloud->mass[i] > 0 ? 1 / (root[side][i] * sqrt(solution->total)) : 0;
        }
    }
    const mw_operand residuals = {cells, scale[MW_ROWS], scale[MW_COLUMNS], root[MW_ROWS],
                                  root[MW_COLUMNS]};
    return mw_leading_triplets(run, &residuals, n_dims, triplets);
}

static mw_status standardise(mw_run *run, mw_matrix vectors, size_t n_dims, mw_cloud *cloud)
{
    MW_TRY(mw_scratch_matrix(run, cloud->count, n_dims + 1, &cloud->standard));
    for (size_t i = 0; i < cloud->count; i++) {
        if (cloud->mass[i] == 0)
            continue;
        for (size_t k = 0; k < n_dims; k++)
            mw_row(cloud->standard, i)[k] = mw_row(vectors, i)[k] / sqrt(cloud->mass[i]);
        mw_row(cloud->standard, i)[n_dims] = 1;
    }
    return MW_OK;
}

mw_status mw_solve_correspondence(mw_run *run, const mw_counts *counts, size_t most_dims,
                                  mw_correspondence *solution)
{
    mw_cloud *clouds = solution->clouds;
    mw_triplets triplets;
    *solution = (mw_correspondence){0};
    MW_TRY(weigh_points(run, counts, MW_ROWS, solution));
    MW_TRY(weigh_points(run, counts, MW_COLUMNS, solution));
    const size_t most = MW_MIN(solution->n_active[MW_ROWS], solution->n_active[MW_COLUMNS]) - 1;
    MW_TRY(decompose(run, counts->cells, solution, MW_MIN(most_dims, most), &triplets));
    if (triplets.values[0] * triplets.values[0] < LEAST_INERTIA)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: all rows have the same profile, so there is no association to map. "
                       "Check that these are the observed counts",
                       counts->source);
    solution->spectrum = mw_spectrum_of(&triplets, most);
    solution->fourth_powers = triplets.fourth_powers;
    MW_TRY(standardise(run, triplets.u, solution->spectrum.n_kept, &clouds[MW_ROWS]));
    MW_TRY(standardise(run, triplets.v, solution->spectrum.n_kept, &clouds[MW_COLUMNS]));
    mw_release(run, triplets.u.values);
    mw_release(run, triplets.v.values);
    for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++) {
        MW_TRY(mw_place_points(run, counts->cells, side, &clouds[!side], &clouds[side]));
        MW_TRY(mw_measure_distances(run, counts->cells, side, &clouds[!side], &clouds[side]));
        /* A list of frequencies names combinations that nobody has. */
        if (side == MW_COLUMNS || counts->form != MW_INDICATORS || !counts->are_frequencies)
            MW_TRY(mw_warn_of_empty_points(run, &clouds[side], counts->labels[side], side));
    }
    solution->spectrum.total =
        mw_dot(clouds[MW_ROWS].mass, clouds[MW_ROWS].squared_distance, clouds[MW_ROWS].count);
    return MW_OK;
}
