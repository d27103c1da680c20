/* The statistic is the kernel distance (maximum mean discrepancy) between the positions of a
 * group's members and of all others. The maps know nothing of the groups, so shuffling the
 * positions among the members gives its exact null distribution. The largest standardised statistic
 * of each shuffle corrects for the number of groups (Westfall and Young 1993). */
#include "methods/multiway/tsom/mixes.h"

#include "core/parallel.h"
#include "methods/multiway/tsom/groups.h"

#include <math.h>
#include <string.h>

/* An eighth of the map's side: a kind of member covers many nodes. */
static const double TEST_SIGMA = 0.25;
/* Standardised statistics this close count as equal. */
static const double TIE = 1e-6;

enum { N_ARRANGEMENTS = MW_TSOM_PERMUTATIONS + 1, ARRANGEMENTS_PER_BLOCK = 10 };

typedef struct experiment {
    const mw_sets *memberships;
    const mw_tsom_map *members;
    const double *everyone; /* members at each node */
    int32_t *placed;        /* the nodes of the members who have one */
    size_t n_placed;
    mw_tsom_kernel kernel;
    mw_random random;
    mw_matrix distances; /* for each arrangement, the observed one first, and each group */
} experiment;

/* Overwrites `counts`. `room` has two values for each node. */
static double distance_from_rest(const mw_run *run, const experiment *e, double *counts,
                                 size_t n_nodes, double *room)
{
    double size = 0.0;
    for (size_t node = 0; node < n_nodes; node++)
        size += counts[node];
    if (size == 0.0 || size == (double)e->n_placed)
        return NAN;
    const double inside = 1.0 / size, outside = 1.0 / ((double)e->n_placed - size);
    for (size_t node = 0; node < n_nodes; node++)
        room[node] = counts[node] =
            counts[node] * inside - (e->everyone[node] - counts[node]) * outside;
    mw_tsom_blur(run, &e->kernel, mw_matrix_view(room, n_nodes, 1), room + n_nodes);
    double squared = 0.0;
    for (size_t node = 0; node < n_nodes; node++)
        squared += counts[node] * room[node];
    return sqrt(fmax(squared, 0.0));
}

static mw_status measure_arrangements(mw_run *run, void *argument, size_t begin, size_t end)
{
    const experiment *e = argument;
    const mw_tsom_map *members = e->members;
    const size_t n_nodes = mw_tsom_count_nodes(members->grid);
    mw_matrix counts;
    int32_t *shuffled, *nodes;
    double *room;
    MW_TRY(mw_scratch_matrix(run, e->distances.n_columns, n_nodes, &counts));
    MW_NEW_UNSET(run, shuffled, e->n_placed);
    MW_NEW_UNSET(run, nodes, members->n_points);
    MW_NEW_UNSET(run, room, 2 * n_nodes);
    memcpy(shuffled, e->placed, e->n_placed * sizeof *shuffled);
    mw_random random = mw_random_branch(&e->random, "shuffles", begin);

    for (size_t arrangement = begin; arrangement < end; arrangement++) {
        if (arrangement > 0)
            mw_random_shuffle(&random, shuffled, e->n_placed);
        for (size_t i = 0, next = 0; i < members->n_points; i++)
            nodes[i] = members->winners[i] == MW_TSOM_NOWHERE ? MW_TSOM_NOWHERE : shuffled[next++];
        mw_tsom_tally_groups(e->memberships, nodes, members->n_points, counts);
        for (size_t k = 0; k < counts.n_rows; k++)
            mw_row(e->distances, arrangement)[k] =
                distance_from_rest(run, e, mw_row(counts, k), n_nodes, room);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

static void standardise_column(mw_matrix matrix, size_t k)
{
    double mean = 0.0, variance = 0.0;
    for (size_t i = 0; i < matrix.n_rows; i++)
        mean += mw_row(matrix, i)[k] / (double)matrix.n_rows;
    for (size_t i = 0; i < matrix.n_rows; i++) {
        mw_row(matrix, i)[k] -= mean;
        variance += mw_row(matrix, i)[k] * mw_row(matrix, i)[k] / (double)matrix.n_rows;
    }
    for (size_t i = 0; i < matrix.n_rows; i++)
        mw_row(matrix, i)[k] /= sqrt(variance) + TIE;
}

static double share_as_large(double observed, const double *values, size_t stride)
{
    if (isnan(observed))
        return NAN;
    size_t count = 0;
    for (size_t i = 0; i < N_ARRANGEMENTS; i++)
        count += values[i * stride] >= observed - TIE;
    return (double)count / N_ARRANGEMENTS;
}

static void find_p_values(mw_matrix statistics, const mw_tsom_mix_tests *tests)
{
    double largest[N_ARRANGEMENTS];
    for (size_t k = 0; k < statistics.n_columns; k++)
        standardise_column(statistics, k);
    for (size_t i = 0; i < N_ARRANGEMENTS; i++) {
        largest[i] = -INFINITY;
        for (size_t k = 0; k < statistics.n_columns; k++)
            largest[i] = fmax(largest[i], mw_row(statistics, i)[k]);
    }
    for (size_t k = 0; k < statistics.n_columns; k++) {
        tests->p[k] =
            share_as_large(statistics.values[k], statistics.values + k, statistics.stride);
        tests->adjusted_p[k] = share_as_large(statistics.values[k], largest, 1);
    }
}

mw_status mw_tsom_test_mixes(mw_run *run, const mw_sets *memberships, const mw_tsom_map *members,
                             mw_tsom_mix_tests *tests)
{
    const size_t n_groups = memberships->levels.count;
    experiment e = {.memberships = memberships, .members = members, .random = run->random};
    double *everyone;
    MW_TRY(mw_tsom_count_points(run, members, &everyone));
    e.everyone = everyone;
    MW_NEW_UNSET(run, e.placed, members->n_points);
    for (size_t i = 0; i < members->n_points; i++)
        if (members->winners[i] != MW_TSOM_NOWHERE)
            e.placed[e.n_placed++] = members->winners[i];
    MW_TRY(mw_tsom_make_kernel(run, members->grid, TEST_SIGMA, &e.kernel));
    MW_TRY(mw_scratch_matrix(run, N_ARRANGEMENTS, n_groups, &e.distances));
    MW_TRY(mw_parallel_for(run, N_ARRANGEMENTS, ARRANGEMENTS_PER_BLOCK, measure_arrangements, &e));

    MW_NEW_UNSET(run, tests->distances, n_groups);
    MW_NEW_UNSET(run, tests->p, n_groups);
    MW_NEW_UNSET(run, tests->adjusted_p, n_groups);
    memcpy(tests->distances, e.distances.values, n_groups * sizeof(double));
    find_p_values(e.distances, tests);
    return MW_OK;
}
