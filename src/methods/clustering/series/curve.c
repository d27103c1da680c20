#include "methods/clustering/series/curve.h"

#include <math.h>
#include <string.h>

/* Peaks of a periodogram are about one cycle wide. */
static const double CYCLES_APART = 0.25, FEWEST_CYCLES = 0.1, CYCLES_TOLERANCE = 1e-6;

/* The periodogram misjudges slower waves, so they are all fitted. */
static const double SLOW_CYCLES = 2;

double mw_squares_about_curve(mw_matrix basis, const double *coefficients, const mw_time_sums *sums,
                              double *weight)
{
    double squares = 0, total = 0;
    for (size_t t = 0; t < basis.n_rows; t++) {
        squares += mw_squares_about(sums[t], mw_curve_at(basis, coefficients, t));
        total += sums[t].weight;
    }
    *weight = total;
    return squares;
}

mw_status mw_sum_by_time(mw_run *run, const mw_series_panel *panel, const mw_track *track,
                         const double *weights, mw_time_sums **sums)
{
    MW_NEW(run, *sums, panel->axis.count);
    for (size_t i = 0; i < panel->labels.count; i++)
        if (weights[i] > MW_NEGLIGIBLE_WEIGHT)
            for (size_t o = track->first[i]; o < track->first[i + 1]; o++)
                mw_add_observation(&(*sums)[track->at[o]], weights[i], track->values[o]);
    return MW_OK;
}

mw_status mw_fit_curve(mw_run *run, mw_matrix basis, const mw_time_sums *sums,
                       const double *variances, double *coefficients)
{
    const size_t n_terms = basis.n_columns, mark = mw_mark(run);
    mw_matrix gram, weighted;
    MW_TRY(mw_scratch_matrix(run, n_terms, n_terms, &gram));
    MW_TRY(mw_scratch_copy(run, basis, &weighted));
    memset(coefficients, 0, n_terms * sizeof *coefficients);
    for (size_t t = 0; t < basis.n_rows; t++) {
        const double precision = variances ? 1 / variances[t] : 1;
        for (size_t j = 0; j < n_terms; j++) {
            coefficients[j] += precision * sums[t].values * mw_row(basis, t)[j];
            mw_row(weighted, t)[j] *= precision * sums[t].weight;
        }
    }
    mw_multiply(MW_AT_B, weighted, basis, gram);
    MW_TRY(mw_solve_gram(run, gram, mw_matrix_view(coefficients, 1, n_terms)));
    mw_rewind(run, mark);
    return MW_OK;
}

double mw_wave_at(const double *wave, double share)
{
    const double angle = 2 * M_PI * wave[MW_WAVE_CYCLES] * share;
    return wave[MW_WAVE_LEVEL] + wave[MW_WAVE_SINE] * sin(angle) +
           wave[MW_WAVE_COSINE] * cos(angle);
}

typedef struct wave_search {
    const mw_time_axis *axis;
    const mw_time_sums *sums;
    const double *variances;
    double *best, explained;
} wave_search;

/* At a given frequency the wave is linear in its other parameters. True if it is the best yet. */
static bool try_cycles(wave_search *search, double cycles)
{
    double gram[3][3] = {{0}}, cross[3] = {0}, fitted[3];
    for (size_t t = 0; t < search->axis->count; t++) {
        const mw_time_sums sums = search->sums[t];
        if (sums.weight == 0)
            continue;
        const double angle =
            2 * M_PI * cycles * mw_share_of_span(search->axis, search->axis->times[t]);
        const double row[3] = {1, sin(angle), cos(angle)};
        const double precision = search->variances ? 1 / search->variances[t] : 1;
        for (size_t a = 0; a < 3; a++) {
            cross[a] += precision * sums.values * row[a];
            for (size_t b = 0; b < 3; b++)
                gram[a][b] += precision * sums.weight * row[a] * row[b];
        }
    }
    const mw_matrix factor = mw_matrix_view(*gram, 3, 3);
    if (cycles < FEWEST_CYCLES || !mw_cholesky(factor) ||
        fmin(gram[1][1], gram[2][2]) < 1e-4 * gram[0][0])
        return false;
    memcpy(fitted, cross, sizeof cross);
    mw_cholesky_solve(factor, mw_matrix_view(fitted, 1, 3));
    const double explained = mw_dot(fitted, cross, 3);
    if (explained <= search->explained)
        return false;
    search->explained = explained;
    memcpy(search->best, fitted, sizeof fitted);
    search->best[MW_WAVE_CYCLES] = cycles;
    return true;
}

typedef struct phasor {
    double cosine, sine;
} phasor;

/* The periodogram's peak. Each time's term is turned on from one frequency to the next, which
 * spares the sines. */
static mw_status find_peak(mw_run *run, const wave_search *search, double most_cycles, double *peak)
{
    const mw_time_axis *axis = search->axis;
    phasor *terms, *turns;
    double weight = 0, total = 0, highest = 0;
    MW_NEW_UNSET(run, terms, axis->count);
    MW_NEW_UNSET(run, turns, axis->count);
    for (size_t t = 0; t < axis->count; t++) {
        weight += search->sums[t].weight;
        total += search->sums[t].values;
    }
    for (size_t t = 0; t < axis->count; t++) {
        const double angle = 2 * M_PI * CYCLES_APART * mw_share_of_span(axis, axis->times[t]);
        const double centred = search->sums[t].values - search->sums[t].weight * total / weight;
        terms[t] = (phasor){search->variances ? centred / search->variances[t] : centred, 0};
        turns[t] = (phasor){cos(angle), sin(angle)};
    }
    for (int s = 1; s * CYCLES_APART < most_cycles; s++) {
        phasor sum = {0};
        for (size_t t = 0; t < axis->count; t++) {
            const phasor a = terms[t], b = turns[t];
            terms[t] = (phasor){a.cosine * b.cosine - a.sine * b.sine,
                                a.cosine * b.sine + a.sine * b.cosine};
            sum = (phasor){sum.cosine + terms[t].cosine, sum.sine + terms[t].sine};
        }
        const double height = hypot(sum.cosine, sum.sine);
        *peak = height > highest ? s * CYCLES_APART : *peak;
        highest = fmax(height, highest);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

mw_status mw_fit_wave(mw_run *run, const mw_time_axis *axis, const mw_time_sums *sums,
                      const double *variances, double most_cycles, double *wave)
{
    wave_search search = {axis, sums, variances, wave, -1};
    double peak = 0;
    try_cycles(&search, wave[MW_WAVE_CYCLES]);
    if (most_cycles > 0)
        MW_TRY(find_peak(run, &search, most_cycles, &peak));
    for (int s = -1; peak > 0 && s <= 1; s++)
        try_cycles(&search, fmin(peak + s * CYCLES_APART, most_cycles));
    for (int s = 1; s * CYCLES_APART < fmin(most_cycles, SLOW_CYCLES); s++)
        try_cycles(&search, s * CYCLES_APART);
    for (int halvings = 1; ldexp(CYCLES_APART, -halvings) > CYCLES_TOLERANCE; halvings++)
        if (!try_cycles(&search, wave[MW_WAVE_CYCLES] + ldexp(CYCLES_APART, -halvings)))
            try_cycles(&search, wave[MW_WAVE_CYCLES] - ldexp(CYCLES_APART, -halvings));
    return MW_OK;
}
