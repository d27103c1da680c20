/* PARAFAC2's input as one array, whose modes are the groupings, the rows and the variables. A group
 * that lacks a shared row has missing cells all along it. */
#pragma once

#include "methods/multiway/components/preparation.h"

enum { MW_MOST_GROUPINGS = 2 };

typedef struct mw_grouped_array {
    mw_prepared array;
    int n_groupings;
    bool holds_covariances; /* each slice is a symmetric matrix over the variables */

    /* If each row belongs to one group alone, the mode of the rows merely counts them within their
     * groups. Then these give the rows as they came: labels, and places among the array's rows. */
    bool is_nested;
    mw_labels row_labels;
    size_t *row_place;
} mw_grouped_array;

/* Reads and prepares the data, and saves what mw_read_new_groups needs. */
mw_status mw_read_groups(mw_run *run, const mw_data *data, const mw_preparation_options *options,
                         mw_grouped_array *grouped);

/* While predicting: new groups, prepared like the fitted ones. */
mw_status mw_read_new_groups(mw_run *run, const mw_data *data, mw_grouped_array *grouped);

/* Reads nested rows from a wide table, or else from a long one whose modes leave out the groupings.
 * It applies --exclude and --mask of `options`, which is NULL while predicting. */
mw_status mw_read_nested_rows(mw_run *run, const mw_data *data, mw_column_list groupings,
                              bool is_wide, const mw_preparation_options *options,
                              mw_grouped_array *grouped);

/* Whether the levels of `rows` each occur in one group alone. */
mw_status mw_are_rows_nested(mw_run *run, const mw_data *data, mw_column_list groupings,
                             const mw_column *rows, bool *is_nested);
