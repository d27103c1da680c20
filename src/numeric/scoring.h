/* How good predictions are. For two classes, `actual` is 1 for the positive class and else 0. */
#pragma once

#include "core/run.h"

typedef struct mw_predicted {
    size_t count; /* at least 1 */
    const double *predicted, *actual;
} mw_predicted;

double mw_root_mean_square_error(mw_predicted cases);
double mw_mean_absolute_error(mw_predicted cases);

/* The mean negative log of the probability given to the actual class, held above 1e-15. */
double mw_log_loss(mw_predicted cases);

/* The chance that a positive case is predicted higher than a negative one, a tie counting half.
 * NaN unless both classes occur. */
mw_status mw_area_under_roc(mw_run *run, mw_predicted cases, double *area);

/* The rates of calling positive the cases at or above each distinct prediction, highest first,
 * after a point (0, 0) that calls none. The rates and the area need both classes, or are NaN. */
typedef struct mw_roc {
    size_t count;
    double *false_positive_rates, *true_positive_rates;
    double area;
} mw_roc;

mw_status mw_trace_roc(mw_run *run, mw_predicted cases, mw_roc *roc);

/* Sorts the cases by prediction, cuts them into `n_bins` (at most `count`) of equal size, and gives
 * each bin's mean prediction and mean actual value. */
mw_status mw_calibration_bins(mw_run *run, mw_predicted cases, size_t n_bins, double *predicted,
                              double *actual);
