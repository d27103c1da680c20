#include "core/keys.h"

#include "core/dictionary.h"

mw_status mw_read_full_factor(mw_run *run, const mw_data *data, const mw_column *column,
                              const char *complaint, mw_factor *factor)
{
    MW_TRY(mw_column_as_factor(run, data, column, factor));
    for (size_t i = 0; factor->n_missing > 0; i++)
        if (factor->codes[i] == MW_MISSING_CODE)
            return mw_fail_at_cell(run, data, column, i, "%s", complaint);
    return MW_OK;
}

mw_status mw_read_factors(mw_run *run, const mw_data *data, mw_column_list columns,
                          mw_factor **factors)
{
    MW_NEW(run, *factors, columns.count);
    for (size_t j = 0; j < columns.count; j++)
        MW_TRY(mw_column_as_factor(run, data, columns.column[j], &(*factors)[j]));
    return MW_OK;
}

static mw_status count_rows(mw_run *run, const mw_data *data, mw_column_list columns,
                            bool stops_at_repeat, size_t *count)
{
    const size_t mark = mw_mark(run);
    mw_dictionary seen = {0};
    mw_factor *factors;
    int32_t *codes, code;
    MW_TRY(mw_read_factors(run, data, columns, &factors));
    MW_NEW(run, codes, columns.count);
    for (size_t i = 0; i < data->table.n_rows && (seen.count == i || !stops_at_repeat); i++) {
        for (size_t j = 0; j < columns.count; j++)
            codes[j] = factors[j].codes[i];
        MW_TRY(mw_dictionary_add(run, &seen, (const char *)codes, columns.count * sizeof *codes,
                                 &code));
    }
    *count = seen.count;
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_count_distinct_rows(mw_run *run, const mw_data *data, mw_column_list columns,
                                 size_t *count)
{
    return count_rows(run, data, columns, false, count);
}

mw_status mw_identify_rows(mw_run *run, const mw_data *data, mw_column_list columns, bool *do_so)
{
    size_t count;
    MW_TRY(count_rows(run, data, columns, true, &count));
    *do_so = count == data->table.n_rows;
    return MW_OK;
}

mw_status mw_count_shared_labels(mw_run *run, mw_labels labels, mw_labels known, size_t *count)
{
    int32_t *positions;
    MW_TRY(mw_match_labels(run, labels, known, &positions));
    *count = 0;
    for (size_t i = 0; i < labels.count; i++)
        *count += positions[i] != MW_MISSING_CODE;
    return MW_OK;
}

mw_status mw_sorted_labels(mw_run *run, mw_labels labels, mw_labels *sorted)
{
    int32_t *order;
    const char **text;
    MW_TRY(mw_sort_labels(run, labels, &order));
    MW_NEW(run, text, labels.count);
    for (size_t i = 0; i < labels.count; i++)
        text[i] = labels.text[order[i]];
    *sorted = (mw_labels){labels.count, text};
    return MW_OK;
}
