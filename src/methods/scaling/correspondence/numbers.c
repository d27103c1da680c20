/* Numbers in a table that are no counts: coded answers, and row labels such as years. */
#include "core/long_form.h"
#include "core/matching.h"
#include "core/result.h"
#include "core/roles.h"
#include "core/text.h"
#include "methods/scaling/correspondence/forms.h"

#include <math.h>

enum { ROWS_OF_A_SURVEY = 30, ROWS_OF_A_LARGE_SURVEY = 100, HIGHEST_RATING = 7, HIGHEST_CODE = 10 };

/* So many Poisson counts all lie from 1 to 7 in fewer than two of 10,000 tables. */
enum { CELLS_BEYOND_CHANCE = 150 };

/* Counts thin out towards their largest, and the top of a scale holds at least this share. */
static const double SHARE_AT_THE_TOP = 0.03;

typedef struct scale {
    double low, high, n_cells, n_at_the_top;
} scale;

/* False unless all numbers are whole, and small enough for codes. */
static bool find_scale(const mw_data *data, mw_column_list columns, scale *found)
{
    *found = (scale){.low = HIGHEST_CODE};
    for (size_t j = 0; j < columns.count; j++)
        for (size_t i = 0; columns.column[j]->numbers && i < data->table.n_rows; i++) {
            const double number = mw_number_at(columns.column[j], i);
            if (number < 0 || number > HIGHEST_CODE || number > floor(number))
                return false;
            found->n_at_the_top = number > found->high ? 0 : found->n_at_the_top;
            found->low = fmin(found->low, number);
            found->high = fmax(found->high, number);
            found->n_at_the_top += number == found->high;
            found->n_cells += !isnan(number);
        }
    return true;
}

mw_status mw_lists_ratings(mw_run *run, const mw_data *data, mw_column_list columns,
                           bool has_named_rows, bool *does)
{
    const bool is_large = data->table.n_rows >= ROWS_OF_A_LARGE_SURVEY;
    scale found;
    *does = false;
    if (data->table.n_rows < ROWS_OF_A_SURVEY || run->common->absent == MW_ABSENT_ZERO ||
        !find_scale(data, columns, &found))
        return MW_OK;
    const bool are_ratings = found.low >= 1 && found.high <= HIGHEST_RATING;
    *does = are_ratings && (is_large || (!has_named_rows && found.n_cells >= CELLS_BEYOND_CHANCE));
    if (*does)
        return mw_warn(run,
                       "All numbers are whole and lie from %g to %g, so they were taken for "
                       "categories. Confirm that with --multiple, or add --as-counts.",
                       found.low, found.high);
    /* Many columns of 0 and 1 are a table of presences. */
    const bool may_be_codes = is_large && !has_named_rows &&
                              (found.high > 1 || columns.count == 2) &&
                              found.n_at_the_top >= SHARE_AT_THE_TOP * found.n_cells;
    if (!are_ratings && !may_be_codes)
        return MW_OK;
    return mw_fail(
        run, MW_BAD_DATA,
        "%s: all numbers are whole and lie from %g to %g, so they may be counts or coded "
        "answers. Say which with --as-counts or --multiple",
        mw_source_name(data), found.low, found.high);
}

static bool names_labels(const char *name)
{
    static const char *const names[] = {"year",  "yr",     "decade", "month", "week",  "quarter",
                                        "wave",  "period", "age",    "age_*", "age *", "cohort",
                                        "grade", "jahr",   "alter",  "année", "年",    "年齢"};
    return mw_matches_any(name, (mw_labels){MW_COUNT(names), names});
}

static bool is_evenly_spaced(const mw_data *data, const mw_column *column)
{
    enum { ROWS_BEYOND_CHANCE = 6 };
    if (data->table.n_rows < ROWS_BEYOND_CHANCE)
        return false;
    const double step = mw_number_at(column, 1) - mw_number_at(column, 0);
    for (size_t i = 2; i < data->table.n_rows; i++)
        if (mw_number_at(column, i) - mw_number_at(column, i - 1) != step)
            return false;
    return step != 0;
}

mw_status mw_find_numeric_labels(mw_run *run, const mw_data *data, mw_column_list *keys)
{
    mw_column_list columns, words = {0};
    *keys = words;
    if (data->kind != MW_TABLE || run->common->id || run->common->columns ||
        data->table.row_names.count > 0 || mw_has_row_names(&data->table) ||
        mw_lacks_column_names(&data->table))
        return MW_OK;
    MW_TRY(mw_list_long_columns(run, data, &columns));
    for (words.column = columns.column; words.count < columns.count; words.count++)
        if (columns.column[words.count]->numbers)
            break;
    if (words.count == columns.count)
        return MW_OK;
    const mw_column *numbers = columns.column[words.count];
    bool has_labels;
    MW_TRY(words.count > 0 ? mw_identify_rows(run, data, words, &has_labels)
                           : mw_holds_row_labels(run, data, numbers, false, false, &has_labels));
    if (has_labels)
        return MW_OK;
    if (names_labels(numbers->name))
        *keys = (mw_column_list){words.count + 1, columns.column};
    else if (words.count == 0 && !run->fitted && is_evenly_spaced(data, numbers))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the column \"%.100s\" runs in equal steps, as labels do. Say so with "
                       "--id '%.100s', or name all columns of counts with --columns",
                       mw_source_name(data), numbers->name, numbers->name);
    return MW_OK;
}
