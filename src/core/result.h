/* Building the result. Only a fit's own run may, not its tasks or blocks. Everything is copied. */
#pragma once

#include "core/tensor.h"
#include "core/text.h"

/* Statistics; a later one replaces an earlier one of its name. `loss` is the minimised criterion,
 * and `fit` the share explained, from 0 to 1. A number that is not finite fails. */
mw_status mw_add_number(mw_run *run, const char *name, double value);
mw_status mw_add_count(mw_run *run, const char *name, size_t value);
mw_status mw_add_flag(mw_run *run, const char *name, bool value);
mw_status mw_add_text(mw_run *run, const char *name, const char *value);

/* Whole sentences. */
mw_status mw_warn(mw_run *run, const char *format, ...) MW_PRINTF(2);
mw_status mw_add_finding(mw_run *run, const char *format, ...) MW_PRINTF(2);
mw_status mw_add_procedure(mw_run *run, const char *format, ...) MW_PRINTF(2);

/* Records the value that the method chose for an option that was left open. */
mw_status mw_record_option(mw_run *run, mw_value value);

/* Adds to the columns listed under a role. */
mw_status mw_record_role(mw_run *run, const char *role, mw_labels columns);

/* Tables. The column calls add to the table that was begun last. Its name must be among the
 * action's outputs. A column whose name is taken gets a number after it. */
mw_status mw_begin_table(mw_run *run, const char *name, size_t n_rows);

/* Begins a table with the column `label`. */
mw_status mw_begin_labelled_table(mw_run *run, const char *name, mw_labels labels);

/* The same for a mode's levels. Columns are given in the mode's order and kept in its write order.
 */
mw_status mw_begin_mode_table(mw_run *run, const char *name, const mw_mode *mode);

/* Fails on a number that is not finite. */
mw_status mw_add_column(mw_run *run, const char *name, const double *values, ptrdiff_t stride);

/* NaN becomes an empty cell, for which the method must give the reason. */
mw_status mw_add_column_with_gaps(mw_run *run, const char *name, const double *values,
                                  ptrdiff_t stride);

/* Adds `offset`, to number from 1. MW_MISSING_CODE becomes an empty cell if `offset` is not 0. */
mw_status mw_add_integer_column(mw_run *run, const char *name, const int32_t *values, int offset);

/* Row i reads levels.text[codes[i]]; without `codes`, levels.text[i]. */
mw_status mw_add_text_column(mw_run *run, const char *name, const int32_t *codes, mw_labels levels);

/* A row-major matrix, as the columns `prefix`1 to `prefix``n_columns`. */
mw_status mw_add_matrix(mw_run *run, const char *prefix, const double *values, size_t n_columns);

/* A column of the input, as numbers or as text. */
mw_status mw_add_copy_of_column(mw_run *run, const mw_column *column);

/* The model. Names consist of letters, digits, hyphens and underscores. */
mw_status mw_add_part(mw_run *run, const mw_part *part);
mw_status mw_add_matrix_part(mw_run *run, const char *name, const double *values, size_t n_rows,
                             size_t n_columns);
mw_status mw_add_labels_part(mw_run *run, const char *name, mw_labels labels);

/* Adds a large array of numbers without copying it. Its values must be one whole allocation of the
 * run's scratch, which then belongs to the result. */
mw_status mw_hand_over_part(mw_run *run, const mw_part *part);

/* While predicting: the part of the fitted model with `part`'s name, type and number of modes, and
 * with its extents where they are not 0. Fills in the rest, or fails, since a saved model may be
 * damaged. Values that serve as indices still need checking. */
mw_status mw_get_part(mw_run *run, mw_part *part);
mw_status mw_get_labels_part(mw_run *run, const char *name, mw_labels *labels);
mw_status mw_fail_damaged_model(mw_run *run, const char *part_name);

/* Charts, in the order of the report. */
mw_status mw_add_view(mw_run *run, const mw_view *view);

/* A view's settings, written in place: MW_SETTINGS({"x", .text = "dim1"}, {"y", .text = "dim2"}).
 */
#define MW_SETTINGS(...)                                                                           \
    ((mw_values){MW_COUNT(((const mw_value[]){__VA_ARGS__})), (const mw_value[]){__VA_ARGS__}})

/* For the entry points that make results: fitting, predicting and loading. Without `outputs`,
 * tables may have any name. mw_with_run frees a result that was not finished. */
typedef struct mw_result_heading {
    const char *method, *version;
    bool is_prediction;
    const mw_output *outputs;
} mw_result_heading;

mw_status mw_begin_result(mw_run *run, const mw_result_heading *heading);
mw_status mw_record_input(mw_run *run, mw_value value);
mw_status mw_add_statistic(mw_run *run, mw_value value);
mw_result *mw_finish_result(mw_run *run, double seconds);
