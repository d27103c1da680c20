#include "methods/prediction/fm/design.h"

double mw_fm_mean_squared_norm(const mw_fm_design *design)
{
    const size_t first = mw_fm_row_start(design, 0), n_entries = mw_fm_count_entries(design);
    double squares = design->values ? 0 : (double)n_entries;
    for (size_t entry = first; entry < first + n_entries && design->values; entry++)
        squares += (double)design->values[entry] * design->values[entry];
    return squares / (double)design->n_rows;
}

mw_fm_design mw_fm_slice(const mw_fm_design *design, size_t begin, size_t end)
{
    mw_fm_design slice = *design;
    slice.n_rows = end - begin;
    if (slice.targets)
        slice.targets += begin;
    if (slice.start) {
        slice.start += begin;
        return slice;
    }
    slice.features += begin * slice.row_length;
    if (slice.values)
        slice.values += begin * slice.row_length;
    return slice;
}

void mw_fm_compact(mw_run *run, mw_fm_design *design)
{
    const size_t n_entries = mw_fm_count_entries(design);
    size_t n_ones = 0;
    while (design->values && n_ones < n_entries && design->values[n_ones] == 1)
        n_ones++;
    if (n_ones == n_entries) {
        mw_release(run, design->values);
        design->values = NULL;
    }
    const size_t length = design->n_rows ? n_entries / design->n_rows : 0;
    for (size_t i = 0; i <= design->n_rows; i++)
        if (mw_fm_row_start(design, i) != i * length)
            return;
    mw_release(run, design->start);
    design->start = NULL;
    design->row_length = length;
}

static mw_status reorder_targets(mw_run *run, mw_fm_design *design, const int32_t *order,
                                 size_t count)
{
    float *targets;
    MW_NEW_UNSET(run, targets, count);
    for (size_t i = 0; i < count; i++)
        targets[i] = design->targets[order[i]];
    mw_release(run, design->targets);
    design->targets = targets;
    return MW_OK;
}

mw_status mw_fm_reorder(mw_run *run, mw_fm_design *design, const int32_t *order, size_t count)
{
    MW_TRY(reorder_targets(run, design, order, count));
    const mw_fm_design old = *design;
    design->n_rows = count;
    if (old.start) {
        MW_NEW(run, design->start, count + 1);
        for (size_t i = 0; i < count; i++)
            design->start[i + 1] = design->start[i] + mw_fm_row_at(&old, order[i]).length;
    }
    MW_NEW_UNSET(run, design->features, mw_fm_count_entries(design));
    if (old.values)
        MW_NEW_UNSET(run, design->values, mw_fm_count_entries(design));
    for (size_t i = 0, to = 0; i < count; i++) {
        const mw_fm_row row = mw_fm_row_at(&old, order[i]);
        for (size_t entry = 0; entry < row.length; entry++, to++) {
            design->features[to] = row.features[entry];
            if (row.values)
                design->values[to] = row.values[entry];
        }
    }
    mw_release(run, old.start);
    mw_release(run, old.features);
    mw_release(run, old.values);
    return mw_poll(run);
}
