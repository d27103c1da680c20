/* What a column looks like, for the roles that nobody named. */
#pragma once

#include "core/columns.h"

/* Whether a text column is meant to hold numbers: most of its filled cells do, or, with
 * `binary_words`, say yes or no. A numeric column always is. */
mw_status mw_holds_values(mw_run *run, const mw_data *data, const mw_column *column,
                          bool binary_words, bool *holds_values);

/* An unnamed column that counts the rows from 0 or 1, as pandas and R write one. */
bool mw_is_row_counter(const mw_run *run, const mw_data *data, const mw_column *column);

/* False for a text column; a missing cell is no fraction. */
bool mw_has_fractions(const mw_column *column, size_t n_rows);

/* Distinct whole numbers under a name such as `id`. */
mw_status mw_is_numeric_id(mw_run *run, const mw_data *data, const mw_column *column, bool *is_id);

/* Whether a table's leading column holds its row labels. If text can be a variable, then text that
 * repeats is one. The rows that --where dropped count too, so that it never changes a role. */
mw_status mw_holds_row_labels(mw_run *run, const mw_data *data, const mw_column *column,
                              bool text_variables, bool binary_words, bool *holds_labels);

/* Fails if the column looks like a survey weight, since leaving one out biases a result, and taking
 * it for a variable spoils it. */
mw_status mw_refuse_unclaimed_weight(mw_run *run, const mw_data *data, const mw_column *column);

/* Whether every row has a value of its own. */
mw_status mw_is_distinct(mw_run *run, const mw_data *data, const mw_column *column, bool *distinct);

/* Whether the columns are V1, V2 and so on, as those of a file without a header are named. */
bool mw_lacks_column_names(const mw_table *table);
