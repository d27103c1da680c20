/* The tidy tables that describe classes. They are filled one class and variable at a time. */
#pragma once

#include "core/dictionary.h"
#include "core/result.h"
#include "methods/clustering/series/model.h"

/* With the cells that a row has after its class and variable. A time is a place on the axis. */
typedef enum mw_series_table {
    MW_COEFFICIENTS_TABLE, /* term, value */
    MW_CURVES_TABLE,       /* time, series, value, low, high */
    MW_EXAMPLES_TABLE,     /* time, series, value or state */
    MW_REGIMES_TABLE,      /* time, regime, probability, mean */
    MW_TRANSITIONS_TABLE,  /* from, to, probability, count */
    MW_STATES_TABLE,       /* time, state, share */
    MW_N_SERIES_TABLES,
} mw_series_table;

enum { MW_MOST_CELLS = 5 };

typedef struct mw_tidy_row {
    size_t class, variable;
    double cells[MW_MOST_CELLS];
} mw_tidy_row;

typedef struct mw_tidy_rows {
    size_t count, capacity;
    mw_tidy_row *rows;
} mw_tidy_rows;

struct mw_series_description {
    const mw_series_design *design;
    const mw_series_panel *panel;
    mw_labels classes;
    /* What is being described. */
    size_t class, variable;
    double *weights;           /* of the series in that class */
    double *means, *variances; /* standardised, on the design's grid */

    mw_matrix coordinates; /* of the series, if the model has any to show */
    mw_dictionary terms;
    mw_tidy_rows tables[MW_N_SERIES_TABLES];
};

mw_status mw_list_row(mw_run *run, mw_series_description *description, mw_series_table table,
                      const double cells[MW_MOST_CELLS]);
#define MW_LIST_ROW(run, description, table, ...)                                                  \
    mw_list_row(run, description, table, (const double[MW_MOST_CELLS]){__VA_ARGS__})

mw_status mw_list_coefficient(mw_run *run, mw_series_description *description, double value,
                              const char *format, ...) MW_PRINTF(4);

/* The coefficients of the design's mean, in those units. */
mw_status mw_list_mean(mw_run *run, mw_series_description *description, const char *prefix,
                       mw_series_units units, const double *coefficients, size_t count);

/* Those that have rows. */
mw_status mw_write_series_tables(mw_run *run, const mw_series_description *description);

mw_status mw_add_series_views(mw_run *run, const mw_series_description *description);
