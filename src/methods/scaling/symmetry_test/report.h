#pragma once

#include "methods/scaling/symmetry_test/statistics.h"

/* The statistics, the table `tests`, and the treatment that the outcome calls for at level `alpha`.
 */
mw_status mw_report_symmetry_tests(mw_run *run, const mw_orbits *orbits,
                                   const mw_symmetry_tests *tests, double alpha);

/* The tables `cells` and `margins`, with their views. */
mw_status mw_report_asymmetric_cells(mw_run *run, const mw_triads *table, const mw_orbits *orbits);
mw_status mw_report_margins(mw_run *run, const mw_triads *table);
