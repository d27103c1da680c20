#include "io/append/additions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NO_ROW = MW_MISSING_CODE };

typedef struct joining {
    mw_run *run;
    const mw_result *result;
    const mw_data *data;
    size_t n_kept;
    int32_t *kept_place; /* of each row among those that --where kept, or NO_ROW */
    int32_t *source_row; /* of each row in the table at hand, or NO_ROW */
    mw_column *columns;
    size_t n_columns;
} joining;

static mw_status find_kept_rows(joining *j)
{
    const size_t n_rows = j->data->table.n_rows;
    const mw_part *kept = mw_result_find_part(j->result, "kept-rows");
    MW_NEW_UNSET(j->run, j->kept_place, n_rows);
    MW_NEW_UNSET(j->run, j->source_row, n_rows);
    j->n_kept = kept ? mw_part_count(kept) : n_rows;
    for (size_t row = 0, place = 0; row < n_rows; row++) {
        const bool is_kept =
            !kept || (place < j->n_kept && (size_t)((const int32_t *)kept->values)[place] == row);
        j->kept_place[row] = is_kept ? (int32_t)place++ : NO_ROW;
    }
    return MW_OK;
}

static mw_status read_role(const joining *j, const char *name, mw_factor *factor)
{
    const mw_column *column = name ? mw_table_find_column(&j->data->table, name) : NULL;
    *factor = (mw_factor){0};
    return column ? mw_column_as_factor(j->run, j->data, column, factor) : MW_OK;
}

/* Whether the labels are those of the kept rows, in order. */
static mw_status join_by_row(joining *j, const mw_table *table, bool *is_joined)
{
    const mw_labels id = mw_result_role(j->result, "id");
    mw_factor ids;
    *is_joined = table->n_rows == j->n_kept;
    MW_TRY(read_role(j, *is_joined && id.count ? id.text[0] : NULL, &ids));
    for (size_t row = 0; row < j->data->table.n_rows && *is_joined; row++) {
        j->source_row[row] = j->kept_place[row];
        if (j->kept_place[row] == NO_ROW)
            continue;
        char number[MW_NUMBER_TEXT_SIZE];
        mw_format_number((double)row + 1, number);
        const bool has_id = ids.codes && ids.codes[row] != MW_MISSING_CODE;
        const char *label = mw_text_at(table->columns, (size_t)j->kept_place[row]);
        *is_joined = label && strcmp(label, has_id ? ids.levels.text[ids.codes[row]] : number) == 0;
    }
    return MW_OK;
}

/* Whether the labels are the levels that the key has in the kept rows: all of them, unless the
 * table is known to be the key's own. */
static mw_status join_by_key(joining *j, const mw_table *table, const char *key, bool is_own,
                             bool *is_joined)
{
    mw_factor keys;
    const char **labels;
    int32_t *row_of_level = NULL;
    bool *is_met;
    MW_TRY(read_role(j, key, &keys));
    if (!keys.codes || table->n_rows > keys.levels.count)
        return MW_OK;
    MW_NEW_UNSET(j->run, labels, table->n_rows);
    MW_NEW(j->run, is_met, table->n_rows);
    for (size_t i = 0; i < table->n_rows; i++)
        labels[i] = mw_text_at(table->columns, i) ? mw_text_at(table->columns, i) : "";
    MW_TRY(mw_match_labels(j->run, keys.levels, (mw_labels){table->n_rows, labels}, &row_of_level));
    for (size_t row = 0; row < j->data->table.n_rows; row++) {
        const bool has_key = j->kept_place[row] != NO_ROW && keys.codes[row] != MW_MISSING_CODE;
        j->source_row[row] = has_key ? row_of_level[keys.codes[row]] : NO_ROW;
        if (j->source_row[row] != NO_ROW)
            is_met[j->source_row[row]] = true;
        else if (has_key && !is_own)
            return MW_OK;
    }
    *is_joined = table->n_rows > 0 && !memchr(is_met, false, table->n_rows);
    return MW_OK;
}

/* Results repeat some of the input's columns, to colour charts by or to compare with. */
static bool repeats_input(const joining *j, const mw_column *added, const mw_column *input)
{
    for (size_t row = 0; row < j->data->table.n_rows; row++) {
        if (j->source_row[row] == NO_ROW)
            continue;
        char number[MW_NUMBER_TEXT_SIZE] = "";
        if (input->numbers && !isnan(mw_number_at(input, row)))
            mw_format_number(mw_number_at(input, row), number);
        const char *own = added->codes ? mw_text_at(added, row) : NULL;
        const char *theirs = input->codes ? mw_text_at(input, row) : number;
        if (added->codes
                ? strcmp(own ? own : "", theirs ? theirs : "") != 0
                : !input->numbers || fabs(added->numbers[row] - mw_number_at(input, row)) > 0)
            return false;
    }
    return true;
}

static bool is_taken(const joining *j, const char *name)
{
    bool taken = false;
    for (size_t c = 0; c < j->data->table.n_columns; c++)
        taken |= mw_same_ignoring_case(j->data->table.columns[c].name, name);
    for (size_t c = 0; c < j->n_columns; c++)
        taken |= mw_same_ignoring_case(j->columns[c].name, name);
    return taken;
}

static mw_status add_column(joining *j, const mw_column *source, const char *prefix,
                            bool is_prefixed)
{
    const size_t n_rows = j->data->table.n_rows;
    double *numbers = NULL;
    int32_t *codes = NULL;
    if (source->numbers)
        MW_NEW_UNSET(j->run, numbers, n_rows);
    else
        MW_NEW_UNSET(j->run, codes, n_rows);
    for (size_t row = 0; row < n_rows; row++) {
        const int32_t from = j->source_row[row];
        if (numbers)
            numbers[row] = from == NO_ROW ? NAN : source->numbers[from];
        else
            codes[row] = from == NO_ROW ? MW_MISSING_CODE : source->codes[from];
    }
    mw_column added = {source->name, numbers, 1, codes, .levels = source->levels};
    const mw_column *namesake = mw_table_find_column(&j->data->table, source->name);
    if (namesake && repeats_input(j, &added, namesake) && !is_prefixed)
        return MW_OK;
    if (is_prefixed || is_taken(j, added.name))
        MW_TRY(mw_format(j->run, &added.name, "%s_%s", prefix, source->name));
    for (int number = 2; is_taken(j, added.name); number++)
        MW_TRY(mw_format(j->run, &added.name, "%s_%s_%d", prefix, source->name, number));
    MW_RESIZE(j->run, j->columns, j->n_columns + 1);
    j->columns[j->n_columns++] = added;
    return MW_OK;
}

/* components-N belongs to the Nth mode, even if another has the same labels. */
static mw_status add_table(joining *j, const mw_result_table *named, mw_labels keys)
{
    const mw_table *table = &named->table;
    if (table->n_columns < 2 || !table->columns[0].codes ||
        strcmp(table->columns[0].name, "label") != 0)
        return MW_OK;
    const char *dash = strrchr(named->name, '-'), *key = NULL;
    const size_t mode = dash ? strtoul(dash + 1, NULL, 10) : 0;
    bool is_joined = false;
    if (keys.count == 0 && mode <= 1)
        MW_TRY(join_by_row(j, table, &is_joined));
    for (size_t k = 0; k < keys.count && !is_joined; k++) {
        key = keys.text[k];
        if (mode == 0 || mode == k + 1)
            MW_TRY(join_by_key(j, table, key, mode > 0, &is_joined));
    }
    for (size_t c = 1; c < table->n_columns && is_joined; c++)
        MW_TRY(add_column(j, &table->columns[c], key ? key : named->name, keys.count > 1));
    return MW_OK;
}

mw_status mw_find_additions(mw_run *run, const mw_result *result, const mw_data *data,
                            mw_table *additions)
{
    joining j = {run, result, .data = data};
    const mw_labels attempts[] = {mw_result_role(result, "modes"), mw_result_role(result, "group"),
                                  mw_result_role(result, "id")};
    MW_TRY(find_kept_rows(&j));
    for (size_t a = 0; a < MW_COUNT(attempts) && j.n_columns == 0; a++)
        for (size_t t = 0; t < result->n_tables; t++)
            MW_TRY(add_table(&j, &result->tables[t], attempts[a]));
    if (j.n_columns == 0)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--append has nothing to add: no table of this result has a row for each row "
            "of %s. Leave it out",
            mw_source_name(data));
    *additions = (mw_table){data->table.n_rows, j.n_columns, .columns = j.columns};
    return MW_OK;
}
