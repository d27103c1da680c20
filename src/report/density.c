/* Counts of a long table's points on a square grid. */
#include "report/reduce.h"

#include <glib.h>
#include <math.h>

enum { GRID = 64 };

typedef struct span {
    double from, to;
} span;

static span span_of(const double *values, size_t count)
{
    span all = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        all.from = values[i] < all.from ? values[i] : all.from;
        all.to = values[i] > all.to ? values[i] : all.to;
    }
    return all;
}

static bool can_be_divided(span all)
{
    return all.to > all.from && isfinite(all.to - all.from);
}

static size_t cell_of(double value, span all)
{
    const size_t cell = (size_t)((value - all.from) / (all.to - all.from) * GRID);
    return MIN(cell, GRID - 1);
}

static json_t *density(const double *x, const double *y, size_t count)
{
    const span across = span_of(x, count);
    const span up = span_of(y, count);
    if (!can_be_divided(across) || !can_be_divided(up))
        return json_null();

    g_autofree double *counts = g_new0(double, (size_t)GRID *GRID);
    for (size_t i = 0; i < count; i++)
        if (!isnan(x[i]) && !isnan(y[i]))
            counts[cell_of(y[i], up) * GRID + cell_of(x[i], across)]++;
    return json_pack("{si s[ff] s[ff] so}", "size", GRID, "x", across.from, across.to, "y", up.from,
                     up.to, "counts", mw_report_numbers(counts, (size_t)GRID * GRID));
}

static json_t *table_density(const mw_result *result, const mw_view *view, const mw_table *table)
{
    if (!table || table->n_rows <= mw_report_row_limit(result, table))
        return json_null();
    const mw_column *x = mw_report_setting_column(view, "x", table);
    const mw_column *y = mw_report_setting_column(view, "y", table);
    if (!x || !y || !x->numbers || !y->numbers)
        return json_null();
    return density(x->numbers, y->numbers, table->n_rows);
}

json_t *mw_report_densities(const mw_result *result, const mw_view *view)
{
    json_t *densities = json_array();
    for (size_t t = 0; t < view->tables.count; t++) {
        const mw_table *table = mw_result_find_table(result, view->tables.text[t]);
        densities = mw_report_append(densities, table_density(result, view, table));
    }
    return densities;
}
