#include "numeric/splines.h"

#include <string.h>

#define PENALTY 1e-4

size_t mw_spline_weights(size_t n_intervals, double position, int derivative, double weights[4])
{
    /* Six times each piece, as a polynomial in the position within the interval. */
    static const double pieces[4][4] = {{1, -3, 3, -1}, {4, 0, -6, 3}, {1, 3, 3, -3}, {0, 0, 0, 1}};
    const double n = (double)n_intervals;
    const size_t first = MW_MIN((size_t)(position * n), n_intervals - 1);
    const double u = position * n - (double)first;
    const double powers[3][4] = {{1, u, u * u, u * u * u},
                                 {0, n, 2 * u * n, 3 * u * u * n},
                                 {0, 0, 2 * n * n, 6 * u * n * n}};
    const double *terms = powers[derivative];
    for (int j = 0; j < 4; j++)
        weights[j] = (pieces[j][0] * terms[0] + pieces[j][1] * terms[1] + pieces[j][2] * terms[2] +
                      pieces[j][3] * terms[3]) /
                     6;
    return first;
}

double mw_spline_at(const double *coefficients, size_t n_intervals, double position, int derivative)
{
    double weights[4];
    const size_t first = mw_spline_weights(n_intervals, position, derivative, weights);
    return mw_dot(weights, coefficients + first, 4);
}

static void add_square(mw_matrix gram, size_t first, const double weights[4], double factor)
{
    for (size_t a = 0; a < 4; a++)
        for (size_t b = 0; b < 4; b++)
            mw_row(gram, first + a)[first + b] += factor * weights[a] * weights[b];
}

mw_status mw_fit_splines(mw_run *run, const double *positions, mw_matrix curves,
                         mw_matrix coefficients)
{
    const size_t count = coefficients.n_columns;
    mw_matrix gram;
    MW_TRY(mw_scratch_matrix(run, count, count, &gram));
    for (size_t first = 0; first + 3 < count; first++)
        add_square(gram, first, (const double[]){-1, 3, -3, 1}, PENALTY);
    for (size_t c = 0; c < curves.n_rows; c++)
        memset(mw_row(coefficients, c), 0, count * sizeof(double));
    for (size_t i = 0; i < curves.n_columns; i++) {
        double weights[4];
        const size_t first = mw_spline_weights(count - 3, positions[i], 0, weights);
        add_square(gram, first, weights, 1);
        for (size_t c = 0; c < curves.n_rows; c++)
            mw_add_multiple(mw_row(curves, c)[i], weights, mw_row(coefficients, c) + first, 4);
    }
    if (!mw_cholesky(gram))
        return mw_fail(run, MW_BAD_DATA,
                       "a curve's points lie too close together to fit a spline. Check their "
                       "positions");
    mw_cholesky_solve(gram, coefficients);
    mw_release(run, gram.values);
    return MW_OK;
}
