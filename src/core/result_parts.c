/* The parts of a model: adding them when fitting, and getting them back when predicting. */
#include "core/draft.h"

#include <string.h>

size_t mw_part_count(const mw_part *part)
{
    size_t count = 1;
    for (int mode = 0; mode < part->n_modes; mode++)
        count = mw_times(count, part->extent[mode]);
    return count;
}

size_t mw_part_element_size(mw_part_type type)
{
    static const size_t sizes[] = {[MW_DOUBLES] = sizeof(double),
                                   [MW_FLOATS] = sizeof(float),
                                   [MW_INT32S] = sizeof(int32_t),
                                   [MW_BYTES] = 1,
                                   [MW_LABELS] = sizeof(const char *)};
    return sizes[type];
}

const mw_part *mw_result_find_part(const mw_result *result, const char *name)
{
    for (size_t i = 0; i < result->n_parts; i++)
        if (strcmp(result->parts[i].name, name) == 0)
            return &result->parts[i];
    return NULL;
}

static mw_status own_values(mw_run *run, mw_part *part)
{
    if (part->type == MW_LABELS) {
        mw_labels labels = {mw_part_count(part), part->values};
        MW_TRY(mw_own_labels(run, &labels));
        part->values = labels.text;
        return MW_OK;
    }
    const size_t size = mw_times(mw_part_count(part), mw_part_element_size(part->type));
    char *copy;
    MW_NEW_IN_RESULT(run, copy, size);
    part->values = size > 0 ? memcpy(copy, part->values, size) : copy;
    return MW_OK;
}

static mw_status list_part(mw_run *run, mw_part part)
{
    if (mw_result_find_part(&run->draft->result, part.name))
        return mw_fail(run, MW_BAD_DATA, "the model has two parts named \"%s\"", part.name);
    MW_TRY(mw_own_text(run, &part.name));
    MW_APPEND(run, run->draft->result.parts, run->draft->result.n_parts, part);
    return MW_OK;
}

mw_status mw_add_part(mw_run *run, const mw_part *part)
{
    mw_part copy = *part;
    MW_TRY(own_values(run, &copy));
    return list_part(run, copy);
}

mw_status mw_hand_over_part(mw_run *run, const mw_part *part)
{
    mw_arena_transfer(&run->scratch, &run->draft->memory, part->values);
    return list_part(run, *part);
}

mw_status mw_add_matrix_part(mw_run *run, const char *name, const double *values, size_t n_rows,
                             size_t n_columns)
{
    return mw_add_part(run, &(mw_part){name, MW_DOUBLES, 2, {n_rows, n_columns}, values});
}

mw_status mw_add_labels_part(mw_run *run, const char *name, mw_labels labels)
{
    return mw_add_part(run, &(mw_part){name, MW_LABELS, 1, {labels.count}, labels.text});
}

mw_status mw_fail_damaged_model(mw_run *run, const char *part_name)
{
    return mw_fail(run, MW_BAD_DATA,
                   "the saved model is damaged: its part \"%s\" is absent or does not fit the "
                   "rest. Fit the model again",
                   part_name);
}

mw_status mw_get_part(mw_run *run, mw_part *part)
{
    const mw_part *saved = mw_result_find_part(run->fitted, part->name);
    if (!saved || saved->type != part->type || saved->n_modes != part->n_modes)
        return mw_fail_damaged_model(run, part->name);
    for (int mode = 0; mode < part->n_modes; mode++)
        if (part->extent[mode] != 0 && part->extent[mode] != saved->extent[mode])
            return mw_fail_damaged_model(run, part->name);
    *part = *saved;
    return MW_OK;
}

mw_status mw_get_labels_part(mw_run *run, const char *name, mw_labels *labels)
{
    mw_part part = {.name = name, .type = MW_LABELS, .n_modes = 1};
    MW_TRY(mw_get_part(run, &part));
    *labels = (mw_labels){part.extent[0], part.values};
    return MW_OK;
}
