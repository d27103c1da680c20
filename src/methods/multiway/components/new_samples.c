/* Laying new samples out like the array that a model was fitted to. */
#include "core/result.h"
#include "methods/multiway/components/components.h"
#include "methods/multiway/components/steps.h"

static bool has_labels(const mw_data *data, int mode)
{
    return data->kind != MW_ARRAY || data->array.labels[mode].count > 0;
}

/* An array with one mode too few is a single sample. */
static mw_data with_sample_mode(const mw_data *data, int n_modes)
{
    mw_data whole = *data;
    if (data->kind != MW_ARRAY || data->array.n_modes != n_modes - 1)
        return whole;
    whole.array = (mw_array){.n_modes = n_modes, .extent = {1}, .values = data->array.values};
    for (int n = 1; n < n_modes; n++) {
        whole.array.extent[n] = data->array.extent[n - 1];
        whole.array.stride[n] = data->array.stride[n - 1];
        whole.array.mode_names[n] = data->array.mode_names[n - 1];
        whole.array.labels[n] = data->array.labels[n - 1];
    }
    return whole;
}

/* By name where the names agree; the other modes keep their order. */
static void match_modes(const mw_tensor *given, mw_labels names, int *source)
{
    unsigned taken = 0;
    for (int n = 0; n < given->n_modes; n++) {
        source[n] = mw_mode_named(given, names.text[n]);
        if (source[n] >= 0 && mw_has_mode(taken, source[n]))
            source[n] = -1;
        if (source[n] >= 0)
            taken |= 1U << source[n];
    }
    for (int n = 0; n < given->n_modes; n++)
        if (source[n] < 0) {
            source[n] = __builtin_ctz(~taken);
            taken |= 1U << source[n];
        }
}

/* Levels without labels must stand as the fitted ones did before any were excluded. */
static mw_status match_by_place(mw_run *run, const mw_part *places, const mw_mode *given,
                                const mw_mode *fitted, int32_t **levels)
{
    if (given->labels.count != places->extent[0])
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu levels, but had %zu when the model was fitted. Give the new "
                       "samples the same shape",
                       fitted->name, given->labels.count, places->extent[0]);
    MW_NEW(run, *levels, fitted->labels.count);
    const int32_t *place = places->values;
    for (size_t i = 0; i < places->extent[0]; i++) {
        if (place[i] >= (int64_t)fitted->labels.count)
            return mw_fail_damaged_model(run, places->name);
        if (place[i] >= 0)
            (*levels)[place[i]] = (int32_t)i;
    }
    return MW_OK;
}

static mw_status match_by_label(mw_run *run, const mw_part *places, const mw_mode *given,
                                const mw_mode *fitted, int32_t **levels)
{
    MW_TRY(mw_match_levels(run, fitted->labels, given->labels, levels));
    size_t n_found = 0;
    for (size_t i = 0; i < fitted->labels.count; i++)
        n_found += (*levels)[i] != MW_MISSING_CODE;
    if (n_found == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has none of the model's levels of %s, such as \"%s\". Label the new "
                       "samples as the fitted ones were",
                       given->name, fitted->name, fitted->labels.text[0]);
    if (n_found < fitted->labels.count)
        MW_TRY(mw_warn(run, "The new samples lack %zu of the %zu levels of %s, taken as missing.",
                       fitted->labels.count - n_found, fitted->labels.count, fitted->name));
    if (given->labels.count + fitted->labels.count > n_found + places->extent[0])
        MW_TRY(
            mw_warn(run, "Levels of %s that the model does not know were ignored.", given->name));
    return MW_OK;
}

/* Reads the model's mode `number`, and finds each of its levels in `given`. */
static mw_status match_mode(mw_run *run, int number, const mw_mode *given, bool is_labelled,
                            mw_mode *fitted, int32_t **levels)
{
    const mw_mode_name name = mw_name_for_mode("places", number);
    mw_part places = {.name = name.text, .type = MW_INT32S, .n_modes = 1};
    MW_TRY(mw_get_part(run, &places));
    MW_TRY(mw_get_labels_part(run, mw_name_for_mode("levels", number).text, &fitted->labels));
    if (fitted->labels.count == 0)
        return mw_fail_damaged_model(run, name.text);
    return (is_labelled ? match_by_label : match_by_place)(run, &places, given, fitted, levels);
}

static mw_status align(mw_run *run, const mw_data *data, const mw_prepared *read, mw_labels names,
                       const int *source, mw_prepared *array)
{
    const mw_tensor stored = mw_as_one_slice(read), *given = &stored;
    mw_tensor *tensor = &array->tensor;
    *array = (mw_prepared){.tensor = {.n_modes = given->n_modes, .n_cells = 1},
                           .first_row = read->first_row,
                           .rows_mode = read->rows_mode};
    unsigned own_modes = 0;
    if (mw_result_find_part(run->fitted, "own-modes"))
        MW_TRY(mw_get_modes(run, "own-modes", &own_modes));
    mw_level_offsets offsets = {0};
    for (int n = 0; n < given->n_modes; n++) {
        const mw_mode *from = &given->modes[source[n]];
        int32_t *levels = NULL;
        const bool is_own = n <= read->rows_mode || mw_has_mode(own_modes, n);
        tensor->modes[n] = is_own ? *from : (mw_mode){.name = names.text[n]};
        if (!is_own)
            MW_TRY(
                match_mode(run, n, from, has_labels(data, source[n]), &tensor->modes[n], &levels));
        tensor->extent[n] = tensor->modes[n].labels.count;
        const size_t n_stored = is_own ? given->extent[source[n]] : tensor->extent[n];
        tensor->n_cells = mw_times(tensor->n_cells, n_stored);
        MW_TRY(mw_add_level_offsets(run, &offsets, n_stored, levels,
                                    mw_count_cells(given->extent, source[n] + 1, given->n_modes)));
    }
    MW_NEW_UNSET(run, array->own_values, tensor->n_cells);
    mw_gather_cells(&offsets, given->values, array->own_values);
    tensor->values = array->own_values;
    return MW_OK;
}

mw_status mw_prepare_new_samples(mw_run *run, const mw_data *data, mw_prepared *array)
{
    mw_labels names;
    MW_TRY(mw_get_labels_part(run, "modes", &names));
    if (names.count < 3 || names.count > MW_MAX_MODES)
        return mw_fail_damaged_model(run, "modes");
    const mw_data whole = with_sample_mode(data, (int)names.count);
    mw_prepared given;
    MW_TRY(mw_read_unprepared(run, &whole, &given));
    return mw_prepare_new_tensor(run, &whole, &given, array);
}

mw_status mw_prepare_new_tensor(mw_run *run, const mw_data *data, const mw_prepared *read,
                                mw_prepared *array)
{
    const mw_tensor *given = &read->tensor;
    mw_labels names;
    MW_TRY(mw_get_labels_part(run, "modes", &names));
    if ((size_t)given->n_modes != names.count)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %d modes, but the model has %zu. Lay the new samples out like the "
                       "fitted ones",
                       mw_source_name(data), given->n_modes, names.count);
    int source[MW_MAX_MODES] = {0};
    match_modes(given, names, source);
    for (int n = 0; read->first_row && n <= read->rows_mode; n++)
        if (source[n] != n)
            return mw_fail(run, MW_BAD_DATA,
                           "%s has its modes in another order than the fitted data. Name them with "
                           "--modes, the rows first",
                           mw_source_name(data));
    MW_TRY(align(run, data, read, names, source, array));
    MW_TRY(mw_mask_new_samples(run, has_labels(data, source[0]), array));
    MW_TRY(mw_standardise_new_samples(run, array));
    return mw_survey(run, array);
}
