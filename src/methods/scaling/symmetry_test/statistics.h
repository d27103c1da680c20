/* The two tests of Nakayama, Tsurumi and Okada (2014), corrected, and their Monte Carlo p-values.
 */
#pragma once

#include "methods/scaling/triads/triads.h"

/* An orbit holds the cells that differ only in the order of their objects, which symmetry makes
 * equally likely. Those that are empty, or have one cell, say nothing and are left out. */
typedef struct mw_orbits {
    int n_ways;
    size_t n_objects, n_orbits, n_cells;
    size_t *start; /* orbit o has the cells start[o] to start[o + 1] - 1 */
    double *total;
    mw_triad *cells;
} mw_orbits;

typedef struct mw_chi_square {
    double chi2, p;
    size_t df;
    double monte_carlo_p;
} mw_chi_square;

typedef struct mw_symmetry_tests {
    mw_chi_square symmetry, margins;
    size_t n_replicates;
} mw_symmetry_tests;

mw_status mw_find_orbits(mw_run *run, const mw_triads *table, mw_orbits *orbits);

static inline size_t mw_orbit_size(const mw_orbits *orbits, size_t orbit)
{
    return orbits->start[orbit + 1] - orbits->start[orbit];
}

static inline double mw_expected_in_orbit(const mw_orbits *orbits, size_t orbit)
{
    return orbits->total[orbit] / (double)mw_orbit_size(orbits, orbit);
}

/* Takes `n_replicates` from `tests`, and fills in the rest. Replicates need whole counts. */
mw_status mw_test_symmetry(mw_run *run, const mw_orbits *orbits, mw_symmetry_tests *tests);

/* The likelihood-ratio form of the statistic of symmetry. */
double mw_symmetry_g2(const mw_orbits *orbits);
