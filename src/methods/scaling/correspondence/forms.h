/* The layouts that counts come in, and their readers. Private to this folder. */
#pragma once

#include "core/keys.h"
#include "methods/scaling/correspondence/counts.h"

typedef enum mw_count_layout {
    MW_WIDE_COUNTS, /* a row and a column for each category */
    MW_LONG_COUNTS, /* a row for each combination of categories, and its count */
    MW_RAW_CASES,   /* a row for each case */
} mw_count_layout;

/* Sets `*value` if the counts of a long table are not in its last column. */
mw_status mw_find_count_layout(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                               mw_count_layout *layout, const char **value);

/* Words in a first column without a name, which mw_list_long_columns passes over. */
static inline bool mw_has_row_names(const mw_table *table)
{
    return table->columns[0].name[0] == '\0' && !table->columns[0].numbers;
}

/* Whether columns of numbers hold coded answers, and not counts. Fails if they may be either. */
mw_status mw_lists_ratings(mw_run *run, const mw_data *data, mw_column_list columns,
                           bool has_named_rows, bool *does);

/* The leading columns of a wide table, if a last one of numbers, such as a year, completes its row
 * labels; otherwise none. */
mw_status mw_find_numeric_labels(mw_run *run, const mw_data *data, mw_column_list *keys);

/* Whether a column is called `count`, `Freq` or the like. */
bool mw_names_frequencies(const char *name);

/* Each row's cells in these columns, as "a, b". */
mw_status mw_join_labels(mw_run *run, const mw_data *data, mw_column_list columns,
                         mw_labels *labels);

/* Checks a column of numbers, and clears `*are_whole` at a fraction. */
mw_status mw_check_count_column(mw_run *run, const mw_data *data, const mw_column *column,
                                bool *are_whole);

mw_status mw_read_wide_counts(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                              mw_counts *counts);
mw_status mw_read_sparse_counts(mw_run *run, const mw_data *data, mw_counts *counts);
mw_status mw_read_categories(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                             mw_count_layout layout, mw_counts *counts);
