/* How good predictions are. For two classes, `actual` is 1 for the positive class and else 0. */
#pragma once

#include "numeric/order.h"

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

enum { MW_ROC_POINTS = 400 };

typedef struct mw_roc_point {
    double false_positive_rate, true_positive_rate;
} mw_roc_point;

/* The rates of calling positive the cases at or above each distinct prediction, highest first,
 * after a point (0, 0) that calls none. Of more than MW_ROC_POINTS, one is kept for each step of
 * 2 / MW_ROC_POINTS along the curve. Unless both classes occur there is none, and the area is NaN.
 */
typedef struct mw_roc {
    size_t count;
    double area;
    mw_roc_point points[MW_ROC_POINTS + 2];
} mw_roc;

/* A case's key is its prediction, and its index 1 if it is positive and else 0. They get sorted,
 * and need room for as many again. */
mw_status mw_trace_roc(mw_run *run, mw_keyed *cases, size_t count, mw_roc *roc);

/* Sorts the cases by prediction, cuts them into `n_bins` (at most `count`) of equal size, and gives
 * each bin's mean prediction and mean actual value. */
mw_status mw_calibration_bins(mw_run *run, mw_predicted cases, size_t n_bins, double *predicted,
                              double *actual);
