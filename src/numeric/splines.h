/* Cubic B-splines on equal intervals from 0 to 1. There are three more of them than intervals. */
#pragma once

#include "numeric/linalg.h"

/* The values at `position`, or their first or second derivatives, of the four splines that are not
 * zero there. Returns the number of the first. */
size_t mw_spline_weights(size_t n_intervals, double position, int derivative, double weights[4]);

double mw_spline_at(const double *coefficients, size_t n_intervals, double position,
                    int derivative);

/* Least squares, for each row of `curves`; a row of `coefficients` sets the number of splines. A
 * slight penalty on third differences bridges gaps, so three distinct positions suffice. */
mw_status mw_fit_splines(mw_run *run, const double *positions, mw_matrix curves,
                         mw_matrix coefficients);
