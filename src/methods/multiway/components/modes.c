#include "methods/multiway/components/modes.h"

#include "core/dictionary.h"
#include "core/text.h"

#include <math.h>

int mw_mode_named(const mw_tensor *tensor, const char *name)
{
    for (int n = 0; n < tensor->n_modes; n++)
        if (mw_same_ignoring_case(name, tensor->modes[n].name))
            return n;
    return -1;
}

mw_status mw_find_mode(mw_run *run, const mw_tensor *tensor, const char *option, const char *text,
                       int *mode)
{
    *mode = mw_mode_named(tensor, text);
    if (*mode >= 0)
        return MW_OK;
    double number;
    if (mw_parse_number(text, &number) && number >= 1 && number <= tensor->n_modes &&
        number == floor(number)) {
        *mode = (int)number - 1;
        return MW_OK;
    }
    const char *names;
    MW_TRY(mw_modes_in_words(run, tensor, mw_all_modes(tensor->n_modes), &names));
    return mw_fail(run, MW_BAD_USAGE,
                   "--%s: there is no mode \"%s\". The modes are %s; give a name, or a number from "
                   "1 to %d",
                   option, text, names, tensor->n_modes);
}

mw_status mw_find_modes(mw_run *run, const mw_tensor *tensor, const char *option, const char *list,
                        unsigned *modes)
{
    *modes = 0;
    if (!list)
        return MW_OK;
    if (mw_same_ignoring_case(list, "all") && mw_mode_named(tensor, list) < 0) {
        *modes = mw_all_modes(tensor->n_modes);
        return MW_OK;
    }
    mw_labels names;
    MW_TRY(mw_split(run, list, ',', &names));
    for (size_t i = 0; i < names.count; i++) {
        int mode;
        MW_TRY(mw_find_mode(run, tensor, option, names.text[i], &mode));
        *modes |= 1U << mode;
    }
    return MW_OK;
}

mw_status mw_modes_in_words(mw_run *run, const mw_tensor *tensor, unsigned modes, const char **text)
{
    const char **names;
    MW_NEW(run, names, MW_MAX_MODES);
    size_t count = 0;
    for (int n = 0; n < tensor->n_modes; n++)
        if (mw_has_mode(modes, n))
            names[count++] = tensor->modes[n].name;
    return mw_list_in_words(run, (mw_labels){count, names}, MW_MAX_MODES, text);
}

mw_status mw_match_levels(mw_run *run, mw_labels labels, mw_labels known, int32_t **positions)
{
    MW_TRY(mw_match_labels(run, labels, known, positions));
    int32_t *by_value = NULL;
    for (size_t i = 0; i < labels.count; i++) {
        if ((*positions)[i] != MW_MISSING_CODE)
            continue;
        if (!by_value) {
            MW_TRY(mw_respell_numbers(run, labels, &labels));
            MW_TRY(mw_respell_numbers(run, known, &known));
            MW_TRY(mw_match_labels(run, labels, known, &by_value));
        }
        (*positions)[i] = by_value[i];
    }
    return MW_OK;
}

mw_status mw_add_level_offsets(mw_run *run, mw_level_offsets *offsets, size_t extent,
                               const int32_t *positions, size_t stride)
{
    size_t *offset;
    MW_NEW_UNSET(run, offset, extent);
    for (size_t i = 0; i < extent; i++)
        if (!positions)
            offset[i] = i * stride;
        else
            offset[i] = positions[i] < 0 ? MW_NO_OFFSET : (size_t)positions[i] * stride;
    offsets->extent[offsets->n_modes] = extent;
    offsets->offset[offsets->n_modes++] = offset;
    return MW_OK;
}

void mw_gather_cells(const mw_level_offsets *offsets, const double *from, double *to)
{
    const int last = offsets->n_modes - 1;
    size_t index[MW_MAX_MODES] = {0};
    do {
        const size_t fibre = mw_cell_offset(offsets, last, index);
        for (size_t i = 0; i < offsets->extent[last]; i++) {
            const size_t at = fibre + offsets->offset[last][i];
            *to++ = at < MW_NO_OFFSET ? from[at] : NAN;
        }
    } while (mw_next_cell(last, offsets->extent, index));
}
