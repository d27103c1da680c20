/* --split-columns: names such as S1_angry stand for a level of each of several modes. */
#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/result.h"

#include <math.h>
#include <string.h>

static const char *const SEPARATORS[] = {" | ", "_", ".", ":", "|", "/", "-", " "};

/* Which separators cut a name that has more than are needed. */
typedef enum cutting { CUT_AT_ALL, CUT_AT_FIRST, CUT_AT_LAST, N_CUTTINGS } cutting;

typedef struct folding {
    size_t n_parts;
    mw_dictionary levels[MW_MAX_MODES];
    int32_t *codes; /* for each name, a level of each part */
    size_t n_folded;
    double n_combinations;
} folding;

static size_t count_separators(const char *name, const char *separator)
{
    size_t count = 0;
    for (; (name = strstr(name, separator)); name += strlen(separator))
        count++;
    return count;
}

/* Adds the name's parts, if it has them. */
static mw_status fold_name(mw_run *run, const char *name, const char *separator, cutting how,
                           folding *fold)
{
    const size_t n_found = count_separators(name, separator), n_needed = fold->n_parts - 1;
    if (n_found < n_needed || (n_found > n_needed && how == CUT_AT_ALL))
        return MW_OK;
    const char *search = name;
    for (size_t i = n_needed; how == CUT_AT_LAST && i < n_found; i++)
        search = strstr(search, separator) + strlen(separator);
    for (size_t p = 0; p < fold->n_parts; p++) {
        const char *end = p < n_needed ? strstr(search, separator) : name + strlen(name);
        if (end == name)
            return MW_OK;
        MW_TRY(mw_dictionary_add(run, &fold->levels[p], name, (size_t)(end - name),
                                 &fold->codes[fold->n_folded * fold->n_parts + p]));
        if (p < n_needed)
            search = name = end + strlen(separator);
    }
    fold->n_folded++;
    return MW_OK;
}

static mw_status try_folding(mw_run *run, mw_labels names, const char *separator, cutting how,
                             folding *fold)
{
    *fold = (folding){.n_parts = fold->n_parts, .n_combinations = 1};
    MW_NEW_UNSET(run, fold->codes, names.count * fold->n_parts);
    for (size_t j = 0; j < names.count && fold->n_folded == j; j++)
        MW_TRY(fold_name(run, names.text[j], separator, how, fold));
    for (size_t p = 0; p < fold->n_parts; p++)
        fold->n_combinations *= (double)fold->levels[p].count;
    return MW_OK;
}

static bool crosses_fully(const folding *fold)
{
    for (size_t p = 0; p < fold->n_parts; p++)
        if (fold->levels[p].count < 2)
            return false;
    return fold->n_combinations == (double)fold->n_folded;
}

/* Names with spare separators are cut only where that makes their parts cross fully. */
static mw_status find_folding(mw_run *run, const mw_frame *frame, folding *fold)
{
    const mw_labels names = frame->variable_names;
    size_t furthest = 0;
    for (int attempt = 0; attempt < N_CUTTINGS * (int)MW_COUNT(SEPARATORS); attempt++) {
        const size_t mark = mw_mark(run);
        const cutting how = (cutting)(attempt % N_CUTTINGS);
        MW_TRY(try_folding(run, names, SEPARATORS[attempt / N_CUTTINGS], how, fold));
        if (fold->n_folded == names.count && (how == CUT_AT_ALL || crosses_fully(fold)))
            return MW_OK;
        if (how == CUT_AT_ALL)
            furthest = MW_MAX(furthest, fold->n_folded);
        mw_rewind(run, mark);
    }
    return mw_fail(
        run, MW_BAD_DATA,
        "%s: --split-columns cannot cut the column name \"%.100s\" into %zu parts, as it "
        "would S1_angry into 2. Rename it, or leave it out with --drop or --columns",
        mw_source_name(frame->data), names.text[furthest], fold->n_parts);
}

static mw_status fill_cells(mw_run *run, const mw_frame *frame, const folding *fold,
                            mw_tensor *tensor)
{
    const size_t n_across = tensor->n_cells / frame->n_rows;
    const mw_absent absent = run->common->absent;
    if (n_across > frame->n_variables && absent == MW_ABSENT_UNSAID)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has columns for only %zu of the %zu combinations that their names cross "
                       "to. Say what the others stand for with --absent zero or --absent missing",
                       mw_source_name(frame->data), frame->n_variables, n_across);
    double *values;
    MW_NEW(run, values, tensor->n_cells);
    for (size_t cell = 0; absent == MW_ABSENT_MISSING && cell < tensor->n_cells; cell++)
        values[cell] = NAN;
    for (size_t j = 0; j < frame->n_variables; j++) {
        size_t across = 0;
        for (size_t p = 0; p < fold->n_parts; p++)
            across = across * tensor->extent[p + 1] +
                     (size_t)tensor->modes[p + 1].write_order[fold->codes[j * fold->n_parts + p]];
        for (size_t i = 0; i < frame->n_rows; i++)
            values[(size_t)tensor->modes[0].write_order[i] * n_across + across] =
                mw_number_at(&frame->variables[j], i);
    }
    tensor->values = values;
    return MW_OK;
}

const char *mw_modes_to_split(const mw_run *run, const mw_data *data)
{
    if (run->common->split_columns || !run->fitted || run->common->modes)
        return run->common->split_columns;
    const mw_value *fitted = mw_value_find(run->fitted->options, "split-columns");
    const mw_labels variables = mw_result_role(run->fitted, "variables");
    bool is_wide = false;
    for (size_t c = 0; variables.count > 0 && c < data->table.n_columns; c++)
        is_wide |= mw_same_ignoring_case(data->table.columns[c].name, variables.text[0]);
    return fitted && is_wide ? fitted->text : NULL;
}

mw_status mw_fold_columns(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                          mw_tensor *tensor)
{
    mw_labels names;
    MW_TRY(mw_split(run, mw_modes_to_split(run, data), ',', &names));
    if (names.count < 2 || run->common->modes || run->common->value)
        return mw_fail(run, MW_BAD_USAGE,
                       "--split-columns takes two or more names for the modes within the column "
                       "names, such as situation,response, and goes without --modes and --value");
    MW_TRY(mw_check_mode_count(run, data, rules, names.count + 1));
    const mw_labels fitted =
        run->common->split_columns ? (mw_labels){0} : mw_result_role(run->fitted, "variables");
    const mw_frame_rules frame_rules = {.binary_words = rules->binary_words,
                                        .keeps_missing = true,
                                        .expected = fitted.count ? &fitted : NULL};
    mw_frame frame;
    folding fold = {.n_parts = names.count};
    MW_TRY(mw_read_frame(run, data, &frame_rules, &frame));
    MW_TRY(find_folding(run, &frame, &fold));

    *tensor = (mw_tensor){.n_modes = (int)names.count + 1};
    MW_TRY(mw_sort_mode(run, frame.id && *frame.id->name ? frame.id->name : "rows", frame.labels,
                        &tensor->modes[0]));
    for (size_t p = 0; p < names.count; p++)
        MW_TRY(mw_sort_mode(run, names.text[p], mw_dictionary_labels(&fold.levels[p]),
                            &tensor->modes[p + 1]));
    MW_TRY(mw_size_tensor(run, data, tensor));
    return fill_cells(run, &frame, &fold, tensor);
}
