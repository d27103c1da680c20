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

/* `before` and `extent` count runs of cells. They are `after` long unless the slices are uneven. */
static mw_around around(const mw_prepared *array, int mode)
{
    const mw_tensor tensor = mode > array->rows_mode ? mw_as_one_slice(array) : array->tensor;
    return mw_around_mode(tensor.n_modes, tensor.extent, mode);
}

/* Where run k of a mode starts, and so where run k - 1 ends. */
static inline size_t start_of_run(const mw_prepared *array, int mode, mw_around shape, size_t k)
{
    if (!array->first_row || mode >= array->rows_mode)
        return k * shape.after;
    const mw_tensor *tensor = &array->tensor;
    return array->first_row[k * mw_count_cells(tensor->extent, mode + 1, array->rows_mode)] *
           mw_count_cells(tensor->extent, array->rows_mode + 1, tensor->n_modes);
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
    const size_t *first_row; /* of each slab, if they are uneven */
    double *saved_means;     /* or NULL */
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
        const size_t b = k / n_strips, top = c->first_row ? c->first_row[b] : b * c->shape.extent;
        const size_t height = c->first_row ? c->first_row[b + 1] - top : c->shape.extent;
        const mw_matrix slab =
            mw_matrix_view(c->values + top * c->shape.after, height, c->shape.after);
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
    centring c = {shape, array->own_values, mode == array->rows_mode ? array->first_row : NULL};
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
    for (size_t b = 0, k = 0, cell = 0; b < shape.before; b++)
        for (size_t i = 0; i < shape.extent; i++)
            for (const size_t end = start_of_run(array, mode, shape, ++k); cell < end; cell++)
                array->own_values[cell] /= scales[i];
}

/* Gives each level a root mean square of 1, unless it holds only zeros. */
static mw_status scale_within(mw_run *run, int mode, mw_prepared *array, double **scales)
{
    const mw_around shape = around(array, mode);
    double *squares, *counts;
    MW_NEW(run, squares, shape.extent);
    MW_NEW(run, counts, shape.extent);
    const double *values = array->own_values;
    for (size_t b = 0, k = 0, cell = 0; b < shape.before; b++)
        for (size_t i = 0; i < shape.extent; i++) {
            double sum = squares[i], count = counts[i];
            for (const size_t end = start_of_run(array, mode, shape, ++k); cell < end; cell++)
                if (!isnan(values[cell])) {
                    sum += values[cell] * values[cell];
                    count++;
                }
            squares[i] = sum;
            counts[i] = count;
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

/* Uneven slices keep their own order, so each level of a grouping looks its scale up. */
static mw_status get_scales(mw_run *run, const mw_prepared *array, int mode, mw_matrix *scales)
{
    const mw_mode *own = &array->tensor.modes[mode];
    const mw_mode_name name = mw_name_for_mode("scales", mode);
    if (mode >= array->rows_mode)
        return mw_get_matrix(run, name.text, 1, own->labels.count, scales);
    mw_labels fitted;
    mw_matrix saved;
    int32_t *levels;
    MW_TRY(mw_get_labels_part(run, mw_name_for_mode("levels", mode).text, &fitted));
    MW_TRY(mw_get_matrix(run, name.text, 1, fitted.count, &saved));
    MW_TRY(mw_match_levels(run, own->labels, fitted, &levels));
    MW_TRY(mw_scratch_matrix(run, 1, own->labels.count, scales));
    for (size_t i = 0; i < own->labels.count; i++) {
        if (levels[i] == MW_MISSING_CODE)
            return mw_fail(run, MW_BAD_DATA,
                           "the model was scaled within %s, and has no scale for \"%s\". Leave "
                           "that level out with --where",
                           own->name, own->labels.text[i]);
        scales->values[i] = saved.values[levels[i]];
    }
    return MW_OK;
}

mw_status mw_standardise_new_samples(mw_run *run, mw_prepared *array)
{
    const mw_tensor *tensor = &array->tensor;
    unsigned centred, scaled;
    mw_matrix saved;
    MW_TRY(mw_get_modes(run, "centred-modes", &centred));
    MW_TRY(mw_get_modes(run, "scaled-modes", &scaled));
    if (array->first_row &&
        ((centred & mw_all_modes(array->rows_mode)) || mw_has_mode(scaled, array->rows_mode)))
        return mw_fail_damaged_model(run, "centred-modes");
    if (mw_has_mode(centred, 0)) {
        const mw_around shape = around(array, 0);
        MW_TRY(mw_get_matrix(run, "means", 1, shape.after, &saved));
        subtract_means(mw_matrix_view(array->own_values, shape.extent, shape.after), saved.values);
    }
    MW_TRY(centre_across_all(run, centred & ~1U, array));
    for (int n = 1; n < tensor->n_modes; n++)
        if (mw_has_mode(scaled, n)) {
            MW_TRY(get_scales(run, array, n, &saved));
            divide_levels(array, n, saved.values);
        }
    double *own_scales;
    return mw_has_mode(scaled, 0) ? scale_within(run, 0, array, &own_scales) : MW_OK;
}
