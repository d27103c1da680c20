#include "methods/scaling/symmetry_test/statistics.h"

#include <stdlib.h>

enum { MOST_ORDERS = 6 };

/* The first two are those of a pair. */
static const int ORDERS[MOST_ORDERS][MW_TRIAD_WAYS] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1},
                                                       {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

/* The distinct orders of a cell's objects, sorted. Returns their number. */
static size_t list_orders(const mw_triad *cell, int n_ways, mw_triad orders[MOST_ORDERS])
{
    const size_t n_orders = n_ways == 2 ? 2 : MOST_ORDERS;
    for (size_t order = 0; order < n_orders; order++)
        for (int way = 0; way < MW_TRIAD_WAYS; way++)
            orders[order].object[way] = cell->object[ORDERS[order][way]];
    qsort(orders, n_orders, sizeof *orders, mw_compare_triads);
    size_t n_distinct = 1;
    for (size_t order = 1; order < n_orders; order++)
        if (mw_compare_triads(&orders[n_distinct - 1], &orders[order]) != 0)
            orders[n_distinct++] = orders[order];
    return n_distinct;
}

static double count_in(const mw_triads *table, const mw_triad *cell)
{
    const mw_triad *found =
        bsearch(cell, table->cells, table->n_cells, sizeof *cell, mw_compare_triads);
    return found ? found->value : 0.0;
}

/* An orbit is added at its first cell that is not empty. */
static void add_orbit(const mw_triads *table, const mw_triad *cell, mw_orbits *orbits)
{
    mw_triad orders[MOST_ORDERS];
    const size_t size = list_orders(cell, table->n_ways, orders);
    double total = 0;
    for (size_t at = 0; at < size; at++) {
        orders[at].value = count_in(table, &orders[at]);
        if (size == 1 || (orders[at].value > 0 && mw_compare_triads(&orders[at], cell) < 0))
            return;
        total += orders[at].value;
    }
    for (size_t at = 0; at < size; at++)
        orbits->cells[orbits->n_cells++] = orders[at];
    orbits->total[orbits->n_orbits++] = total;
    orbits->start[orbits->n_orbits] = orbits->n_cells;
}

mw_status mw_find_orbits(mw_run *run, const mw_triads *table, mw_orbits *orbits)
{
    const size_t n = table->n_objects;
    *orbits = (mw_orbits){table->n_ways, n};
    MW_NEW(run, orbits->start, table->n_cells + 1);
    MW_NEW(run, orbits->total, table->n_cells);
    MW_NEW_UNSET(run, orbits->cells, MW_MIN(MOST_ORDERS * table->n_cells, n * n * n));
    for (size_t at = 0; at < table->n_cells; at++)
        if (table->cells[at].value > 0)
            add_orbit(table, &table->cells[at], orbits);
    return mw_poll(run);
}
