#include "core/parallel.h"
#include "core/result.h"
#include "methods/multiway/components/steps.h"
#include "methods/multiway/components/survey.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { STRIP_WIDTH = 1024 };
enum { TOTAL_SS, MEANS_SS, N_OBSERVED, N_SUMS };

/* Fitting multiplies sums of squares together, which must stay within range. */
static const double LEAST_TOTAL_SS = 1e-140, MOST_TOTAL_SS = 1e140;

mw_status mw_read_unprepared(mw_run *run, const mw_data *data, mw_prepared *array)
{
    *array = (mw_prepared){0};
    MW_TRY(mw_read_tensor(run, data, &(mw_tensor_rules){.min_modes = 3}, &array->tensor));
    if (data->kind == MW_TABLE ||
        (data->kind == MW_ARRAY && array->tensor.values != data->array.values))
        array->own_values = (double *)array->tensor.values;
    return MW_OK;
}

mw_tensor mw_as_one_slice(const mw_prepared *array)
{
    mw_tensor tensor = array->tensor;
    if (!array->first_row)
        return tensor;
    tensor.extent[array->rows_mode] =
        array->first_row[mw_count_cells(tensor.extent, 0, array->rows_mode)];
    for (int n = 0; n < array->rows_mode; n++)
        tensor.extent[n] = 1;
    return tensor;
}

static mw_status copy_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_prepared *array = argument;
    memcpy(array->own_values + begin, array->tensor.values + begin, (end - begin) * sizeof(double));
    return MW_OK;
}

mw_status mw_own_values(mw_run *run, mw_prepared *array)
{
    if (array->own_values)
        return MW_OK;
    MW_NEW_UNSET(run, array->own_values, array->tensor.n_cells);
    MW_TRY(mw_parallel_for(run, array->tensor.n_cells, MW_CELLS_PER_SWEEP, copy_block, array));
    array->tensor.values = array->own_values;
    return MW_OK;
}

/* `sums` are the sum of squares, then each column's total and count. */
static mw_status survey_band(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const mw_matrix *strip = argument;
    sums[0] = MW_DISPATCH(run, mw_survey_columns)(mw_rows(*strip, begin, end), sums + 1,
                                                  sums + 1 + strip->n_columns);
    return MW_OK;
}

static mw_status survey_strip(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    mw_matrix strip = mw_columns(*(const mw_matrix *)argument, begin, end);
    const size_t width = strip.n_columns;
    double own[1 + 2 * STRIP_WIDTH];
    MW_TRY(mw_parallel_sum(run, strip.n_rows, MW_CELLS_PER_SWEEP / width, survey_band, &strip,
                           1 + 2 * width, own));
    const double *totals = own + 1, *counts = totals + width;
    sums[TOTAL_SS] = own[0];
    for (size_t j = 0; j < width; j++) {
        sums[MEANS_SS] += totals[j] * totals[j] / MW_MAX(counts[j], 1);
        sums[N_OBSERVED] += counts[j];
    }
    return MW_OK;
}

mw_status mw_survey(mw_run *run, mw_prepared *array)
{
    mw_tensor *tensor = &array->tensor;
    const size_t n_samples = mw_as_one_slice(array).extent[array->rows_mode];
    mw_matrix samples = mw_matrix_view(tensor->values, n_samples, tensor->n_cells / n_samples);
    double sums[N_SUMS];
    MW_TRY(
        mw_parallel_sum(run, samples.n_columns, STRIP_WIDTH, survey_strip, &samples, N_SUMS, sums));
    tensor->n_missing = tensor->n_cells - (size_t)sums[N_OBSERVED];
    array->total_ss = sums[TOTAL_SS];
    const double means_ss = sums[MEANS_SS];
    array->means_fit = means_ss > DBL_EPSILON * array->total_ss ? means_ss / array->total_ss : 0;
    return MW_OK;
}

static bool is_observed_at(const double *values, mw_around shape, size_t level)
{
    for (size_t b = 0; b < shape.before; b++)
        for (size_t a = 0; a < shape.after; a++)
            if (!isnan(values[(b * shape.extent + level) * shape.after + a]))
                return true;
    return false;
}

static mw_status require_observed_levels(mw_run *run, const mw_prepared *array)
{
    const mw_tensor whole = mw_as_one_slice(array), *tensor = &whole;
    if (tensor->n_missing == tensor->n_cells)
        return mw_fail(run, MW_BAD_DATA, "every cell is missing, so there is nothing to fit");
    for (int n = array->first_row ? array->rows_mode + 1 : 0; n < tensor->n_modes; n++) {
        const mw_around shape = mw_around_mode(tensor->n_modes, tensor->extent, n);
        const mw_mode *mode = &tensor->modes[n];
        for (size_t i = 0; i < shape.extent; i++)
            if (!is_observed_at(tensor->values, shape, i))
                return mw_fail(run, MW_BAD_DATA,
                               "every cell of %s \"%s\" is missing, so it can have no loadings. "
                               "Drop it with --exclude '%s=%s'",
                               mode->name, mode->labels.text[i], mode->name, mode->labels.text[i]);
    }
    return MW_OK;
}

static mw_status require_something_to_fit(mw_run *run, const mw_preparation_options *options,
                                          const mw_prepared *array)
{
    if (array->total_ss >= LEAST_TOTAL_SS && array->total_ss <= MOST_TOTAL_SS)
        return MW_OK;
    for (size_t i = 0; i < array->tensor.n_cells; i++)
        if (fabs(array->tensor.values[i]) > 0)
            return mw_fail(run, MW_BAD_DATA,
                           "the values are too %s to square safely. Give them in another unit",
                           array->total_ss < 1 ? "small" : "large");
    if (options->center)
        return mw_fail(run, MW_BAD_DATA,
                       "every cell is zero after centring, so there is nothing to fit. Centre "
                       "across fewer modes, or check the values");
    return mw_fail(run, MW_BAD_DATA,
                   "every cell is zero, so there is nothing to fit. Check the values");
}

mw_status mw_prepare(mw_run *run, const mw_preparation_options *options, mw_prepared *array)
{
    const mw_tensor whole = array->tensor, *tensor = &array->tensor;
    MW_TRY(mw_exclude_levels(run, options->exclude, array));
    MW_TRY(mw_mask_cells(run, options, &whole, array));
    MW_TRY(mw_standardise(run, options, array));
    MW_TRY(mw_survey(run, array));
    if (tensor->n_missing > 0)
        MW_TRY(require_observed_levels(run, array));
    MW_TRY(require_something_to_fit(run, options, array));
    MW_TRY(mw_add_number(run, "means_fit", fmin(array->means_fit, 1)));
    return mw_add_count(run, "missing_cells", tensor->n_missing);
}

mw_status mw_report_fit(mw_run *run, const mw_prepared *array, const char *model, double loss)
{
    const double fit = fmax(1 - loss / array->total_ss, 0);
    MW_TRY(mw_add_number(run, "loss", loss));
    MW_TRY(mw_add_number(run, "fit", fit));
    return mw_add_finding(run,
                          "%s: %.2f%% of the sum of squares is explained, against %.2f%% by the "
                          "means across %s alone.",
                          model, 100 * fit, 100 * array->means_fit, array->tensor.modes[0].name);
}
