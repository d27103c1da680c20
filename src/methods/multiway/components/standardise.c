/* Centring across modes and scaling within them (Bro and Smilde 2003), over the observed cells. */
#include "core/parallel.h"
#include "core/result.h"
#include "methods/multiway/components/components.h"
#include "methods/multiway/components/steps.h"
#include "numeric/saved_matrix.h"

#include <float.h>
#include <math.h>

enum { MOST_SCALING_ROUNDS = 200, STRIP = 512, BLOCK_CELLS = 1U << 16 };
static const double SCALING_TOLERANCE = 1e-10;

static mw_around around(const mw_prepared *array, int mode)
{
    return mw_around_mode(array->tensor.n_modes, array->tensor.extent, mode);
}

/* NaN where a column has no observed cell. A constant column gets its value exactly, since scaling
 * would blow up any rounding error that centring left. */
static void find_column_means(mw_matrix slab, double *means, double *counts)
{
    for (size_t j = 0; j < slab.n_columns; j++) {
        means[j] = 0;
        counts[j] = 0;
    }
    for (size_t i = 0; i < slab.n_rows; i++)
        for (size_t j = 0; j < slab.n_columns; j++) {
            const double value = mw_row(slab, i)[j];
            if (!isnan(value))
                means[j] += (value - means[j]) / ++counts[j];
        }
    for (size_t j = 0; j < slab.n_columns; j++)
        means[j] = counts[j] > 0 ? means[j] : NAN;
}

static void subtract_means(mw_matrix slab, const double *means)
{
    for (size_t i = 0; i < slab.n_rows; i++)
        for (size_t j = 0; j < slab.n_columns; j++) {
            double *value = mw_row(slab, i) + j;
            const double centred = *value - means[j];
            *value = fabs(centred) < 4 * DBL_EPSILON * fabs(means[j]) ? 0 : centred;
        }
}

typedef struct centring {
    mw_around shape;
    double *values;
    double *saved_means; /* or NULL */
} centring;

/* Each slab is cut into strips of columns. */
static mw_status centre_strips(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const centring *c = argument;
    const size_t n_strips = mw_count_blocks(c->shape.after, STRIP);
    double own_means[STRIP], counts[STRIP];
    for (size_t k = begin; k < end; k++) {
        const size_t first = k % n_strips * STRIP;
        const mw_matrix slab =
            mw_matrix_view(c->values + k / n_strips * c->shape.extent * c->shape.after,
                           c->shape.extent, c->shape.after);
        const mw_matrix strip = mw_columns(slab, first, MW_MIN(first + STRIP, slab.n_columns));
        double *means = c->saved_means ? c->saved_means + first : own_means;
        find_column_means(strip, means, counts);
        subtract_means(strip, means);
    }
    return MW_OK;
}

/* The means across the samples are saved; the others are each sample's own. */
static mw_status centre_across(mw_run *run, int mode, mw_prepared *array)
{
    const mw_around shape = around(array, mode);
    centring c = {shape, array->own_values};
    if (mode == 0)
        MW_NEW_UNSET(run, c.saved_means, shape.after);
    MW_TRY(mw_parallel_for(run, shape.before * mw_count_blocks(shape.after, STRIP),
                           mw_count_blocks(BLOCK_CELLS, shape.extent * MW_MIN(shape.after, STRIP)),
                           centre_strips, &c));
    if (mode > 0)
        return MW_OK;
    return mw_hand_over_part(run, &(mw_part){.name = "means",
                                             .n_modes = 2,
                                             .extent = {1, shape.after},
                                             .values = c.saved_means});
}

static mw_status centre_across_all(mw_run *run, unsigned modes, mw_prepared *array)
{
    for (int n = 0; n < array->tensor.n_modes; n++)
        if (mw_has_mode(modes, n))
            MW_TRY(centre_across(run, n, array));
    return MW_OK;
}

static void divide_levels(mw_prepared *array, int mode, const double *scales)
{
    const mw_around shape = around(array, mode);
    double *value = array->own_values;
    for (size_t b = 0; b < shape.before; b++)
        for (size_t i = 0; i < shape.extent; i++)
            for (size_t a = 0; a < shape.after; a++)
                *value++ /= scales[i];
}

/* Gives each level a root mean square of 1, unless it holds only zeros. */
static mw_status scale_within(mw_run *run, int mode, mw_prepared *array, double **scales)
{
    const mw_around shape = around(array, mode);
    double *squares, *counts;
    MW_NEW(run, squares, shape.extent);
    MW_NEW(run, counts, shape.extent);
    const double *value = array->own_values;
    for (size_t b = 0; b < shape.before; b++)
        for (size_t i = 0; i < shape.extent; i++)
            for (size_t a = 0; a < shape.after; a++, value++)
                if (!isnan(*value)) {
                    squares[i] += *value * *value;
                    counts[i]++;
                }
    for (size_t i = 0; i < shape.extent; i++)
        squares[i] = squares[i] > 0 && isfinite(squares[i]) ? sqrt(squares[i] / counts[i]) : 1;
    divide_levels(array, mode, squares);
    mw_release(run, counts);
    *scales = squares;
    return mw_poll(run);
}

/* Scaling within one mode disturbs another's, so several modes take turns until they settle. The
 * samples come last, as new samples will. */
static mw_status scale_within_all(mw_run *run, unsigned modes, mw_prepared *array)
{
    const mw_tensor *tensor = &array->tensor;
    double *totals[MW_MAX_MODES] = {0};
    double change = INFINITY;
    const int n_rounds = __builtin_popcount(modes) > 1 ? MOST_SCALING_ROUNDS : 1;
    for (int round = 0; round < n_rounds && change > SCALING_TOLERANCE; round++) {
        change = 0;
        for (int n = tensor->n_modes - 1; n >= 0; n--) {
            if (!mw_has_mode(modes, n))
                continue;
            double *scales;
            MW_TRY(scale_within(run, n, array, &scales));
            for (size_t i = 0; i < tensor->extent[n]; i++) {
                change = fmax(change, fabs(scales[i] - 1));
                scales[i] *= totals[n] ? totals[n][i] : 1;
            }
            if (totals[n])
                mw_release(run, totals[n]);
            totals[n] = scales;
        }
    }
    for (int n = 0; n < tensor->n_modes; n++)
        if (totals[n])
            MW_TRY(mw_add_matrix_part(run, mw_name_for_mode("scales", n).text, totals[n], 1,
                                      tensor->extent[n]));
    return MW_OK;
}

static mw_status describe(mw_run *run, const mw_tensor *tensor, unsigned centred, unsigned scaled)
{
    if (!centred && !scaled)
        return mw_add_procedure(run, "The data were neither centred nor scaled.");
    const char *names;
    if (centred) {
        MW_TRY(mw_modes_in_words(run, tensor, centred, &names));
        MW_TRY(mw_add_procedure(run, "The data were centred across %s.", names));
    }
    if (scaled) {
        MW_TRY(mw_modes_in_words(run, tensor, scaled, &names));
        MW_TRY(mw_add_procedure(run, "Each level of %s was %sscaled to a root mean square of 1.",
                                names, centred ? "then " : ""));
    }
    return MW_OK;
}

mw_status mw_standardise(mw_run *run, const mw_preparation_options *options, mw_prepared *array)
{
    unsigned centred, scaled;
    MW_TRY(mw_find_modes(run, &array->tensor, "center", options->center, &centred));
    MW_TRY(mw_find_modes(run, &array->tensor, "scale", options->scale, &scaled));
    if (centred || scaled)
        MW_TRY(mw_own_values(run, array));
    MW_TRY(centre_across_all(run, centred, array));
    MW_TRY(scale_within_all(run, scaled, array));
    MW_TRY(mw_save_modes(run, "centred-modes", centred));
    MW_TRY(mw_save_modes(run, "scaled-modes", scaled));
    return describe(run, &array->tensor, centred, scaled);
}

mw_status mw_standardise_new_samples(mw_run *run, mw_prepared *array)
{
    const mw_tensor *tensor = &array->tensor;
    unsigned centred, scaled;
    mw_matrix saved;
    MW_TRY(mw_get_modes(run, "centred-modes", &centred));
    MW_TRY(mw_get_modes(run, "scaled-modes", &scaled));
    if (mw_has_mode(centred, 0)) {
        const mw_around shape = around(array, 0);
        MW_TRY(mw_get_matrix(run, "means", 1, shape.after, &saved));
        subtract_means(mw_matrix_view(array->own_values, shape.extent, shape.after), saved.values);
    }
    MW_TRY(centre_across_all(run, centred & ~1U, array));
    for (int n = 1; n < tensor->n_modes; n++)
        if (mw_has_mode(scaled, n)) {
            MW_TRY(mw_get_matrix(run, mw_name_for_mode("scales", n).text, 1, tensor->extent[n],
                                 &saved));
            divide_levels(array, n, saved.values);
        }
    double *own_scales;
    return mw_has_mode(scaled, 0) ? scale_within(run, 0, array, &own_scales) : MW_OK;
}
