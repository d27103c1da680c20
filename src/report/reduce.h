/* What the page holds of a result's tables and parts, whose size it bounds. */
#pragma once

#include "report/encode.h"

/* The most values that each drawn table or part may take. */
size_t mw_report_allowance(const mw_result *result);

json_t *mw_report_table(const mw_result *result, const mw_result_table *table, size_t allowance);
json_t *mw_report_part(const mw_part *part, size_t allowance);

/* For each of the view's tables, the counts of all its rows on a grid over the columns that the
 * settings `x` and `y` name; or null, where the page holds every row or there are no such columns.
 */
json_t *mw_report_densities(const mw_result *result, const mw_view *view);

/* Fills `rows`, which has room for `limit`, in ascending order, and gives their number. With a
 * `series` column, rows that share a value are kept or left together, as far as they fit. */
size_t mw_report_sample(size_t n_rows, const mw_column *series, size_t limit, size_t *rows);

/* What the views ask for. */
bool mw_report_draws_table(const mw_result *result, const char *name);
bool mw_report_draws_part(const mw_result *result, const char *name);
bool mw_report_names_column(const mw_result *result, const char *name);
size_t mw_report_row_limit(const mw_result *result, const mw_table *table);
const mw_column *mw_report_series(const mw_result *result, const mw_result_table *table);
const mw_column *mw_report_setting_column(const mw_view *view, const char *setting,
                                          const mw_table *table);

enum { MW_REPORT_FIRST_ROWS = 200 };
