/* Finding a table's columns by name, reading them as numbers or categories, and blaming a cell. */
#pragma once

#include "core/run.h"

static inline double mw_number_at(const mw_column *column, size_t row)
{
    return column->numbers[(ptrdiff_t)row * column->stride];
}

/* Categories, coded in order of first appearance, with no unused level. */
typedef struct mw_factor {
    const int32_t *codes; /* MW_MISSING_CODE where the cell is empty */
    mw_labels levels;
    size_t n_missing;
} mw_factor;

/* Any column as categories. `data` is a table here and below. */
mw_status mw_column_as_factor(mw_run *run, const mw_data *data, const mw_column *column,
                              mw_factor *factor);

/* The same column with `numbers`. Fails, naming the cell, at a word or an infinity. */
mw_status mw_column_as_numbers(mw_run *run, const mw_data *data, const mw_column *column,
                               mw_column *numeric);

/* Cells such as "a|b": row i holds codes[start[i]] to codes[start[i + 1] - 1], without repeats. */
typedef struct mw_sets {
    const size_t *start;
    const int32_t *codes;
    mw_labels levels;
} mw_sets;

mw_status mw_column_as_sets(mw_run *run, const mw_data *data, const mw_column *column,
                            mw_sets *sets);

/* The positions of `labels` in sorted order: by value if all are numbers, else by their bytes. */
mw_status mw_sort_labels(mw_run *run, mw_labels labels, int32_t **order);

/* The column that `--option name` means: the exact name, or else the name in another letter case. */
mw_status mw_find_column(mw_run *run, const mw_data *data, const char *option, const char *name,
                         const mw_column **column);

typedef struct mw_column_list {
    size_t count;
    const mw_column **column;
} mw_column_list;

/* The columns that `--option list` means, ranges and patterns included, each once. A NULL list
 * means none. */
mw_status mw_find_columns(mw_run *run, const mw_data *data, const char *option, const char *list,
                          mw_column_list *columns);

/* The file's name, or "the data". */
const char *mw_source_name(const mw_data *data);

/* Fails with `survey.csv, line 12, column "q3": "abc" ` followed by the formatted cause and remedy.
 * An empty cell reads `the empty cell `. */
void mw_set_cell_message(mw_run *run, const mw_data *data, const mw_column *column, size_t row,
                         const char *format, ...) MW_PRINTF(5);
#define mw_fail_at_cell(...) (mw_set_cell_message(__VA_ARGS__), MW_BAD_DATA)
