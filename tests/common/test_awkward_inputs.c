/* Awkward data give a sound result or a clear error. */
#include "checks.h"
#include "core/columns.h"
#include "core/no_input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum trouble {
    NO_ROWS,
    ONE_ROW,
    REPEATED_ROWS,
    EQUAL_ROWS,
    CONSTANT_COLUMN,
    ALL_ZERO,
    INFINITE_CELL,
    MISSING_CELLS,
    EMPTY_COLUMN,
    HUGE_VALUES,
    TINY_VALUES,
    N_TROUBLES,
} trouble;

static const char *const trouble_names[] = {
    "no rows",     "one row",       "repeated rows",   "equal rows",  "a constant column", "zeros",
    "an infinity", "missing cells", "an empty column", "huge values", "tiny values"};

/* Of an array from a file, which is contiguous. */
static size_t count_cells(const mw_array *array)
{
    size_t count = 1;
    for (int mode = 0; mode < array->n_modes; mode++)
        count *= array->extent[mode];
    return count;
}

static size_t count_rows(trouble kind, size_t n_rows)
{
    return kind == NO_ROWS ? 0 : kind == ONE_ROW ? 1 : n_rows;
}

static size_t source_row(trouble kind, size_t row)
{
    return kind == EQUAL_ROWS ? 0 : kind == REPEATED_ROWS ? row / 2 * 2 : row;
}

/* Powers of two near 1e150 and 1e-150, which change no digit. */
static double spoil(trouble kind, double value, size_t row, size_t column)
{
    switch (kind) {
    case CONSTANT_COLUMN:
        return column == 0 ? 1.0 : value;
    case ALL_ZERO:
        return 0.0;
    case INFINITE_CELL:
        return row == 1 && column == 0 ? INFINITY : value;
    case MISSING_CELLS:
        return (row + 3 * column) % 13 == 1 ? NAN : value;
    case EMPTY_COLUMN:
        return column == 0 ? NAN : value;
    case HUGE_VALUES:
        return value * 0x1p498;
    case TINY_VALUES:
        return value * 0x1p-498;
    default:
        return value;
    }
}

static void *allocate(mw_run *run, size_t count, size_t size)
{
    void *memory = mw_allocate(run, &run->scratch, count, size, true);
    assert_non_null(memory);
    return memory;
}

static bool has_role(const mw_result *result, const char *role, const char *column)
{
    const mw_labels names = mw_result_role(result, role);
    for (size_t j = 0; j < names.count; j++)
        if (strcmp(names.text[j], column) == 0)
            return true;
    return false;
}

/* Spoils the numbers that the method analysed. Returns whether there are any. */
static bool spoil_table(mw_run *run, const mw_result *result, trouble kind, mw_table *table)
{
    mw_column *columns = allocate(run, table->n_columns, sizeof *columns);
    table->n_rows = count_rows(kind, table->n_rows);
    table->row_names.count = MW_MIN(table->row_names.count, table->n_rows);
    size_t n_spoilt = 0;
    for (size_t j = 0; j < table->n_columns; j++) {
        const mw_column *old = &table->columns[j];
        const bool is_spoilt = old->numbers && (has_role(result, "variables", old->name) ||
                                                has_role(result, "value", old->name) ||
                                                has_role(result, "target", old->name));
        double *numbers = old->numbers ? allocate(run, table->n_rows, sizeof *numbers) : NULL;
        int32_t *codes =
            old->codes && !is_spoilt ? allocate(run, table->n_rows, sizeof *codes) : NULL;
        for (size_t i = 0; numbers && i < table->n_rows; i++) {
            numbers[i] = mw_number_at(old, source_row(kind, i));
            numbers[i] = is_spoilt ? spoil(kind, numbers[i], i, n_spoilt) : numbers[i];
        }
        for (size_t i = 0; codes && i < table->n_rows; i++)
            codes[i] = old->codes[source_row(kind, i)];
        columns[j] = (mw_column){old->name, numbers, 1, codes, old->levels};
        n_spoilt += is_spoilt;
    }
    table->columns = columns;
    return n_spoilt > 0;
}

static const double *spoil_values(mw_run *run, trouble kind, const double *values, size_t n_rows,
                                  size_t row_length)
{
    double *spoilt = allocate(run, n_rows * row_length, sizeof *spoilt);
    for (size_t i = 0; i < n_rows; i++)
        for (size_t j = 0; j < row_length; j++)
            spoilt[i * row_length + j] =
                spoil(kind, values ? values[source_row(kind, i) * row_length + j] : 1.0, i, j);
    return spoilt;
}

static bool spoil_data(mw_run *run, const mw_result *result, trouble kind, mw_data *data)
{
    mw_array *array = &data->array;
    mw_sparse *sparse = &data->sparse;
    mw_graph *graph = &data->graph;
    switch (data->kind) {
    case MW_TABLE:
        return spoil_table(run, result, kind, &data->table);
    case MW_ARRAY:
        array->values = spoil_values(run, kind, array->values, array->extent[0],
                                     count_cells(array) / array->extent[0]);
        array->extent[0] = count_rows(kind, array->extent[0]);
        array->labels[0].count = MW_MIN(array->labels[0].count, array->extent[0]);
        break;
    case MW_SPARSE:
        sparse->n_rows = count_rows(kind, sparse->n_rows);
        sparse->row_names.count = MW_MIN(sparse->row_names.count, sparse->n_rows);
        sparse->values =
            spoil_values(run, kind, sparse->values, (size_t)sparse->row_start[sparse->n_rows], 1);
        break;
    case MW_GRAPH:
        graph->n_edges = count_rows(kind, graph->n_edges);
        graph->weights = spoil_values(run, kind, graph->weights, graph->n_edges, 1);
        break;
    }
    return true;
}

static bool spells_no_number(mw_labels sentences)
{
    for (size_t i = 0; i < sentences.count; i++) {
        const char *text = sentences.text[i];
        if (strstr(text, "-nan") || strstr(text, " nan ") || strstr(text, "nan%") ||
            strstr(text, " nan.") || strstr(text, " inf ") || strstr(text, "inf%"))
            return true;
    }
    return false;
}

/* The core already refuses tables and statistics that are not finite. */
static void judge_result(trouble kind, bool has_numbers, const mw_result *clean,
                         const mw_result *result)
{
    const char *name = trouble_names[kind];
    if (kind == NO_ROWS || (kind == INFINITE_CELL && has_numbers))
        fail_msg("%s must be refused", name);
    if (spells_no_number(result->findings) || spells_no_number(result->warnings))
        fail_msg("%s put a NaN or an infinity in a sentence", name);
    const double fit = mw_result_statistic(result, "fit"),
                 clean_fit = mw_result_statistic(clean, "fit");
    if ((kind == HUGE_VALUES || kind == TINY_VALUES) && fabs(fit - clean_fit) > 0.01)
        fail_msg("%s changed the fit from %g to %g", name, clean_fit, fit);
}

/* The core's last resort blames the scale, which is a cause only where the scale is extreme. */
static void judge_error(trouble kind, mw_status status, const char *message)
{
    const bool blames_scale = strstr(message, "Rescale very large") != NULL;
    if ((status != MW_BAD_DATA && status != MW_BAD_USAGE) || strlen(message) < 20 ||
        (blames_scale && kind != HUGE_VALUES && kind != TINY_VALUES))
        fail_msg("%s gave no clear error: %s", trouble_names[kind], message);
    if (getenv("MANYWAY_METHOD"))
        print_message("%s: %s\n", trouble_names[kind], message);
}

static void check(mw_run *run, analysis *job)
{
    if (mw_is_no_input(job->data))
        return;
    for (trouble kind = 0; kind < N_TROUBLES; kind++) {
        mw_data data = *job->data;
        const bool has_numbers = spoil_data(run, job->result, kind, &data);
        mw_result *result;
        mw_error error;
        mw_status status = mw_fit(job->method, &data, job->options, NULL, &result, &error);
        if (status == MW_OK)
            judge_result(kind, has_numbers, job->result, result);
        else
            judge_error(kind, status, error.message);
        mw_result_free(result);

        status = mw_predict(job->result, &data, NULL, NULL, &result, &error);
        if (status != MW_OK && job->method->predict.work)
            judge_error(kind, status, error.message);
        mw_result_free(result);
    }
}

int main(void)
{
    return run_on_every_line("awkward inputs", check);
}
