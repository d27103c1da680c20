#include "methods/scaling/correspondence/counts.h"

#include "core/matching.h"
#include "core/text.h"
#include "methods/scaling/correspondence/forms.h"

mw_status mw_select_labels(mw_run *run, mw_labels labels, const char *item, int32_t **positions,
                           size_t *count)
{
    int32_t first = mw_find_label(labels, item), last = first;
    mw_labels ends;
    MW_TRY(mw_split(run, item, ':', &ends));
    if (first == MW_MISSING_CODE && ends.count == 2) {
        first = mw_find_label(labels, ends.text[0]);
        last = mw_find_label(labels, ends.text[1]);
    }
    const bool are_found = first != MW_MISSING_CODE && last != MW_MISSING_CODE;
    MW_NEW_UNSET(run, *positions, labels.count);
    *count = 0;
    for (int32_t i = 0; (size_t)i < labels.count; i++)
        if (are_found ? MW_MIN(first, last) <= i && i <= MW_MAX(first, last)
                      : mw_matches_pattern(item, labels.text[i]))
            (*positions)[(*count)++] = i;
    return MW_OK;
}

static mw_status mark_supplementary(mw_run *run, const char *list, mw_side side, mw_counts *counts)
{
    const mw_labels labels = counts->labels[side];
    mw_labels items = {list != NULL, &list};
    MW_NEW(run, counts->is_supplementary[side], labels.count);
    if (list && mw_find_label(labels, list) == MW_MISSING_CODE)
        MW_TRY(mw_split(run, list, ',', &items));
    for (size_t k = 0; k < items.count; k++) {
        int32_t *positions;
        size_t count;
        char hint[MW_HINT_SIZE];
        MW_TRY(mw_select_labels(run, labels, items.text[k], &positions, &count));
        if (count == 0)
            return mw_fail(run, MW_BAD_USAGE, "--supplementary-%ss: %s has no %s \"%.100s\". %s",
                           mw_side_name(side), counts->source, mw_side_name(side), items.text[k],
                           mw_suggest(items.text[k], labels, hint));
        for (size_t i = 0; i < count; i++)
            counts->is_supplementary[side][positions[i]] = true;
        mw_release(run, positions);
    }
    return MW_OK;
}

static mw_status read_cells(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                            mw_counts *counts)
{
    mw_count_layout layout;
    const mw_common_options *given = run->common;
    mw_common_options implied = *given;
    MW_TRY(mw_find_count_layout(run, data, rules, &layout, &implied.value));
    if (layout != MW_RAW_CASES && run->common->weights)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is read as a table of counts, and --weights is for a row of categories "
                       "for each case. Leave it out, or name the categories with --columns and add "
                       "--multiple if they are numbers",
                       counts->source);
    if (layout == MW_WIDE_COUNTS)
        return data->kind == MW_SPARSE ? mw_read_sparse_counts(run, data, counts)
                                       : mw_read_wide_counts(run, data, rules, counts);
    run->common = &implied;
    const mw_status status = mw_read_categories(run, data, rules, layout, counts);
    run->common = given;
    return status;
}

mw_status mw_read_counts(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                         mw_counts *counts)
{
    if (rules->is_multiple && rules->as_counts)
        return mw_fail(run, MW_BAD_USAGE,
                       "--multiple and --as-counts contradict each other. Give one of them");
    *counts = (mw_counts){.source = mw_source_name(data), .are_frequencies = true};
    MW_TRY(read_cells(run, data, rules, counts));
    for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++)
        if (!counts->is_supplementary[side])
            MW_TRY(mark_supplementary(run, rules->supplementary[side], side, counts));
    return MW_OK;
}
