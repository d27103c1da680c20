/* Reading --memberships: a column for each class, or one column of class labels. Rows are matched
 * by their labels if the table has any, and otherwise by their order. */
#include "core/dictionary.h"
#include "core/roles.h"
#include "core/text.h"
#include "methods/multiway/hidden_parafac2/estimators.h"

/* source[level] is the table's row for that level of `rows`. */
static mw_status match_rows(mw_run *run, const mw_data *given, const mw_column *labels,
                            const mw_mode *rows, int32_t **source)
{
    const size_t n_given = given->table.n_rows;
    mw_labels known = given->table.row_names;
    if (labels) {
        mw_factor factor;
        MW_TRY(mw_column_as_factor(run, given, labels, &factor));
        if (factor.levels.count < n_given)
            return mw_fail(
                run, MW_BAD_DATA,
                "--memberships: the labels in %s are repeated or empty. Give each row its own.",
                mw_source_name(given));
        known = factor.levels;
    }
    if (known.count == 0) {
        if (n_given != rows->labels.count)
            return mw_fail(
                run, MW_BAD_DATA,
                "--memberships: %s has %zu rows, but the data have %zu. Give one for each, "
                "or put their labels in the first column.",
                mw_source_name(given), n_given, rows->labels.count);
        MW_NEW(run, *source, n_given);
        for (size_t i = 0; i < n_given; i++)
            (*source)[mw_level_written_at(rows, i)] = (int32_t)i;
        return MW_OK;
    }
    MW_TRY(mw_match_labels(run, rows->labels, known, source));
    for (size_t i = 0; i < rows->labels.count; i++)
        if ((*source)[i] == MW_MISSING_CODE)
            return mw_fail(run, MW_BAD_DATA,
                           "--memberships: %s has no row \"%s\". Label its rows as in the data.",
                           mw_source_name(given), rows->labels.text[i]);
    return MW_OK;
}

static mw_status read_classes(mw_run *run, const mw_data *given, const mw_column *column,
                              const int32_t *source, mw_matrix memberships)
{
    mw_factor classes;
    MW_TRY(mw_column_as_factor(run, given, column, &classes));
    if (classes.levels.count != memberships.n_rows)
        return mw_fail(run, MW_BAD_DATA,
                       "--memberships: %s names %zu classes, but --k is %zu. Make them agree.",
                       mw_source_name(given), classes.levels.count, memberships.n_rows);
    for (size_t i = 0; i < memberships.n_columns; i++) {
        if (classes.codes[source[i]] == MW_MISSING_CODE)
            return mw_fail_at_cell(run, given, column, (size_t)source[i],
                                   "names no class. Fill it in.");
        for (size_t k = 0; k < memberships.n_rows; k++)
            mw_row(memberships, k)[i] = (size_t)classes.codes[source[i]] == k;
    }
    return MW_OK;
}

static mw_status read_weights(mw_run *run, const mw_data *given, const mw_column *columns,
                              const int32_t *source, mw_matrix memberships)
{
    double *sums;
    MW_NEW(run, sums, memberships.n_columns);
    for (size_t k = 0; k < memberships.n_rows; k++) {
        mw_column numeric;
        double size = 0;
        MW_TRY(mw_column_as_numbers(run, given, &columns[k], &numeric));
        for (size_t i = 0; i < memberships.n_columns; i++) {
            const double weight = mw_row(memberships, k)[i] =
                mw_number_at(&numeric, (size_t)source[i]);
            if (!(weight >= 0))
                return mw_fail_at_cell(run, given, &columns[k], (size_t)source[i],
                                       "cannot be a membership. Give a number of 0 or more.");
            sums[i] += weight;
            size += weight;
        }
        if (size == 0)
            return mw_fail(
                run, MW_BAD_DATA,
                "--memberships: no row belongs to \"%s\". Drop that column and lower --k.",
                columns[k].name);
    }
    for (size_t i = 0; i < memberships.n_columns; i++) {
        if (sums[i] == 0)
            return mw_fail_at_cell(run, given, columns, (size_t)source[i],
                                   "begins a row of zeros. Give the row to one class at least.");
        for (size_t k = 0; k < memberships.n_rows; k++)
            mw_row(memberships, k)[i] /= sums[i];
    }
    return MW_OK;
}

mw_status mw_read_memberships(mw_run *run, const mw_data *given, const mw_mode *rows,
                              mw_matrix memberships)
{
    MW_TRY(mw_as_table(run, given, &given));
    const mw_table *table = &given->table;
    bool has_labels = table->n_columns == memberships.n_rows + 1;
    if (!has_labels && table->n_columns > 1)
        MW_TRY(mw_holds_row_labels(run, given, table->columns, false, false, &has_labels));
    const size_t n_columns = table->n_columns - has_labels;
    if (n_columns != memberships.n_rows && n_columns != 1)
        return mw_fail(run, MW_BAD_DATA,
                       "--memberships: %s has %zu columns of values, but --k is %zu. Give a column "
                       "for each class, or one column that names each row's class.",
                       mw_source_name(given), n_columns, memberships.n_rows);
    int32_t *source;
    MW_TRY(match_rows(run, given, has_labels ? table->columns : NULL, rows, &source));
    return (n_columns == 1 ? read_classes : read_weights)(run, given, table->columns + has_labels,
                                                          source, memberships);
}
