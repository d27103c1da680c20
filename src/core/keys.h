/* Columns as keys: what tells a table's rows apart, and whether two keys name the same things. */
#pragma once

#include "core/columns.h"

/* A column as categories. At an empty cell it fails, with `complaint` as the cause and remedy. */
mw_status mw_read_full_factor(mw_run *run, const mw_data *data, const mw_column *column,
                              const char *complaint, mw_factor *factor);

/* Each of the columns as categories. */
mw_status mw_read_factors(mw_run *run, const mw_data *data, mw_column_list columns,
                          mw_factor **factors);

/* How many different rows these columns have. */
mw_status mw_count_distinct_rows(mw_run *run, const mw_data *data, mw_column_list columns,
                                 size_t *count);

/* Whether no two rows agree in all of these columns. */
mw_status mw_identify_rows(mw_run *run, const mw_data *data, mw_column_list columns, bool *do_so);

/* How many of `labels` are among `known`. */
mw_status mw_count_shared_labels(mw_run *run, mw_labels labels, mw_labels known, size_t *count);

/* A copy in the order of mw_sort_labels. */
mw_status mw_sorted_labels(mw_run *run, mw_labels labels, mw_labels *sorted);
