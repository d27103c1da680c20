/* Equation 7: the density of one series under a class's regimes, and each regime's part in it. */
#pragma once

#include "methods/clustering/series/panel.h"
#include "numeric/kernel.h"

enum { MW_MOST_REGIMES = 20 };

/* One class's regimes at every time. */
typedef struct mw_timetable {
    mw_matrix means, log_scales; /* regimes by times; a scale includes the regime's probability */
    double *half_precisions;
} mw_timetable;

/* Adds to the log density of the series `begin` to `end` - 1. */
MW_DECLARE_KERNEL(void, mw_score_regimes,
                  (const mw_track *track, const mw_timetable *table, size_t begin, size_t end,
                   double *log_densities));

/* Shares a series' weight among the regimes at each of its times. `sums` has a column for each
 * time, and for each regime three rows: of weights, values and squares. */
MW_DECLARE_KERNEL(void, mw_sum_by_regime,
                  (const mw_track *track, const mw_timetable *table, size_t series, double weight,
                   mw_matrix sums));
