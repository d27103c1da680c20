#include "core/roles.h"

#include "core/job.h"
#include "core/matching.h"
#include "core/text.h"
#include "core/where.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Goes back from the rows that --where kept to all of them. */
static void widen(const mw_run *run, const mw_data **data, const mw_column **column)
{
    const mw_selection *selection = mw_selection_of(run, *data);
    if (!selection)
        return;
    *column = selection->whole->table.columns + (*column - (*data)->table.columns);
    *data = selection->whole;
}

mw_status mw_holds_values(mw_run *run, const mw_data *data, const mw_column *column,
                          bool binary_words, bool *holds_values)
{
    *holds_values = true;
    if (column->numbers)
        return MW_OK;
    size_t counts[MW_N_CELL_KINDS];
    MW_TRY(mw_count_cell_kinds(run, data, column, counts));
    const size_t n_values =
        counts[MW_CELL_NUMBER] + (binary_words ? counts[MW_CELL_BINARY_WORD] : 0);
    *holds_values = 2 * n_values > data->table.n_rows - counts[MW_CELL_MISSING];
    return MW_OK;
}

static bool counts_from(const mw_data *data, const mw_column *column, size_t first)
{
    for (size_t i = 0; column->numbers && i < data->table.n_rows; i++)
        if (mw_number_at(column, i) != (double)(first + i))
            return false;
    return column->numbers != NULL;
}

/* pandas gives an unnamed column such a name when it reads it, and keeps that when it saves. */
static bool is_unnamed(const mw_column *column)
{
    return column->name[0] == '\0' || strcmp(column->name, "Unnamed: 0") == 0;
}

bool mw_is_row_counter(const mw_run *run, const mw_data *data, const mw_column *column)
{
    widen(run, &data, &column);
    return is_unnamed(column) && (counts_from(data, column, 0) || counts_from(data, column, 1));
}

bool mw_has_fractions(const mw_column *column, size_t n_rows)
{
    for (size_t i = 0; column->numbers && i < n_rows; i++)
        if (mw_number_at(column, i) > floor(mw_number_at(column, i)))
            return true;
    return false;
}

static bool is_rising(const mw_column *column, size_t n_rows)
{
    for (size_t i = 1; column->numbers && i < n_rows; i++)
        if (!(mw_number_at(column, i) > mw_number_at(column, i - 1)))
            return false;
    return column->numbers != NULL && n_rows > 1;
}

mw_status mw_is_distinct(mw_run *run, const mw_data *data, const mw_column *column, bool *distinct)
{
    *distinct = is_rising(column, data->table.n_rows);
    if (*distinct)
        return MW_OK;
    const size_t mark = mw_mark(run);
    mw_factor factor;
    MW_TRY(mw_column_as_factor(run, data, column, &factor));
    *distinct = factor.levels.count == data->table.n_rows;
    mw_rewind(run, mark);
    return MW_OK;
}

static bool is_named_like_id(const char *name)
{
    const size_t length = strlen(name);
    const bool is_camel_case = length > 2 && name[length - 3] >= 'a' && name[length - 2] == 'I' &&
                               (name[length - 1] == 'D' || name[length - 1] == 'd');
    return is_camel_case ||
           mw_matches_any(name,
                          MW_LABELS_OF("id", "*_id", "*.id", "* id", "*-id", "id_*", "idno",
                                       "caseid", "respid", "userid", "pid", "uid", "label", "case",
                                       "subject", "respondent", "participant", "person", "patient",
                                       "sample", "row", "index", "nr", "lfdn"));
}

mw_status mw_is_numeric_id(mw_run *run, const mw_data *data, const mw_column *column, bool *is_id)
{
    widen(run, &data, &column);
    *is_id = column->numbers && is_named_like_id(column->name);
    for (size_t i = 0; *is_id && i < data->table.n_rows; i++)
        *is_id = mw_number_at(column, i) == floor(mw_number_at(column, i));
    return *is_id ? mw_is_distinct(run, data, column, is_id) : MW_OK;
}

/* Labels such as 101, 102 and 102b are mostly numbers, but whole and distinct ones. A single word
 * among plain numbers is a stray one, unless it is called a total. */
static mw_status are_numbered_labels(mw_run *run, const mw_data *data, const mw_column *column,
                                     bool *are_labels)
{
    *are_labels = true;
    size_t n_signs = 0;
    for (size_t level = 0; *are_labels && level < column->levels.count; level++) {
        const char *text = column->levels.text[level];
        double number;
        if (mw_parse_number(text, &number)) {
            *are_labels = number == floor(number);
            n_signs += text[0] == '0' && text[1] != '\0';
        } else {
            n_signs +=
                (text[0] >= '0' && text[0] <= '9') || mw_same_ignoring_case(text, "total") ? 2 : 1;
        }
    }
    *are_labels &= n_signs > 1;
    return *are_labels ? mw_is_distinct(run, data, column, are_labels) : MW_OK;
}

mw_status mw_holds_row_labels(mw_run *run, const mw_data *data, const mw_column *column,
                              bool text_variables, bool binary_words, bool *holds_labels)
{
    widen(run, &data, &column);
    *holds_labels = is_unnamed(column) || counts_from(data, column, 1);
    if (*holds_labels)
        return MW_OK;
    if (column->numbers)
        return mw_is_numeric_id(run, data, column, holds_labels);
    if (text_variables)
        return mw_is_distinct(run, data, column, holds_labels);
    bool holds_values;
    MW_TRY(mw_holds_values(run, data, column, binary_words, &holds_values));
    *holds_labels = !holds_values || is_named_like_id(column->name);
    return *holds_labels ? MW_OK : are_numbered_labels(run, data, column, holds_labels);
}

static bool has_mean_near_one(const mw_data *data, const mw_column *column)
{
    double sum = 0.0, count = 0.0;
    for (size_t i = 0; i < data->table.n_rows; i++) {
        const double weight = mw_number_at(column, i);
        if (weight < 0.0)
            return false;
        sum += isnan(weight) ? 0.0 : weight;
        count += !isnan(weight);
    }
    return sum > 0.8 * count && sum < 1.25 * count;
}

static bool looks_like_weight(const mw_data *data, const mw_column *column)
{
    if (!column->numbers)
        return false;
    if (mw_matches_any(column->name, MW_LABELS_OF("wgt", "wght", "pweight", "dweight", "anweight",
                                                  "pspwght", "sampling_weight", "survey_weight")))
        return true;
    return mw_matches_any(column->name, MW_LABELS_OF("weight", "weights", "*_weight", "weight_*",
                                                     "*wgt*", "wt", "gewicht")) &&
           has_mean_near_one(data, column);
}

mw_status mw_refuse_unclaimed_weight(mw_run *run, const mw_data *data, const mw_column *column)
{
    widen(run, &data, &column);
    if (run->fitted || !looks_like_weight(data, column))
        return MW_OK;
    const mw_action *action = run->job->action;
    const bool takes_weights =
        action && (action->abilities & (MW_HAS_FREQUENCY_WEIGHTS | MW_HAS_SAMPLING_WEIGHTS));
    return mw_fail(run, MW_BAD_DATA,
                   "%s: the column \"%.100s\" looks like a survey weight. %s with --drop '%.100s', "
                   "or name it in --columns if it is a variable",
                   mw_source_name(data), column->name,
                   takes_weights ? "Apply it with --weights, analyse without weights"
                                 : "This method cannot apply weights: analyse without them",
                   column->name);
}

bool mw_lacks_column_names(const mw_table *table)
{
    for (size_t c = 0; c < table->n_columns; c++) {
        char name[MW_NUMBER_TEXT_SIZE];
        snprintf(name, sizeof name, "V%zu", c + 1);
        if (strcmp(table->columns[c].name, name) != 0)
            return false;
    }
    return true;
}
