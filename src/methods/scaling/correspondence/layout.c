/* Telling a table of counts from a list of its cells, and both from raw categories. */
#include "core/column_lists.h"
#include "core/dictionary.h"
#include "core/likely_names.h"
#include "core/long_form.h"
#include "core/roles.h"
#include "core/text.h"
#include "methods/scaling/correspondence/forms.h"

bool mw_names_frequencies(const char *name)
{
    return mw_is_named_like_count(name) ||
           mw_matches_any(name,
                          MW_LABELS_OF("*count", "*counts", "value", "cases", "number", "n_*"));
}

mw_status mw_join_labels(mw_run *run, const mw_data *data, mw_column_list columns,
                         mw_labels *labels)
{
    mw_factor *factors;
    const char **text;
    MW_TRY(mw_read_factors(run, data, columns, &factors));
    MW_NEW(run, text, data->table.n_rows);
    for (size_t i = 0; i < data->table.n_rows; i++)
        for (size_t j = 0; j < columns.count; j++) {
            const int32_t code = factors[j].codes[i];
            const char *start = j > 0 ? text[i] : "";
            MW_TRY(mw_format(run, &text[i], "%s%s%s", start, j > 0 ? ", " : "",
                             code == MW_MISSING_CODE ? "" : factors[j].levels.text[code]));
            if (j > 0)
                mw_release(run, start);
        }
    *labels = (mw_labels){data->table.n_rows, text};
    return MW_OK;
}

/* The columns that no option has given a role, but for those of --columns. */
static mw_status list_candidates(mw_run *run, const mw_data *data, mw_column_list *columns)
{
    const mw_common_options *common = run->common;
    const mw_own_role taken[] = {{"id", common->id}, {"weights", common->weights}};
    MW_TRY(common->columns ? mw_find_columns(run, data, "columns", common->columns, columns)
                           : mw_list_long_columns(run, data, columns));
    for (size_t role = 0; role < MW_COUNT(taken); role++) {
        const mw_column *column = NULL;
        if (taken[role].list)
            MW_TRY(mw_find_column(run, data, taken[role].option, taken[role].list, &column));
        mw_remove_column(columns, column);
    }
    return MW_OK;
}

/* Whether there is just one row for each combination of the keys. */
static mw_status cross_fully(mw_run *run, const mw_data *data, mw_column_list keys, bool *do_so)
{
    const size_t mark = mw_mark(run);
    size_t n_cells = 1, n_varied = 0;
    for (size_t j = 0; j < keys.count && n_cells <= data->table.n_rows; j++) {
        mw_factor factor;
        MW_TRY(mw_column_as_factor(run, data, keys.column[j], &factor));
        n_cells *= factor.levels.count;
        n_varied += factor.levels.count > 1;
    }
    mw_rewind(run, mark);
    *do_so = false;
    return n_cells == data->table.n_rows && n_varied >= 2 ? mw_identify_rows(run, data, keys, do_so)
                                                          : MW_OK;
}

/* The counts may stand anywhere among words, if their name or a full crossing shows them. */
static mw_status find_counts_among_words(mw_run *run, const mw_data *data, mw_column_list columns,
                                         bool *is_long, const char **value)
{
    mw_column_list words = {0};
    const mw_column *numbers = NULL;
    MW_NEW(run, words.column, columns.count);
    for (size_t j = 0; j < columns.count; j++)
        if (columns.column[j]->numbers)
            numbers = columns.column[j];
        else
            words.column[words.count++] = columns.column[j];
    if (!numbers || words.count + 1 != columns.count)
        return MW_OK;
    MW_TRY(mw_holds_row_labels(run, data, columns.column[0], true, false, is_long));
    *is_long = !*is_long && mw_names_frequencies(numbers->name);
    if (!*is_long)
        MW_TRY(cross_fully(run, data, words, is_long));
    *value = *is_long ? numbers->name : NULL;
    return MW_OK;
}

/* Categories and then one column of numbers, which its name or the lack of repeats shows to hold
 * counts. */
static mw_status lists_cells(mw_run *run, const mw_data *data, mw_column_list columns,
                             bool *is_long, const char **value)
{
    const mw_common_options *common = run->common;
    *is_long = false;
    if (common->id || common->columns || common->weights || columns.count < 3 ||
        columns.count > MW_MAX_MODES + 1)
        return MW_OK;
    const mw_column *last = columns.column[columns.count - 1];
    const mw_column_list keys = {columns.count - 1, columns.column};
    bool has_labels, ends_with_values;
    MW_TRY(mw_holds_values(run, data, last, false, &ends_with_values));
    if (!ends_with_values)
        return find_counts_among_words(run, data, columns, is_long, value);
    MW_TRY(mw_is_distinct(run, data, keys.column[0], &has_labels));
    if (has_labels || (mw_has_row_names(&data->table) && keys.column[0]->numbers))
        return MW_OK;
    *is_long = mw_names_frequencies(last->name);
    if (*is_long)
        return MW_OK;
    MW_TRY(mw_looks_long(run, data, &(mw_tensor_rules){0}, is_long));
    return (*is_long ? mw_identify_rows : cross_fully)(run, data, keys, is_long);
}

/* Words outnumber the columns of numbers, or fail to label the rows of a table; or the numbers are
 * too few for a table, or are ratings. */
static mw_status lists_cases(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                             mw_column_list columns, bool *is_raw)
{
    bool has_labels = false, are_labels = true;
    if (columns.count > 0 && !run->common->columns && !run->common->id)
        MW_TRY(mw_holds_row_labels(run, data, columns.column[0], true, false, &has_labels));
    mw_column_list words = {0};
    MW_NEW(run, words.column, columns.count);
    for (size_t j = has_labels; j < columns.count; j++) {
        bool holds_values;
        MW_TRY(mw_holds_values(run, data, columns.column[j], false, &holds_values));
        if (!holds_values)
            words.column[words.count++] = columns.column[j];
    }
    if (words.count >= 2 && !has_labels && !run->common->id)
        MW_TRY(mw_identify_rows(run, data, words, &are_labels));
    const mw_column_list variables = {columns.count - has_labels, columns.column + has_labels};
    const size_t n_numeric = variables.count - words.count;
    *is_raw = words.count > n_numeric || (words.count == 1 && n_numeric == 1) || !are_labels;
    if (*is_raw || rules->as_counts || n_numeric < 2)
        return MW_OK;
    const bool has_named_rows = words.count > 0 || mw_has_row_names(&data->table) ||
                                (has_labels && !columns.column[0]->numbers);
    return mw_lists_ratings(run, data, variables, has_named_rows, is_raw);
}

mw_status mw_find_count_layout(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                               mw_count_layout *layout, const char **value)
{
    const bool is_raw_anyway =
        rules->expected ? rules->form != MW_GIVEN_TABLE : rules->is_multiple || rules->lists_cases;
    *layout = is_raw_anyway ? MW_RAW_CASES : MW_WIDE_COUNTS;
    if (rules->expected || data->kind != MW_TABLE)
        return MW_OK;
    mw_column_list columns;
    bool is_long = run->common->modes || run->common->value, is_raw = is_raw_anyway;
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(list_candidates(run, data, &columns));
    if (!is_long)
        MW_TRY(lists_cells(run, data, columns, &is_long, value));
    if (!is_long && !is_raw)
        MW_TRY(lists_cases(run, data, rules, columns, &is_raw));
    *layout = is_long ? MW_LONG_COUNTS : is_raw ? MW_RAW_CASES : MW_WIDE_COUNTS;
    return MW_OK;
}
