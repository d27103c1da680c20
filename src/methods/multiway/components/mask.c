/* Applying masks to the data, and again to new samples. */
#include "methods/multiway/components/mask.h"

#include "core/result.h"
#include "methods/multiway/components/steps.h"

#include <math.h>
#include <string.h>

mw_status mw_new_mask(mw_run *run, const mw_tensor *tensor, unsigned modes, mw_mask *mask)
{
    *mask = (mw_mask){.modes = modes};
    size_t size = 1;
    for (int n = tensor->n_modes - 1; n >= 0; n--)
        if (mw_has_mode(modes, n)) {
            mask->stride[n] = size;
            size *= tensor->extent[n];
        }
    MW_NEW(run, mask->is_masked, size);
    return MW_OK;
}

/* Marks in `combined` what `mask` marks. That one is over the levels of `whole`. */
static mw_status combine(mw_run *run, const mw_mask *mask, const mw_tensor *whole,
                         const mw_tensor *tensor, const mw_mask *combined)
{
    mw_level_offsets offsets = {0};
    for (int n = 0; n < tensor->n_modes; n++) {
        int32_t *levels;
        MW_TRY(mw_match_levels(run, tensor->modes[n].labels, whole->modes[n].labels, &levels));
        MW_TRY(mw_add_level_offsets(run, &offsets,
                                    mw_has_mode(combined->modes, n) ? tensor->extent[n] : 1, levels,
                                    mask->stride[n]));
    }
    size_t index[MW_MAX_MODES] = {0};
    uint8_t *mark = combined->is_masked;
    do
        *mark++ |= mask->is_masked[mw_cell_offset(&offsets, offsets.n_modes, index)];
    while (mw_next_cell(offsets.n_modes, offsets.extent, index));
    return MW_OK;
}

static size_t mask_sample(const uint8_t *is_masked, size_t size, double *values)
{
    size_t n_masked = 0;
    for (size_t j = 0; j < size; j++) {
        n_masked += is_masked[j] != 0;
        values[j] = is_masked[j] ? NAN : values[j];
    }
    return n_masked;
}

mw_status mw_mask_cells(mw_run *run, const mw_preparation_options *options, const mw_tensor *whole,
                        mw_prepared *array)
{
    const mw_tensor *tensor = &array->tensor;
    mw_mask listed = {0}, bands = {0}, combined;
    if (options->mask)
        MW_TRY(mw_read_mask(run, options->mask, whole, &listed));
    if (options->scatter.count > 0)
        MW_TRY(mw_scatter_mask(run, &options->scatter, tensor, &bands));
    if (!listed.modes && !bands.modes)
        return MW_OK;
    const unsigned within_sample = mw_all_modes(tensor->n_modes) - 1;
    MW_TRY(mw_new_mask(run, tensor, listed.modes | bands.modes | within_sample, &combined));
    if (listed.modes)
        MW_TRY(combine(run, &listed, whole, tensor, &combined));
    if (bands.modes)
        MW_TRY(combine(run, &bands, tensor, tensor, &combined));

    MW_TRY(mw_own_values(run, array));
    const size_t size = tensor->n_cells / tensor->extent[0];
    size_t n_masked = 0;
    for (size_t i = 0; i < tensor->extent[0]; i++)
        n_masked += mask_sample(combined.is_masked + i * combined.stride[0], size,
                                array->own_values + i * size);
    if (listed.modes && n_masked > tensor->n_cells / 2)
        MW_TRY(mw_warn(run, "The mask makes most cells missing. It should mark the cells to leave "
                            "out, not those to keep."));
    MW_TRY(mw_add_count(run, "masked_cells", n_masked));
    MW_TRY(mw_add_procedure(run, "Masking made %zu of the %zu cells missing.", n_masked,
                            tensor->n_cells));
    const size_t n_rows = mw_has_mode(combined.modes, 0) ? tensor->extent[0] : 1;
    MW_TRY(mw_add_part(run, &(mw_part){"mask", MW_BYTES, 2, {n_rows, size}, combined.is_masked}));
    mw_release(run, combined.is_masked);
    if (listed.modes)
        mw_release(run, listed.is_masked);
    return MW_OK;
}

/* A sample that the model knows keeps its own mask; any other gets what all of them share. */
mw_status mw_mask_new_samples(mw_run *run, bool has_labels, mw_prepared *array)
{
    if (!mw_result_find_part(run->fitted, "mask"))
        return MW_OK;
    const mw_tensor *tensor = &array->tensor;
    const size_t size = tensor->n_cells / tensor->extent[0];
    mw_part part = {.name = "mask", .type = MW_BYTES, .n_modes = 2, .extent = {0, size}};
    mw_labels known;
    int32_t *rows;
    uint8_t *shared;
    MW_TRY(mw_get_part(run, &part));
    MW_TRY(mw_get_labels_part(run, "levels-1", &known));
    MW_TRY(mw_match_levels(run, tensor->modes[0].labels, known, &rows));
    MW_NEW_UNSET(run, shared, size);
    const uint8_t *masks = part.values;
    memset(shared, 1, size);
    for (size_t i = 0; i < part.extent[0]; i++)
        for (size_t j = 0; j < size; j++)
            shared[j] &= masks[i * size + j];
    /* Mere numbers identify samples only in an array of the fitted size. */
    const bool by_sample =
        part.extent[0] == known.count && (has_labels || tensor->extent[0] == known.count);
    for (size_t i = 0; i < tensor->extent[0]; i++)
        mask_sample(by_sample && rows[i] >= 0 ? masks + (size_t)rows[i] * size : shared, size,
                    array->own_values + i * size);
    return MW_OK;
}
