#include "numeric/chains.h"

#include <math.h>

/* The halves of the chains, each about its own mean, and the variances within and over all. */
typedef struct halves {
    double *centred;
    size_t count, length;
    double within, pooled;
} halves;

/* Returns the mean. Draws are taken relative to `origin`, so that a constant gives exact zeros. */
static double centre(const double *draws, size_t stride, size_t length, double origin,
                     double *centred)
{
    double offset = 0.0;
    for (size_t d = 0; d < length; d++)
        offset += draws[d * stride] - draws[0];
    offset /= (double)length;
    for (size_t d = 0; d < length; d++)
        centred[d] = draws[d * stride] - draws[0] - offset;
    return draws[0] - origin + offset;
}

static double autocovariance(const halves *h, size_t lag)
{
    double sum = 0.0;
    for (size_t half = 0; half < h->count; half++) {
        const double *draws = h->centred + half * h->length;
        for (size_t d = lag; d < h->length; d++)
            sum += draws[d] * draws[d - lag];
    }
    return sum / (double)(h->count * h->length);
}

static mw_status split(mw_run *run, mw_chains chains, halves *h)
{
    *h = (halves){.count = 2 * chains.n_chains, .length = chains.n_draws / 2};
    MW_NEW_UNSET(run, h->centred, mw_times(h->count, h->length));
    double sum = 0.0, squares = 0.0;
    for (size_t half = 0; half < h->count; half++) {
        const size_t first = half % 2 ? chains.n_draws - h->length : 0;
        const double mean =
            centre(chains.values + half / 2 * chains.chain_stride + first * chains.draw_stride,
                   chains.draw_stride, h->length, chains.values[0], h->centred + half * h->length);
        sum += mean;
        squares += mean * mean;
    }
    const double count = (double)h->count, length = (double)h->length;
    const double variance = autocovariance(h, 0);
    h->within = variance * length / (length - 1.0);
    h->pooled = variance + fmax(0.0, squares - sum * sum / count) / (count - 1.0);
    return MW_OK;
}

static double autocorrelation(const halves *h, size_t lag)
{
    return lag == 0 ? 1.0 : 1.0 - (h->within - autocovariance(h, lag)) / h->pooled;
}

static mw_status effective_size(mw_run *run, const halves *h, double *size)
{
    double time = -1.0, previous = INFINITY;
    for (size_t lag = 0; lag + 1 < h->length; lag += 2) {
        MW_TRY(mw_poll(run));
        const double pair = autocorrelation(h, lag) + autocorrelation(h, lag + 1);
        if (pair <= 0.0)
            break;
        previous = fmin(previous, pair);
        time += 2.0 * previous;
    }
    /* Antithetic chains can drive the time to 0; the bound is that of Vehtari and others (2021). */
    const double total = (double)(h->count * h->length);
    *size = total / fmax(time, 1.0 / log10(total));
    return MW_OK;
}

mw_status mw_diagnose_chains(mw_run *run, mw_chains chains, mw_convergence *convergence)
{
    *convergence = (mw_convergence){NAN, NAN};
    if (chains.n_chains == 0 || chains.n_draws < 4)
        return MW_OK;
    halves h;
    MW_TRY(split(run, chains, &h));
    if (h.pooled == 0.0) {
        *convergence = (mw_convergence){1.0, (double)(chains.n_chains * chains.n_draws)};
    } else {
        convergence->r_hat = fmin(sqrt(h.pooled / h.within), MW_STUCK_R_HAT);
        MW_TRY(effective_size(run, &h, &convergence->effective_size));
    }
    mw_release(run, h.centred);
    return MW_OK;
}
