#include "core/tensor.h"

#include "core/long_form.h"
#include "core/parallel.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { CELLS_PER_BLOCK = 1 << 16 };

mw_status mw_check_mode_count(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                              size_t n_modes)
{
    const size_t fewest = (size_t)MW_MAX(rules->min_modes, 2);
    const size_t most = rules->max_modes ? (size_t)rules->max_modes : MW_MAX_MODES;
    if (n_modes >= fewest && n_modes <= most)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA, "%s gives %zu mode%s, but this method takes %s%zu.%s",
                   mw_source_name(data), n_modes, mw_plural(n_modes),
                   fewest == most     ? ""
                   : n_modes < fewest ? "at least "
                                      : "at most ",
                   n_modes < fewest ? fewest : most,
                   data->kind == MW_TABLE
                       ? " A long table has a column for each mode, then one for the value: name "
                         "them with --modes and --value. Fold a wide table with --split-columns"
                       : " Reshape it");
}

mw_status mw_name_cell(mw_run *run, const mw_tensor *tensor, size_t cell, const char **name)
{
    *name = "";
    for (int m = tensor->n_modes - 1; m >= 0; cell /= tensor->extent[m--])
        MW_TRY(mw_format(run, name, "%.40s \"%.60s\"%s%s", tensor->modes[m].name,
                         tensor->modes[m].labels.text[cell % tensor->extent[m]], **name ? ", " : "",
                         *name));
    return MW_OK;
}

mw_status mw_is_multiway(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                         bool *is_multiway)
{
    const mw_common_options *common = run->common;
    if (data->kind != MW_TABLE) {
        *is_multiway = data->kind == MW_ARRAY && data->array.n_modes >= 3;
        return MW_OK;
    }
    *is_multiway = common->modes || common->value || mw_modes_to_split(run, data) ||
                   rules->min_modes >= 3 || rules->is_long;
    if (*is_multiway || common->id || common->columns || common->group || common->target ||
        data->table.n_rows == 0)
        return MW_OK;
    return mw_looks_long(run, data, rules, is_multiway);
}

static bool is_row_major(const mw_array *array)
{
    ptrdiff_t stride = 1;
    for (int m = array->n_modes - 1; m >= 0; stride *= (ptrdiff_t)array->extent[m--])
        if (array->extent[m] > 1 && array->stride[m] != stride)
            return false;
    return true;
}

/* Halves the longest mode until a box fits the cache, whatever the order of the strides. */
static void copy_box(mw_array box, const ptrdiff_t *to_stride, double *to)
{
    int longest = 0;
    size_t n_cells = 1;
    for (int m = 0; m < box.n_modes; n_cells *= box.extent[m++])
        if (box.extent[m] >= box.extent[longest])
            longest = m;
    const size_t length = box.extent[longest];
    if (n_cells == length) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)length; i++)
            to[i * to_stride[longest]] = box.values[i * box.stride[longest]];
        return;
    }
    int split = longest;
    for (int m = 0; n_cells <= CELLS_PER_BLOCK / 2 && m < box.n_modes; m++)
        if (m != longest && box.extent[m] > 1)
            split = m;
    const size_t whole = box.extent[split], half = whole / 2;
    box.extent[split] = half;
    copy_box(box, to_stride, to);
    box.extent[split] = whole - half;
    box.values += (ptrdiff_t)half * box.stride[split];
    copy_box(box, to_stride, to + (ptrdiff_t)half * to_stride[split]);
}

static mw_status read_array(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                            mw_tensor *tensor)
{
    const mw_array *array = &data->array;
    const mw_common_options *common = run->common;
    MW_TRY(mw_check_mode_count(run, data, rules, (size_t)array->n_modes));
    if (common->modes || common->value || common->split_columns || common->drop ||
        common->columns || common->id)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is an array, which has no columns to name. Leave out --modes, --value, "
                       "--split-columns, "
                       "--columns, --drop and --id",
                       mw_source_name(data));
    *tensor = (mw_tensor){.n_modes = array->n_modes, .n_cells = 1, .values = array->values};
    ptrdiff_t stride[MW_MAX_MODES];
    for (int m = array->n_modes - 1; m >= 0; m--) {
        mw_mode *mode = &tensor->modes[m];
        *mode = (mw_mode){array->mode_names[m], array->labels[m], NULL};
        if (!mode->name || !*mode->name)
            MW_TRY(mw_format(run, &mode->name, "mode%d", m + 1));
        if (mode->labels.count == 0)
            MW_TRY(mw_numbered_labels(run, "", array->extent[m], &mode->labels));
        stride[m] = (ptrdiff_t)tensor->n_cells;
        tensor->extent[m] = array->extent[m];
        tensor->n_cells = mw_times(tensor->n_cells, array->extent[m]);
    }
    if (tensor->n_cells == 0)
        return mw_fail(run, MW_BAD_DATA, "%s has no cells, so there is nothing to analyse",
                       mw_source_name(data));
    if (is_row_major(array))
        return MW_OK;
    double *copy;
    MW_NEW_UNSET(run, copy, tensor->n_cells);
    copy_box(*array, stride, copy);
    tensor->values = copy;
    return MW_OK;
}

mw_tensor mw_tensor_of_frame(const mw_frame *frame)
{
    return (mw_tensor){
        .n_modes = 2,
        .extent = {frame->n_rows, frame->n_variables},
        .n_cells = frame->n_rows * frame->n_variables,
        .n_missing = frame->n_missing,
        .modes = {{frame->id && *frame->id->name ? frame->id->name : "rows", frame->labels, NULL},
                  {"columns", frame->variable_names, NULL}}};
}

static mw_status read_wide(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                           mw_tensor *tensor)
{
    mw_frame frame;
    MW_TRY(mw_check_mode_count(run, data, rules, 2));
    const mw_frame_rules frame_rules = {.binary_words = rules->binary_words,
                                        .keeps_missing = run->common->absent == MW_ABSENT_ZERO};
    MW_TRY(mw_read_frame(run, data, &frame_rules, &frame));
    *tensor = mw_tensor_of_frame(&frame);
    return mw_frame_matrix(run, &frame, &tensor->values);
}

static mw_status count_not_finite(mw_run *run, void *argument, size_t begin, size_t end,
                                  double *counts)
{
    (void)run;
    const double *values = argument;
    /* x * 0 is 0 unless x is not finite: a quick pass that spares clean blocks the count. */
    double probes[8] = {0};
    size_t cell = begin;
    for (; cell + MW_COUNT(probes) <= end; cell += MW_COUNT(probes))
        for (size_t lane = 0; lane < MW_COUNT(probes); lane++)
            probes[lane] += values[cell + lane] * 0.0;
    for (size_t lane = 0; lane < MW_COUNT(probes); lane++)
        if (isnan(probes[lane]))
            cell = begin;
    for (; cell < end; cell++) {
        counts[0] += isnan(values[cell]) != 0;
        counts[1] += isinf(values[cell]) != 0;
    }
    return MW_OK;
}

static mw_status fail_at_first(mw_run *run, const mw_data *data, const mw_tensor *tensor, int kind,
                               const char *problem)
{
    size_t cell = 0;
    while (fpclassify(tensor->values[cell]) != kind)
        cell++;
    const char *name;
    MW_TRY(mw_name_cell(run, tensor, cell, &name));
    return mw_fail(run, MW_BAD_DATA, "%s: the cell (%s) is %s", mw_source_name(data), name,
                   problem);
}

static mw_status count_missing(mw_run *run, const mw_data *data, mw_tensor *tensor)
{
    double counts[2];
    MW_TRY(mw_parallel_sum(run, tensor->n_cells, CELLS_PER_BLOCK, count_not_finite,
                           (void *)tensor->values, MW_COUNT(counts), counts));
    tensor->n_missing = (size_t)counts[0];
    if (counts[1] > 0.0)
        return fail_at_first(run, data, tensor, FP_INFINITE,
                             "infinite. Correct it, or make it missing");
    return MW_OK;
}

static bool is_checklist(const mw_tensor *tensor)
{
    for (size_t cell = 0; cell < tensor->n_cells; cell++)
        if (tensor->values[cell] != 1.0 && !isnan(tensor->values[cell]))
            return false;
    return true;
}

mw_status mw_check_blanks(mw_run *run, const mw_data *data, bool all_blank, bool only_ones)
{
    if (all_blank)
        return mw_fail(run, MW_BAD_DATA,
                       "every cell of %s is missing, so there is nothing to analyse",
                       mw_source_name(data));
    if (run->common->absent == MW_ABSENT_UNSAID && only_ones)
        return mw_fail(run, MW_BAD_DATA,
                       "%s holds only ones and blanks. Say what a blank stands for with --absent "
                       "zero or --absent missing",
                       mw_source_name(data));
    return MW_OK;
}

/* Blanks are missing cells, but in a checklist, or in a wide table under --absent zero. */
static mw_status settle_blanks(mw_run *run, const mw_data *data, bool is_wide, mw_tensor *tensor)
{
    const mw_absent absent = run->common->absent;
    MW_TRY(mw_check_blanks(run, data, tensor->n_missing == tensor->n_cells, is_checklist(tensor)));
    if (absent == MW_ABSENT_ZERO && (is_wide || is_checklist(tensor))) {
        double *filled;
        MW_NEW_UNSET(run, filled, tensor->n_cells);
        for (size_t cell = 0; cell < tensor->n_cells; cell++)
            filled[cell] = isnan(tensor->values[cell]) ? 0.0 : tensor->values[cell];
        tensor->values = filled;
        tensor->n_missing = 0;
    }
    if (tensor->n_missing > 0 && !mw_handles_missing(run))
        return fail_at_first(run, data, tensor, FP_NAN,
                             "missing, and this method needs complete data. Fill it in, or leave "
                             "out its level");
    return MW_OK;
}

mw_status mw_read_tensor(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                         mw_tensor *tensor)
{
    bool is_multiway;
    MW_TRY(mw_is_multiway(run, data, rules, &is_multiway));
    MW_TRY((!is_multiway                   ? read_wide
            : data->kind != MW_TABLE       ? read_array
            : mw_modes_to_split(run, data) ? mw_fold_columns
                                           : mw_pivot_long_form)(run, data, rules, tensor));
    if (is_multiway)
        MW_TRY(count_missing(run, data, tensor));
    return tensor->n_missing > 0 && !rules->keeps_missing
               ? settle_blanks(run, data, !is_multiway, tensor)
               : MW_OK;
}
