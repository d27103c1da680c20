#include "methods/clustering/centres/lloyd.h"

#include "core/parallel.h"
#include "methods/clustering/centres/distances.h"

#include <math.h>

enum { BATCH = 64, NOWHERE = MW_MISSING_CODE };

/* What a round changes in a cluster: these, then the sum of the offsets from its centre. */
enum { MEMBERS, MASS, ARRIVALS, OFFSETS };

typedef struct lloyd {
    const mw_points *points;
    int32_t *cluster;
    mw_matrix means, targets;
    double *n_members, *mass; /* members that have mass */
    double *upper, *lower;    /* on each point's distance to its centre, and to any other */
    double *drift, most_drift;
    mw_matrix changes;
} lloyd;

/* `sign` is 1 for joining and -1 for leaving. */
static void record_move(const lloyd *state, size_t i, size_t k, double sign, double *changes)
{
    const double mass = mw_mass(state->points, i);
    double *change = changes + k * state->changes.stride;
    change[MEMBERS] += mass > 0 ? sign : 0;
    change[MASS] += sign * mass;
    change[ARRIVALS] += sign > 0;
    mw_add_offset(sign * mass, mw_row(state->points->rows, i), mw_row(state->means, k),
                  change + OFFSETS, state->means.n_columns);
}

static void move(const lloyd *state, size_t i, size_t k, double *changes)
{
    if (state->cluster[i] != NOWHERE)
        record_move(state, i, state->cluster[i], -1, changes);
    record_move(state, i, k, 1, changes);
    state->cluster[i] = (int32_t)k;
}

/* A point stays where it is in a tie. */
static void place(const lloyd *state, size_t i, const double *distances, double *changes)
{
    double least = INFINITY, second = INFINITY;
    size_t nearest = 0;
    for (size_t k = 0; k < state->means.n_rows; k++) {
        const double larger = distances[k] > least ? distances[k] : least;
        second = larger < second ? larger : second;
        nearest = distances[k] < least ? k : nearest;
        least = distances[k] < least ? distances[k] : least;
    }
    state->upper[i] = sqrt(least);
    state->lower[i] = sqrt(second);
    if (state->cluster[i] == NOWHERE || least < distances[state->cluster[i]])
        move(state, i, nearest, changes);
}

static bool may_move(const lloyd *state, size_t i)
{
    if (state->cluster[i] == NOWHERE)
        return true;
    state->upper[i] += state->drift[state->cluster[i]];
    state->lower[i] -= state->most_drift;
    return state->upper[i] > state->lower[i];
}

static mw_status assign(mw_run *run, void *argument, size_t begin, size_t end, double *changes)
{
    const lloyd *state = argument;
    double *distances;
    MW_NEW_UNSET(run, distances, BATCH * state->targets.stride);
    for (size_t i = begin; i < end;) {
        int32_t batch[BATCH];
        size_t count = 0;
        for (; i < end && count < BATCH; i++) {
            batch[count] = (int32_t)i;
            count += may_move(state, i);
        }
        MW_DISPATCH(run, mw_distances_to_targets)
        (state->points->rows, batch, count, state->targets, distances);
        for (size_t b = 0; b < count; b++)
            place(state, batch[b], distances + b * state->targets.stride, changes);
    }
    return MW_OK;
}

/* Applies the changes and clears them. Returns whether there were any. */
static bool update_centres(lloyd *state)
{
    bool has_changed = false;
    for (size_t k = 0; k < state->means.n_rows; k++) {
        double *change = mw_row(state->changes, k), *mean = mw_row(state->means, k), squares = 0;
        state->n_members[k] += change[MEMBERS];
        state->mass[k] = state->n_members[k] > 0 ? state->mass[k] + change[MASS] : 0;
        has_changed |= change[ARRIVALS] > 0;
        for (size_t j = 0; j < state->means.n_columns && state->mass[k] > 0; j++) {
            const double step = change[OFFSETS + j] / state->mass[k];
            mean[j] += step;
            squares += step * step;
        }
        state->drift[k] = sqrt(squares);
        for (size_t j = 0; j < state->changes.n_columns; j++)
            change[j] = 0;
    }
    return has_changed;
}

/* Gives cluster k the point that costs most where it is. Returns that cost. */
static double refill(lloyd *state, size_t k)
{
    const mw_matrix rows = state->points->rows;
    double most = -1;
    size_t worst = 0;
    for (size_t i = 0; i < rows.n_rows; i++) {
        const double mass = mw_mass(state->points, i);
        const size_t own = state->cluster[i];
        const double squares =
            mw_squared_distance(mw_row(rows, i), mw_row(state->means, own), rows.n_columns);
        if (mass > 0 && state->n_members[own] > 1 && mass * squares > most)
            most = mass * squares, worst = i;
        state->lower[i] = -INFINITY;
    }
    if (most >= 0) {
        mw_copy_matrix(mw_rows(rows, worst, worst + 1), mw_rows(state->means, k, k + 1));
        move(state, worst, k, state->changes.values);
        update_centres(state);
    }
    return most;
}

static mw_status prepare(mw_run *run, lloyd *state)
{
    const size_t n_clusters = state->means.n_rows, p = state->means.n_columns;
    MW_NEW(run, state->n_members, n_clusters);
    MW_NEW(run, state->mass, n_clusters);
    MW_NEW(run, state->drift, n_clusters);
    MW_NEW_UNSET(run, state->lower, state->points->rows.n_rows);
    for (size_t i = 0; i < state->points->rows.n_rows; i++)
        state->cluster[i] = NOWHERE;
    MW_TRY(mw_scratch_matrix(run, n_clusters, OFFSETS + p, &state->changes));
    return mw_new_targets(run, p, n_clusters, &state->targets);
}

mw_status mw_run_lloyd(mw_run *run, const mw_points *points, mw_matrix means,
                       mw_partition *partition, double *reach, mw_iteration *outcome)
{
    const size_t mark = mw_mark(run), n_clusters = means.n_rows;
    lloyd state = {points, partition->cluster, means, .upper = reach};
    MW_TRY(prepare(run, &state));
    size_t n_refills = 0;
    do {
        mw_transpose(means, state.targets);
        MW_TRY(mw_parallel_sum(run, partition->n_units, mw_points_per_block(points), assign, &state,
                               n_clusters * state.changes.stride, state.changes.values));
        outcome->count++;
        outcome->converged = !update_centres(&state);
        state.most_drift = 0;
        for (size_t k = 0; k < n_clusters; k++) {
            state.most_drift = MW_MAX(state.most_drift, state.drift[k]);
            /* Among points that differ by rounding alone, refilling could go on for ever. */
            if (state.n_members[k] == 0)
                outcome->converged = refill(&state, k) <= 0 || ++n_refills > 10 * n_clusters;
        }
    } while (mw_keep_iterating(run, outcome));
    mw_rewind(run, mark);
    return MW_OK;
}
