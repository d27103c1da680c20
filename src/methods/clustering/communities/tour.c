#include "methods/clustering/communities/tour.h"

enum {
    STRETCH = 32,     /* vertices that a tour keeps together, since their arcs lie together */
    TOP_DEGREE = 255, /* higher ones tie in a tour */
};

static uint32_t degree_class(const mw_network *network, int32_t v)
{
    return MW_MIN(network->start[v + 1] - network->start[v], (uint32_t)TOP_DEGREE);
}

static mw_status sort_by_degree(mw_run *run, const mw_network *network, mw_tour *tour)
{
    int32_t place[TOP_DEGREE + 2] = {0};
    int32_t *sorted;
    MW_NEW_UNSET(run, sorted, (size_t)tour->count);
    for (int32_t i = 0; i < tour->count; i++)
        place[degree_class(network, tour->vertex[i]) + 1]++;
    for (int degree = 0; degree < TOP_DEGREE; degree++)
        place[degree + 1] += place[degree];
    for (int32_t i = 0; i < tour->count; i++)
        sorted[place[degree_class(network, tour->vertex[i])]++] = tour->vertex[i];
    mw_release(run, tour->vertex);
    tour->vertex = sorted;
    return MW_OK;
}

mw_status mw_plan_tour(mw_run *run, const mw_network *network, bool by_degree, mw_tour *tour)
{
    const int32_t n = network->n;
    const int32_t n_stretches = n / STRETCH + 1;
    int32_t *vertex, *stretch, within[STRETCH];
    MW_NEW_UNSET(run, vertex, (size_t)n + 1);
    MW_NEW_UNSET(run, stretch, (size_t)n_stretches);
    mw_random_permutation(&run->random, stretch, (size_t)n_stretches);
    mw_random_permutation(&run->random, within, STRETCH);
    int32_t count = 0;
    for (int32_t s = 0; s < n_stretches; s++) {
        for (int i = 0; i < STRETCH; i++) {
            const int32_t v = stretch[s] * STRETCH + within[i];
            vertex[count] = v;
            if (v < n)
                count += network->start[v + 1] > network->start[v];
        }
    }
    mw_release(run, stretch);
    *tour = (mw_tour){vertex, count, mw_random_below(&run->random, 2) == 1};
    return by_degree ? sort_by_degree(run, network, tour) : MW_OK;
}
