#include "methods/clustering/series/basis.h"

#include "core/text.h"
#include "numeric/splines.h"

#include <math.h>
#include <string.h>

/* Of a position between -1 and 1, which keeps the normal equations well conditioned. */
static void powers(double share, double *row, size_t count)
{
    for (size_t j = 1; j < count; j++)
        row[j] = row[j - 1] * (2 * share - 1);
}

static void fourier_terms(double cycles, double *row, size_t count)
{
    for (size_t j = 1; j < count; j++) {
        const size_t harmonic = (j + 1) / 2;
        row[j] = (j % 2 ? sin : cos)(2 * M_PI * (double)harmonic * cycles);
    }
}

static void splines(double share, double *row, size_t count)
{
    double weights[4];
    row[0] = 0;
    memcpy(row + mw_spline_weights(count - 3, share, 0, weights), weights, sizeof weights);
}

/* From the coarsest to the finest. */
static void wavelets(double share, double *row, size_t count)
{
    for (size_t n_wavelets = 1; n_wavelets < count; n_wavelets *= 2) {
        const size_t half = MW_MIN((size_t)(share * 2 * (double)n_wavelets), 2 * n_wavelets - 1);
        if (n_wavelets + half / 2 < count)
            row[n_wavelets + half / 2] = half % 2 ? -1 : 1;
    }
}

mw_status mw_evaluate_basis(mw_run *run, const mw_series_design *design, mw_series_mean system,
                            const double *times, size_t n_times, mw_matrix *basis)
{
    const mw_series_options *options = &design->options;
    const size_t count = system == MW_MEAN_CONSTANT     ? 1
                         : system == MW_MEAN_POLYNOMIAL ? (size_t)options->degree.value + 1
                                                        : (size_t)options->terms.value;
    const double period =
        options->period.given ? options->period.value : mw_whole_cycle(&design->axis);
    MW_TRY(mw_scratch_matrix(run, n_times, count, basis));
    for (size_t t = 0; t < n_times; t++) {
        const double share = mw_share_of_span(&design->axis, times[t]);
        const double within = fmin(fmax(share, 0), 1);
        double *row = mw_row(*basis, t);
        row[0] = 1;
        if (system == MW_MEAN_FOURIER)
            fourier_terms(times[t] / period, row, count);
        else if (system == MW_MEAN_SPLINE)
            splines(within, row, count);
        else if (system == MW_MEAN_WAVELET)
            wavelets(within, row, count);
        else
            powers(share, row, count);
    }
    return MW_OK;
}

/* From powers of the position to powers of the time, by a Taylor shift. */
static void to_powers_of_time(const mw_time_axis *axis, double *coefficients, size_t count)
{
    const double first = axis->times[0], half = (axis->times[axis->count - 1] - first) / 2;
    for (size_t j = 1; j < count; j++)
        coefficients[j] /= pow(half, (double)j);
    for (size_t done = 0; done + 1 < count; done++)
        for (size_t j = count - 1; j > done; j--)
            coefficients[j - 1] -= (first + half) * coefficients[j];
}

void mw_restore_coefficients(const mw_series_design *design, mw_series_units units,
                             double *coefficients, size_t count)
{
    const mw_series_mean system = design->options.mean;
    for (size_t j = 0; j < count; j++) {
        const bool takes_shift = j == 0 || system == MW_MEAN_SPLINE;
        coefficients[j] = units.scale * coefficients[j] + (takes_shift ? units.centre : 0);
    }
    if (system == MW_MEAN_POLYNOMIAL)
        to_powers_of_time(&design->axis, coefficients, count);
}

mw_status mw_name_coefficient(mw_run *run, mw_series_mean system, size_t function,
                              const char **name)
{
    if (system == MW_MEAN_SPLINE)
        return mw_format(run, name, "spline%zu", function + 1);
    if (function == 0)
        return mw_format(run, name, "intercept");
    if (system == MW_MEAN_FOURIER)
        return mw_format(run, name, "%s%zu", function % 2 ? "sin" : "cos", (function + 1) / 2);
    return mw_format(run, name, "%s%zu", system == MW_MEAN_WAVELET ? "wavelet" : "power", function);
}
