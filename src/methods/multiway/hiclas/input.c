#include "methods/multiway/hiclas/input.h"

#include "core/parallel.h"
#include "core/text.h"
#include "methods/multiway/components/modes.h"

#include <math.h>

enum { ROWS_PER_BLOCK = 8 * HC_CODES_PER_WORD };

static const mw_tensor_rules tensor_rules = {.min_modes = 2, .binary_words = true, .ticks = true};

/* Squares of values in this range can be summed. */
static const double greatest_value = 1e100, least_scale = 1e-100;

static mw_status read_wide(mw_run *run, const mw_labels *expected, hc_input *input)
{
    const mw_frame_rules rules = {.binary_words = true, .expected = expected};
    const mw_frame *frame = &input->frame;
    MW_TRY(mw_read_frame(run, input->data, &rules, &input->frame));
    input->tensor = mw_tensor_of_frame(frame);
    return MW_OK;
}

mw_status mw_hc_read_input(mw_run *run, const mw_data *data, hc_input *input)
{
    bool is_multiway;
    *input = (hc_input){.data = data};
    MW_TRY(mw_is_multiway(run, data, &tensor_rules, &is_multiway));
    return is_multiway ? mw_read_tensor(run, data, &tensor_rules, &input->tensor)
                       : read_wide(run, NULL, input);
}

/* Where the fitted levels of mode `n` lie in `found`, which may have its modes in another order. */
static mw_status find_fitted_levels(mw_run *run, const hc_input *found, const mw_tensor *fitted,
                                    int n, mw_tensor *aligned, mw_level_offsets *offsets)
{
    const mw_tensor *tensor = &found->tensor;
    bool by_name = true;
    for (int m = 0; m < fitted->n_modes; m++)
        by_name &= mw_mode_named(tensor, fitted->modes[m].name) >= 0;
    const int at = by_name ? mw_mode_named(tensor, fitted->modes[n].name) : n;
    const mw_mode *mode = &tensor->modes[at];
    int32_t *positions = NULL;
    aligned->modes[n] = n == 0 ? *mode : fitted->modes[n];
    aligned->extent[n] = aligned->modes[n].labels.count;
    if (n > 0) {
        MW_TRY(mw_match_levels(run, mode->labels, fitted->modes[n].labels, &positions));
        for (size_t i = 0; i < mode->labels.count; i++)
            if (positions[i] == MW_MISSING_CODE)
                return mw_fail(run, MW_BAD_DATA,
                               "%s: the model knows no %.60s \"%.100s\". Only %.60s may be new: "
                               "correct the label, or remove its rows",
                               mw_source_name(found->data), mode->name, mode->labels.text[i],
                               fitted->modes[0].name);
        MW_TRY(mw_match_levels(run, fitted->modes[n].labels, mode->labels, &positions));
    }
    return mw_add_level_offsets(run, offsets, aligned->extent[n], positions,
                                mw_count_cells(tensor->extent, at + 1, tensor->n_modes));
}

static bool lists_only_ticks(const mw_run *run, const mw_data *data, int n_modes)
{
    return data->kind == MW_TABLE && data->table.n_columns == (size_t)n_modes &&
           run->common->absent != MW_ABSENT_MISSING;
}

mw_status mw_hc_read_new_rows(mw_run *run, const mw_data *data, const mw_tensor *fitted,
                              hc_input *input)
{
    mw_tensor_rules rules = tensor_rules;
    rules.min_modes = rules.max_modes = fitted->n_modes;
    bool is_multiway;
    *input = (hc_input){.data = data};
    MW_TRY(mw_is_multiway(run, data, &rules, &is_multiway));
    if (!is_multiway && fitted->n_modes == 2)
        return read_wide(run, &fitted->modes[1].labels, input);
    MW_TRY(mw_read_tensor(run, data, &rules, &input->tensor));

    mw_tensor aligned = {.n_modes = fitted->n_modes, .n_cells = 1};
    mw_level_offsets offsets = {0};
    for (int n = 0; n < fitted->n_modes; n++) {
        MW_TRY(find_fitted_levels(run, input, fitted, n, &aligned, &offsets));
        aligned.n_cells = mw_times(aligned.n_cells, aligned.extent[n]);
    }
    double *values;
    MW_NEW_UNSET(run, values, aligned.n_cells);
    mw_gather_cells(&offsets, input->tensor.values, values);
    /* A level that the new file never mentions is absent, like any combination that it lacks. */
    if (input->tensor.n_missing == 0 &&
        (run->common->absent == MW_ABSENT_ZERO || lists_only_ticks(run, data, fitted->n_modes)))
        for (size_t cell = 0; cell < aligned.n_cells; cell++)
            values[cell] = isnan(values[cell]) ? 0.0 : values[cell];
    aligned.values = values;
    input->tensor = aligned;
    return MW_OK;
}

typedef struct encoding {
    const hc_input *input;
    hc_coding coding;
    size_t n_columns; /* combinations of all modes but the first */
    double blank;
    hc_cells *cells;
} encoding;

static mw_column column_at(const encoding *e, size_t j)
{
    if (e->input->frame.variables)
        return e->input->frame.variables[j];
    return (mw_column){.numbers = e->input->tensor.values + j, .stride = (ptrdiff_t)e->n_columns};
}

static const char *fault_of(hc_family family, double value)
{
    if (hc_is_binary(family))
        return value == 0.0 || value == 1.0
                   ? NULL
                   : "is not binary (0/1, yes/no or true/false). Use --model rating or --model "
                     "real, or --threshold T to count values of T or more as 1";
    if (value < 0.0)
        return "is negative, which this model cannot fit. Shift the scale to start at 0";
    if (family == HC_RATING && (value != floor(value) || value > HC_MAX_RATING))
        return "is not a rating, which is a whole number from 0 to 100. Use --model real";
    return value > greatest_value ? "is too large. Rescale the data to stay under 1e100" : NULL;
}

static mw_status refuse_cell(mw_run *run, const encoding *e, size_t i, size_t j, double value)
{
    const hc_input *input = e->input;
    const char *fault = fault_of(e->coding.family, value), *name;
    if (input->frame.variables)
        return mw_fail_at_cell(run, input->frame.data, &input->frame.variables[j], i, "%s", fault);
    MW_TRY(mw_name_cell(run, &input->tensor, i * e->n_columns + j, &name));
    return mw_fail(run, MW_BAD_DATA, "%s: the value %g of the cell (%s) %s",
                   mw_source_name(input->data), value, name, fault);
}

static double read_value(const encoding *e, const mw_column *column, size_t i)
{
    const double value = mw_number_at(column, i);
    if (isnan(value))
        return e->blank;
    return e->coding.threshold.given ? value >= e->coding.threshold.value : value;
}

enum { N_OBSERVED, N_ONES, N_COUNTS };

static mw_status encode_word(mw_run *run, const encoding *e, size_t j, size_t first, size_t count,
                             uint64_t *word)
{
    const mw_column column = column_at(e, j);
    const double *numbers = column.numbers + (ptrdiff_t)first * column.stride;
    *word = e->coding.threshold.given
                ? 0
                : MW_DISPATCH(run, mw_hc_plain_codes)(numbers, column.stride, count);
    uint64_t unknown = ~(*word | *word >> HC_CODES_PER_WORD) & mw_low_bits((int)count);
    for (; unknown; unknown &= unknown - 1) {
        const size_t position = (size_t)mw_lowest_bit(unknown), i = first + position;
        const double value = read_value(e, &column, i);
        if (value == 0.0 || value == 1.0)
            *word |= mw_bit(value == 1.0 ? position : position + HC_CODES_PER_WORD);
        else if (!isnan(value))
            return refuse_cell(run, e, i, j, value);
    }
    return MW_OK;
}

static mw_status encode_bits(mw_run *run, void *argument, size_t begin, size_t end, double *counts)
{
    const encoding *e = argument;
    for (size_t j = 0; j < e->n_columns; j++) {
        for (size_t first = begin; first < end; first += HC_CODES_PER_WORD) {
            const size_t at = j * e->cells->stride[e->cells->n_modes - 1] + first;
            uint64_t *word = &e->cells->codes[at / HC_CODES_PER_WORD];
            MW_TRY(encode_word(run, e, j, first, MW_MIN(end - first, HC_CODES_PER_WORD), word));
            counts[N_OBSERVED] += mw_count_bits(*word);
            counts[N_ONES] += mw_count_bits(*word & UINT32_MAX);
        }
    }
    return MW_OK;
}

static mw_status encode_values(mw_run *run, void *argument, size_t begin, size_t end,
                               double *counts)
{
    const encoding *e = argument;
    for (size_t j = 0; j < e->n_columns; j++) {
        const mw_column column = column_at(e, j);
        for (size_t i = begin; i < end; i++) {
            const double value = read_value(e, &column, i);
            if (!isnan(value) && fault_of(e->coding.family, value))
                return refuse_cell(run, e, i, j, value);
            e->cells->values[j * e->cells->extent[0] + i] = value;
            counts[N_OBSERVED] += !isnan(value);
            counts[N_ONES] += value == 1.0;
        }
    }
    return MW_OK;
}

static mw_status find_largest(mw_run *run, const hc_input *input, hc_cells *cells)
{
    cells->largest = cells->values ? 0.0 : 1.0;
    for (size_t cell = 0; cells->values && cell < input->tensor.n_cells; cell++)
        if (cells->values[cell] > cells->largest)
            cells->largest = cells->values[cell];
    if (cells->largest > 0.0 && cells->largest < least_scale)
        return mw_fail(run, MW_BAD_DATA, "%s: all values are under 1e-100. Rescale them",
                       mw_source_name(input->data));
    return MW_OK;
}

mw_status mw_hc_encode(mw_run *run, const hc_input *input, hc_coding coding, hc_cells *cells)
{
    const mw_tensor *tensor = &input->tensor;
    const bool as_bits = hc_is_binary(coding.family) && !coding.sum;
    const size_t n_rows = tensor->extent[0];
    *cells = (hc_cells){.n_modes = tensor->n_modes, .extent = {n_rows}, .stride = {1}};
    size_t size = as_bits ? mw_count_blocks(n_rows, HC_CODES_PER_WORD) * HC_CODES_PER_WORD : n_rows;
    for (int n = tensor->n_modes - 1; n > 0; size *= tensor->extent[n--]) {
        cells->extent[n] = tensor->extent[n];
        cells->stride[n] = size;
    }
    if (as_bits)
        MW_NEW_UNSET(run, cells->codes, size / HC_CODES_PER_WORD);
    else
        MW_NEW_UNSET(run, cells->values, size);

    const bool is_wide = input->frame.variables;
    encoding e = {input, coding, tensor->n_cells / n_rows,
                  is_wide && run->common->absent == MW_ABSENT_ZERO ? 0.0 : NAN, cells};
    double counts[N_COUNTS];
    MW_TRY(mw_parallel_sum(run, n_rows, ROWS_PER_BLOCK, as_bits ? encode_bits : encode_values, &e,
                           N_COUNTS, counts));
    cells->n_observed = (size_t)counts[N_OBSERVED];
    if (is_wide && cells->n_observed < tensor->n_cells)
        MW_TRY(mw_check_blanks(run, input->data, cells->n_observed == 0,
                               counts[N_ONES] == counts[N_OBSERVED]));
    return find_largest(run, input, cells);
}

/* Crosses the levels of two modes, the second varying fastest. */
static mw_status cross_modes(mw_run *run, const mw_mode *next, mw_mode *mode)
{
    const size_t inner = next->labels.count, count = mode->labels.count * inner;
    const char **text;
    int32_t *order;
    MW_NEW(run, text, count);
    MW_NEW(run, order, count);
    for (size_t i = 0; i < count; i++) {
        MW_TRY(mw_format(run, &text[i], "%s / %s", mode->labels.text[i / inner],
                         next->labels.text[i % inner]));
        order[i] = (int32_t)(mw_level_written_at(mode, i / inner) * inner +
                             mw_level_written_at(next, i % inner));
    }
    mode->labels = (mw_labels){count, text};
    mode->write_order = order;
    return mw_format(run, &mode->name, "%s / %s", mode->name, next->name);
}

mw_status mw_hc_describe_mode(mw_run *run, const mw_tensor *tensor, unsigned data_modes,
                              mw_mode *mode)
{
    *mode = tensor->modes[mw_lowest_bit(data_modes)];
    for (unsigned rest = data_modes & (data_modes - 1); rest; rest &= rest - 1)
        MW_TRY(cross_modes(run, &tensor->modes[mw_lowest_bit(rest)], mode));
    return MW_OK;
}
