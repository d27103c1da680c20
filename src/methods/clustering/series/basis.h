/* Systems of functions of time: powers, Fourier terms, cubic B-splines and Haar wavelets. */
#pragma once

#include "methods/clustering/series/design.h"

/* A row for each of the times, and a column for each function of `system`, which the design's
 * options size and its axis places. */
mw_status mw_evaluate_basis(mw_run *run, const mw_series_design *design, mw_series_mean system,
                            const double *times, size_t n_times, mw_matrix *basis);

/* Turns the coefficients of the design's mean into those of scale x mean + shift, with powers of
 * the time itself. */
void mw_restore_coefficients(const mw_series_design *design, mw_series_units units,
                             double *coefficients, size_t count);

mw_status mw_name_coefficient(mw_run *run, mw_series_mean system, size_t function,
                              const char **name);
