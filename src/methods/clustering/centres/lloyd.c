#include "methods/clustering/centres/lloyd.h"

#include "core/parallel.h"
#include "methods/clustering/centres/round.h"

#include <math.h>

/* Applies the changes and clears them. Returns whether there were any. */
static bool update_centres(mw_lloyd *state)
{
    bool has_changed = false;
    for (size_t k = 0; k < state->means.n_rows; k++) {
        double *change = mw_row(state->changes, k), *mean = mw_row(state->means, k), squares = 0;
        state->n_members[k] += change[MW_CHANGE_MEMBERS];
        state->mass[k] = state->n_members[k] > 0 ? state->mass[k] + change[MW_CHANGE_MASS] : 0;
        has_changed |= change[MW_CHANGE_ARRIVALS] > 0;
        for (size_t j = 0; j < state->means.n_columns && state->mass[k] > 0; j++) {
            const double step = change[MW_CHANGE_OFFSETS + j] / state->mass[k];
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
static double refill(mw_lloyd *state, size_t k)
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
        for (size_t g = 0; g < state->n_groups; g++)
            mw_row(state->lower, g)[i] = -INFINITY;
    }
    if (most >= 0) {
        mw_copy_matrix(mw_rows(rows, worst, worst + 1), mw_rows(state->means, k, k + 1));
        mw_move_point(state, worst, k, state->changes.values);
        update_centres(state);
    }
    return most;
}

/* Puts each centre next to the nearest that is left, so that a group's centres lie close. */
static mw_status chain_centres(mw_run *run, mw_matrix means)
{
    mw_matrix last;
    double(*squares)[MW_TARGETS_AT_ONCE];
    MW_TRY(mw_new_targets(run, means.n_columns, 1, &last));
    MW_NEW_UNSET(run, squares, means.n_rows);
    for (size_t k = 1; k < means.n_rows; k++) {
        double least = INFINITY;
        size_t nearest = k;
        mw_set_target(last, 0, mw_row(means, k - 1));
        MW_DISPATCH(run, mw_distances_to_targets)
        (mw_rows(means, k, means.n_rows), NULL, means.n_rows - k, last, squares[k]);
        for (size_t other = k; other < means.n_rows; other++)
            if (*squares[other] < least)
                least = *squares[other], nearest = other;
        for (size_t j = 0; j < means.n_columns; j++) {
            const double displaced = mw_row(means, k)[j];
            mw_row(means, k)[j] = mw_row(means, nearest)[j];
            mw_row(means, nearest)[j] = displaced;
        }
    }
    return MW_OK;
}

/* The bounds take no more memory than the points. */
static mw_status form_groups(mw_run *run, mw_lloyd *state)
{
    const size_t n_clusters = state->means.n_rows, p = state->means.n_columns;
    const size_t most = MW_MIN(MW_MOST_GROUPS, p);
    state->width = MW_TARGETS_AT_ONCE * mw_count_blocks(n_clusters, MW_TARGETS_AT_ONCE * most);
    state->n_groups = mw_count_blocks(n_clusters, state->width);
    if (state->n_groups > 1)
        MW_TRY(chain_centres(run, state->means));
    for (size_t g = 0; g < state->n_groups; g++) {
        MW_TRY(mw_new_targets(run, p, state->width, &state->targets[g]));
        for (size_t cell = 0; cell < p * state->width; cell++)
            state->targets[g].values[cell] = INFINITY;
    }
    double *lower;
    MW_NEW_UNSET(run, lower, mw_times(state->points->rows.n_rows, state->n_groups));
    state->lower = mw_matrix_view(lower, state->n_groups, state->points->rows.n_rows);
    return MW_OK;
}

static void update_groups(mw_lloyd *state)
{
    for (size_t k = 0; k < state->means.n_rows; k++) {
        const size_t g = k / state->width, place = k % state->width;
        mw_set_target(state->targets[g], place, mw_row(state->means, k));
        state->most_drift[g] = MW_MAX(place > 0 ? state->most_drift[g] : 0, state->drift[k]);
    }
}

static mw_status prepare(mw_run *run, mw_lloyd *state)
{
    const size_t n_clusters = state->means.n_rows, p = state->means.n_columns;
    MW_NEW(run, state->n_members, n_clusters);
    MW_NEW(run, state->mass, n_clusters);
    MW_NEW(run, state->drift, n_clusters);
    for (size_t i = 0; i < state->points->rows.n_rows; i++)
        state->cluster[i] = MW_NOWHERE;
    MW_TRY(mw_scratch_matrix(run, n_clusters, MW_CHANGE_OFFSETS + p, &state->changes));
    return form_groups(run, state);
}

mw_status mw_run_lloyd(mw_run *run, const mw_points *points, mw_matrix means,
                       mw_partition *partition, double *reach, mw_iteration *outcome)
{
    const size_t mark = mw_mark(run), n_clusters = means.n_rows;
    mw_lloyd state = {points, partition->cluster, means, .upper = reach};
    MW_TRY(prepare(run, &state));
    size_t n_refills = 0;
    do {
        update_groups(&state);
        MW_TRY(mw_parallel_sum(run, partition->n_units, mw_points_per_block(points),
                               MW_DISPATCH(run, mw_assign_points), &state,
                               n_clusters * state.changes.stride, state.changes.values));
        outcome->count++;
        outcome->converged = !update_centres(&state);
        /* Among points that differ by rounding alone, refilling could go on for ever. */
        for (size_t k = 0; k < n_clusters; k++)
            if (state.n_members[k] == 0)
                outcome->converged = refill(&state, k) <= 0 || ++n_refills > 10 * n_clusters;
    } while (mw_keep_iterating(run, outcome));
    mw_rewind(run, mark);
    return MW_OK;
}
