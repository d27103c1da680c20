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

/* Fails with a column's or a mode's doubt, if there is one. Whoever relies on the order of labels,
 * as of dates, calls it; the calls that give numbers do so themselves. */
mw_status mw_raise_doubt(mw_run *run, const char *doubt);

/* The same column with `numbers`; dates become days since 1970. Fails, naming the cell, at a word
 * or an infinity. */
mw_status mw_column_as_numbers(mw_run *run, const mw_data *data, const mw_column *column,
                               mw_column *numeric);

/* The same without the look for infinities; `binary_words` reads yes and no as 1 and 0, in any
 * spelling of core/checklist.h. */
mw_status mw_parse_column(mw_run *run, const mw_data *data, const mw_column *column,
                          bool binary_words, mw_column *numeric);

typedef enum mw_cell_kind {
    MW_CELL_MISSING,
    MW_CELL_NUMBER,
    MW_CELL_BINARY_WORD,
    MW_CELL_WORD,
    MW_N_CELL_KINDS,
} mw_cell_kind;

/* What a cell's text stands for where a number is expected; `*number` is NaN if it is none. */
mw_cell_kind mw_read_cell(const char *text, double *number);

/* How many cells of a text column are of each kind. */
mw_status mw_count_cell_kinds(mw_run *run, const mw_data *data, const mw_column *column,
                              size_t counts[MW_N_CELL_KINDS]);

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

/* The column that `--option name` means: the exact name, or else the name in another letter case.
 */
mw_status mw_find_column(mw_run *run, const mw_data *data, const char *option, const char *name,
                         const mw_column **column);

/* The same, but `*column` is NULL if there is none. */
mw_status mw_look_up_column(mw_run *run, const mw_data *data, const char *name,
                            const mw_column **column);

typedef struct mw_column_list {
    size_t count;
    const mw_column **column;
} mw_column_list;

/* The columns that `--option list` means, ranges and patterns included, each once. A NULL list
 * means none. */
mw_status mw_find_columns(mw_run *run, const mw_data *data, const char *option, const char *list,
                          mw_column_list *columns);

/* The columns that a model was fitted to, in its order. */
mw_status mw_find_fitted_columns(mw_run *run, const mw_data *data, mw_labels expected,
                                 mw_column_list *columns);

mw_status mw_name_columns(mw_run *run, mw_column_list columns, mw_labels *names);

enum { MW_ROW_NAME_SIZE = 32 };

/* "line 12", or "row 11" for data that came from no file. Returns `name`. */
const char *mw_name_row(const mw_run *run, const mw_data *data, size_t row,
                        char name[MW_ROW_NAME_SIZE]);

/* The file's name, or "the data". */
const char *mw_source_name(const mw_data *data);

/* Fails with `survey.csv, line 12, column "q3": "abc" ` followed by the formatted cause and remedy.
 * An empty cell reads `the empty cell `. */
void mw_set_cell_message(mw_run *run, const mw_data *data, const mw_column *column, size_t row,
                         const char *format, ...) MW_PRINTF(5);
#define mw_fail_at_cell(...) (mw_set_cell_message(__VA_ARGS__), MW_BAD_DATA)

mw_status mw_fail_at_infinity(mw_run *run, const mw_data *data, const mw_column *column,
                              size_t row);
