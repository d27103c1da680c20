#include "methods/clustering/cosa/input.h"

#include "core/likely_names.h"
#include "core/result.h"

enum { N_MODES = 3, OCCASIONS = 2 };

static mw_status move_mode_last(mw_run *run, int mode, mw_tensor *tensor)
{
    const mw_tensor given = *tensor;
    const int order[N_MODES] = {mode == 0, OCCASIONS, mode};
    const size_t strides[N_MODES] = {given.extent[1] * given.extent[2], given.extent[2], 1};
    double *values;
    MW_NEW_UNSET(run, values, given.n_cells);
    tensor->values = values;
    for (int m = 0; m < N_MODES; m++) {
        tensor->extent[m] = given.extent[order[m]];
        tensor->modes[m] = given.modes[order[m]];
    }
    for (size_t i = 0; i < tensor->extent[0]; i++)
        for (size_t j = 0; j < tensor->extent[1]; j++)
            for (size_t k = 0; k < tensor->extent[2]; k++)
                *values++ =
                    given.values[i * strides[order[0]] + j * strides[order[1]] + k * strides[mode]];
    return mw_add_procedure(run, "The levels of \"%.100s\" were taken for the occasions.",
                            given.modes[mode].name);
}

mw_status mw_read_occasions_last(mw_run *run, const mw_data *data, mw_tensor *tensor)
{
    MW_TRY(mw_read_tensor(run, data, &(mw_tensor_rules){N_MODES, N_MODES}, tensor));
    const bool is_first = mw_is_named_like_time(tensor->modes[0].name);
    const bool is_second = mw_is_named_like_time(tensor->modes[1].name);
    if (data->kind != MW_TABLE || run->common->modes || run->common->split_columns ||
        is_first == is_second || mw_is_named_like_time(tensor->modes[OCCASIONS].name))
        return MW_OK;
    return move_mode_last(run, is_first ? 0 : 1, tensor);
}
