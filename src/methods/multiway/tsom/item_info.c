#include "methods/multiway/tsom/item_info.h"

#include "core/dictionary.h"
#include "core/result.h"

#include <string.h>

/* The column of the information that names the most items, and each item's row in it. */
typedef struct key {
    size_t column, n_matched;
    int32_t *rows;
} key;

static mw_status lower_case(mw_run *run, const char *text, const char **lowered)
{
    char *copy;
    MW_NEW(run, copy, strlen(text) + 1);
    for (size_t i = 0; text[i]; i++)
        copy[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    *lowered = copy;
    return MW_OK;
}

/* The exact name, or else the name in another letter case. */
static mw_status match_names(mw_run *run, mw_labels items, mw_labels names, int32_t **positions)
{
    const char **lowered;
    int32_t *loose;
    MW_NEW_UNSET(run, lowered, items.count + names.count);
    for (size_t i = 0; i < items.count + names.count; i++)
        MW_TRY(lower_case(run, i < items.count ? items.text[i] : names.text[i - items.count],
                          &lowered[i]));
    MW_TRY(mw_match_labels(run, items, names, positions));
    MW_TRY(mw_match_labels(run, (mw_labels){items.count, lowered},
                           (mw_labels){names.count, lowered + items.count}, &loose));
    for (size_t i = 0; i < items.count; i++)
        if ((*positions)[i] == MW_MISSING_CODE)
            (*positions)[i] = loose[i];
    return MW_OK;
}

static mw_status try_as_key(mw_run *run, mw_labels items, const mw_data *info, size_t column,
                            key *best)
{
    mw_factor factor;
    const char **names;
    key tried = {.column = column};
    MW_TRY(mw_column_as_factor(run, info, &info->table.columns[column], &factor));
    MW_NEW_UNSET(run, names, info->table.n_rows);
    for (size_t row = 0; row < info->table.n_rows; row++)
        names[row] =
            factor.codes[row] == MW_MISSING_CODE ? "" : factor.levels.text[factor.codes[row]];
    MW_TRY(match_names(run, items, (mw_labels){info->table.n_rows, names}, &tried.rows));
    for (size_t i = 0; i < items.count; i++)
        tried.n_matched += tried.rows[i] != MW_MISSING_CODE;
    if (tried.n_matched > best->n_matched)
        *best = tried;
    return MW_OK;
}

static mw_status find_key(mw_run *run, mw_labels items, const mw_data *info, key *best)
{
    *best = (key){0};
    for (size_t j = 0; info->kind == MW_TABLE && j < info->table.n_columns; j++)
        MW_TRY(try_as_key(run, items, info, j, best));
    if (best->n_matched == 0)
        return mw_fail(
            run, MW_BAD_DATA,
            "--item-info: no column of %s names the items, such as \"%.100s\". Give it a "
            "row for each item, with the item's name in the first column",
            mw_source_name(info), items.text[0]);
    if (best->n_matched == items.count)
        return MW_OK;
    return mw_warn(run, "%s describes only %zu of the %zu items.", mw_source_name(info),
                   best->n_matched, items.count);
}

static double mean_length(mw_labels texts)
{
    double sum = 0.0;
    for (size_t i = 0; i < texts.count; i++)
        sum += (double)strlen(texts.text[i]);
    return sum / (double)MW_MAX(texts.count, 1);
}

/* The scale is the column of that name, or else the first text that items share. The wording is the
 * longest text that they do not. */
static void note_role(const mw_column *column, mw_factor factor, size_t n_rows, double *longest,
                      mw_tsom_item_columns *columns)
{
    const bool is_text = !column->numbers;
    const bool is_shared = 2 * factor.levels.count <= n_rows - factor.n_missing;
    if (mw_same_ignoring_case(column->name, "scale") ||
        (is_text && is_shared && !*columns->scale)) {
        columns->scale = column->name;
    } else if (is_text && !is_shared && mean_length(factor.levels) > *longest) {
        *longest = mean_length(factor.levels);
        columns->wording = column->name;
    }
}

mw_status mw_tsom_add_item_info(mw_run *run, const mw_mode *items, mw_tsom_scaling scaling,
                                const mw_data *info, mw_tsom_item_columns *columns)
{
    *columns = (mw_tsom_item_columns){"", ""};
    MW_TRY(mw_begin_mode_table(run, "item-info", items));
    MW_TRY(mw_add_column(run, "mean", scaling.means, 1));
    MW_TRY(mw_add_column(run, "sd", scaling.sds, 1));
    if (!info)
        return MW_OK;

    key found;
    int32_t *codes;
    double longest = 0.0;
    MW_TRY(find_key(run, items->labels, info, &found));
    MW_NEW_UNSET(run, codes, items->labels.count);
    for (size_t j = 0; j < info->table.n_columns; j++) {
        mw_column column = info->table.columns[j];
        if (j == found.column || !*column.name)
            continue;
        mw_factor factor;
        MW_TRY(mw_column_as_factor(run, info, &info->table.columns[j], &factor));
        for (size_t i = 0; i < items->labels.count; i++)
            codes[i] =
                found.rows[i] == MW_MISSING_CODE ? MW_MISSING_CODE : factor.codes[found.rows[i]];
        if (strcmp(column.name, "label") == 0) /* as SPSS calls the wording */
            column.name = "item_label";
        MW_TRY(mw_add_text_column(run, column.name, codes, factor.levels));
        note_role(&column, factor, info->table.n_rows, &longest, columns);
    }
    return MW_OK;
}
