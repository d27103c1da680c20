#include "methods/clustering/centres/round.h"

#include <math.h>

enum { BATCH = 128, STRETCH = 512 };

/* A point that may move, and its squared distances to the groups that it was measured against. */
typedef struct suspect {
    size_t point, own_group, best_group;
    uint32_t near; /* a bit for each group */
    double least, *distances[MW_MOST_GROUPS];
} suspect;

typedef struct batch {
    suspect suspects[BATCH];
    /* For each group, the points to be measured against it, and their places among the suspects. */
    int32_t points[MW_MOST_GROUPS][BATCH], places[MW_MOST_GROUPS][BATCH];
    size_t n_listed[MW_MOST_GROUPS];
    double *distances;
} batch;

static inline double least_of(const double *values, size_t count)
{
    double least = INFINITY;
    for (const double *end = values + count; values < end; values += MW_TARGETS_AT_ONCE) {
        double halves[MW_TARGETS_AT_ONCE / 2];
        for (size_t k = 0; k < MW_COUNT(halves); k++)
            halves[k] = MW_MIN(values[k], values[k + MW_COUNT(halves)]);
        const double even = MW_MIN(halves[0], halves[2]), odd = MW_MIN(halves[1], halves[3]);
        least = MW_MIN(least, MW_MIN(even, odd));
    }
    return least;
}

/* Loosens the bounds of `count` points by the centres' drift, and sets a bit for each group that
 * may now hold a nearer centre. */
static void screen(const mw_lloyd *state, size_t first, size_t count, uint32_t *restrict near)
{
    const bool are_new = state->cluster[first] == MW_NOWHERE;
    double *restrict upper = state->upper + first;
    for (size_t i = 0; i < count; i++)
        near[i] = are_new ? (1U << state->n_groups) - 1 : 0;
    if (are_new)
        return;
    for (size_t i = 0; i < count; i++)
        upper[i] += state->drift[state->cluster[first + i]];
    for (size_t g = 0; g < state->n_groups; g++) {
        double *restrict lower = mw_row(state->lower, g) + first;
        const double drift = state->most_drift[g];
        for (size_t i = 0; i < count; i++)
            near[i] |= (uint32_t)((lower[i] -= drift) < upper[i]) << g;
    }
}

static inline void enlist(const mw_lloyd *state, size_t place, batch *work)
{
    suspect *point = &work->suspects[place];
    const uint32_t own = (uint32_t)MW_MAX(state->cluster[point->point], 0);
    point->own_group = point->best_group = own / (uint32_t)state->width;
    point->least = INFINITY;
    for (uint32_t left = point->near | 1U << point->own_group; left; left &= left - 1) {
        const size_t g = (size_t)__builtin_ctz(left), slot = work->n_listed[g]++;
        work->points[g][slot] = (int32_t)point->point;
        work->places[g][slot] = (int32_t)place;
    }
}

static void measure_group(const mw_lloyd *state, size_t g, batch *work)
{
    double *distances = work->distances + g * BATCH * state->width;
    /* Points left from an earlier batch fill the last tile, which is quicker than single rows. */
    const size_t n_measured =
        (work->n_listed[g] + MW_ROWS_AT_ONCE - 1) / MW_ROWS_AT_ONCE * MW_ROWS_AT_ONCE;
    MW_KERNEL(mw_distances_to_targets)
    (state->points->rows, work->points[g], n_measured, state->targets[g], distances);
    for (size_t slot = 0; slot < work->n_listed[g]; slot++, distances += state->width) {
        suspect *point = &work->suspects[work->places[g][slot]];
        const double least = least_of(distances, state->width);
        mw_row(state->lower, g)[point->point] = sqrt(least);
        point->distances[g] = distances;
        point->best_group = least < point->least ? g : point->best_group;
        point->least = MW_MIN(least, point->least);
    }
    work->n_listed[g] = 0;
}

static inline void place(const mw_lloyd *state, const suspect *point, double *changes)
{
    const size_t i = point->point;
    size_t g = point->own_group, k = (size_t)state->cluster[i] - g * state->width;
    if (state->cluster[i] == MW_NOWHERE || point->least < point->distances[g][k]) {
        g = point->best_group;
        k = 0;
        for (size_t other = state->width; other-- > 0;)
            k = point->distances[g][other] == point->least ? other : k;
        mw_move_point(state, i, g * state->width + k, changes);
    }
    point->distances[g][k] = INFINITY;
    mw_row(state->lower, g)[i] = sqrt(least_of(point->distances[g], state->width));
    state->upper[i] = sqrt(point->least);
}

static void settle(const mw_lloyd *state, size_t count, batch *work, double *changes)
{
    for (size_t s = 0; s < count; s++)
        enlist(state, s, work);
    for (size_t g = 0; g < state->n_groups; g++)
        measure_group(state, g, work);
    for (size_t s = 0; s < count; s++)
        place(state, &work->suspects[s], changes);
}

mw_status MW_KERNEL(mw_assign_points)(mw_run *run, void *argument, size_t begin, size_t end,
                                      double *changes)
{
    const mw_lloyd state = *(const mw_lloyd *)argument;
    batch work = {0};
    size_t count = 0;
    MW_NEW_UNSET(run, work.distances, state.n_groups * BATCH * state.width);
    for (size_t first = begin; first < end; first += STRETCH) {
        uint32_t near[STRETCH];
        const size_t length = MW_MIN(STRETCH, end - first);
        screen(&state, first, length, near);
        for (size_t i = 0; i < length; i++) {
            work.suspects[count].point = first + i;
            work.suspects[count].near = near[i];
            count += near[i] != 0;
            if (count == BATCH) {
                settle(&state, count, &work, changes);
                count = 0;
            }
        }
    }
    settle(&state, count, &work, changes);
    return MW_OK;
}
